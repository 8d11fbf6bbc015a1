"""The board as one seat sees it, with its own tower on the left, and the last move played out on it."""

from functools import cache
from itertools import pairwise

import cv2
import numpy as np

from humanness.arena.contract import Frame, Size
from humanness.arena.drawing import Colour, Point, line
from humanness.arena.lettering import write
from humanness.arena.towers import art, board, rules
from humanness.arena.towers.art import plate, stamp
from humanness.arena.towers.battle import Battle, Move, Unit
from humanness.arena.towers.board import Tile
from humanness.arena.towers.layout import SCREEN, Layout, clip_layout

ARRIVES, LANDS = 0.4, 0.55  # the phases at which a striking unit stops walking, and its blow falls


@cache
def _backdrop(layout: Layout) -> Frame:
    frame = np.full((*layout.size[::-1], 3), art.NIGHT, np.uint8)
    ground = art.ground(layout.tile)
    frame[layout.top : layout.top + ground.shape[0], layout.left : layout.left + ground.shape[1]] = ground
    return frame


def clip(battle: Battle, seat: int, phase: float, size: Size) -> Frame:
    layout = clip_layout(size)
    scene, px = Scene(battle, seat, phase, layout), layout.px
    scene.pieces()
    frame, y = scene.frame, px(45)
    stamp(frame, art.coin(px(22)), px(23), y)
    write(frame, str(battle.sides[seat].gold), px(43), y, px(24), art.GOLD, "lm", bold=True)
    return frame


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def bar(frame: Frame, left: float, y: float, width: int, height: int, share: float, colour: Colour) -> None:
    x, top = round(left), round(y - height / 2)
    frame[top - 2 : top + height + 2, x - 2 : x + width + 2] = art.NIGHT
    frame[top : top + height, x : x + width] = art.SLATE
    frame[top : top + height, x : x + round(width * max(0, min(1, share)))] = colour


def badge(frame: Frame, x: float, y: float, points: int, size: int = 18) -> None:
    """Health that is lost, if any is. Its rim sets it off where red and green look alike."""
    if points:
        width, height = round(size * (1.9 if points > 9 else 1.3)), size + 1
        stamp(frame, plate(art.WHITE, width + 4, height + 4), x, y)
        stamp(frame, plate((170, 16, 24), width, height), x, y)
        write(frame, f"-{points}", x, y, size, art.WHITE, bold=True)


