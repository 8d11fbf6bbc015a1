"""A person's keyboard and mouse, as duel actions."""

import math
from collections import deque
from collections.abc import Callable

from humanness.arena.contract import Action, Controls, Frame, Lesson
from humanness.arena.duel import rules
from humanness.arena.phrases import gettext_noop as _

FORWARD, BACK = ("KeyW", "ArrowUp"), ("KeyS", "ArrowDown")
LEFT, RIGHT = ("KeyA",), ("KeyD",)
TURN_LEFT, TURN_RIGHT = ("ArrowLeft",), ("ArrowRight",)
FIRE = ("Mouse0", "Space")
WEAPON_KEYS = {f"Digit{slot}": name for name, (slot, _) in rules.WEAPONS.items()}
KEY_TURN = 4.0  # degrees a tick
MAX_BACKLOG = 4 * rules.MAX_TURN  # a faster flick than the rules allow is spread over ticks, up to here

LESSONS = (
    Lesson(_("Mouse or ← →"), _("Turn"), TURN_LEFT + TURN_RIGHT),
    Lesson(_("W S"), _("Run forward and back"), FORWARD + BACK),
    Lesson(_("A D"), _("Step sideways"), LEFT + RIGHT),
    Lesson(_("Click or Space"), _("Fire"), FIRE),
    Lesson(_("1 to 6"), _("Change weapon; run over one to pick it up"), tuple(WEAPON_KEYS)),
)
_LESSON_OF = {code: index for index, lesson in enumerate(LESSONS) for code in lesson.inputs}


class DuelControls(Controls):
    def __init__(self, view: Callable[[], Frame]) -> None:
        super().__init__()
        self._view = view
        self._held: set[str] = set()
        self._tapped: set[str] = set()  # a press shorter than a tick still counts
        self._asked = 0.0
        self._backlog = 0.0
        self._settled = deque([0.0], maxlen=rules.ACTION_DELAY + 1)

    def key(self, code: str, down: bool) -> None:
        if not down:
            self._held.discard(code)
        elif code in _LESSON_OF:
            self.learnt.add(_LESSON_OF[code])
            self._held.add(code)
            self._tapped.add(code)

    def look(self, degrees: float) -> None:
        if not math.isfinite(degrees):
            return
        self.learnt.add(_LESSON_OF[TURN_LEFT[0]])
        self._asked += degrees
        self._backlog = max(-MAX_BACKLOG, min(MAX_BACKLOG, self._backlog + degrees))

    def release(self) -> None:
        self._held.clear()

    def action(self) -> Action:
        tapped, self._tapped = self._tapped, set()
        down = self._held | tapped

        def axis(plus: tuple[str, ...], minus: tuple[str, ...] = ()) -> int:
            return int(not down.isdisjoint(plus)) - int(not down.isdisjoint(minus))

        turn = max(-rules.MAX_TURN, min(rules.MAX_TURN, self._backlog))
        self._backlog -= turn
        self._settled.append(self._asked - self._backlog)
        return {
            "forward": axis(FORWARD, BACK),
            "strafe": axis(RIGHT, LEFT),
            "turn": turn + KEY_TURN * axis(TURN_RIGHT, TURN_LEFT),
            "fire": bool(axis(FIRE)),
            "weapon": next((name for code, name in WEAPON_KEYS.items() if code in tapped), None),
        }

    def screen(self, phase: float = 1, clock: float | None = None) -> Frame:
        return self._view()

    def looked(self) -> float:
        return self._settled[0]
