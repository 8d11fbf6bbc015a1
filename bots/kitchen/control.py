"""`control`: plainly robotic. It does something at random on every tick."""

import random
from typing import Any

DEEDS = ("north", "south", "east", "west", "use")


class Control:
    def __init__(self, info: dict[str, Any]) -> None:
        self._dice = random.Random(info["seed"])

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        return {"do": DEEDS[int(self._dice.random() * len(DEEDS))]}
