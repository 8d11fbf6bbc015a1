"""`baseline`, after van Ham: an army that changes its strategy at random, and strikes whatever it can."""

from collections.abc import Sequence
from typing import Any

from .commander import Commander, Seen
from .terrain import STRATEGIES, Terrain, Tile, place

SPELL = (5, 10)  # turns between changes of strategy


class Baseline(Commander):
    def __init__(self, info: dict[str, Any], kinds: Sequence[str] = (), route: str | None = None) -> None:
        """`kinds` and `route` hold it to those, to measure the game's balance."""
        super().__init__(info)
        self.terrain = Terrain(info["map"], route)
        self._strategies = ("defend", "attack", route) if route else STRATEGIES
        self._tastes = {kind: self.dice.uniform(1, 3) for kind in kinds or self.kinds}
        self._wanted = self._draw_kind()
        self.strategy = "defend"
        self._change = 1 + self.dice.randint(*SPELL)
        self._briefed: set[int] = set()  # the units that were there at the last change

    def act(self, observation: Seen) -> dict[str, Any]:
        if observation["turn"] >= self._change:
            self._change = observation["turn"] + self.dice.randint(*SPELL)
            self.strategy = self.dice.choice([each for each in self._strategies if each != self.strategy])
            self._briefed = {unit["id"] for unit in observation["units"]}
        return super().act(observation)

    def recruit(self, seen: Seen) -> str:
        if (kind := self._wanted) in seen["recruitable"]:
            self._wanted = self._draw_kind()
        return kind

    def goal(self, seen: Seen, unit: Seen) -> Tile:
        if unit["targets"]:
            return place(max(unit["targets"], key=lambda target: target["damage"]))
        return self.terrain.centres[self.strategy if unit["id"] in self._briefed else "defend"]

    def _draw_kind(self) -> str:
        return self.dice.choices(list(self._tastes), list(self._tastes.values()))[0]
