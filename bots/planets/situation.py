"""What a bot works out from its map and one observation."""

from functools import cached_property
from typing import Any

from bots.planets.beacons import beacons, uphill
from humanness.arena.planets import rules
from humanness.arena.planets.rules import NOBODY


class Atlas:
    """What does not change in a match."""

    def __init__(self, info: dict[str, Any]) -> None:
        planets = info["map"]["planets"]
        self.seat: int = info["seat"]
        self.sizes: list[int] = [planet["size"] for planet in planets]
        self.lanes: list[dict[int, int]] = [
            dict(zip(planet["neighbours"], planet["distances"], strict=True)) for planet in planets
        ]


class Situation:
    def __init__(self, atlas: Atlas, seen: dict[str, Any]) -> None:
        self.seat, self.sizes, self.lanes, self.seen = atlas.seat, atlas.sizes, atlas.lanes, seen
        self.tick: int = seen["tick"]
        self.planets: list[dict[str, Any]] = seen["planets"]
        self.factions: list[dict[str, int]] = seen["factions"]
        self.levels: dict[str, int] = seen["levels"]
        self.me = self.factions[self.seat]
        self.owners: list[int] = [planet["owner"] for planet in self.planets]
        self.ships: list[int] = [planet["ships"] for planet in self.planets]
        self.own = [index for index, owner in enumerate(self.owners) if owner == self.seat]
        self.alive = [seat for seat, faction in enumerate(self.factions) if faction["planets"]]
        self.friends = {self.seat, self.me["ally"]} - {NOBODY}
        self.open_topics = [topic for topic, top in rules.TOP_LEVELS.items() if self.levels[topic] < top]
        # By planet: the ships that are bound for it.
        self.friendly, self.hostile = [0] * len(self.sizes), [0] * len(self.sizes)
        for fleet in seen["fleets"]:
            bound = self.friendly if fleet["owner"] in self.friends else self.hostile
            bound[fleet["target"]] += fleet["ships"]

    def foreign(self, planet: int) -> list[int]:
        """The neighbours that could be taken: neutral or an enemy's."""
        return [other for other in self.lanes[planet] if self.owners[other] not in self.friends]

    def enemies(self, planet: int) -> list[int]:
        return [other for other in self.foreign(planet) if self.owners[other] != NOBODY]

    def reserve(self, planet: int) -> int:
        """The ships that one of its planets must have to survive the fleets now in flight."""
        return max(0, self.hostile[planet] - self.friendly[planet] - self.planets[planet]["shield"])

    def spare(self, planet: int) -> int:
        """Below zero if the planet is about to fall."""
        return self.ships[planet] - self.reserve(planet)

    def need(self, planet: int, target: int) -> int:
        """The ships that it would take to capture `target`, beyond those on their way."""
        held = self.ships[target] + self.planets[target]["shield"]
        if self.owners[target] == NOBODY:
            return max(held, self.hostile[target] - held) + 1 - self.friendly[target]
        need = held + self.hostile[target] + 1 - self.friendly[target]
        ticks = rules.travel_ticks(self.lanes[planet][target], self.levels["warp"])
        growth = 2 * rules.SHIPS_A_MINUTE[self.sizes[target]] * ticks // (60 * rules.TICK_RATE)
        return need + growth if need > 0 else need

    def onward(self, planet: int) -> list[int]:
        """The neighbours that are nearer the front."""
        return uphill(self.lanes, self.owners, self._beacons, planet)

    @cached_property
    def _beacons(self) -> dict[int, int]:
        return beacons(self.lanes, self.owners, self.seat, self.me["ally"], self.me["rival"])

    @cached_property
    def enemy_hops(self) -> dict[int, int]:
        """By planet: the lanes between it and the nearest enemy's."""
        waiting = [p for p, owner in enumerate(self.owners) if owner != NOBODY and owner not in self.friends]
        hops = dict.fromkeys(waiting, 0)
        for planet in waiting:
            for other in self.lanes[planet]:
                if other not in hops:
                    hops[other] = hops[planet] + 1
                    waiting.append(other)
        return hops

    @cached_property
    def rank(self) -> int:
        """1 for the faction with the most ships. A planet counts as ten."""
        might = [faction["ships"] + 10 * faction["planets"] for faction in self.factions]
        return 1 + sum(other > might[self.seat] for other in might)

    @cached_property
    def power(self) -> float:
        """Its share of all factions' ships."""
        return self.me["ships"] / max(1, sum(faction["ships"] for faction in self.factions))
