"""Positions set up by hand. On `crossroads`, home 0 has the small neighbours 4 and 5, and is seat 0's."""

from bots.planets.situation import Atlas, Situation
from humanness.arena.contract import Setup
from humanness.arena.planets.galaxy import Fleet, Planet
from humanness.arena.planets.game import GAME


def start(seats=2, map_name="crossroads", ticks=1500, seed=1):
    return GAME.start(Setup(seed, map_name, ticks, seats))


def hand(play, planet, seat, ships=0, **others):
    galaxy = play.galaxy
    galaxy.planets[planet] = Planet(galaxy.chart.sizes[planet], ships, seat, **others)
    for index, faction in enumerate(galaxy.factions):
        faction.planets = sum(each.owner == index for each in galaxy.planets)
    return galaxy.planets[planet]


def approach(play, seat, ships, target, ticks=1):
    source = min(play.galaxy.chart.lanes[target])
    play.galaxy.fleets.append(Fleet(seat, ships, source, target, play.tick - 10, play.tick + ticks))


def give(play, seat, order, **keys):
    play.advance({seat: GAME.clean({"order": order, **keys})})


def wait(play, ticks):
    for _ in range(ticks):
        play.advance({})


def ally(play, first, second):
    give(play, first, "ally", faction=second)
    give(play, second, "ally", faction=first)


def situation(play, seat=0):
    return Situation(Atlas(play.info(seat)), play.observe(seat))