class Scene:
    """Begins as the bare ground. Whatever is drawn on `frame` before `pieces` lies under them."""

    def __init__(self, battle: Battle, seat: int, phase: float, layout: Layout) -> None:
        self._battle, self._seat, self._phase, self._layout = battle, seat, phase, layout
        self._move = battle.last if phase < 1 else None
        self._landed = phase >= LANDS
        self.frame = _backdrop(layout).copy()

    def pieces(self, spent: frozenset[int] = frozenset(), numbers: bool = False) -> None:
        """`spent` are the seat's units to dim. With `numbers`, each unit's health is written out."""
        move = self._move
        self._heading()
        if move:
            colour = art.OWN_PALE if move.seat == self._seat else art.ENEMY
            for start, end in pairwise(self._at(move.seat, tile) for tile in move.path):
                line(self.frame, start, end, colour, self._layout.tile // 12)
        for owner in (0, 1):
            own, (x, y) = owner == self._seat, self._at(owner, board.TOWER)
            size = round(self._layout.tile * 1.2)
            stamp(self.frame, art.tower(own, size), x, y - size * 0.05, 1 if self._tower(owner) else 0.3)
        for owner, side in enumerate(self._battle.sides):
            for unit in side.units:
                if not (move and (unit is move.unit or unit is move.victim)):
                    opacity = 0.55 if owner == self._seat and unit.id in spent else 1
                    self._unit(owner, unit, self._at(owner, unit.tile), unit.health, numbers, opacity)
        if move:
            self._play_out(move, numbers)

    def _at(self, owner: int, tile: Tile) -> Point:
        return self._layout.centre(*(tile if owner == self._seat else board.mirror(tile)))

    def _tower(self, owner: int) -> int:
        move = self._move
        pending = move.dealt if move and move.seat != owner and not (move.victim or self._landed) else 0
        return self._battle.sides[owner].tower + pending

    def _heading(self) -> None:
        frame, layout = self.frame, self._layout
        width, middle = board.WIDTH * layout.tile, layout.left + board.WIDTH * layout.tile / 2
        y, size, length = map(layout.px, (42, 26, 190) if layout is SCREEN else (18, 26, 104))
        write(frame, f"{self._battle.turn} / {rules.TURNS}", middle, y, size, art.WHITE, bold=True)
        mover = self._move.seat if self._move else self._battle.seat
        for owner in (0, 1):
            own, health = owner == self._seat, self._tower(owner)
            way, colour = (1, art.OWN) if own else (-1, art.ENEMY)
            edge = middle - way * width / 2
            stamp(frame, art.tower(own, size + layout.px(6)), edge + way * size * 0.55, y)
            centre = edge + way * (size * 1.35 + length / 2)
            bar(frame, centre - length / 2, y, length, size // 2 + 2, health / rules.TOWER_HEALTH, colour)
            end = centre + way * (length / 2 + layout.px(6))
            write(frame, str(health), end, y, size - layout.px(2), colour, "lm" if own else "rm", bold=True)
            if owner == mover:
                strip = plate(colour, width // 2, layout.px(7))
                stamp(frame, strip, middle - way * width / 4, layout.top - layout.px(3))

    def _unit(
        self, owner: int, unit: Unit, at: Point, health: int, numbers: bool, opacity: float = 1
    ) -> None:
        frame, tile, own, (x, y) = self.frame, self._layout.tile, owner == self._seat, at
        stamp(frame, art.token(unit.kind, own, round(tile * 0.98)), x, y - tile * 0.05, opacity)
        if not health:
            return
        share, colour = health / rules.KINDS[unit.kind].health, art.OWN_PALE if own else art.ENEMY
        length = round(tile * (0.5 if numbers else 0.76))
        bar(frame, x - tile * 0.38, y + tile * 0.42, length, self._layout.px(5), share, colour)
        if numbers:
            stamp(frame, plate(art.NIGHT, 23, 18), x + tile * 0.3, y + tile * 0.34)
            write(frame, str(health), x + tile * 0.3, y + tile * 0.34, 15, art.WHITE, bold=True)

    def _play_out(self, move: Move, numbers: bool) -> None:
        phase, unit = self._phase, move.unit
        if not move.path:
            at = self._at(move.seat, unit.tile)
            self._unit(move.seat, unit, at, unit.health, numbers, min(1, phase * 2.5))
            stamp(self.frame, art.ring(art.GOLD, round(self._layout.tile * 1.2)), *at, 1 - phase)
            return
        walked = min(1, phase / (ARRIVES if move.target else 0.6)) * (len(move.path) - 1)
        steps = [self._at(move.seat, tile) for tile in (*move.path, move.path[-1])]
        at = stand = _between(steps[int(walked)], steps[int(walked) + 1], walked % 1)
        if not move.target:
            self._unit(move.seat, unit, at, unit.health, numbers)
            return
        target = self._at(move.seat, move.target)
        if move.victim:
            self._struck(1 - move.seat, move.victim, target, move.dealt, numbers)
        swing = (phase - ARRIVES) / (LANDS - ARRIVES)
        if unit.kind != "archer":
            at = _between(stand, target, 0.45 * max(0, 1 - abs(swing - 1)))
        self._struck(move.seat, unit, at, move.taken, numbers)
        if unit.kind == "archer" and 0 < swing < 1.5:
            tail, tip = (
                [round(n) for n in _between(stand, target, min(1, swing) * far)] for far in (0.5, 0.9)
            )
            cv2.arrowedLine(self.frame, tail, tip, art.WHITE, self._layout.px(3), cv2.LINE_AA, tipLength=0.3)
        if self._landed:
            self._loss(target, stand, move.dealt)
            self._loss(stand, target, move.taken)

    def _struck(self, owner: int, unit: Unit, at: Point, loss: int, numbers: bool) -> None:
        health = unit.health + (0 if self._landed else loss)
        self._unit(owner, unit, at, health, numbers, 1 if health else (1 - self._phase) / (1 - LANDS))

    def _loss(self, at: Point, other: Point, points: int) -> None:
        """Above the piece, or beside it where the fight runs up and down, so that both stay in view."""
        (x, y), away = at, self._layout.tile * (0.75 + 0.3 * (self._phase - LANDS))
        if abs(x - other[0]) < 1:
            x += away * (1.15 if x < self._layout.centre(board.WIDTH / 2, 0)[0] else -1.15)
        else:
            y -= away
        badge(self.frame, x, y, points, self._layout.px(26))
