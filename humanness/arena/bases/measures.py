"""How a seat was played."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import fmean

from humanness.arena.bases import rules
from humanness.arena.bases.battle import Battle
from humanness.arena.bases.grid import place
from humanness.arena.bases.play import BasesPlay
from humanness.arena.contract import Deeds, Measure, Stretch
from humanness.arena.measuring import ratio

MINUTE = 60 * rules.TICK_RATE
MEASURES = (
    Measure("damage", "Damage dealt by a unit", "a minute", "aggressiveness"),
    Measure("assaults", "Orders aimed at an enemy unit or base", "share", "aggressiveness"),
    Measure("attackers", "Attackers among the units spawned", "share", "aggressiveness"),
    Measure("bases", "Bases held", "share", "management"),
    Measure("activity", "Time that units spent walking or fighting", "share", "management"),
    Measure("healing", "Damage that was healed", "share", "management"),
    Measure("fresh_ground", "Steps onto ground not trodden for a minute", "share", "exploration"),
    Measure("spread", "Distance of units from their centre", "cells", "exploration"),
    Measure("reach", "Distance of units from home", "cells", "exploration"),
    Measure("orders", "Orders to units", "a minute"),
)


@dataclass
class _Watch:
    """Sums over the ticks of one seat."""

    seat: int
    bases: int = 0
    blows: int = 0
    fresh: int = 0
    sightings: int = 0  # of one unit after one tick
    spread: float = 0
    reach: float = 0
    trodden: dict[int, int] = field(default_factory=dict)  # by cell, the last tick on which a unit left it

    def add(self, battle: Battle) -> None:
        army = battle.armies[self.seat].values()
        self.bases += battle.holdings(self.seat)[1]
        self.blows += sum(unit.seat == self.seat for unit, _ in battle.blows)
        self.trodden |= {unit.before: battle.tick for unit in army}
        self.fresh += sum(battle.tick - self.trodden.get(unit.cell, -MINUTE) >= MINUTE for unit in army)
        if places := [place(unit.cell) for unit in army]:
            centre, home = (
                [fmean(axis) for axis in zip(*places, strict=True)],
                place(battle.bases[self.seat].cell),
            )
            self.sightings += len(places)
            self.spread += sum(math.dist(each, centre) for each in places)
            self.reach += sum(math.dist(each, home) for each in places)


def measure(states: Iterable[BasesPlay]) -> list[dict[str, float | None]]:
    """`states` is one match: at its start, and after each tick."""
    watches = [_Watch(0), _Watch(1)]
    for play in states:
        for watch in watches if play.tick else ():
            watch.add(play.battle)
    return [_summary(_totals(play, watch)) for watch in watches]


def watch(states: Iterator[BasesPlay], size: int) -> Iterator[list[Stretch]]:
    play, watches = next(states), [_Watch(0), _Watch(1)]
    earlier = [_totals(play, each) for each in watches]
    deeds: list[list[Deeds]] = [[], []]
    before = [_orders(play, seat) for seat in (0, 1)]
    for play in states:
        for seat, each in enumerate(watches):
            each.add(play.battle)
            now = _orders(play, seat)
            deeds[seat].append({words: 1 for words in now if now[words] != before[seat][words]})
            before[seat] = now
        if play.tick % size == 0:
            totals = [_totals(play, each) for each in watches]
            yield [
                Stretch(own, _summary({key: new[key] - old[key] for key in new}))
                for own, new, old in zip(deeds, totals, earlier, strict=True)
            ]
            earlier, deeds = totals, [[], []]


def _orders(play: BasesPlay, seat: int) -> dict[str, object]:
    """Each changes in a tick in which the seat does that. An order that was refused is not seen."""
    return {
        "orders an assault": play.assaults[seat],
        "orders a move": play.orders[seat] - play.assaults[seat],
        "changes what it spawns": play.battle.spawn[seat],
    }


def _totals(play: BasesPlay, watch: _Watch) -> dict[str, float]:
    """Sums since the start of the match."""
    units = play.battle.enlisted[watch.seat]
    spawned = [unit.kind for unit in units if unit.born]
    return {
        **{key: sum(getattr(unit, key) for unit in units) for key in ("dealt", "taken", "healed", "moves")},
        **{key: getattr(watch, key) for key in ("bases", "blows", "fresh", "sightings", "spread", "reach")},
        "lived": sum(unit.ticks for unit in units),
        "attackers": spawned.count(rules.ATTACKER),
        "spawned": len(spawned),
        "orders": play.orders[watch.seat],
        "assaults": play.assaults[watch.seat],
        "ticks": play.tick,
        "all_bases": play.tick * len(play.battle.bases),
    }


def _summary(sums: dict[str, float]) -> dict[str, float | None]:
    return {
        "damage": ratio(MINUTE * sums["dealt"], sums["lived"]),
        "assaults": ratio(sums["assaults"], sums["orders"]),
        "attackers": ratio(sums["attackers"], sums["spawned"]),
        "bases": ratio(sums["bases"], sums["all_bases"]),
        "activity": ratio(sums["moves"] + sums["blows"], sums["lived"]),
        "healing": ratio(sums["healed"], sums["taken"]),
        "fresh_ground": ratio(sums["fresh"], sums["moves"]),
        "spread": ratio(sums["spread"], sums["sightings"]),
        "reach": ratio(sums["reach"], sums["sightings"]),
        "orders": ratio(MINUTE * sums["orders"], sums["ticks"]),
    }
