"""A person's clicks and keys, as moves. Only legal ones are handed over, so that a slip costs nothing."""

from collections import deque

from humanness.arena.contract import Action, Controls, Frame, Lesson
from humanness.arena.phrases import gettext_noop as _
from humanness.arena.towers import board, rules
from humanness.arena.towers.battle import Battle, Unit
from humanness.arena.towers.layout import CARDS, END, SCREEN

RECRUIT_KEYS = {f"Digit{number}": kind for number, kind in enumerate(rules.KINDS, 1)}
LESSONS = (
    Lesson(_("Click a card, or 1 to 4"), _("Recruit a unit"), ("Mouse0", *RECRUIT_KEYS)),
    Lesson(_("Click a unit, then a lit tile"), _("Walk"), ("Mouse0",)),
    Lesson(_("Space"), _("End your turn"), ("Space",)),
    Lesson(_("Walk onto the coins"), _("Take a gold mine"), ("Mouse0",)),
    Lesson(_("Click a unit, then a red target"), _("Strike the other tower"), ("Mouse0",)),
)
RECRUIT, WALK, END_TURN, MINE, STRIKE = range(len(LESSONS))


class TowersControls(Controls):
    def __init__(self, battle: Battle, seat: int) -> None:
        super().__init__()
        self._battle, self._seat = battle, seat
        self._pointer = (0, 0)
        self._held: set[str] = set()
        self._turn = battle.ended  # to which the selection and the queue belong
        self._selected: int | None = None
        self._dragged = False  # whether the button went down on the selected unit
        self._queue: deque[Action] = deque(maxlen=rules.MAX_MOVES)

    def point(self, x: int, y: int) -> None:
        self._pointer = x, y

    def key(self, code: str, down: bool) -> None:
        if down == (code in self._held):  # a key that repeats must not end a second turn
            return
        self._held ^= {code}
        if not self._acting():
            return
        if code == "Mouse0" and down:
            self._press()
        elif code == "Mouse0" and self._dragged:
            self._send()
        elif down and code == "Space":
            self._queue.append({"end": 1})
        elif down and code in RECRUIT_KEYS:
            self._queue.append({"recruit": RECRUIT_KEYS[code]})

    def release(self) -> None:
        self._held.clear()

    def action(self) -> Action:
        while self._acting() and self._queue:
            if lessons := self._shown_by(move := self._queue.popleft()):
                self.learnt |= lessons
                return move
        return {}

    def screen(self, phase: float = 1, clock: float | None = None) -> Frame:
        from humanness.arena.towers.screen import screen

        return screen(self._battle, self._seat, self._selection(), self._pointer, phase, clock)

    def _acting(self) -> bool:
        if self._turn != self._battle.ended:
            self._turn, self._selected = self._battle.ended, None
            self._queue.clear()
        return self._battle.seat == self._seat and not self._battle.decided

    def _unit(self, number: int | None) -> Unit | None:
        return next((unit for unit in self._battle.sides[self._seat].units if unit.id == number), None)

    def _selection(self) -> Unit | None:
        unit = self._unit(self._selected) if self._acting() else None
        return unit if unit and any(self._battle.options(unit)) else None

    def _press(self) -> None:
        tile, self._dragged = SCREEN.tile_at(*self._pointer), False
        if END.holds(*self._pointer):
            self._queue.append({"end": 1})
        elif kind := next((kind for kind, box in CARDS.items() if box.holds(*self._pointer)), None):
            self._queue.append({"recruit": kind})
        elif not self._send():
            units = self._battle.sides[self._seat].units
            self._selected = next((unit.id for unit in units if unit.tile == tile), None)
            self._dragged = True

    def _send(self) -> bool:
        x, y = SCREEN.tile_at(*self._pointer)
        move = {"unit": self._selected, "x": x, "y": y}
        if legal := bool(self._shown_by(move)):
            self._queue.append(move)
        return legal

    def _shown_by(self, move: Action) -> set[int]:
        """The lessons that a move shows to be learnt. Every legal move shows one, and no other does."""
        if "end" in move:
            return {END_TURN}
        if "recruit" in move:
            return {RECRUIT} if move["recruit"] in self._battle.recruitable() else set()
        tile, unit = (move["x"], move["y"]), self._unit(move["unit"])
        stands, strikes = self._battle.options(unit) if unit else ({}, {})
        if tile in stands:
            return {WALK, MINE} if tile in board.MINES else {WALK}
        return {STRIKE} if tile in strikes else set()
