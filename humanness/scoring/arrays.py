"""Array types, and sums over groups of rows."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


def sums(group: Ints, values: ArrayLike, size: int = 0) -> Floats:
    """The sum of the values in each group: groups [0, 1, 0] and values [1, 2, 3] give [4, 2]."""
    return np.bincount(group, np.asarray(values), size).astype(np.float64, copy=False)


def ratio(top: ArrayLike, bottom: ArrayLike, otherwise: float = 0.0) -> Floats:
    """top / bottom, or `otherwise` where the bottom is not above 0."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return np.divide(top, bottom, out=np.full(top.shape, otherwise, float), where=bottom > 0)


def wilson(share: ArrayLike, count: ArrayLike, quantile: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's interval, whose count may be an effective one: 0.6 of 10 at 1.96 gives 0.313 to 0.832."""
    p, k = np.asarray(share, float), np.square(quantile) / np.asarray(count, float)
    reach = np.sqrt(k * p * (1 - p) + k * k / 4)
    return np.clip((p + k / 2 - reach) / (1 + k), 0, p), np.clip((p + k / 2 + reach) / (1 + k), p, 1)


def finite(value: float) -> float:
    """A number for JSON that is known to be finite, without the noise of the order of summing."""
    return float(f"{value:.12g}") + 0.0


def figure(value: float) -> float | None:
    """A number for JSON, or null where it is not finite."""
    return finite(value) if math.isfinite(value) else None


def holm(p: list[float]) -> Floats:
    """The smallest of m counts m times, the next m − 1 times: 0.01, 0.04, 0.03 give 0.03, 0.06, 0.06."""
    order = np.argsort(p)
    raised = np.maximum.accumulate(np.array(p)[order] * np.arange(len(p), 0, -1))
    return np.minimum(raised, 1)[np.argsort(order)]


@dataclass(frozen=True)
class Cells:
    """The pairs (group, member) that occur, sorted, and the pair of each row."""

    group: Ints
    member: Ints
    of_row: Ints

    def __len__(self) -> int:
        return len(self.group)


def cross(group: Ints, member: Ints) -> Cells:
    width = int(member.max(initial=0)) + 1
    keys = group * width + member
    space = int(keys.max(initial=0)) + 1
    if space <= 8 * len(keys):  # Marking a small grid is quicker than sorting.
        present = np.zeros(space, bool)
        present[keys] = True
        found = np.flatnonzero(present)
        position = np.empty(space, np.int64)
        position[found] = np.arange(len(found))
        of_row = position[keys]
    else:
        found, of_row = np.unique(keys, return_inverse=True)
    return Cells(*np.divmod(found, width), of_row)
