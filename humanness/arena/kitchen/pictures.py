"""A kitchen as one cook's view shows it. Nothing here reads the time, and only the live screen reads the score."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import cv2
import numpy as np

from humanness.arena.contract import Frame, Size
from humanness.arena.drawing import Point, Sprite, line, paste, ring
from humanness.arena.kitchen import art, rules, spaces
from humanness.arena.kitchen.deeds import RECENT_TICKS, Deed, Outcome
from humanness.arena.kitchen.kitchen import Cook, Kitchen
from humanness.arena.kitchen.rules import Cell
from humanness.arena.lettering import write

Recent = Sequence[Sequence[Deed]]  # by tick, the latest last, and then by seat
_HEADER = 48  # pixels above the kitchen on the live screen
_FAINT, _MUTED = (214, 220, 228), (140, 150, 162)
_MISSES = (Outcome.WASTED, Outcome.PUSHED, Outcome.BUMPED)


class _Room:
    """A map as large as it fits, with all that never changes drawn once."""

    def __init__(self, rows: tuple[str, ...], size: tuple[int, int], header: int) -> None:
        width, height = size
        self.tile = tile = min(width // len(rows[0]), (height - header) // len(rows))
        self._left, self._top = (width - tile * len(rows[0])) // 2, (height + header - tile * len(rows)) // 2
        self.empty: Frame = np.full((height, width, 3), art.NIGHT, np.uint8)
        for y, row in enumerate(rows):
            for x, mark in enumerate(row):
                if mark == rules.FLOOR:
                    corner = (self._left + x * tile, self._top + y * tile)
                    cv2.rectangle(self.empty, (*corner, tile, tile), art.FLOORS[(x + y) % 2], cv2.FILLED)
                else:
                    self.put(self.empty, art.fixture(mark, tile), (x, y))

    def centre(self, cell: Point) -> Point:
        return self._left + (cell[0] + 0.5) * self.tile, self._top + (cell[1] + 0.5) * self.tile

    def put(self, frame: Frame, sprite: Sprite, cell: Point) -> None:
        _stamp(frame, sprite, *self.centre(cell))


_room = cache(_Room)


def _stamp(frame: Frame, sprite: Sprite, x: float, y: float) -> None:
    height, width = sprite.cover.shape
    paste(frame, sprite, math.floor(x - width / 2), math.floor(y - height / 2))


@lru_cache(2)
def _with_items(room: _Room, items: tuple[tuple[Cell, str], ...]) -> Frame:
    frame = room.empty.copy()
    for cell, item in items:
        room.put(frame, art.item(item, room.tile), cell)
    return frame


def clip(kitchen: Kitchen, recent: Recent, seat: int, phase: float, size: Size) -> Frame:
    return _scene(_room(tuple(kitchen.rows), size, 0), kitchen, recent, seat, phase)


def screen(kitchen: Kitchen, recent: Recent, seat: int, phase: float) -> Frame:
    frame = _scene(_room(tuple(kitchen.rows), spaces.SCREEN_SIZE, _HEADER), kitchen, recent, seat, phase)
    middle = spaces.SCREEN_SIZE[0] // 2
    _stamp(frame, art.item(rules.SOUP, 68), middle - 24, 26)
    write(frame, str(kitchen.soups), middle + 6, 25, 32, art.WHITE, "lm", bold=True)
    return frame


def _scene(room: _Room, kitchen: Kitchen, recent: Recent, seat: int, phase: float) -> Frame:
    frame = _with_items(room, tuple(kitchen.counters.items())).copy()
    for cell, pot in kitchen.pots.items():
        room.put(frame, art.pot(pot.onions, pot.cooked, room.tile), cell)
    for each in 1 - seat, seat:  # the same order from either seat, with the followed cook on top
        cook, followed = kitchen.cooks[each], each == seat
        for age, deeds in enumerate(reversed(recent)):
            if deeds[each].outcome is Outcome.SERVED:
                _cheer(frame, room, deeds[each].after.ahead, (age + phase) / RECENT_TICKS, followed)
        deed = recent[-1][each] if recent else Deed(Outcome.WAITED, cook, cook)
        room.put(frame, art.cook(cook.facing, cook.holds, followed, room.tile), _place(deed, phase))
        if followed and deed.outcome in _MISSES:
            _miss(frame, room, deed, phase)
    return frame


def _ahead(cook: Cook, forward: float, sideways: float = 0) -> Point:
    (x, y), (east, south) = cook.cell, rules.STEPS[cook.facing]
    return x + east * forward - south * sideways, y + south * forward + east * sideways


def _place(deed: Deed, phase: float) -> Point:
    """A step glides. Anything else that a cook tries is a lean towards it, and back."""
    if deed.outcome is Outcome.STEPPED:
        return _ahead(deed.after, phase - 1)
    lean = {Outcome.WAITED: 0, Outcome.TURNED: 0, Outcome.BUMPED: 0.2}.get(deed.outcome, 0.1)
    return _ahead(deed.after, lean * math.sin(math.pi * phase))


def _miss(frame: Frame, room: _Room, deed: Deed, phase: float) -> None:
    """A ripple where a use did nothing, and two sparks where a step was stopped."""
    cook, width = deed.after, round(room.tile / 30)
    if deed.outcome is Outcome.WASTED:
        ring(frame, room.centre(_ahead(cook, 0.9)), room.tile * (0.14 + 0.16 * phase), _FAINT, width)
        return
    for side in -1, 1:
        start, end = (room.centre(_ahead(cook, 0.56, side * (out + 0.12 * phase))) for out in (0.26, 0.4))
        line(frame, start, end, _FAINT, width)


def _cheer(frame: Frame, room: _Room, hatch: Point, progress: float, followed: bool) -> None:
    """Rays fly from the bell, as `progress` runs from 0 to 1."""
    outer = 0.36 + 0.3 * math.sqrt(progress)
    for ray in range(10):
        east, south = math.cos(ray * math.tau / 10), math.sin(ray * math.tau / 10)
        start, end = (
            room.centre((hatch[0] + east * reach, hatch[1] + south * reach))
            for reach in (outer - 0.2 * (1 - progress), outer)
        )
        line(frame, start, end, art.GOLD if followed else _MUTED, round(room.tile / (16 if followed else 30)))
