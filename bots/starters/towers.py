"""A towers bot to start from. It gathers an army at a gold mine, and then marches on the tower.

Judges will spot it: it never retreats, never defends, never passes up a blow, and moves its units in the same
order in every turn. Those are the things to change.
The keys of `info`, observations and actions are in docs/games/towers.md of Humanness.
"""

import random
from typing import Any

COUNTERS = {"pikeman": "archer", "archer": "knight", "knight": "pikeman", "ram": "pikeman"}
ARMY = 4  # units, before it marches


class Bot:
    def __init__(self, info: dict[str, Any]) -> None:
        self.dice = random.Random(info["seed"])
        self.mine = self.dice.choice(info["map"]["mines"])
        self.enemy_tower = info["map"]["enemy_tower"]

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        """Called for each move, until the turn ends."""
        units, enemies = observation["units"], observation["enemies"]
        wanted = COUNTERS[self.dice.choice(enemies)["kind"]] if enemies else "knight"
        if len(units) == ARMY:
            wanted = "ram"
        if wanted in observation["recruitable"]:
            return {"recruit": wanted}
        for unit in units:
            if unit["targets"]:
                best = max(unit["targets"], key=lambda target: target["damage"] - target["damage_back"])
                return {"unit": unit["id"], "x": best["x"], "y": best["y"]}
            # The oldest unit keeps the mine. The way to the tower leads past it, round the mountains.
            marches = unit is not units[0] and distance(place(unit), self.mine) <= 2 and len(units) >= ARMY
            goal = self.enemy_tower if marches or unit["x"] > self.mine[0] + 1 else self.mine
            x, y = min([place(unit), *unit["moves"]], key=lambda tile: distance(tile, goal))
            if [x, y] != place(unit):
                return {"unit": unit["id"], "x": x, "y": y}
        return {"end": True}


def place(unit: dict[str, Any]) -> list[int]:
    return [unit["x"], unit["y"]]


def distance(a: list[int], b: list[int]) -> float:
    return ((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2) ** 0.5
