"""The pictures of units and bases. A seat's own are filled and bright, and its enemy's hollow and dark."""

import math
from functools import lru_cache

import cv2
import numpy as np

from humanness.arena.bases import rules
from humanness.arena.contract import Frame
from humanness.arena.drawing import Colour, Point, Sprite, paste

WHITE, INK = (255, 253, 244), (14, 20, 26)
GOLD, RUST, ASH = (255, 205, 84), (255, 160, 140), (178, 194, 176)
_FINE = 4  # sprites are drawn this many times larger, and shrunk
_ARROW = [(1.2, 0), (-0.85, 0.95), (-0.5, 0), (-0.85, -0.95)]
_SHIELD = [(-0.8, -0.85), (0.8, -0.85), (0.8, 0.25), (0.55, 0.7), (0, 1.05), (-0.55, 0.7), (-0.8, 0.25)]
_HEXAGON = [(math.cos(math.pi * n / 3), math.sin(math.pi * n / 3)) for n in range(6)]
_CROSS = [
    (x * cos - y * sin, x * sin + y * cos)
    for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1))
    for x, y in ((0.62, -0.18), (0.62, 0.18), (0.18, 0.18))
]
_HEART = [
    (
        math.sin(t) ** 3,
        -(13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t)) / 16 - 0.15,
    )
    for t in np.linspace(0, 2 * math.pi, 32, endpoint=False)
]
_SPARK = [
    ((1, 0.38)[n % 2] * math.cos(math.pi * n / 5), (1, 0.38)[n % 2] * math.sin(math.pi * n / 5))
    for n in range(10)
]
SHAPES = {
    rules.ATTACKER: _ARROW,
    rules.DEFENDER: _SHIELD,
    "base": _HEXAGON,
    "disc": [(math.cos(math.pi * n / 16), math.sin(math.pi * n / 16)) for n in range(32)],
    "site": _CROSS,
    "health": _HEART,
    "spark": _SPARK,
}
Style = tuple[Colour, Colour]  # the inside, and the rim
OWN, ENEMY = (WHITE, WHITE), (INK, RUST)
OWN_BASE, ENEMY_BASE, NEUTRAL = (GOLD, GOLD), ((34, 44, 42), RUST), (ASH, ASH)


@lru_cache(4096)
def _sprite(
    shape: str, style: Style, radius: float, heading: tuple[int, int], half_x: int, half_y: int
) -> Sprite:
    reach, angle = math.ceil(1.3 * radius) + 4, math.atan2(heading[1], heading[0])
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    centre = (reach + half_x / 2, reach + half_y / 2)
    outline = [np.round((np.array(SHAPES[shape]) @ turn * radius * 0.9 + centre) * _FINE).astype(np.int32)]
    rim = min(2.6, 0.9 + radius / 10) * _FINE
    colours = np.full((2 * reach * _FINE, 2 * reach * _FINE, 3), INK, np.uint8)
    cover = np.zeros(colours.shape[:2], np.uint8)
    cv2.fillPoly(cover, outline, 255)
    cv2.polylines(cover, outline, True, 255, round(rim + 3 * _FINE))
    cv2.fillPoly(colours, outline, style[0])
    cv2.polylines(colours, outline, True, style[1], round(rim))
    shrunk = [
        cv2.resize(each, (2 * reach, 2 * reach), interpolation=cv2.INTER_AREA) for each in (colours, cover)
    ]
    return Sprite.of(np.asarray(shrunk[0], np.uint8), (shrunk[1] / 255).astype(np.float32))


def stamp(
    frame: Frame, shape: str, style: Style, spot: Point, radius: float, heading: tuple[int, int] = (1, 0)
) -> None:
    """To the nearest half pixel."""
    (x, half_x), (y, half_y) = (divmod(round(2 * at) + 1, 2) for at in spot)  # a pixel's centre is half in
    sprite = _sprite(shape, style, round(2 * radius) / 2, heading, half_x, half_y)
    paste(frame, sprite, x - len(sprite.ink) // 2, y - len(sprite.ink) // 2)
