"""A person's pointer and keys, as orders."""

import math
from dataclasses import dataclass

from humanness.arena.bases import layout, rules
from humanness.arena.bases.battle import Battle, Unit
from humanness.arena.bases.grid import place
from humanness.arena.bases.layout import SCREEN, Box
from humanness.arena.contract import Action, Controls, Frame, Lesson
from humanness.arena.phrases import gettext_noop as _

SHIFT, EXACT = ("ShiftLeft", "ShiftRight"), "KeyX"
SPAWN_KEYS = {"Digit1": rules.ATTACKER, "Digit2": rules.DEFENDER}
LESSONS = (
    Lesson(_("Click or drag"), _("Select your units, the bright ones"), ("Mouse0",)),
    Lesson(
        _("Right-click"),
        _("Send them somewhere, such as to a base. Hold X for the exact spot"),
        ("Mouse2", EXACT),
    ),
    Lesson(_("Right-click an enemy"), _("Attack it"), ("Mouse2",)),
    Lesson(_("Shift and click"), _("Add a unit to the selection, or take it out"), SHIFT),
    Lesson(_("1, 2 or the buttons"), _("Choose what your bases make"), tuple(SPAWN_KEYS)),
)
SELECT, MOVE, ATTACK, AMEND, SPAWN = range(len(LESSONS))
SLIP = 5  # pixels that a click may move before it is a drag, and by which a box may miss a unit
REACH = 1.4 * SCREEN.zoom  # pixels from a unit at which a click picks it


@dataclass
class _Order:
    units: set[Unit]
    aim: Unit | int


class BasesControls(Controls):
    def __init__(self, battle: Battle, seat: int, ticks: int) -> None:
        super().__init__()
        self._battle, self._seat, self._ticks = battle, seat, ticks
        self._pointer = (0, 0)
        self._anchor: tuple[int, int] | None = None  # where the drag began
        self._held: set[str] = set()
        self._phase = 1.0  # of the last picture: a click means what was shown
        self._selected: set[Unit] = set()  # the seat's own, or one enemy to look at
        self._orders: list[_Order] = []
        self._spawn: str | None = None

    def point(self, x: int, y: int) -> None:
        self._pointer = (x, y)

    def key(self, code: str, down: bool) -> None:
        if code in (*SHIFT, EXACT):
            (self._held.add if down else self._held.discard)(code)
        elif code == "Mouse0":
            (self._press if down else self._select)()
        elif code == "Mouse2" and down and self._pointer[0] < layout.PANEL:
            self._order()
        elif code in SPAWN_KEYS and down:
            self._choose(SPAWN_KEYS[code])

    def release(self) -> None:
        self._held.clear()
        self._anchor = None

    def action(self) -> Action:
        orders, self._orders = self._orders, []
        spawn, self._spawn = self._spawn, None
        given = []
        for order in orders:
            x, y = place(order.aim.cell if isinstance(order.aim, Unit) else order.aim)
            given.append(
                {"units": sorted(unit.id for unit in order.units if unit.health > 0), "x": x, "y": y}
            )
        return {"orders": given, "spawn": spawn}

    def screen(self, phase: float = 1, clock: float | None = None) -> Frame:
        from humanness.arena.bases.screen import Hand, draw_screen

        self._phase = phase
        selected = {unit for unit in self._selected if unit.health > 0}
        aims = {unit: aim for unit in self._own(selected) if (aim := unit.target or unit.goal) is not None}
        aims |= {unit: order.aim for order in self._orders for unit in order.units if unit.health > 0}
        hand = Hand(selected, aims, self._box(), self._spawn or self._battle.spawn[self._seat])
        return draw_screen(self._battle, self._seat, phase, self._ticks, hand)

    def _own(self, units: set[Unit]) -> set[Unit]:
        return {unit for unit in units if unit.seat == self._seat and unit.health > 0}

    def _box(self) -> Box | None:
        if self._anchor is None or math.dist(self._anchor, self._pointer) <= SLIP:
            return None
        (left, right), (top, bottom) = map(sorted, zip(self._anchor, self._pointer, strict=True))
        return left, top, min(right, layout.PANEL - 1), bottom

    def _pointed_at(self, seat: int) -> tuple[float, Unit] | None:
        near = (
            (math.dist(spot, self._pointer), unit)
            for unit, spot in layout.spots(self._battle, SCREEN, self._phase).items()
            if unit.seat == seat and unit.health > 0
        )
        return min((each for each in near if each[0] <= REACH), key=lambda each: each[0], default=None)

    def _press(self) -> None:
        if self._pointer[0] < layout.PANEL:
            self._anchor = self._pointer
        for kind, button in layout.BUTTONS.items():
            if layout.inside(button, *self._pointer):
                self._choose(kind)

    def _choose(self, kind: str) -> None:
        self._spawn = kind
        self.learnt.add(SPAWN)

    def _select(self) -> None:
        if self._anchor is None:
            return
        box, self._anchor = self._box(), None
        if box:
            wide = (box[0] - SLIP, box[1] - SLIP, box[2] + SLIP, box[3] + SLIP)
            spots = layout.spots(self._battle, SCREEN, self._phase)
            picked = self._own({unit for unit, spot in spots.items() if layout.inside(wide, *spot)})
        else:
            hits = filter(None, map(self._pointed_at, (0, 1)))
            picked = {unit for _, unit in sorted(hits, key=lambda hit: hit[0])[:1]}
        own, kept = self._own(picked), self._own(self._selected)
        if self._held.isdisjoint(SHIFT):
            self._selected, lesson = picked, SELECT
        else:
            self._selected, lesson = kept | own if box else kept ^ own, AMEND
        if own:
            self.learnt.add(lesson)

    def _order(self) -> None:
        if not (units := self._own(self._selected)):
            return
        aim = self._aim()
        self.learnt.add(ATTACK if isinstance(aim, Unit) else MOVE)
        # Only a unit's last order in a tick matters, so clicking again and again costs no allowance.
        earlier = [_Order(rest, order.aim) for order in self._orders if (rest := order.units - units)]
        self._orders = [*earlier, _Order(units, aim)]

    def _aim(self) -> Unit | int:
        """The enemy or the base that the pointer is on or near. Failing that, the nearest grass."""
        battle = self._battle
        if EXACT not in self._held:
            enemy = self._pointed_at(1 - self._seat)
            gap, cell = min(
                (math.dist(SCREEN.centre(base.cell), self._pointer), base.cell) for base in battle.bases
            )
            on_base = gap <= SCREEN.base_radius
            if enemy and (not on_base or enemy[0] <= gap or enemy[1].cell == cell):
                return enemy[1]
            if on_base:
                return cell
        cell = SCREEN.cell(*self._pointer)
        return cell if cell in battle.grid.grass else battle.grid.around(cell, self._seat)[0]
