"""How a seat was played."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean

from humanness.arena.bases import rules
from humanness.arena.bases.battle import Battle
from humanness.arena.bases.grid import place
from humanness.arena.bases.play import BasesPlay
from humanness.arena.contract import Measure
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
    return [_summary(play, watch) for watch in watches]


def _summary(play: BasesPlay, watch: _Watch) -> dict[str, float | None]:
    units, orders = play.battle.enlisted[watch.seat], play.orders[watch.seat]
    lived, moves = sum(unit.ticks for unit in units), sum(unit.moves for unit in units)
    spawned = [unit.kind for unit in units if unit.born]
    return {
        "damage": ratio(MINUTE * sum(unit.dealt for unit in units), lived),
        "assaults": ratio(play.assaults[watch.seat], orders),
        "attackers": ratio(spawned.count(rules.ATTACKER), len(spawned)),
        "bases": ratio(watch.bases, play.tick * len(play.battle.bases)),
        "activity": ratio(moves + watch.blows, lived),
        "healing": ratio(sum(unit.healed for unit in units), sum(unit.taken for unit in units)),
        "fresh_ground": ratio(watch.fresh, moves),
        "spread": ratio(watch.spread, watch.sightings),
        "reach": ratio(watch.reach, watch.sightings),
        "orders": ratio(MINUTE * orders, play.tick),
    }
