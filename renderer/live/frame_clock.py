"""Passes the time between two ticks of a live match, and meanwhile shows it to its people."""

import time
from collections.abc import Callable, Mapping

from humanness.arena.contract import Game, Play
from humanness.process.child import Link
from renderer.live.person import Person
from renderer.live.think_time import Pace

MAX_CATCH_UP = 0.25  # seconds of lost time that are made up by hurrying; more is written off


class FrameClock:
    """Time is counted in frames, so that a machine which stalls takes none from a player's clock."""

    def __init__(
        self, link: Link, game: Game, people: Mapping[int, Person], paces: Mapping[int, Pace]
    ) -> None:
        self._link, self._game, self._people, self._paces = link, game, people, paces
        self._taught: dict[int, set[int]] = {seat: set() for seat in people}
        self._frames, self._due = 0, 0.0
        self._turn: int | None = None
        self._turn_ends = 0
        self._out: set[int] = set()
        self._written_off = 0.0  # seconds

    @property
    def slowed(self) -> float:
        """The share of the time so far in which the game stood still, because the machine could not keep up."""
        return self._written_off / (self._written_off + max(1, self._frames) / self._game.frame_rate)

    def wait(self, play: Play, is_thinking: Callable[[], bool] = lambda: False) -> None:
        """`is_thinking` says whether a bot that is to move has yet to choose how."""
        if self._game.turn_seconds:
            self._wait_for_move(play, is_thinking)
        else:
            if (out := self._people.keys() - play.acting()) != self._out:
                self._out = out
                self._link.send({"type": "out", "seats": sorted(out)})
            frames = round(self._game.frame_rate / self._game.tick_rate)
            for frame in range(1, frames + 1):
                self._show(frame / frames, None)

    def _wait_for_move(self, play: Play, is_thinking: Callable[[], bool]) -> None:
        """Until the person has moved or run out of time, or a bot has seemed to think for long enough."""
        rate, began, [seat] = self._game.frame_rate, self._frames, play.acting()
        if opening := play.turn != self._turn:
            self._turn, self._turn_ends = play.turn, began + self._game.turn_seconds * rate
        person, pace = self._people.get(seat), self._paces.get(seat)
        pause = pace.pause(opening, (self._turn_ends - began) / rate) if pace else 1 / self._game.tick_rate
        until = self._turn_ends if person else began + pause * rate
        while True:
            phase = min(1, (self._frames + 1 - began) * self._game.tick_rate / rate)
            self._show(phase, max(0, self._turn_ends - self._frames) / rate)
            if person and person.has_moved():
                person.pauses.append((opening, (self._frames - began) / rate))
                return
            if self._frames >= until and (self._frames >= self._turn_ends or not is_thinking()):
                return

    def _show(self, phase: float, clock: float | None) -> None:
        due = self._due or time.monotonic()
        for seat, person in self._people.items():
            if picture := person.picture(phase, clock):
                self._link.send({"type": "frame", "seat": seat}, picture)
            if person.learnt != self._taught[seat]:
                self._taught[seat] = set(person.learnt)
                self._link.send({"type": "learnt", "seat": seat, "lessons": sorted(person.learnt)})
        if self._frames % self._game.frame_rate == 0:
            self._link.send({"type": "progress"})
        self._frames += 1
        self._due = max(due + 1 / self._game.frame_rate, time.monotonic() - MAX_CATCH_UP)
        self._written_off += self._due - due - 1 / self._game.frame_rate
        time.sleep(max(0, self._due - time.monotonic()))
