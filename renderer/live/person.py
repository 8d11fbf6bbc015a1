"""A seat of a live match that is fed by a socket."""

import time
from collections import deque
from typing import Any

from humanness.arena.contract import Action, Game, Play
from humanness.process import wire
from renderer.live.stream import Stream
from renderer.live.think_time import Pause


class Person:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._events: deque[wire.Header] = deque()  # they arrive on another thread, and wait here
        self._stream = Stream(game.screen_size, game.frame_rate)
        self._lull = game.lull * game.tick_rate
        self._move: Action = {}
        self._last_action = 0
        self._attended: dict[int, bool] = {}  # by tick, or by turn in a game of turns
        self.pauses: list[Pause] = []

    def sit(self, play: Play, seat: int) -> None:
        self._play, self._seat = play, seat
        self._controls = play.controls(seat)

    def hear(self, event: wire.Header) -> None:
        if event["type"] == "drawn":
            self._stream.confirm(event["frame"], time.monotonic())
        else:
            self._events.append(event)

    def _start_afresh(self) -> None:
        """With nothing held or selected. What has been learnt stays."""
        learnt, self._controls = self.learnt, self._play.controls(self._seat)
        self._controls.learnt |= learnt

    def _catch_up(self) -> None:
        while self._events:
            match (event := self._events.popleft())["type"]:
                case "connect":
                    self._start_afresh()
                    self._stream.connect(event["codec"])
                case "disconnect":
                    self._start_afresh()
                    self._stream.disconnect()
                case "key":
                    self._controls.key(event["code"], event["down"])
                case "look":
                    self._controls.look(event["by"])
                case "point":
                    width, height = self._game.screen_size
                    self._controls.point(min(event["x"], width - 1), min(event["y"], height - 1))
                case "release":
                    self._controls.release()

    def has_moved(self) -> bool:
        self._catch_up()
        self._move = self._move or self._game.clean(self._controls.action())
        return bool(self._move)

    def act(self, play: Play, seat: int) -> object:
        if moved := self.has_moved():
            self._last_action = play.tick
        if self._game.turn_seconds:
            self._attended.setdefault(play.turn, moved)
        else:
            self._attended[play.tick] = moved or play.tick - self._last_action < self._lull
        action, self._move = self._move, {}
        return action

    def picture(self, phase: float, clock: float | None) -> bytes | None:
        self._catch_up()
        screen = self._controls.screen(phase, clock)
        return self._stream.offer(screen, self._play.tick, self._controls.looked(), time.monotonic())

    @property
    def learnt(self) -> set[int]:
        return self._controls.learnt

    def report(self) -> dict[str, Any]:
        stream, attended = self._stream, list(self._attended.values())
        idle = attended.count(False) / max(1, len(attended))
        return {"latency_ms": stream.latency_ms, "dropped": stream.dropped, "idle": idle}
