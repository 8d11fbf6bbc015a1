"""The sprites and the ground. A seat's own pieces are round, filled and bright; the others square and dark.

On a phone a clip's tile is under 20 pixels wide, so shape and brightness carry everything, and strokes are thick.
"""

import random
from collections.abc import Sequence
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from humanness.arena.contract import Frame
from humanness.arena.drawing import Colour, Sprite, line, paste
from humanness.arena.towers import board

NIGHT, SLATE, GREY, WHITE = (21, 26, 33), (43, 52, 64), (140, 150, 162), (248, 250, 252)
# Neither side is blue or orange, since those are the colours of a clip's two labels.
OWN, OWN_PALE, OWN_DEEP = (246, 238, 214), (240, 248, 244), (30, 36, 44)
ENEMY, ENEMY_PALE, ENEMY_DEEP = (196, 160, 232), (238, 224, 255), (34, 20, 52)
GOLD, GOLD_DEEP, HURT = (255, 208, 74), (150, 104, 20), (255, 96, 84)
_GRASS = ((76, 112, 78), (71, 106, 74))

_FINE = 4  # sprites are drawn this much larger, and scaled down


class _Sheet:
    """Is drawn on in hundredths of its side. Points are flat lists: x, y, x, y."""

    def __init__(self, size: int, scale: float = 1) -> None:
        self._size, self.scale = size, scale
        self._image = np.zeros((size * _FINE, size * _FINE, 4), np.uint8)

    def _points(self, flat: Sequence[float]) -> NDArray[np.int32]:
        points = (np.reshape(flat, (-1, 2)) - 50) * self.scale + 50
        return np.round(points * self._size * _FINE / 100).astype(np.int32)

    def _length(self, hundredths: float) -> int:
        return round(hundredths * self.scale * self._size * _FINE / 100)

    def fill(self, colour: Colour, *flat: float) -> None:
        cv2.fillPoly(self._image, [self._points(flat)], (*colour, 255))

    def line(self, colour: Colour, width: float, *flat: float, closed: bool = False) -> None:
        cv2.polylines(self._image, [self._points(flat)], closed, (*colour, 255), self._length(width))

    def disc(self, colour: Colour, x: float, y: float, radius: float, width: float = 0) -> None:
        centre = self._points((x, y))[0].tolist()
        cv2.circle(self._image, centre, self._length(radius), (*colour, 255), self._length(width) or -1)

    def sprite(self, flip: bool = False) -> Sprite:
        image = self._image[:, ::-1] if flip else self._image
        small = cv2.resize(image.astype(np.float32), (self._size,) * 2, interpolation=cv2.INTER_AREA)
        cover = np.ascontiguousarray(small[..., 3] / 255, np.float32)
        colours = small[..., :3] / np.maximum(cover, 1e-6)[..., None]
        return Sprite.of(colours.clip(0, 255).round().astype(np.uint8), cover)


_HORSE = (26, 86, 28, 52, 36, 28, 48, 18, 52, 6, 60, 19, 70, 28, 88, 54, 78, 64, 66, 54, 56, 52, 74, 86)
_BATTLEMENTS = (16, 8, 31, 8, 31, 19, 43, 19, 43, 8, 57, 8, 57, 19, 69, 19, 69, 8, 84, 8)
_TOWER = (24, 92, 28, 42, 16, 32, *_BATTLEMENTS, 84, 32, 72, 42, 76, 92)


def _emblem(sheet: _Sheet, kind: str, ink: Colour, paper: Colour) -> None:
    if kind == "pikeman":
        sheet.line(ink, 13, 15, 85, 62, 38)
        sheet.fill(ink, 96, 4, 85, 40, 58, 42, 60, 15)
        sheet.line(ink, 11, 33, 39, 61, 67)
    elif kind == "archer":
        sheet.line(ink, 14, 28, 10, 44, 17, 56, 32, 60, 50, 56, 68, 44, 83, 28, 90)
        sheet.line(ink, 5, 25, 10, 25, 90)
        sheet.line(ink, 9, 10, 50, 80, 50)
        sheet.fill(ink, 102, 50, 76, 33, 76, 67)
    elif kind == "knight":
        sheet.fill(ink, *_HORSE)
        sheet.disc(paper, 61, 34, 4)
    elif kind == "ram":
        sheet.fill(ink, 2, 30, 68, 30, 68, 20, 84, 20, 100, 42, 84, 62, 68, 62, 68, 54, 2, 54)
        for x in (24, 62):
            sheet.disc(paper, x, 71, 20)
            sheet.disc(ink, x, 71, 15)
    else:
        sheet.fill(ink, *_TOWER)


