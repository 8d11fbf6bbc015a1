"""`genetic`: each unit gets a gene from a pool, and does whichever of three things that gene scores highest."""

import random
from collections.abc import Sequence
from typing import Any

from .genes import URGES, Gene
from .orders import Orders, Place, Thing, nearest, place

ATTACKER_SHARE = 0.5
STROLL = 8  # cells each way, within which a healthy unit moves


class Genetic:
    def __init__(self, info: dict[str, Any], pool: Sequence[Gene]) -> None:
        self._dice = random.Random(info["seed"])
        self._rows, self._full = info["map"]["rows"], info["rules"]["health"]
        self._pool = pool
        self._deck = self._dice.sample(range(len(pool)), len(pool))
        self._spawn = "attacker"
        self._doing: dict[int, tuple[str, object]] = {}  # by unit, its urge and what it is after
        self._ordered: dict[int, int] = {}  # by unit, the tick of its last order
        self.dealt: dict[int, int] = {}  # by unit, where its gene is in the pool

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        units, enemies, bases = observation["units"], observation["enemies"], observation["bases"]
        for unit in units:
            if unit["id"] not in self.dealt:
                self.dealt[unit["id"]] = self._deck[len(self.dealt) % len(self._deck)]
                self._spawn = "attacker" if self._dice.random() < ATTACKER_SHARE else "defender"
        own = [base for base in bases if base["owner"] == "own"]
        others = [base for base in bases if base["owner"] != "own"]
        held = sum(base["owner"] != "neutral" for base in bases)
        unit_share, base_share = len(units) / (len(units) + len(enemies)), len(own) / held
        orders = Orders(observation, self._spawn)
        # The allowance may not reach to all, so those that have waited longest come first.
        for unit in sorted(units, key=lambda unit: self._ordered.get(unit["id"], -1)):
            scores = self._pool[self.dealt[unit["id"]]].scores(unit_share, unit["health"], base_share)
            urge = URGES[scores.index(max(scores))]
            aim, where = self._aim(urge, unit, enemies, own, others)
            if (unit["busy"] and self._doing.get(unit["id"]) == aim) or where == place(unit):
                continue
            if orders.send(unit, where or self._stroll(unit)):
                self._doing[unit["id"]], self._ordered[unit["id"]] = aim, observation["tick"]
        return orders.action()

    def _aim(
        self, urge: str, unit: Thing, enemies: list[Thing], own: list[Thing], others: list[Thing]
    ) -> tuple[tuple[str, object], Place | None]:
        """What the unit is after, and where that is. No place means anywhere."""
        if urge == "move":
            where = place(nearest(unit, own)) if own and unit["health"] < self._full else None
        elif urge == "occupy" and others:
            where = place(nearest(unit, others))
        else:
            enemy = nearest(unit, enemies)
            return ("attack", enemy["id"]), place(enemy)
        return (urge, where), where

    def _stroll(self, unit: Thing) -> Place:
        while True:
            x, y = (at + self._dice.randint(-STROLL, STROLL) for at in place(unit))
            if 0 <= x < len(self._rows) and 0 <= y < len(self._rows) and self._rows[y][x] == ".":
                return x, y
