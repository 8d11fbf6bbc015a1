"""A player's screen: the map with their selection and orders, and a panel beside it."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from humanness.arena.bases import board, layout, rules, sprites
from humanness.arena.bases.battle import Battle, Unit
from humanness.arena.bases.grid import Grid
from humanness.arena.bases.layout import PANEL, SCREEN, Box
from humanness.arena.bases.sprites import ASH, GOLD, WHITE, stamp
from humanness.arena.contract import Frame
from humanness.arena.drawing import card, line, ring
from humanness.arena.lettering import write

_WALL, _CARD, _CHOSEN = (18, 24, 32), (32, 42, 54), (62, 78, 96)
_SELECTION, _TRAIL, _HOSTILE = (130, 235, 255), (112, 164, 140), (255, 150, 120)
_HALO = (24, 84, 112)
_MIDDLE = (PANEL + SCREEN.size[0]) // 2
_SCORE_CARD, _SELECTION_CARD = (660, 76, 940, 226), (660, 430, 940, 580)


@dataclass(frozen=True)
class Hand:
    """What only the player has."""

    selected: set[Unit]
    aims: dict[Unit, Unit | int]  # the enemy or the cell that a unit is bound for
    box: Box | None
    spawn: str


def draw_screen(battle: Battle, seat: int, phase: float, ticks: int, hand: Hand) -> Frame:
    frame = _backdrop(battle.grid, hand.spawn).copy()
    field, spots = frame[:, :PANEL], layout.spots(battle, SCREEN, phase)
    ends = {
        aim: spots.get(aim, SCREEN.centre(aim.cell)) if isinstance(aim, Unit) else SCREEN.centre(aim)
        for aim in hand.aims.values()
    }
    for unit, aim in hand.aims.items():
        line(frame, spots[unit], ends[aim], _TRAIL, 1)
    board.draw_bases(frame, battle, seat, SCREEN, phase)
    for unit in hand.selected:
        stamp(frame, "disc", (_HALO, _SELECTION), spots[unit], 1.55 * SCREEN.zoom)
    board.draw_units(frame, battle, seat, SCREEN, phase)
    for aim, spot in ends.items():
        if isinstance(aim, Unit):
            ring(frame, spot, 1.7 * SCREEN.zoom, _HOSTILE, 3)
        else:
            stamp(frame, "site", (_SELECTION, _SELECTION), spot, SCREEN.zoom, (1, 1))
    if hand.box:
        left, top, right, bottom = hand.box
        field[top:bottom, left:right] += (255 - field[top:bottom, left:right]) // 8
        cv2.rectangle(frame, (left, top), (right, bottom), _SELECTION, 2)
    write(frame, board.time_left(battle, ticks), _MIDDLE, 40, 40, WHITE, bold=True)
    _draw_score(frame, battle, seat)
    _draw_selection(frame, hand.selected, seat)
    return frame


@lru_cache(4)
def _backdrop(grid: Grid, spawn: str) -> Frame:
    frame = np.full((*SCREEN.size[::-1], 3), _WALL, np.uint8)
    frame[:, :PANEL] = board.terrain(grid, SCREEN)
    card(frame, _SCORE_CARD, _CARD, 10)
    card(frame, _SELECTION_CARD, _CARD, 10)
    stamp(frame, "base", sprites.OWN_BASE, (_MIDDLE, 254), 17)
    for number, (kind, (left, top, right, bottom)) in enumerate(layout.BUTTONS.items(), 1):
        x = (left + right) / 2
        if kind == spawn:
            line(frame, (_MIDDLE + (24 if x > _MIDDLE else -24), 254), (x, 254), GOLD, 3)
            line(frame, (x, 254), (x, top), GOLD, 3)
            card(frame, (left - 3, top - 3, right + 3, bottom + 3), GOLD, 13)
        card(frame, (left, top, right, bottom), _CHOSEN if kind == spawn else _CARD, 10)
        board.draw_unit(frame, kind, True, (x, (top + bottom) / 2 + 3), 28)
        write(frame, str(number), left + 18, top + 20, 22, ASH, bold=True)
    return frame


def _draw_score(frame: Frame, battle: Battle, seat: int) -> None:
    """A row for each point. A star stands on the side that would get it."""
    for which, counts in enumerate(zip(battle.holdings(seat), battle.holdings(1 - seat), strict=True)):
        y = _SCORE_CARD[1] + 29 + 46 * which
        for count, side in zip(counts, (-1, 1), strict=True):
            board.draw_holding(frame, which, side < 0, (_MIDDLE + 22 * side, y), 12)
            colour = WHITE if side < 0 else sprites.RUST
            write(frame, str(count), _MIDDLE + 72 * side, y, 26, colour, bold=True)
            if count > min(counts):
                stamp(frame, "spark", sprites.OWN_BASE, (_MIDDLE + 119 * side, y), 10, board.UP)


def _draw_selection(frame: Frame, selected: set[Unit], seat: int) -> None:
    """A row for each kind: how many are selected, and their health."""
    for row, kind in enumerate(rules.KINDS):
        y = _SELECTION_CARD[1] + 44 + 62 * row
        units = [unit for unit in selected if unit.kind == kind]
        own = all(unit.seat == seat for unit in units)
        ring(frame, (708, y), 24, _SELECTION if units else _CHOSEN, 2)
        if units:
            board.draw_unit(frame, kind, own, (708, y + 1), 14)
            board.draw_holding(frame, 2, own, (840, y), 12)
            write(frame, str(len(units)), 746, y, 26, WHITE, "lm", bold=True)
            write(frame, str(sum(unit.health for unit in units)), 862, y, 26, WHITE, "lm", bold=True)