@cache
def token(kind: str, own: bool, size: int) -> Sprite:
    sheet = _Sheet(size)
    if own:
        sheet.disc(OWN_DEEP, 50, 50, 48)
        sheet.disc(OWN, 50, 50, 44)
    else:
        sheet.fill(ENEMY_DEEP, 7, 7, 93, 7, 93, 93, 7, 93)
        sheet.line(ENEMY, 4, 7, 7, 93, 7, 93, 93, 7, 93, closed=True)
    sheet.scale = 0.7
    _emblem(sheet, kind, *((OWN_DEEP, OWN) if own else (ENEMY_PALE, ENEMY_DEEP)))
    return sheet.sprite(flip=not own)


@cache
def tower(own: bool, size: int) -> Sprite:
    sheet = _Sheet(size)
    wall, edge = (OWN, OWN_DEEP) if own else (ENEMY_DEEP, ENEMY)
    sheet.fill(wall, *_TOWER)
    sheet.line(edge, 5, *_TOWER, closed=True)
    sheet.fill(edge, 40, 92, 40, 72, 60, 72, 60, 92)
    sheet.disc(edge, 50, 72, 10)
    sheet.line(edge, 7, 50, 36, 50, 46)
    return sheet.sprite()


@cache
def coin(size: int) -> Sprite:
    sheet = _Sheet(size)
    sheet.disc(GOLD, 50, 50, 47)
    sheet.disc(GOLD_DEEP, 50, 50, 32, 7)
    sheet.line(GOLD_DEEP, 9, 50, 38, 50, 62)
    return sheet.sprite()


@cache
def ring(colour: Colour, size: int) -> Sprite:
    sheet = _Sheet(size)
    sheet.disc(colour, 50, 50, 45, 7)
    return sheet.sprite()


@lru_cache(256)
def plate(colour: Colour, width: int, height: int) -> Sprite:
    """A rectangle with round corners."""
    radius = min(8, width / 2, height / 2)
    across, down = (
        np.maximum(np.abs(np.arange(side) + 0.5 - side / 2) - (side / 2 - radius), 0)
        for side in (width, height)
    )
    cover = np.clip(radius + 0.5 - np.hypot(across, down[:, None]), 0, 1).astype(np.float32)
    return Sprite.of(np.full((height, width, 3), colour, np.uint8), cover)


def stamp(frame: Frame, sprite: Sprite, x: float, y: float, opacity: float = 1) -> None:
    """Centred on the point."""
    if opacity < 1:
        sprite = Sprite.of(sprite.ink, sprite.cover * np.float32(opacity))
    height, width = sprite.cover.shape
    paste(frame, sprite, round(x - width / 2), round(y - height / 2))


def _mountain(size: int, peak: float) -> Sprite:
    sheet = _Sheet(size)
    sheet.fill((124, 126, 128), 2, 86, peak, 8, 98, 86)
    sheet.fill((90, 93, 102), peak, 8, 98, 86, peak + 10, 86, peak - 3, 50)
    west, east = (peak + (edge - peak) / 3 for edge in (2, 98))
    sheet.fill((164, 169, 176), peak, 8, east, 34, peak + 6, 29, peak - 1, 39, peak - 8, 29, west, 34)
    return sheet.sprite()


@cache
def ground(tile: int) -> Frame:
    """The board without its pieces."""
    image = np.empty((board.HEIGHT * tile, board.WIDTH * tile, 3), np.uint8)
    floors = dict.fromkeys((*board.YARD, *board.ENEMY_YARD), (122, 106, 80))
    floors |= dict.fromkeys((board.TOWER, board.ENEMY_TOWER), (104, 104, 100))
    floors |= dict.fromkeys(board.MOUNTAINS, (58, 76, 66))
    dice = random.Random(0)
    for x in range(board.WIDTH):
        for y in range(board.HEIGHT):
            square = image[y * tile : (y + 1) * tile, x * tile : (x + 1) * tile]
            square[:] = floors.get((x, y), _GRASS[(x + y) % 2])
            if (x, y) in board.YARD + board.ENEMY_YARD:
                cv2.rectangle(square, (0, 0), (tile - 1, tile - 1), (98, 84, 62), 2)
            elif (x, y) not in floors and dice.random() < 0.3:
                across, down = (round(tile * (0.2 + 0.6 * dice.random())) for _ in "xy")
                for lean in (-3, 0, 3):
                    line(square, (across, down), (across + lean, down - 5), (92, 130, 88), 1)
    for x, y in board.MOUNTAINS:
        stamp(
            image, _mountain(round(tile * 1.25), 42 + 16 * dice.random()), (x + 0.5) * tile, (y + 0.48) * tile
        )
    for x, y in board.MINES:
        middle = (x + 0.5) * tile, (y + 0.5) * tile
        stamp(image, plate(GOLD, tile + 10, tile + 10), *middle)
        stamp(image, plate((84, 66, 36), tile + 2, tile + 2), *middle)
        for right, below in ((-0.18, 0.14), (0.18, 0.14), (0, -0.16)):
            stamp(image, coin(round(tile * 0.42)), middle[0] + right * tile, middle[1] + below * tile)
    return image
