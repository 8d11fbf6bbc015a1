"""The child's side of a live match: the usual loop, against the clock, with seats fed by sockets."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from typing import Any

import cv2

from arena.contract import Game, Play
from arena.games import get_game, set_up
from arena.loop import Player, run_match
from bots.sandbox import BotFault
from bots.sandbox.player import BuildPlayer
from renderer import wire
from renderer.child import Link
from renderer.seats import make_player
from renderer.stream import Stream

MAX_CATCH_UP = 0.25  # seconds of lost time that are made up by hurrying; more is written off
PATIENCE = 0.5  # the share of a tick for which a build is waited for while the match hurries


class Person:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._lock = threading.Lock()  # events arrive on another thread
        self._controls = game.controls()
        self._stream = Stream(game.screen_size, game.tick_rate)
        self._ticks = self._idle = 0

    def sit(self, play: Play, seat: int) -> None:
        pass

    def act(self, play: Play, seat: int) -> object:
        with self._lock:
            action = self._game.clean(self._controls.action())
        self._ticks += 1
        self._idle += not action
        return action

    def hear(self, event: wire.Header) -> None:
        match event["type"]:
            case "drawn":
                self._stream.confirm(event["frame"], time.monotonic())
            case "connect":
                self._controls = self._game.controls()
                self._stream.connect(event["codec"])
            case "disconnect":
                self._controls = self._game.controls()
                self._stream.disconnect()
        with self._lock:
            match event["type"]:
                case "key":
                    self._controls.key(event["code"], event["down"])
                case "look":
                    self._controls.look(event["by"])
                case "release":
                    self._controls.release()

    def picture(self, play: Play, seat: int) -> bytes | None:
        return self._stream.offer(play.screen(seat), play.tick, self._controls.looked(), time.monotonic())

    def report(self) -> dict[str, Any]:
        stream = self._stream
        return {"latency_ms": stream.latency_ms, "dropped": stream.dropped, "idle": self._idle / self._ticks}


class Opponent:
    """A bot whose seat idles if it fails: ending the match would tell the person what they were playing."""

    def __init__(self, player: Player | None) -> None:
        self._player = player
        self._fault = ""

    def _try(self, step: str, play: Play, seat: int) -> object:
        try:
            return getattr(self._player, step)(play, seat) if self._player else {}
        except Exception as error:
            # Its kind alone: the message is the bot's own text, and could carry the person's play.
            self._player, self._fault = None, f"failed in a live match ({type(error).__name__})"
            return {}

    def sit(self, play: Play, seat: int) -> None:
        self._try("sit", play, seat)

    def act(self, play: Play, seat: int) -> object:
        return self._try("act", play, seat)

    def report(self) -> dict[str, Any]:
        return {"fault": self._fault}


class Guest:
    """A build whose seat idles if it fails. A fault of ours ends the match instead, as nobody should judge it."""

    def __init__(self, player: BuildPlayer, ready_by: float | None) -> None:
        self._player, self._ready_by = player, ready_by
        self._starter = ThreadPoolExecutor(1)
        self._start: Future[None] = Future()
        self._fault = ""
        player.process.log = None  # it could hold the person's play

    def _try(self, step: str, play: Play, seat: int) -> object:
        try:
            if self._fault or not self._start.done():
                return {}
            self._start.result()
            return getattr(self._player, step)(play, seat)
        except BotFault as fault:
            self._fault = f"{fault.kind} in a live match"  # never the detail, which the bot may have worded
            self._player.process.kill()
            return {}

    def sit(self, play: Play, seat: int) -> None:
        """One that is slow to start joins the match late, since a longer countdown would give it away."""
        self._start = self._starter.submit(self._player.sit, play, seat)
        wait([self._start], self._ready_by and max(0, self._ready_by - time.monotonic()))

    def close(self) -> None:
        self._player.process.kill()
        self._starter.shutdown()

    def ask(self, play: Play, seat: int) -> None:
        self._try("ask", play, seat)

    def act(self, play: Play, seat: int) -> object:
        return self._try("act", play, seat)

    def report(self) -> dict[str, Any]:
        return {"fault": self._fault}


def _opponent(stack: ExitStack, game: Game, seat: int, job: wire.Header, body: bytes) -> Opponent | Guest:
    if not (entry := job["bots"][seat]):
        return Opponent(None)
    player = make_player(stack, game, seat, entry, body, patience=PATIENCE / game.tick_rate)
    if isinstance(player, BuildPlayer):
        return stack.enter_context(closing(Guest(player, job.get("ready_by"))))
    return Opponent(player)


def _listen(link: Link, people: dict[int, Person], go: threading.Event) -> None:
    while message := link.read():
        if message[0]["type"] == "go":
            go.set()
        else:
            people[message[0]["seat"]].hear(message[0])


def run(link: Link, job: wire.Header, body: bytes) -> None:
    """`job["bots"]` and `body` are from `seat_bots`. A seat that has neither bot nor person stands still.

    No build is waited for beyond `job["ready_by"]`, a time on the monotonic clock, which processes share.
    """
    with ExitStack() as stack:
        _play(stack, link, job, body)


def _play(stack: ExitStack, link: Link, job: wire.Header, body: bytes) -> None:
    cv2.setNumThreads(1)
    game = get_game(job["game"])
    people = {seat: Person(game) for seat in job["people"]}
    players = [
        people.get(seat) or _opponent(stack, game, seat, job, body) for seat in range(len(job["bots"]))
    ]
    setup = set_up(game, len(players), job["seed"], job["seconds"], job["map"], frozenset(people))
    go = threading.Event()
    threading.Thread(target=_listen, args=(link, people, go), daemon=True).start()
    due = 0.0

    def between(play: Play) -> None:
        nonlocal due
        if play.tick == 0:
            link.send({"type": "ready"})
            go.wait()
            due = time.monotonic()
        for seat in play.acting():
            if isinstance(player := players[seat], Guest):
                player.ask(play, seat)  # it thinks while the picture is encoded and the clock is waited for
        for seat, person in people.items():
            if picture := person.picture(play, seat):
                link.send({"type": "frame", "seat": seat}, picture)
        if play.tick % game.tick_rate == 0:
            link.send({"type": "progress"})
        due = max(due + 1 / game.tick_rate, time.monotonic() - MAX_CATCH_UP)
        time.sleep(max(0, due - time.monotonic()))

    replay = run_match(game, setup, players, between)
    link.send({"type": "replay", "seats": [player.report() for player in players]}, replay.to_bytes())
