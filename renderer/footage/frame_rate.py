"""From pictures at any times to frames at one rate."""

import math
from collections.abc import Iterator
from typing import TypeVar

Picture = TypeVar("Picture")

# A picture may come early by this share of an interval, so that jitter in its time does not make one frame
# repeat and the next drop out. A half would put common pairs of rates, such as 20 and 30, on a tie.
_EARLY = 0.45


def paced(
    pictures: Iterator[tuple[float, Picture]], start: float, rate: int, frames: int
) -> Iterator[tuple[float, Picture, int]]:
    """Each time and picture, with how many frames it fills. The first is the one on screen at `start`."""
    since, shown = next(pictures)
    origin = since if start - since < 1 / rate else start
    filled = 0
    for time, picture in pictures:
        early = _EARLY * min(max(0, time - since), 1 / rate)
        due = max(filled, math.ceil((time - origin - early) * rate))
        if due >= frames:
            break
        yield since, shown, due - filled
        since, shown, filled = time, picture, due
    yield since, shown, frames - filled
