"""The one size, rate and length of a study's clips."""

import math
from dataclasses import dataclass

from humanness.scoring.errors import InputError

# Left, top, right and bottom, in shares of the upright source picture.
Region = tuple[float, float, float, float]


@dataclass(frozen=True)
class Shape:
    width: int
    height: int
    rate: int
    seconds: float
    crop: Region | None = None
    masks: tuple[Region, ...] = ()

    def __post_init__(self) -> None:
        if any(side < 2 or side % 2 for side in (self.width, self.height)):
            raise InputError(f"A clip's width and height must be even, not {self.width} × {self.height}.")
        if not (self.rate >= 1 and 0 < self.seconds < math.inf):
            raise InputError("A clip's rate and length must be above 0.")
        for region in (self.kept, *self.masks):
            if len(region) != 4 or not (0 <= region[0] < region[2] <= 1 and 0 <= region[1] < region[3] <= 1):
                raise InputError(
                    f"{list(region)} is not a region. Give left, top, right and bottom as shares of the "
                    "picture, from 0 to 1, such as [0, 0, 0.25, 0.1] for its top left corner."
                )

    @property
    def kept(self) -> Region:
        return self.crop or (0, 0, 1, 1)

    @property
    def frames(self) -> int:
        """How many a clip has at most."""
        return max(1, math.floor(self.seconds * self.rate + 1e-6))

    def enlargement(self, width: float, height: float) -> float:
        """By how much a source of this upright display size is scaled. Below 1, it shrinks."""
        left, top, right, bottom = self.kept
        return min(self.width / (width * (right - left)), self.height / (height * (bottom - top)))

    def fitted(self, width: float, height: float) -> tuple[int, int]:
        """The size, in even numbers, that such a source takes up between the black bars."""
        left, top, right, bottom = self.kept
        half = self.enlargement(width, height) / 2
        across, down = round(width * (right - left) * half), round(height * (bottom - top) * half)
        return 2 * max(1, across), 2 * max(1, down)

    def bars(self, width: int, height: int) -> tuple[int, int]:
        """How thick the left and the top bar are, round a picture of this fitted size."""
        return (self.width - width) // 4 * 2, (self.height - height) // 4 * 2
