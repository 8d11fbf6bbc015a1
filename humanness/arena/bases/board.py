"""Draws the map and what is on it, as one seat sees it."""

import math
from functools import lru_cache

import cv2
import numpy as np

from humanness.arena.bases import layout, rules, sprites
from humanness.arena.bases.battle import Base, Battle, Unit
from humanness.arena.bases.grid import GRASS, HEADINGS, Grid
from humanness.arena.bases.layout import Point, View
from humanness.arena.bases.sprites import INK, RUST, WHITE, stamp
from humanness.arena.contract import Frame, Size
from humanness.arena.drawing import ring
from humanness.arena.lettering import write

_DEEP, _SHALLOW, _SAND = (16, 38, 66), (34, 84, 122), (140, 140, 100)
_MEADOW, _MOSS = (70, 114, 76), (58, 100, 70)
_FLASH = ((255, 236, 130), (255, 160, 40))
UP = (0, -1)


@lru_cache(8)
def terrain(grid: Grid, view: View) -> Frame:
    side = round(rules.SIZE * view.zoom)
    land = np.array([[mark == GRASS for mark in row] for row in grid.rows], np.float32)
    cells = np.arange(side) * rules.SIZE // side
    land = land[np.ix_(cells, cells)]
    coast, shelf = (cv2.GaussianBlur(land, (0, 0), view.zoom * blur)[..., None] for blur in (0.6, 1.6))
    noise = np.random.default_rng(0).random((14, 14), np.float32)
    patches = cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC)[..., None]
    picture = np.array(_DEEP, np.float32)
    for colour, share in (
        (_SHALLOW, shelf * 2),
        (_SAND, (coast - 0.36) * 10),
        (np.add(_MOSS, np.subtract(_MEADOW, _MOSS) * patches), (coast - 0.56) * 7),
    ):
        picture = picture + (colour - picture) * np.clip(share, 0, 1)
    return picture.round().astype(np.uint8)[view.top : view.top + view.size[1]]


def draw_bases(frame: Frame, battle: Battle, seat: int, view: View, phase: float) -> None:
    for base in battle.bases:
        _draw_base(frame, base, seat, view, phase, base in battle.captured)


def _draw_base(frame: Frame, base: Base, seat: int, view: View, phase: float, captured: bool) -> None:
    spot, radius = view.centre(base.cell), view.base_radius
    if base.owner is None:
        ring(frame, spot, radius * 0.95, sprites.ASH, view.px(1))
        stamp(frame, "site", sprites.NEUTRAL, spot, radius * 0.85)
        return
    style = sprites.OWN_BASE if base.owner == seat else sprites.ENEMY_BASE
    stamp(frame, "base", style, spot, radius)
    if captured:
        ring(frame, spot, radius * (1.2 + phase), style[1], view.px(2 if phase < 0.6 else 1))
    else:
        grown = (base.progress - 1 + phase) % rules.SPAWN_TICKS / rules.SPAWN_TICKS
        ring(frame, spot, radius * 1.25, style[1], view.px(2), grown)


def draw_units(frame: Frame, battle: Battle, seat: int, view: View, phase: float) -> None:
    spots, radius = layout.spots(battle, view, phase), view.unit_radius
    strikers, swing = {unit for unit, _ in battle.blows}, math.sin(math.pi * phase)
    for unit, (x, y) in spots.items():
        size: float = radius
        if unit.health <= 0:
            size *= min(1, 2.5 * (1 - phase))
            ring(frame, (x, y), radius * (0.8 + phase), WHITE if unit.seat == seat else RUST, view.px(1))
        elif unit.born and not unit.ticks:
            size *= phase
        if unit in strikers:
            dx, dy = HEADINGS[unit.facing]
            x, y = x + dx * swing * radius / 4, y + dy * swing * radius / 4
        if size >= 2:
            draw_unit(frame, unit.kind, unit.seat == seat, (x, y), size, HEADINGS[unit.facing])
    for unit, spot in spots.items():
        if 0 < unit.health < rules.HEALTH:
            _draw_health(frame, unit, unit.seat == seat, spot, radius)
    if swing > 0.4:
        for unit, victim in battle.blows:
            (x, y), (to_x, to_y) = spots[unit], spots[victim]
            stamp(frame, "spark", _FLASH, ((x + to_x) / 2, (y + to_y) / 2), radius * 0.5 * swing)


def draw_unit(
    frame: Frame, kind: str, own: bool, spot: Point, radius: float, heading: tuple[int, int] = UP
) -> None:
    """An attacker points the way that it goes. A defender's shield stays upright."""
    style = sprites.OWN if own else sprites.ENEMY
    stamp(frame, kind, style, spot, radius, heading if kind == rules.ATTACKER else (1, 0))


def _draw_health(frame: Frame, unit: Unit, own: bool, spot: Point, radius: float) -> None:
    width, thick = round(1.6 * radius), round(radius / 4)
    left, top = round(spot[0] - width / 2), round(spot[1] - radius - 2 - thick)
    cv2.rectangle(frame, (left - 1, top - 1), (left + width, top + thick), INK, -1)
    right = left + math.ceil(width * unit.health / rules.HEALTH) - 1
    cv2.rectangle(frame, (left, top), (right, top + thick - 1), WHITE if own else RUST, -1)


def draw_holding(frame: Frame, which: int, own: bool, spot: Point, radius: float) -> None:
    """The sign for units, bases or health, in the order of `Battle.holdings`."""
    if which == 0:
        draw_unit(frame, rules.ATTACKER, own, (spot[0], spot[1] + 1), radius)
    elif which == 1:
        stamp(frame, "base", sprites.OWN_BASE if own else sprites.ENEMY_BASE, spot, radius * 1.1)
    else:
        stamp(frame, "health", sprites.OWN if own else sprites.ENEMY, spot, radius)


def time_left(battle: Battle, ticks: int) -> str:
    minutes, seconds = divmod((ticks - battle.tick) // rules.TICK_RATE, 60)
    return f"{minutes}:{seconds:02}"


def clip_picture(battle: Battle, seat: int, phase: float, ticks: int, size: Size) -> Frame:
    """The seat's holdings stand in the sea above the island, and its enemy's below."""
    view = layout.clip_view(size)
    frame, (width, height), px = terrain(battle.grid, view).copy(), size, view.px
    draw_bases(frame, battle, seat, view, phase)
    draw_units(frame, battle, seat, view, phase)
    for side, y in ((seat, px(19)), (1 - seat, height - px(21))):
        for which, count in enumerate(battle.holdings(side)):
            x = px(120 + 96 * which)
            draw_holding(frame, which, side == seat, (x, y), px(11))
            write(
                frame, str(count), x + px(19), y, px(26), WHITE if side == seat else RUST, "lm", side == seat
            )
    write(frame, time_left(battle, ticks), width - px(12), px(19), px(24), sprites.ASH, "rm")
    return frame
