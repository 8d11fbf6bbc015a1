"""The small pictures: emblems, icons and planets. Each is drawn large once, shrunk, and then only stamped."""

import math
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from humanness.arena.contract import Frame
from humanness.arena.drawing import Colour, Sprite, paste

Outline = Sequence[tuple[float, float]]
SPACE, WHITE, GREY, SHIELD = (10, 13, 28), (240, 243, 250), (150, 158, 178), (170, 232, 255)
COLOURS = ((255, 200, 70), (86, 180, 255), (255, 122, 110), (80, 220, 160), (205, 150, 255), (255, 150, 215))
_FINE = 4  # times larger


def _round(radii: Sequence[float], corners: int, x: float = 0, y: float = 0) -> Outline:
    angles = [math.tau * corner / corners for corner in range(corners)]
    return [
        (x + radii[index % len(radii)] * math.sin(angle), y - radii[index % len(radii)] * math.cos(angle))
        for index, angle in enumerate(angles)
    ]


def _mirrored(right: Outline) -> Outline:
    return [*right, *((-x, y) for x, y in reversed(right))]


def _bar(x1: float, y1: float, x2: float, y2: float, half: float) -> Outline:
    scale = half / math.hypot(x2 - x1, y2 - y1)
    x, y = (y1 - y2) * scale, (x2 - x1) * scale
    return [(x1 + x, y1 + y), (x2 + x, y2 + y), (x2 - x, y2 - y), (x1 - x, y1 - y)]


def _chevron(y: float) -> Outline:
    return _mirrored([(0, y - 0.55), (0.85, y + 0.1), (0.85, y + 0.6), (0, y - 0.05)])


def _ring(x: float) -> Outline:
    outer, inner = _round([0.66], 24, x), _round([0.38], 24, x)
    return [*outer, outer[0], inner[0], *reversed(inner)]


_ARROW = [(-0.9, -0.25), (0.1, -0.25), (0.1, -0.75), (1, 0), (0.1, 0.75), (0.1, 0.25), (-0.9, 0.25)]
# Each is polygons about (0, 0), of a radius near 1. The first six are `rules.FACTIONS`.
SHAPES: dict[str, list[Outline]] = {
    "Circle": [_round([0.92], 32)],
    "Triangle": [_round([1.2], 3, y=0.2)],
    "Square": [_mirrored([(0.8, -0.8), (0.8, 0.8)])],
    "Diamond": [_round([1.2, 0.8], 4)],
    "Star": [_round([1.25, 0.55], 10, y=0.08)],
    "Cross": [_bar(-1, 0, 1, 0, 0.34), _bar(0, -1, 0, 1, 0.34)],
    "balanced": [_bar(-0.8, y, 0.8, y, 0.19) for y in (-0.4, 0.4)],
    "military": [_chevron(-0.4), _chevron(0.35)],
    "defence": [_mirrored([(0, -0.95), (0.8, -0.65), (0.75, 0.15), (0.45, 0.65), (0, 1)])],
    "research": [_mirrored([(0.4, -0.95), (0.4, -0.75), (0.22, -0.75), (0.22, -0.25), (0.9, 0.85)])],
    "ships": [_mirrored([(0, -1), (0.8, 0.9), (0, 0.45)])],
    "warp": [[(0.35, -1.05), (-0.7, 0.2), (-0.08, 0.2), (-0.35, 1.05), (0.7, -0.25), (0.08, -0.25)]],
    "auto_deploy": [_ARROW],
    "planets": [_round([0.62], 24), _bar(-1.05, 0.42, 1.05, -0.42, 0.11)],
    "rival": [
        _bar(side * x1, y1, side * x2, y2, 0.13)
        for side in (-1, 1)
        for x1, y1, x2, y2 in ((-0.85, -0.85, 0.85, 0.85), (0.2, 0.8, 0.8, 0.2))
    ],
    "ally": [_ring(-0.42), _ring(0.42)],
    "refuse": [_bar(-0.65, y, 0.65, -y, 0.17) for y in (-0.65, 0.65)],
}
SHAPES["shields"] = SHAPES["defence"]


