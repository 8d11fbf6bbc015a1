"""The arenas. Each is drawn as one half and completed by a half turn, so neither end is better.

They are part of the rules of `duel-v1`: stored replays only play back on these exact shapes.
"""

import math
from dataclasses import dataclass
from functools import cached_property

Point = tuple[int, int]
Wall = tuple[int, int, int, int]


@dataclass(frozen=True)
class Block:
    """A floor-to-ceiling obstacle, with its corners anticlockwise."""

    corners: tuple[Point, ...]
    texture: str


@dataclass(frozen=True)
class Arena:
    outline: tuple[Point, ...]  # anticlockwise
    blocks: tuple[Block, ...]
    items: tuple[tuple[str, int, int], ...]
    starts: tuple[Point, ...]
    wall: str
    floor: str
    ceiling: str
    height: int

    @cached_property
    def faces(self) -> list[tuple[Wall, str]]:
        """Every wall with its texture, directed so that the open side is on its right."""
        rings = [Block(self.outline[::-1], self.wall), *self.blocks]
        return [
            ((*a, *b), ring.texture)
            for ring in rings
            for a, b in zip(ring.corners, ring.corners[1:] + ring.corners[:1], strict=True)
        ]

    def in_sight(self, ax: float, ay: float, bx: float, by: float) -> bool:
        """Whether no wall crosses the line between two points."""
        dx, dy = bx - ax, by - ay
        for (x1, y1, x2, y2), _ in self.faces:
            if (dx * (y1 - ay) > dy * (x1 - ax)) != (dx * (y2 - ay) > dy * (x2 - ax)):
                ex, ey = x2 - x1, y2 - y1
                if (ex * (ay - y1) > ey * (ax - x1)) != (ex * (by - y1) > ey * (bx - x1)):
                    return False
        return True


def _box(x1: int, y1: int, x2: int, y2: int, texture: str) -> Block:
    return Block(((x1, y1), (x2, y1), (x2, y2), (x1, y2)), texture)


def _octagon(x: int, y: int, radius: int, texture: str) -> Block:
    r, s = radius, round(radius * (math.sqrt(2) - 1))
    ring = ((r, -s), (r, s), (s, r), (-s, r), (-r, s), (-r, -s), (-s, -r), (s, -r))
    return Block(tuple((x + dx, y + dy) for dx, dy in ring), texture)


def _turned(points: tuple[Point, ...]) -> tuple[Point, ...]:
    return tuple((-x, -y) for x, y in points)


def _symmetric(
    *,
    outline: tuple[Point, ...],
    centre: tuple[Block, ...] = (),
    blocks: tuple[Block, ...],
    prize: str | None = None,
    items: tuple[tuple[str, int, int], ...],
    starts: tuple[Point, ...],
    look: tuple[str, str, str, int],
) -> Arena:
    return Arena(
        outline + _turned(outline),
        (*centre, *blocks, *(Block(_turned(block.corners), block.texture) for block in blocks)),
        (*items, *((name, -x, -y) for name, x, y in items), *([(prize, 0, 0)] if prize else [])),
        starts + _turned(starts),
        *look,
    )


ARENAS = {
    "courtyard": _symmetric(
        outline=((640, -288), (640, 288), (288, 640), (-288, 640)),
        centre=(_octagon(0, 0, 96, "HBLUE"),),
        blocks=(_box(224, 160, 352, 288, "HCLAY"), _box(-352, 192, -160, 256, "HCLAY")),
        items=(
            ("shotgun", 448, 0),
            ("chaingun", 0, 448),
            ("rocket_launcher", -352, 416),
            ("medikit", 384, 400),
            ("armour", 0, 192),
            ("shells", 208, 0),
            ("bullets", 176, 528),
            ("rockets", -544, 224),
        ),
        starts=((560, 128), (-128, 560), (448, -336)),
        look=("HCHALK", "HEARTH", "HSKY", 160),
    ),
    "foundry": _symmetric(
        outline=((704, -448), (704, 448)),
        blocks=(
            _box(256, -128, 320, 256, "HCLAY"),
            _box(-96, 192, 96, 256, "HBLUE"),
            _box(480, -288, 544, -224, "HCHALK"),
        ),
        prize="plasma_gun",
        items=(
            ("shotgun", 512, 224),
            ("chaingun", 384, -352),
            ("medikit", 0, 352),
            ("armour", 624, -48),
            ("shells", 288, 352),
            ("bullets", 176, -240),
            ("cells", 416, 32),
        ),
        starts=((624, 368), (624, -368), (144, 368)),
        look=("HSTEEL", "HEARTH", "HROOF", 128),
    ),
    "cloister": _symmetric(
        outline=((576, -448), (576, 448), (448, 576), (-448, 576)),
        blocks=(
            Block(((96, 256), (256, 256), (256, 96), (320, 96), (320, 320), (96, 320)), "HCLAY"),
            _octagon(-256, 256, 56, "HBLUE"),
        ),
        prize="rocket_launcher",
        items=(
            ("shotgun", 448, 160),
            ("chaingun", -128, 448),
            ("medikit", 432, 432),
            ("armour", 176, 176),
            ("shells", 448, -96),
            ("bullets", 208, 448),
            ("rockets", -432, 432),
        ),
        starts=((496, 304), (32, 496), (496, -288)),
        look=("HSTONE", "HSLATE", "HSKY", 160),
    ),
}
