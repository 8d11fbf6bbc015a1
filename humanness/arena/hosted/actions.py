"""A seat's action space."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from humanness.arena.cleaning import flat


@dataclass(frozen=True)
class ActionSpace:
    """Every kind is an array of numbers between bounds, and a discrete action is one of no dimensions."""

    kind: Literal["discrete", "multi-discrete", "multi-binary", "box"]
    shape: list[int]
    low: list[int | float | None]  # flat. None: unbounded
    high: list[int | float | None]
    whole: bool

    def __str__(self) -> str:
        def in_words(ends: Sequence[float | None], endless: str) -> str:
            words = [endless if each is None else f"{each:g}" for each in ends]
            return f"[{', '.join(words)}]" if len(set(words)) > 1 else "".join(words[:1])

        low, high = in_words(self.low, "-∞"), in_words(self.high, "∞")
        what = f"{' × '.join(map(str, self.shape))} of them in a list, " if self.shape else ""
        return f"{self.kind}: {'whole ' * self.whole}numbers from {low} to {high}, {what}"[:-2]

    @cached_property
    def bounds(self) -> list[tuple[float, float]]:
        return [
            (-math.inf if low is None else low, math.inf if high is None else high)
            for low, high in zip(self.low, self.high, strict=True)
        ]

    def shaped(self, numbers: list[Any]) -> Any:
        numbers = [round(each) if self.whole else float(each) for each in numbers]
        if len(self.shape) > 1:
            return np.reshape(numbers, self.shape).tolist()
        return numbers if self.shape else numbers[0]

    def fit(self, value: object) -> Any:
        """The nearest action in a box. In the other kinds no action is near another, so a wrong one is None."""
        if type(value) is int and self.kind == "discrete":  # the usual case, at every tick
            return value if self.bounds[0][0] <= value <= self.bounds[0][1] else None
        numbers = flat(value)
        if numbers is None or len(numbers) != len(self.low):
            return None
        held = [max(low, min(high, each)) for each, (low, high) in zip(numbers, self.bounds, strict=True)]
        return self.shaped(held) if self.kind == "box" or [round(each) for each in held] == numbers else None

    def rest(self) -> Any:
        """Nought, or as near to it as there is."""
        return self.shaped([max(low, min(high, 0)) for low, high in self.bounds])

    def sample(self, dice: random.Random) -> Any:
        numbers = []
        for low, high in self.bounds:
            low = low if math.isfinite(low) else min(-1, high - 2)
            high = high if math.isfinite(high) else max(1, low + 2)
            drawn = low + dice.random() * (high - low + self.whole)
            numbers.append(max(low, min(high, math.floor(drawn) if self.whole else round(drawn, 4))))
        return self.shaped(numbers)
