"""A starter bot for a game folder. It picks an action at random, and keeps to it for a moment."""

import random
from typing import Any

import numpy as np


class Bot:
    def __init__(self, info: dict[str, Any]) -> None:
        self.dice = random.Random(info["seed"])
        self.rules = info["rules"]  # "actions" has the kind, the shape and the bounds of the action space
        self.action = self.rules["idle"]
        self.ticks_left = 0

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        """`observation["observation"]` is the environment's own. Return `{}` for the idle action."""
        if legal := observation.get("legal"):  # only where the environment has an action mask
            return {"action": self.dice.choice(legal)}
        if self.ticks_left <= 0:
            self.action = self.pick()
            self.ticks_left = round(self.dice.uniform(0.2, 0.8) * self.rules["tick_rate"])
        self.ticks_left -= 1
        return {"action": self.action}

    def pick(self) -> Any:
        space, numbers = self.rules["actions"], []
        for low, high in zip(space["low"], space["high"], strict=True):
            low, high = -1 if low is None else low, 1 if high is None else high
            numbers.append(self.dice.randint(low, high) if space["whole"] else self.dice.uniform(low, high))
        return np.reshape(numbers, space["shape"]).tolist()
