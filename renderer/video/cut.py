"""Where a clip is cut from its match.

The one rule sees only when the players were in contact, never who they were.
"""

import math
from collections.abc import Sequence
from itertools import accumulate


def cut(contact: Sequence[int], ticks: int, tick_rate: int) -> range:
    """The stretch of `ticks` with the most contact that starts on a whole second; the latest, if several.

    The latest, because the opening, with both players fresh, says least about either.
    """
    if ticks >= len(contact):
        return range(len(contact))
    before = [0, *accumulate(contact)]
    starts = range(0, len(contact) - ticks + 1, tick_rate)
    start = max(starts, key=lambda start: (before[start + ticks] - before[start], start))
    return range(start, start + ticks)


def moments(ticks: range, step: float) -> list[float]:
    """When each frame is taken, in ticks played. `step` is the ticks that pass from one frame to the next."""
    count = max(1, math.floor(len(ticks) / step + 1e-6))
    return [min(ticks.stop, round(ticks.start + frame * step, 6)) for frame in range(1, count + 1)]
