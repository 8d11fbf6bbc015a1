"""Positions set up by hand. Every tile is as seat 0 sees it."""

from humanness.arena.contract import Setup
from humanness.arena.towers import board, rules
from humanness.arena.towers.battle import Unit
from humanness.arena.towers.play import TowersPlay

END = {"end": 1}


def staged(own=(), enemies=(), gold=rules.MAX_GOLD, seed=0):
    """A unit is its kind and tile, and perhaps its health. Ids count from 1 on each side."""
    play = TowersPlay(Setup(seed, board.NAME, 1800))
    for seat, (side, units) in enumerate(zip(play.battle.sides, (own, enemies), strict=True)):
        side.gold, side.recruited = gold, len(units)
        for number, (kind, tile, *health) in enumerate(units, 1):
            place = board.mirror(tile) if seat else tile
            side.units.append(Unit(number, kind, place, health[0] if health else rules.KINDS[kind].health))
    return play


def send(unit, x, y):
    return {"unit": unit, "x": x, "y": y}


def make(play, *moves):
    for move in moves:
        play.advance({play.acting()[0]: move})
    return play
