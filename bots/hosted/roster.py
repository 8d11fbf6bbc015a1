"""`control`, the one bot that can play any game. It does something at random on every tick."""

import random
from typing import Any

from bots.protocol import BotFactory
from humanness.arena.hosted.actions import ActionSpace


class Control:
    def __init__(self, info: dict[str, Any]) -> None:
        self._dice, self._space = random.Random(info["seed"]), ActionSpace(**info["rules"]["actions"])

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        if legal := observation.get("legal"):
            return {"action": legal[int(self._dice.random() * len(legal))]}
        return {"action": self._space.sample(self._dice)}


BOTS: dict[str, BotFactory] = {"control": Control}