class _Canvas:
    """A square about (0, 0), measured in the finished sprite's pixels."""

    def __init__(self, reach: float) -> None:
        self._side = 2 * math.ceil(reach) + 1
        self._layers = np.zeros((self._side * _FINE, self._side * _FINE, 4), np.float32)
        axis = (np.arange(self._side * _FINE, dtype=np.float32) + 0.5) / _FINE - self._side / 2
        self.x, self.y = np.meshgrid(axis, axis)
        self.distance = np.hypot(self.x, self.y)

    def paint(self, cover: NDArray, colour: Colour, light: NDArray | float = 1) -> None:
        ink = np.ones_like(self._layers)
        ink[..., :3] = np.multiply.outer(light, colour)
        self._layers += (ink - self._layers) * cover[..., None]

    def shape(self, name: str, radius: float, grown: float = 0) -> NDArray:
        mask = np.zeros(self.x.shape, np.uint8)
        for outline in SHAPES[name]:
            points = (np.array(outline) * radius + self._side / 2) * _FINE - 0.5
            cv2.fillPoly(mask, [points.round().astype(np.int32)], 1)
        kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(abs(grown) * _FINE) + 1,) * 2)
        return (cv2.dilate if grown > 0 else cv2.erode)(mask, kernel)

    def sprite(self) -> Sprite:
        small = cv2.resize(self._layers, (self._side, self._side), interpolation=cv2.INTER_AREA)
        cover = np.ascontiguousarray(small[..., 3], np.float32)
        ink = small[..., :3] / np.maximum(cover, 1e-4)[..., None]
        return Sprite.of(ink.clip(0, 255).astype(np.uint8), cover)


@lru_cache(512)
def icon(name: str, radius: int, colour: Colour, edged: bool = False, hollow: bool = False) -> Sprite:
    """An `edged` one has a dark rim, to stand clear of whatever it lies on."""
    canvas = _Canvas(radius * 1.25 + 3)
    if edged:
        canvas.paint(canvas.shape(name, radius, 2), SPACE)
    canvas.paint(canvas.shape(name, radius), colour)
    if hollow:
        canvas.paint(canvas.shape(name, radius, -2), SPACE)
    return canvas.sprite()


@lru_cache(32)
def badge(name: str, radius: int) -> Sprite:
    canvas = _Canvas(radius + 1)
    canvas.paint(canvas.distance < radius, (96, 106, 140))
    canvas.paint(canvas.distance < radius - 1.2, SPACE)
    canvas.paint(canvas.shape(name, radius * 0.62), WHITE)
    return canvas.sprite()


@lru_cache(128)
def globe(radius: int, colour: Colour | None, own: bool, scale: float = 1) -> Sprite:
    """Bright and solid for the viewer's own, a dark ring for another faction's, and plain grey for a neutral."""
    glow = 10 * scale
    canvas = _Canvas(radius + glow * own + 1)
    inside = canvas.distance < radius
    sun = np.hypot(canvas.x + radius * 0.35, canvas.y + radius * 0.4) / radius
    bands = 0.025 * np.sin((canvas.y + 0.3 * canvas.x) * 9 / radius)
    light = 1.12 - 0.2 * sun**2 + bands
    if colour is None:
        canvas.paint(inside, (58, 64, 84), light)
    elif own:
        canvas.paint(0.45 * np.clip(1 - (canvas.distance - radius) / glow, 0, 1) ** 2, colour)
        canvas.paint(inside, colour, light)
        canvas.paint(inside * 0.45 * np.clip(1 - sun, 0, 1), WHITE)
    else:
        canvas.paint(inside, colour, 0.9)
        canvas.paint(canvas.distance < radius - 3.2 * scale, colour, 0.15 * light)
    return canvas.sprite()


@lru_cache(32)
def halo(radius: int, colour: Colour, width: int = 2) -> Sprite:
    canvas = _Canvas(radius + width)
    canvas.paint(abs(canvas.distance - radius) < width / 2, colour)
    return canvas.sprite()


def stamp(frame: Frame, sprite: Sprite, x: float, y: float) -> None:
    """Centred on the point."""
    half = len(sprite.ink) // 2
    paste(frame, sprite, round(x) - half, round(y) - half)
