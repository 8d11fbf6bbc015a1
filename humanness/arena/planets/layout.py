"""Where things lie, in a clip and on a person's screen."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from humanness.arena.planets import rules
from humanness.arena.planets.maps import EXTENT, chart

Point = tuple[float, float]


@dataclass(frozen=True)
class Stage:
    """The part of a picture that shows the map."""

    size: tuple[int, int]  # of the whole picture
    centre: tuple[int, int]
    span: int  # pixels for the map's `EXTENT`
    radii: tuple[int, int, int]  # these and the type are for the usual size
    type_size: int
    scale: float = 1  # above 1 in a larger view

    def px(self, length: float) -> int:
        """A length that is given for the usual size, in whole pixels of this one."""
        return round(length * self.scale)

    def radius(self, size: int) -> int:
        return self.px(self.radii[size - 1])


def clip_stage(size: tuple[int, int]) -> Stage:
    scale = size[0] / rules.CLIP_SIZE[0]
    return Stage(size, (size[0] // 2, round(274 * scale)), round(458 * scale), (19, 22, 25), 23, scale)


CLIP = clip_stage(rules.CLIP_SIZE)
SCREEN = Stage(rules.SCREEN_SIZE, (300, 300), 574, (19, 24, 29), 20)


@cache
def places(stage: Stage, map_name: str) -> list[tuple[int, int]]:
    across, down = stage.centre
    return [
        (round(across + (x / EXTENT - 0.5) * stage.span), round(down + (y / EXTENT - 0.5) * stage.span))
        for x, y in chart(map_name).places
    ]


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def middle(self) -> tuple[int, int]:
        return self.left + self.width // 2, self.top + self.height // 2

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] - self.left < self.width and 0 <= point[1] - self.top < self.height


PANEL_EDGE, LEFT, RIGHT = 600, 616, 944
ROWS_TOP, ROW_HEIGHT = 68, 42
NOTICE = Box(LEFT, 324, RIGHT - LEFT, 26)
RESEARCH_TOP, UPGRADE_TOP, SHARE_TOP = 378, 472, 552
Button = tuple[str, str | int]  # what it does, and to what


@cache
def buttons(seats: int, seat: int) -> dict[Button, Box]:
    boxes: dict[Button, Box] = {}
    for other in range(seats):
        for index, kind in enumerate(("rival", "ally", "refuse") if other != seat else ()):
            boxes[kind, other] = Box(826 + 40 * index, ROWS_TOP + ROW_HEIGHT * other + 4, 36, 32)
    for index, topic in enumerate(rules.TOP_LEVELS):
        boxes["research", topic] = Box(LEFT + 83 * index, RESEARCH_TOP, 79, 66)
    for index, upgrade in enumerate(rules.UPGRADES):
        boxes["upgrade", upgrade] = Box(LEFT + 83 * index, UPGRADE_TOP, 79, 52)
    for index in range(10):
        boxes["share", 10 * (index + 1)] = Box(LEFT + 33 * index, SHARE_TOP, 31, 36)
    return boxes
