"""The sprites. The cook whom a view follows is the one big, bright shape on a dark floor.

On a phone a tile can be 40 pixels wide, so things differ in outline and brightness, and never in hue alone.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from humanness.arena.drawing import Colour, Sprite
from humanness.arena.kitchen import rules

NIGHT, INK, WHITE = (20, 24, 31), (24, 22, 30), (252, 252, 250)
FLOORS = ((47, 56, 68), (52, 62, 75))
# Not blue or orange, since those are the colours of a clip's two labels.
MINT, MINT_DEEP = (94, 234, 190), (16, 122, 100)
GOLD, BROTH = (255, 208, 84), (214, 72, 40)
_WOOD, _WOOD_EDGE, _WOOD_DEEP = (142, 102, 72), (100, 70, 50), (64, 44, 34)
_STEEL, _STEEL_DEEP, _SKIN = (186, 196, 208), (58, 62, 74), (255, 214, 176)

_FINE = 3  # sprites are drawn this much larger, and scaled down
_MARGIN = 25  # hundredths of a tile by which a sprite may reach over its edges


class _Sheet:
    """Is drawn on in hundredths of a tile. The middle of its sprite is the middle of the tile."""

    def __init__(self, tile: int) -> None:
        self._margin, self._unit = round(tile * _MARGIN / 100) * _FINE, tile * _FINE / 100
        self._image = Image.new("RGBA", (tile * _FINE + 2 * self._margin,) * 2)
        self._pen = ImageDraw.Draw(self._image)

    def _at(self, flat: Sequence[float]) -> list[float]:
        return [self._margin + each * self._unit for each in flat]

    def oval(
        self, colour: Colour, x: float, y: float, across: float, down: float = 0, rim: float = 0
    ) -> None:
        """`across` and `down` are its radii. A `rim` is dark, and lies outside it."""
        down = down or across
        if rim:
            self.oval(INK, x, y, across + rim, down + rim)
        self._pen.ellipse(self._at((x - across, y - down, x + across, y + down)), colour)

    def box(self, colour: Colour, edges: Sequence[float], radius: float, rim: float = 0) -> None:
        if rim:
            self.box(INK, np.add(edges, (-rim, -rim, rim, rim)).tolist(), radius + rim)
        self._pen.rounded_rectangle(list(map(round, self._at(edges))), round(radius * self._unit), colour)

    def line(self, colour: Colour, width: float, *flat: float) -> None:
        self._pen.line(self._at(flat), colour, round(width * self._unit))
        for x, y in zip(flat[::2], flat[1::2], strict=True):
            self.oval(colour, x, y, width / 2)

    def fill(self, colour: Colour, *flat: float, rim: float = 0) -> None:
        if rim:
            self.line(INK, 2 * rim, *flat, *flat[:2])
        self._pen.polygon(self._at(flat), colour)

    def sprite(self, muted: bool = False) -> Sprite:
        """Its blank border is cut off, by as much on one side as on the other."""
        small = self._image.reduce(_FINE)
        side, (left, top, right, bottom) = small.width, small.getbbox() or (0, 0, 0, 0)
        across, down = min(left, side - right), min(top, side - bottom)
        image = np.asarray(small)[down : side - down, across : side - across]
        ink = image[..., :3]
        if muted:
            grey = ink.mean(axis=2, keepdims=True)
            ink = (0.36 * grey + 0.14 * ink + (30, 35, 43)).astype(np.uint8)
        return Sprite.of(np.ascontiguousarray(ink), image[..., 3] / np.float32(255))


def _onion(sheet: _Sheet, x: float, y: float, size: float) -> None:
    """`size` is a radius, as for the other items."""
    tip = (x - 0.55 * size, y - 0.5 * size, x, y - 1.35 * size, x + 0.55 * size, y - 0.5 * size)
    sheet.fill(GOLD, *tip, rim=2.5)
    sheet.oval(GOLD, x, y + 0.1 * size, 0.92 * size, 0.85 * size, rim=2.5)
    sheet.fill(GOLD, *tip)
    for side in -size, size:
        skin = (
            x + 0.15 * side,
            y - 0.6 * size,
            x + 0.42 * side,
            y + 0.1 * size,
            x + 0.25 * side,
            y + 0.7 * size,
        )
        sheet.line((200, 138, 36), 0.13 * size, *skin)


def _dish(sheet: _Sheet, x: float, y: float, size: float) -> None:
    sheet.oval(WHITE, x, y, 1.2 * size, 0.78 * size, rim=2.5)
    sheet.oval((164, 182, 204), x, y, 0.78 * size, 0.46 * size)
    sheet.oval((226, 234, 244), x, y + 0.08 * size, 0.66 * size, 0.34 * size)


def _soup(sheet: _Sheet, x: float, y: float, size: float) -> None:
    sheet.oval(WHITE, x, y + 0.25 * size, 1.05 * size, 0.8 * size, rim=2.5)
    sheet.oval(WHITE, x, y, 1.2 * size, 0.72 * size, rim=2.5)
    sheet.oval((168, 44, 24), x, y, 1.02 * size, 0.56 * size)
    for colour, width in (INK, 0.42), (WHITE, 0.2):
        for left in x - 0.45 * size, x + 0.3 * size:
            bend = left + 0.18 * size
            wisp = (left, y - 0.35 * size, bend, y - 0.7 * size, left, y - size, bend, y - 1.3 * size)
            sheet.line(colour, width * size, *wisp)


_ITEMS = {rules.ONION: _onion, rules.DISH: _dish, rules.SOUP: _soup}


@cache
def item(name: str, tile: int) -> Sprite:
    sheet = _Sheet(tile)
    _ITEMS[name](sheet, 50, 50, 22)
    return sheet.sprite()


@cache
def fixture(mark: str, tile: int) -> Sprite:
    """A counter, with whatever never leaves it."""
    sheet = _Sheet(tile)
    sheet.box(_WOOD_EDGE, (1, 1, 99, 99), 9)
    sheet.box(_WOOD, (1, 1, 99, 90), 9)
    if mark == rules.ONION_CRATE:
        sheet.box(_WOOD_DEEP, (9, 8, 91, 84), 7)
        for x, y in (32, 36), (68, 36), (50, 60):
            _onion(sheet, x, y, 18)
    elif mark == rules.DISH_RACK:
        sheet.box(_WOOD_DEEP, (9, 8, 91, 84), 7)
        for y in 59, 47, 35:
            _dish(sheet, 50, y, 25)
    elif mark == rules.POT:
        sheet.box((34, 36, 44), (1, 1, 99, 99), 9)
        sheet.box((88, 94, 108), (1, 1, 99, 90), 9)
    elif mark == rules.HATCH:
        sheet.box((14, 70, 62), (1, 1, 99, 99), 9)
        sheet.box(MINT_DEEP, (1, 1, 99, 90), 9)
        sheet.box(_STEEL, (44, 17, 56, 32), 4, rim=2.5)
        sheet.oval((226, 232, 240), 50, 56, 28, 27, rim=2.5)
        sheet.box(MINT_DEEP, (12, 66, 88, 88), 0)
        sheet.line(WHITE, 5, 33, 52, 36, 44, 43, 39)
        sheet.box(_STEEL, (16, 64, 84, 73), 4, rim=2.5)
    return sheet.sprite()


@cache
def pot(onions: int, cooked: int, tile: int) -> Sprite:
    sheet, ready = _Sheet(tile), cooked >= rules.COOK_TICKS
    sheet.box(_STEEL, (5, 39, 95, 53), 6, rim=2)
    sheet.oval(WHITE if ready else _STEEL, 50, 46, 37, rim=2.5)
    sheet.oval(BROTH if cooked else _STEEL_DEEP, 50, 46, 31)
    if ready:
        for colour, width in (INK, 16), (WHITE, 10):
            sheet.line(colour, width, 34, 47, 46, 59, 67, 34)
        return sheet.sprite()
    for index, (x, y) in enumerate(((36, 41), (64, 41), (50, 60))[:onions]):
        _onion(sheet, x, y - 3 * (cooked > 0 and (cooked + index) % 3 == 0), 13)
    if cooked:
        sheet.box(INK, (7, 79, 93, 97), 6)
        sheet.box(WHITE, (10, 82, 18 + 72 * cooked / rules.COOK_TICKS, 94), 3)
    return sheet.sprite()


# By where a cook faces: the middle of what they hold, and the arrow.
_HANDS = {"north": (77, 33), "south": (25, 76), "east": (79, 66), "west": (21, 66)}
_ARROWS = {
    "north": (50, -22, 66, -4, 34, -4),
    "south": (50, 121, 66, 103, 34, 103),
    "east": (121, 50, 103, 34, 103, 66),
    "west": (-21, 50, -3, 34, -3, 66),
}


@cache
def cook(facing: str, holds: str | None, followed: bool, tile: int) -> Sprite:
    sheet, east = _Sheet(tile), rules.STEPS[facing][0]
    x = 50 - 7 * east
    if followed:
        sheet.oval(WHITE, 50, 52, 48)
        sheet.oval(MINT, 50, 52, 43)
        sheet.fill(WHITE, *_ARROWS[facing], rim=3)
    sheet.box(MINT_DEEP if followed else _STEEL, (x - 22, 58, x + 22, 90), 14, rim=2.5)
    _head(sheet, x, facing, followed)
    if holds:
        _ITEMS[holds](sheet, *_HANDS[facing], 21 if followed else 18)
    return sheet.sprite(muted=not followed)


def _head(sheet: _Sheet, x: float, facing: str, hat: bool) -> None:
    east, hair = rules.STEPS[facing][0], (104, 66, 44)
    sheet.oval(hair, x, 47, 20, 18, rim=2.5)
    if facing != "north":
        sheet.oval(_SKIN, x + 5 * east, 48, 15 if east else 18, 16.5)
        for eye in (x + 3 * east, x + 13 * east) if east else (x - 8, x + 8):
            sheet.oval(INK, eye, 47, 3, 4)
    if not hat:
        sheet.box(WHITE, (x - 19, 25, x + 19, 37), 6, rim=2.5)
        return
    for rim in 2.5, 0:
        sheet.box(WHITE, (x - 17, 20, x + 17, 36), 3, rim=rim)
        for across, y in (-15, 17), (0, 13), (15, 17):
            sheet.oval(WHITE, x + across, y, 11.5, rim=rim)
    sheet.line((196, 204, 216), 2.5, x - 15, 29, x + 15, 29)
