"""A bot for `bases-v1` to start from. Its units fight whoever comes close, and otherwise take the nearest base.

Judges will spot it: it attends to the whole map at once, and never gathers an army or pulls back.
The keys of `info`, observations and actions are in docs/games/bases.md of Humanness.
"""

import random
from typing import Any

ALARM = 3  # cells


class Bot:
    def __init__(self, info: dict[str, Any]) -> None:
        self.dice = random.Random(info["seed"])
        self.fighting: dict[int, int] = {}  # by unit, the enemy that it was last sent at

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        orders: list[dict[str, Any]] = []
        for unit in observation["units"]:
            if len(orders) == observation["orders_left"]:
                break
            if aim := self.choose(unit, observation):
                # An order to an enemy's cell is an attack on that enemy. One order may name many units.
                orders.append({"units": [unit["id"]], "x": aim["x"], "y": aim["y"]})
        return {"orders": orders}

    def choose(self, unit: dict[str, Any], observation: dict[str, Any]) -> dict[str, Any] | None:
        """The enemy or base to send a unit to, or None to let it carry on."""
        enemy = min(observation["enemies"], key=lambda enemy: distance(unit, enemy))
        if distance(unit, enemy) <= ALARM and self.fighting.get(unit["id"]) != enemy["id"]:
            self.fighting[unit["id"]] = enemy["id"]
            return enemy
        if unit["busy"]:
            return None
        wanted = [base for base in observation["bases"] if base["owner"] != "own"]
        # A little chance keeps the units from all going the same way.
        return min(wanted, key=lambda base: distance(unit, base) * self.dice.uniform(1, 2), default=enemy)


def distance(a: dict[str, Any], b: dict[str, Any]) -> int:
    """In steps, where no water is in the way. A diagonal step is as quick as a straight one."""
    return max(abs(a["x"] - b["x"]), abs(a["y"] - b["y"]))
