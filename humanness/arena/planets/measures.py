"""How each seat played, measured from a replay. A rate is for the minutes that the faction was in the match."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from humanness.arena.contract import Deeds, Measure, Stretch
from humanness.arena.measuring import ratio
from humanness.arena.planets.galaxy import Galaxy
from humanness.arena.planets.play import PlanetsPlay
from humanness.arena.planets.rules import NOBODY, TICK_RATE

MEASURES = (
    Measure("attacks", "Orders to attack another faction", "a minute", "aggressiveness"),
    Measure("attacking_ships", "Launched ships sent against another faction", "share", "aggressiveness"),
    Measure("conquests", "Planets taken from other factions", "a minute", "aggressiveness"),
    Measure("upgrades", "Upgrades bought", "a minute", "management"),
    Measure("researching", "Time with research under way", "share", "management"),
    Measure("idle_ships", "Ships waiting behind the front", "share", "management", inverse=True),
    Measure("settlements", "Neutral planets taken", "a minute", "exploration"),
    Measure("new_lanes", "Orders along a lane not used for a minute", "share", "exploration"),
    Measure("reach", "Distance from home to its farthest planet", "share", "exploration"),
    Measure("orders", "Orders", "a minute"),
    Measure("irregularity", "Spread of the pauses between orders, over their mean"),
)
_MINUTE = 60 * TICK_RATE
_WORDS = {
    "send": "sends ships",
    "route": "sets a route",
    "upgrade": "buys an upgrade",
    "research": "picks a topic of research",
    "rival": "names a rival",
    "ally": "seeks an alliance",
    "refuse": "refuses an alliance",
}


class _Tally:
    def __init__(self, galaxy: Galaxy, seat: int) -> None:
        self._galaxy, self._seat = galaxy, seat
        self.restart()
        self._lane_ticks: dict[tuple[int, int], int] = {}
        home = galaxy.chart.places[galaxy.homes[seat]]
        distances = [math.dist(home, place) for place in galaxy.chart.places]
        self._remoteness = [distance / max(distances) for distance in distances]

    def restart(self) -> None:
        """Count from nothing, but remember which lanes were used."""
        self._counts: Counter[str] = Counter()
        self._reach = 0.0
        self._order_ticks: list[int] = []

    def count_tick(self, play: PlanetsPlay, owners: list[int]) -> None:
        """After the tick. `owners` held the planets before it."""
        galaxy, seat, counts = self._galaxy, self._seat, self._counts
        faction = galaxy.factions[seat]

        def hostile(planet: int) -> bool:
            return owners[planet] != NOBODY and not galaxy.friends(seat, owners[planet])

        counts["ticks"] += 1
        counts["researching"] += faction.topic is not None
        if order := play.obeyed.get(seat):
            self._order_ticks.append(galaxy.tick)
            counts["upgrades"] += order["order"] == "upgrade"
            if order.get("target", NOBODY) != NOBODY:
                lane = order["planet"], order["target"]
                counts["moves"] += 1
                counts["attacks"] += hostile(order["target"])
                counts["new_lanes"] += galaxy.tick - self._lane_ticks.get(lane, -_MINUTE) >= _MINUTE
                self._lane_ticks[lane] = galaxy.tick
        for fleet in galaxy.fleets:
            if fleet.owner == seat:
                counts["ships"] += fleet.ships
                if fleet.left == galaxy.tick - 1:
                    counts["sent"] += fleet.ships
                    counts["attacking_ships"] += fleet.ships * hostile(fleet.target)
        held = [index for index, planet in enumerate(galaxy.planets) if planet.owner == seat]
        for index in held:
            counts["ships"] += galaxy.planets[index].ships
            if all(galaxy.friends(seat, galaxy.planets[other].owner) for other in galaxy.chart.lanes[index]):
                counts["idle_ships"] += galaxy.planets[index].ships
            if owners[index] != seat:
                counts["settlements" if owners[index] == NOBODY else "conquests"] += 1
        self._reach += max((self._remoteness[index] for index in held), default=0)

    def measures(self) -> dict[str, float | None]:
        counts, ticks = self._counts, self._counts["ticks"]
        pauses = [later - earlier for earlier, later in pairwise(self._order_ticks)]
        rates = ("attacks", "conquests", "upgrades", "settlements")
        values = {key: ratio(counts[key] * _MINUTE, ticks) for key in rates} | {
            "attacking_ships": ratio(counts["attacking_ships"], counts["sent"]),
            "researching": ratio(counts["researching"], ticks),
            "idle_ships": ratio(counts["idle_ships"], counts["ships"]),
            "new_lanes": ratio(counts["new_lanes"], counts["moves"]),
            "reach": ratio(self._reach, ticks),
            "orders": ratio(len(self._order_ticks) * _MINUTE, ticks),
            "irregularity": statistics.pstdev(pauses) / statistics.mean(pauses) if len(pauses) > 1 else None,
        }
        return {each.key: values[each.key] for each in MEASURES}


def measure(states: Iterator[PlanetsPlay]) -> list[dict[str, float | None]]:
    galaxy = next(states).galaxy
    tallies = [_Tally(galaxy, seat) for seat in range(len(galaxy.factions))]
    owners = [planet.owner for planet in galaxy.planets]
    for play in states:
        for seat in set(owners) - {NOBODY}:
            tallies[seat].count_tick(play, owners)
        owners = [planet.owner for planet in galaxy.planets]
    return [tally.measures() for tally in tallies]


def watch(states: Iterator[PlanetsPlay], size: int) -> Iterator[list[Stretch]]:
    galaxy = next(states).galaxy
    tallies = [_Tally(galaxy, seat) for seat in range(len(galaxy.factions))]
    owners = [planet.owner for planet in galaxy.planets]
    deeds: list[list[Deeds | None]] = [[] for _ in tallies]
    for play in states:
        for seat, tally in enumerate(tallies):
            if seat in owners:
                tally.count_tick(play, owners)
            order = play.obeyed.get(seat)
            seen = {_WORDS[order["order"]]: order.get("percent", 1)} if order else {}
            deeds[seat].append(seen if seat in owners else None)
        owners = [planet.owner for planet in galaxy.planets]
        if play.tick % size == 0:
            yield [Stretch(own, tally.measures()) for own, tally in zip(deeds, tallies, strict=True)]
            deeds = [[] for _ in tallies]
            for tally in tallies:
                tally.restart()
