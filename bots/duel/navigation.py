"""The floor plan: what can be seen from where, how much room there is, and the way round walls."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from .geometry import Point

CELL = 8  # units a cell in the table of room
BERTH = 28  # how wide of a corner a route passes. A player is a square, 23 units from centre to corner.


class FloorPlan:
    """Made from `info["map"]["walls"]`. Routes bend at points `margin` away from the obstacles' corners."""

    def __init__(self, walls: Sequence[Sequence[float]], margin: float = 44) -> None:
        self._walls = [tuple(wall) for wall in walls]
        self._west, self._south = min(wall[0] for wall in walls), min(wall[1] for wall in walls)
        self._room: NDArray[np.float32] = self._survey()
        self._bends = [bend for bend in self._round_corners(margin) if self.room(bend) > BERTH]
        self._between = self._link_bends()
        self._goal: Point | None = None
        self._to_goal: list[float] = []

    def room(self, point: Point) -> float:
        """The distance to the nearest wall, to within a cell. It is negative inside a wall."""
        row, column = round((point[1] - self._south) / CELL), round((point[0] - self._west) / CELL)
        if 0 <= row < self._room.shape[0] and 0 <= column < self._room.shape[1]:
            return self._room.item(row, column)
        return -CELL

    def is_clear(self, start: Point, end: Point, berth: float = 0) -> bool:
        """Whether a straight line crosses no wall, and passes no corner closer than `berth`."""
        (ax, ay), (bx, by) = start, end
        dx, dy = bx - ax, by - ay
        squared = dx * dx + dy * dy
        near = berth * math.sqrt(squared)
        for x1, y1, x2, y2 in self._walls:
            side = dx * (y1 - ay) - dy * (x1 - ax)
            if -near < side < near and 0 < dx * (x1 - ax) + dy * (y1 - ay) < squared:
                return False
            if (side > 0) != (dx * (y2 - ay) > dy * (x2 - ax)):
                ex, ey = x2 - x1, y2 - y1
                if (ex * (ay - y1) > ey * (ax - x1)) != (ex * (by - y1) > ey * (bx - x1)):
                    return False
        return True

    def waypoint(self, start: Point, goal: Point) -> Point:
        """Where to head now, on the shortest way to `goal`."""
        if self.is_clear(start, goal, BERTH):
            return goal
        if goal != self._goal:
            last_leg = [
                math.dist(bend, goal) if self.is_clear(bend, goal, BERTH) else math.inf
                for bend in self._bends
            ]
            self._goal = goal
            self._to_goal = (self._between + last_leg).min(axis=1, initial=math.inf).tolist()
        ways = sorted(
            (first_leg + rest, bend)
            for bend, rest in zip(self._bends, self._to_goal, strict=True)
            if (first_leg := math.dist(start, bend)) > BERTH and rest < math.inf
        )
        for berth in (BERTH, 0):  # from hard against a wall, no line keeps its distance
            for _, bend in ways:
                if self.is_clear(start, bend, berth):
                    return bend
        return goal

    def _survey(self) -> NDArray[np.float32]:
        x = np.arange(self._west, max(wall[0] for wall in self._walls) + CELL, CELL, dtype=np.float32)[
            None, :
        ]
        y = np.arange(self._south, max(wall[1] for wall in self._walls) + CELL, CELL, dtype=np.float32)[
            :, None
        ]
        nearest = np.full((y.size, x.size), np.inf, np.float32)
        open_floor = np.zeros(nearest.shape, bool)
        for x1, y1, x2, y2 in self._walls:
            ex, ey = x2 - x1, y2 - y1
            along = np.clip(((x - x1) * ex + (y - y1) * ey) / (ex * ex + ey * ey), 0, 1)
            nearest = np.minimum(nearest, (x - x1 - along * ex) ** 2 + (y - y1 - along * ey) ** 2)
            if ey:  # the floor is wherever an odd number of walls lies to the east
                open_floor ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * ex / ey)
        return np.where(open_floor, np.sqrt(nearest), -np.sqrt(nearest))

    def _round_corners(self, margin: float) -> list[Point]:
        """A point off each corner that juts out. The open side of a wall is on its right."""
        directions = {}
        for x1, y1, x2, y2 in self._walls:
            length = math.hypot(x2 - x1, y2 - y1)
            directions[x1, y1] = (x2 - x1) / length, (y2 - y1) / length
        bends = []
        for x1, y1, x2, y2 in self._walls:
            (ax, ay), (bx, by) = directions[x1, y1], directions[x2, y2]
            if ax * by > ay * bx:
                reach = margin / (1 + ax * bx + ay * by)
                bends.append((x2 + (ay + by) * reach, y2 - (ax + bx) * reach))
        return bends

    def _link_bends(self) -> NDArray[np.float64]:
        """The walking distance between every two bends."""
        between = np.where(np.eye(len(self._bends)), 0, np.inf)
        for (i, a), (j, b) in combinations(enumerate(self._bends), 2):
            if self.is_clear(a, b, BERTH):
                between[i, j] = between[j, i] = math.dist(a, b)
        for via in range(len(self._bends)):
            between = np.minimum(between, between[:, [via]] + between[[via], :])
        return between
