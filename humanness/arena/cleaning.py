"""Reads the numbers in an action, which may hold anything."""

import math

import numpy as np

MAX_NUMBERS = 1000  # in one action


def bounded(value: object, low: float, high: float) -> float | None:
    """The nearest number from `low` to `high`. None for whatever is not a finite number, NumPy's or Python's."""
    if isinstance(value, np.generic) and value.dtype.kind in "biuf":
        value = float(value.item())
    if not isinstance(value, int | float) or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return float(max(low, min(high, value)))  # clamped first: an int can be too large for a float


def flat(value: object, depth: int = 8) -> list[float] | None:
    """The numbers of a number, an array or nested lists. None if anything else is among them."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        return None if (number := bounded(value, -1e30, 1e30)) is None else [number]
    numbers: list[float] = []
    for each in value:
        if not depth or (inner := flat(each, depth - 1)) is None or len(numbers) >= MAX_NUMBERS:
            return None
        numbers += inner
    return numbers
