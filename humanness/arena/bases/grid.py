"""Cells, and the shortest ways between them. A cell is the number `y * SIZE + x`, with y running down."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from humanness.arena.bases.rules import SIZE

CELLS = SIZE * SIZE
GRASS, WATER = ".", "~"
HEADINGS = {dy * SIZE + dx: (dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy}  # by move

# The neighbours that are a step nearer to a goal, and those that are as far from it.
Ways = tuple[list[int], list[int]]


def cell_at(x: int, y: int) -> int:
    return y * SIZE + x


def place(cell: int) -> tuple[int, int]:
    return cell % SIZE, cell // SIZE


def opposite(cell: int) -> int:
    """Where a half turn of the map takes it."""
    return CELLS - 1 - cell


def touch(a: int, b: int) -> bool:
    return a - b in HEADINGS


class Grid:
    """Its edge must be water, so that no step wraps round, and all its grass must be connected."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.rows = tuple(rows)
        self.grass = frozenset(cell for cell, mark in enumerate("".join(rows)) if mark == GRASS)
        self._bits = sum(1 << cell for cell in self.grass)
        self.steps_to = cache(self._steps_to)  # at most 4 kB a cell
        self.around = lru_cache(64)(self._around)

    def _steps_to(self, goal: int) -> bytes:
        """By cell, how many steps it is from `goal`. Water is farther than any grass.

        The flood is one integer with a bit a cell, so that a few shifts advance its whole front.
        """
        flood, before, floods = 1 << goal, 0, []
        while flood != before:
            floods.append(flood.to_bytes(CELLS // 8, "little"))
            wide = flood | flood << 1 | flood >> 1
            before, flood = flood, (wide | wide << SIZE | wide >> SIZE) & self._bits
        wet = np.unpackbits(np.frombuffer(b"".join(floods), np.uint8), bitorder="little").reshape(-1, CELLS)
        return (len(floods) - wet.sum(axis=0, dtype=np.uint8)).tobytes()

    def ways(self, cell: int, goal: int) -> Ways:
        """The straightest come first. Ties go by left and right, not by compass, which would favour a seat."""
        steps = self.steps_to(goal)
        here, x, y = steps[cell], goal % SIZE - cell % SIZE, goal // SIZE - cell // SIZE
        nearer: list[int] = []
        level: list[int] = []
        for move in _straightest(x, y):
            if (there := steps[cell + move]) <= here:
                (nearer if there < here else level).append(cell + move)
        return nearer, level

    def _around(self, centre: int, seat: int) -> list[int]:
        """All grass, the nearest first. Ties go opposite ways for the two seats."""
        x, y = place(centre)
        return sorted(
            self.grass,
            key=lambda cell: ((cell % SIZE - x) ** 2 + (cell // SIZE - y) ** 2, -cell if seat else cell),
        )


@cache
def _straightest(x: int, y: int) -> tuple[int, ...]:
    """The eight moves, by how near each comes to a point that lies so far away."""
    ranked = (
        ((x - dx) ** 2 + (y - dy) ** 2, x * dy - y * dx, x * dx + y * dy, move)
        for move, (dx, dy) in HEADINGS.items()
    )
    return tuple(each[-1] for each in sorted(ranked))
