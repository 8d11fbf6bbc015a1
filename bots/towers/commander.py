"""The course of a turn, which every bot here shares: recruit, send each unit to its goal, and end."""

import random
from abc import ABC, abstractmethod
from typing import Any

from .terrain import FAR, Terrain, Tile, apart, place

Seen = dict[str, Any]  # an observation, or a unit in one


class Commander(ABC):
    def __init__(self, info: dict[str, Any]) -> None:
        self.dice = random.Random(info["seed"])
        self.terrain = Terrain(info["map"])
        self.kinds = info["rules"]["kinds"]
        self._manner = random.Random(
            f"{info['seed']} manner"
        )  # apart from `dice`, so that it changes no result
        self.walks_first = self._manner.random()  # the share of its blows after a walk that take two moves
        self._blow: dict[str, Any] | None = None  # the second of those moves
        self._turn = 0
        self._saving = False
        self._ordered: set[int] = set()

    @abstractmethod
    def recruit(self, seen: Seen) -> str:
        """The kind to buy next. One that costs too much is saved for."""

    @abstractmethod
    def goal(self, seen: Seen, unit: Seen) -> Tile:
        """What the unit is to strike if it can, or else to walk towards."""

    def act(self, observation: Seen) -> dict[str, Any]:
        if not observation["acting"]:
            return {}
        if observation["turn"] != self._turn:
            self._turn, self._saving, self._ordered, self._blow = observation["turn"], False, set(), None
        if blow := self._blow:
            self._blow = None
            return blow
        if observation["recruitable"] and not self._saving:
            if (kind := self.recruit(observation)) in observation["recruitable"]:
                return {"recruit": kind}
            self._saving = True
        for unit in observation["units"]:
            if unit["id"] not in self._ordered:
                self._ordered.add(unit["id"])
                if tile := self._towards(unit, self.goal(observation, unit)):
                    return self._send(unit, tile)
        return {"end": 1}

    def _send(self, unit: Seen, tile: Tile) -> dict[str, Any]:
        """A person may walk and strike in one move or in two. A bot that never took two would stand out in a clip."""
        move, reach = {"unit": unit["id"], "x": tile[0], "y": tile[1]}, self.kinds[unit["kind"]]["range"]
        far_target = tile in map(place, unit["targets"]) and apart(place(unit), tile) > reach
        if not far_target or self._manner.random() >= self.walks_first:
            return move
        self._blow = move
        return next(move | {"x": x, "y": y} for x, y in unit["moves"] if apart((x, y), tile) <= reach)

    def _towards(self, unit: Seen, goal: Tile) -> Tile | None:
        if goal in map(place, unit["targets"]):
            return goal
        steps = self.terrain.steps_to(goal)
        left = {(x, y): steps.get((x, y), FAR) for x, y in unit["moves"]}
        if (least := min(left.values(), default=FAR)) >= steps.get(place(unit), FAR):
            return None
        return self.pick([tile for tile, count in left.items() if count == least])

    def pick(self, tiles: list[Tile]) -> Tile:
        """One of several that are equally near the goal."""
        return self.dice.choice(tiles)
