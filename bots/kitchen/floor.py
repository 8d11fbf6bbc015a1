"""A kitchen's fixed parts, and how far a cook is from using each of them."""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import cache

Cell = tuple[int, int]
Pose = tuple[Cell, str]  # where a cook stands, and where it faces

STEPS: dict[str, Cell] = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
USE = "use"
FAR = 99  # the distance to what cannot be reached


def beside(cell: Cell, direction: str) -> Cell:
    east, south = STEPS[direction]
    return cell[0] + east, cell[1] + south


class Floor:
    """Distances count actions, so a turn on the spot is one."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.marks = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
        self.cells, self.counters, self.pots, self.hatches = map(self._marked, ".XPS")
        self.stores = {"onion": self._marked("O"), "dish": self._marked("D"), "soup": ()}
        self._before: dict[Pose, list[Pose]] = {(cell, way): [] for cell in self.cells for way in STEPS}
        for pose in self._before:
            for way in STEPS:
                self._before[self.after(pose, way)].append(pose)
        self._fields: dict[tuple[Cell, Cell | None], dict[Pose, int]] = {}

    def _marked(self, mark: str) -> tuple[Cell, ...]:
        return tuple(cell for cell, found in self.marks.items() if found == mark)

    def after(self, pose: Pose, way: str) -> Pose:
        """Where a step leads, if nobody is in the way."""
        ahead = beside(pose[0], way)
        return ahead if self.marks[ahead] == "." else pose[0], way

    def stands(self, target: Cell) -> list[Pose]:
        """The poses from which a cook uses it."""
        return [
            (cell, way)
            for way, (x, y) in STEPS.items()
            if (cell := (target[0] - x, target[1] - y)) in self.cells
        ]

    def distance(self, pose: Pose, target: Cell, shut: Cell | None = None) -> int:
        """Until the cook faces the target, without crossing the cell that is `shut`."""
        return self._field(target, shut).get(pose, FAR)

    def nearest(self, pose: Pose, targets: Iterable[Cell], shut: Cell | None = None) -> int:
        return min((self._field(target, shut).get(pose, FAR) for target in targets), default=FAR)

    def arrival(self, pose: Pose, target: Cell) -> Pose:
        """Where the shortest way to a target within reach ends."""
        field = self._field(target, None)
        while field[pose]:
            pose = min((self.after(pose, way) for way in STEPS), key=field.__getitem__)
        return pose

    def _field(self, target: Cell, shut: Cell | None) -> dict[Pose, int]:
        if (field := self._fields.get((target, shut))) is None:
            field = {pose: 0 for pose in self._before if beside(*pose) == target and pose[0] != shut}
            queue = deque(field)
            while queue:
                pose = queue.popleft()
                for earlier in self._before[pose]:
                    if earlier not in field and earlier[0] != shut:
                        field[earlier] = field[pose] + 1
                        queue.append(earlier)
            self._fields[target, shut] = field
        return field


@cache
def floor_of(rows: tuple[str, ...]) -> Floor:
    return Floor(rows)
