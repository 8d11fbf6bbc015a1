"""Runs trained layers on NumPy alone."""

import math
import random
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .features import Row
from .layered import Layered

Weights = Mapping[str, NDArray[np.float32]]  # LAYER.0.weight, LAYER.0.bias and so on, as torch names them
RELUCTANCE = math.log(3)  # a goal is kept until another is three times as likely


def scores(weights: Weights, layer: str, rows: list[Row], held: int | None) -> NDArray[np.float32]:
    """Each option's log-odds."""
    values = np.array(rows, np.float32)
    for index in (0, 2):
        values = np.tanh(values @ weights[f"{layer}.{index}.weight"].T + weights[f"{layer}.{index}.bias"])
    values = values @ weights[f"{layer}.4.weight"][0]
    if held is not None:
        values[held] += RELUCTANCE
    return values


def draw(odds: NDArray[np.float32], dice: random.Random) -> int:
    return dice.choices(range(len(odds)), np.exp(odds - odds.max()).tolist())[0]


def hrl(info: dict[str, Any], weights: Weights) -> Layered:
    """Recruits and a unit's first goal are drawn by their odds, so that no two matches are alike."""
    layers = 3 if "strategy.0.weight" in weights else 2
    started: set[int] = set()

    def choose(layer: str, unit: int, rows: list[Row], held: int | None) -> int:
        odds = scores(weights, layer, rows, held)
        if layer != "recruit" and unit in started:
            return int(odds.argmax())
        started.add(unit)
        return draw(odds, bot.dice)

    bot = Layered(info, layers, choose)
    return bot


@cache
def load(path: Path) -> Weights:
    with np.load(path) as stored:
        return dict(stored)
