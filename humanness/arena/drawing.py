"""What the games' pictures are made of: sprites, and smooth lines and shapes at fractions of a pixel."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from humanness.arena.contract import Frame

Colour = tuple[int, int, int]
Point = tuple[float, float]
_SHIFT = 4  # OpenCV's bits of a pixel


class Sprite(NamedTuple):
    ink: Frame
    cover: NDArray[np.float32]  # from 0 to 1
    rest: NDArray[np.float32]  # 1 - cover

    @classmethod
    def of(cls, ink: Frame, cover: NDArray[np.float32]) -> "Sprite":
        return cls(ink, cover, np.float32(1) - cover)


def paste(frame: Frame, sprite: Sprite, left: int, top: int) -> None:
    """Whatever falls outside the frame is cut off."""
    height, width = sprite.cover.shape
    under = frame[max(0, top) : max(0, top + height), max(0, left) : max(0, left + width)]
    if under.size:
        down, across = max(0, -top), max(0, -left)
        part = np.s_[down : down + under.shape[0], across : across + under.shape[1]]
        under[:] = cv2.blendLinear(sprite.ink[part], under, sprite.cover[part], sprite.rest[part])


def _fine(point: Point) -> tuple[int, int]:
    return round(point[0] * 2**_SHIFT), round(point[1] * 2**_SHIFT)


def line(frame: Frame, start: Point, end: Point, colour: Colour, width: int) -> None:
    cv2.line(frame, _fine(start), _fine(end), colour, width, cv2.LINE_AA, _SHIFT)


def ring(frame: Frame, centre: Point, radius: float, colour: Colour, width: int, share: float = 1) -> None:
    """`share` of it, clockwise from the top."""
    radii = _fine((radius, radius))
    cv2.ellipse(frame, _fine(centre), radii, -90, 0, 360 * share, colour, width, cv2.LINE_AA, _SHIFT)


def polygon(frame: Frame, corners: list[Point], colour: Colour) -> None:
    """Filled. It must be convex."""
    cv2.fillConvexPoly(frame, np.array(list(map(_fine, corners)), np.int32), colour, cv2.LINE_AA, _SHIFT)


def card(frame: Frame, edges: tuple[int, int, int, int], colour: Colour, radius: int) -> None:
    """A filled rectangle with round corners. `edges` are its left, top, right and bottom pixels."""
    left, top, right, bottom = edges
    for x in left + radius, right - radius:
        for y in top + radius, bottom - radius:
            cv2.circle(frame, (x, y), radius, colour, cv2.FILLED, cv2.LINE_AA)
    cv2.rectangle(frame, (left + radius, top), (right - radius, bottom), colour, cv2.FILLED)
    cv2.rectangle(frame, (left, top + radius), (right, bottom - radius), colour, cv2.FILLED)
