"""Reads the numbers in an action, which may hold anything."""

import math

import numpy as np


def bounded(value: object, low: float, high: float) -> float | None:
    """The nearest number from `low` to `high`. None for whatever is not a finite number, NumPy's or Python's."""
    if isinstance(value, np.generic) and value.dtype.kind in "biuf":
        value = float(value.item())
    if not isinstance(value, int | float) or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return float(max(low, min(high, value)))  # clamped first: an int can be too large for a float
