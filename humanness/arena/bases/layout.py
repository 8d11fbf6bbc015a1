"""Where things lie in the pictures. Drawing and the pointer both go by it."""

from dataclasses import dataclass
from functools import lru_cache

from humanness.arena.bases import rules
from humanness.arena.bases.battle import Battle, Unit
from humanness.arena.bases.grid import HEADINGS, cell_at, place
from humanness.arena.bases.rules import SIZE

Point = tuple[float, float]
Box = tuple[int, int, int, int]  # left, top, right, bottom

_ELBOW = 0.3  # cells by which a neighbour pushes a unit's picture aside
_MAX_PUSH = 0.45  # so that its centre stays in its own cell


@dataclass(frozen=True)
class View:
    zoom: float  # pixels a cell
    top: int  # pixels of sea that are cut off above
    size: tuple[int, int]
    # In pixels. They are larger than life, and most of all in a clip, which a phone shrinks.
    unit_radius: int
    base_radius: int
    scale: float = 1  # above 1 in a larger view

    def px(self, length: float) -> int:
        """A length that is given for the usual size, in whole pixels of this one."""
        return round(length * self.scale)

    def pixel(self, x: float, y: float) -> Point:
        return (x + 0.5) * self.zoom, (y + 0.5) * self.zoom - self.top

    def centre(self, cell: int) -> Point:
        return self.pixel(*place(cell))

    def cell(self, x: int, y: int) -> int:
        return cell_at(min(SIZE - 1, int(x // self.zoom)), int((y + self.top) // self.zoom))


def clip_view(size: tuple[int, int]) -> View:
    scale = size[0] / rules.CLIP_SIZE[0]
    return View(8 * scale, 0, size, round(12 * scale), round(20 * scale), scale)


CLIP = clip_view(rules.CLIP_SIZE)
SCREEN = View(10, 20, rules.SCREEN_SIZE, 10, 20)
PANEL = round(SIZE * SCREEN.zoom)  # where the map ends on a player's screen
BUTTONS: dict[str, Box] = {rules.ATTACKER: (660, 290, 794, 410), rules.DEFENDER: (806, 290, 940, 410)}


def inside(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def _spaced(cells: dict[Unit, int]) -> dict[Unit, Point]:
    taken, spots = set(cells.values()), {}
    for unit, cell in cells.items():
        pushes = [heading for move, heading in HEADINGS.items() if cell - move in taken]
        x, y = (
            at + max(-_MAX_PUSH, min(_MAX_PUSH, _ELBOW * sum(push[axis] for push in pushes)))
            for axis, at in enumerate(place(cell))
        )
        spots[unit] = (x, y)
    return spots


@lru_cache(4)
def _journeys(battle: Battle, tick: int) -> list[tuple[Unit, Point, Point]]:
    living = list(battle.at.values())
    starts = _spaced({unit: unit.before for unit in battle.fallen + living if unit.ticks})
    ends = _spaced({unit: unit.cell for unit in living})
    journeys = [
        (unit, starts.get(unit) or ends[unit], ends.get(unit) or starts[unit])
        for unit in battle.fallen + living
    ]
    return sorted(journeys, key=lambda journey: journey[2][::-1])


def spots(battle: Battle, view: View, phase: float) -> dict[Unit, Point]:
    """Where each unit is drawn, from the top down. Those that fell in the last tick are among them."""
    return {
        unit: view.pixel(x + (to_x - x) * phase, y + (to_y - y) * phase)
        for unit, (x, y), (to_x, to_y) in _journeys(battle, battle.tick)
    }
