"""A person's keys as the actions that `[keys]` gives them."""

import math
from typing import TYPE_CHECKING, Any

from humanness.arena.cleaning import flat
from humanness.arena.contract import Action, Controls, Frame
from humanness.arena.hosted.pictures import fit

if TYPE_CHECKING:
    from humanness.arena.hosted.play import HostedPlay


class HostedControls(Controls):
    """A key acts for as long as it is held, and for one tick at least. In a game of turns, a press is one move."""

    def __init__(self, play: "HostedPlay", seat: int) -> None:
        super().__init__()
        self._play, self._seat, self._game = play, seat, play.game
        self._space = play.game.facts.actions[seat]
        values = [self._space.fit(binding.action) for binding in play.game.spec.keys.values()]
        self._values = {index: value for index, value in enumerate(values) if value is not None}
        self.learnt |= set(range(len(values))) - self._values.keys()  # those are other seats' keys
        self._held: list[str] = []  # the latest last
        self._pressed: list[str] = []  # since the last action, likewise
        self._move: Action = {}
        self._turn = -1  # in which that was chosen

    def key(self, code: str, down: bool) -> None:
        if down == (code in self._held) or not any(code in each.inputs for each in self._game.lessons):
            return
        if not down:
            self._held.remove(code)
            return
        self._held.append(code)
        if not self._game.turn_seconds:
            self._pressed = [*(each for each in self._pressed if each != code), code]
        elif self._seat in self._play.acting() and not (self._move and self._turn == self._play.turn):
            chosen = [
                index for index in self._matches(self._held) if code in self._game.lessons[index].inputs
            ]
            self._move, self._turn = self._combined(chosen), self._play.turn

    def release(self) -> None:
        self._held, self._pressed, self._move = [], [], {}

    def action(self) -> Action:
        if self._game.turn_seconds:
            move, self._move = self._move, {}
            return move if self._turn == self._play.turn else {}
        down = [*(code for code in self._held if code not in self._pressed), *self._pressed]
        self._pressed = []
        return self._combined(self._matches(down))

    def _matches(self, down: list[str]) -> list[int]:
        """The bindings whose keys are all down, except those within a longer one. The latest comes last."""
        chords = {index: set(self._game.lessons[index].inputs) for index in self._values}
        whole = {index: chord for index, chord in chords.items() if chord <= set(down)}
        longest = [
            index for index, chord in whole.items() if not any(chord < each for each in whole.values())
        ]
        return sorted(longest, key=lambda index: max(map(down.index, whole[index])))

    def _combined(self, bindings: list[int]) -> Action:
        """Each sets the numbers in which it differs from idle, so that steering and gas need no chord."""
        if not bindings:
            return {}
        self.learnt.update(bindings)
        idle = flat(self._game.idle[self._seat]) or []
        numbers: list[Any] = idle
        for index in bindings:
            own = flat(self._values[index]) or []
            numbers = [old if new == rest else new for old, new, rest in zip(numbers, own, idle, strict=True)]
        value = self._space.shaped(numbers) if self._space.shape else self._values[bindings[-1]]
        legal = self._play.legal(self._seat)
        return {} if legal and value not in legal else {"action": value}

    def screen(self, phase: float = 1, clock: float | None = None) -> Frame:
        """An episode's last picture stays for a tick, as it does in a clip."""
        play, game = self._play, self._game
        if play.ended and play.drawn is not None and (phase < 1 or not game.turn_seconds):
            picture = fit(play.drawn, game.picture_size)
        else:
            picture = play.picture()
        is_due = clock is not None and self._seat in play.acting()
        aside = f"Your move: {math.ceil(clock or 0)}" if is_due else ""
        return game.view(picture, self._seat, "You", game.screen_size, aside)
