"""A person's keys, or the buttons of a phone, as actions. Each press counts once, and a held arrow walks on."""

from collections import deque
from typing import TYPE_CHECKING

from humanness.arena.contract import Action, Controls, Frame, Lesson
from humanness.arena.kitchen import rules
from humanness.arena.kitchen.deeds import Outcome
from humanness.arena.phrases import gettext_noop as _

if TYPE_CHECKING:
    from humanness.arena.kitchen.play import KitchenPlay

ARROWS = {"ArrowUp": "north", "ArrowDown": "south", "ArrowLeft": "west", "ArrowRight": "east"}
WALKS = ARROWS | {"KeyW": "north", "KeyS": "south", "KeyA": "west", "KeyD": "east"}
KEYS = WALKS | {"Space": rules.USE}
MAX_WAITING = 6  # presses. Any more would be played a second late, when the person has given them up
LESSONS = (
    Lesson(_("Arrows, or W A S D"), _("Walk. You are the bright cook with the tall hat"), tuple(WALKS)),
    Lesson(_("Use (Space)"), _("Face the onions, and take one"), ("Space",)),
    Lesson(_("Use, at the pot"), _("Put three onions in, one at a time"), ("Space",)),
    Lesson(_("Use, at the dishes"), _("Take a dish, with empty hands"), ("Space",)),
    Lesson(_("Use, at the pot"), _("Fill the dish once the pot shows a check mark"), ("Space",)),
    Lesson(_("Use, at the bell"), _("Serve the soup"), ("Space",)),
)
WALK, TAKE_ONION, FILL_POT, TAKE_DISH, LADLE, SERVE = range(len(LESSONS))
_HOLDING = {rules.ONION: TAKE_ONION, rules.DISH: TAKE_DISH, rules.SOUP: LADLE}


class KitchenControls(Controls):
    def __init__(self, play: "KitchenPlay", seat: int) -> None:
        super().__init__()
        self._play, self._seat = play, seat
        self._held: list[str] = []  # the latest last
        self._waiting: deque[str] = deque()

    def key(self, code: str, down: bool) -> None:
        if code not in KEYS or down == (code in self._held):
            return
        if not down:
            self._held.remove(code)
            return
        self._held.append(code)
        if len(self._waiting) < MAX_WAITING:
            self._waiting.append(KEYS[code])

    def release(self) -> None:
        self._held.clear()
        self._waiting.clear()

    def action(self) -> Action:
        self._learn()
        if self._waiting:
            return {"do": self._waiting.popleft()}
        # A held Space does not repeat: at a counter it would put down and pick up by turns.
        return next(({"do": WALKS[code]} for code in reversed(self._held) if code in WALKS), {})

    def screen(self, phase: float = 1, clock: float | None = None) -> Frame:
        from humanness.arena.kitchen.pictures import screen

        return screen(self._play.kitchen, self._play.recent, self._seat, phase)

    def _learn(self) -> None:
        if not self._play.recent:
            return
        deed = self._play.recent[-1][self._seat]
        if deed.after.holds:
            self.learnt.add(_HOLDING[deed.after.holds])
        match deed.outcome:
            case Outcome.STEPPED:
                self.learnt.add(WALK)
            case Outcome.FILLED if self._play.kitchen.pots[deed.after.ahead].onions == rules.ONIONS:
                self.learnt.add(FILL_POT)
            case Outcome.SERVED:
                self.learnt.add(SERVE)
