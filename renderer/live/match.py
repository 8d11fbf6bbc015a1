"""The child's side of a live match: the usual loop, against the clock, with seats fed by sockets."""

import random
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from typing import Any

import cv2

from bots.sandbox import BotFault
from bots.sandbox.player import BuildPlayer
from humanness.arena.contract import Game, Play
from humanness.arena.games import get_game, receive, set_up
from humanness.arena.loop import Player, run_match
from humanness.process import wire
from humanness.process.child import Link
from renderer.live.frame_clock import FrameClock
from renderer.live.person import Person
from renderer.live.think_time import Pace
from renderer.seats import make_player

PATIENCE = 0.5  # the share of a frame for which a build is waited for while the match hurries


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
    """A build whose seat idles if it fails. A fault of ours ends the match instead, as nobody should judge it.

    It is tended on a thread, since a question with pixels is more than a pipe takes at once.
    """

    def __init__(self, player: BuildPlayer, patience: float, ready_by: float | None) -> None:
        self._player, self._patience, self._ready_by = player, patience, ready_by
        self._thread = ThreadPoolExecutor(1)
        self._task: Future[Any] | None = None  # its start, or the answer that it owes
        self._turn: int | None = None  # in which it was asked
        self._due = 0.0
        self._fault = ""
        player.process.log = None  # it could hold the person's play

    def _take(self, task: Future[Any]) -> object:
        self._task = None
        try:
            return task.result()
        except BotFault as fault:
            self._fault = f"{fault.kind} in a live match"  # never the detail, which the bot may have worded
            self._player.process.kill()
            return {}

    def sit(self, play: Play, seat: int) -> None:
        """One that is slow to start joins the match late, since a longer countdown would give it away."""
        self._task = self._thread.submit(self._player.sit, play, seat)
        wait([self._task], self._ready_by and max(0, self._ready_by - time.monotonic()))

    def close(self) -> None:
        self._player.process.kill()
        self._thread.shutdown()

    def ask(self, play: Play, seat: int) -> None:
        if self._task and self._task.done() and self._turn != play.turn:
            self._take(self._task)  # its start, or a move for a turn that has run out
        if not self._task and not self._fault:
            self._player.ask(play, seat)
            self._turn, self._due = play.turn, time.monotonic() + self._patience
            self._task = self._thread.submit(self._player.act, play, seat)

    def is_thinking(self, play: Play, seat: int) -> bool:
        self.ask(play, seat)
        return self._task is not None and not (self._turn == play.turn and self._task.done())

    def act(self, play: Play, seat: int) -> object:
        self.ask(play, seat)
        if task := self._task:
            wait([task], max(0, self._due - time.monotonic()))
        return self._take(task) if task and task.done() and self._turn == play.turn else {}

    def report(self) -> dict[str, Any]:
        return {"fault": self._fault}


def _opponent(stack: ExitStack, game: Game, seat: int, job: wire.Header, body: bytes) -> Opponent | Guest:
    if not (entry := job["bots"][seat]):
        return Opponent(None)
    player = make_player(stack, game, seat, entry, body)
    if isinstance(player, BuildPlayer):
        return stack.enter_context(closing(Guest(player, PATIENCE / game.frame_rate, job.get("ready_by"))))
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
    In a game of turns, bots take their time as a person did in `job["pauses"]`.
    """
    receive(job)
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
    dice = random.Random()
    paces = {seat: Pace(job.get("pauses", ()), dice) for seat, entry in enumerate(job["bots"]) if entry}
    clock = FrameClock(link, game, people, paces)

    def between(play: Play) -> None:
        if play.tick == 0:
            link.send({"type": "ready"})
            go.wait()
        guests = {seat: each for seat in play.acting() if isinstance(each := players[seat], Guest)}
        for seat, guest in guests.items():
            guest.ask(play, seat)  # it thinks while the picture is encoded and the clock is waited for
        clock.wait(play, lambda: any(guest.is_thinking(play, seat) for seat, guest in guests.items()))

    replay = run_match(game, setup, players, between)
    seats, pauses = [player.report() for player in players], [[n, each.pauses] for n, each in people.items()]
    if job.get("hosted") and not game.turn_seconds:
        # A heavy environment runs in slow motion, which makes people's play look better than it is.
        for seat in people:
            seats[seat]["dropped"] = max(seats[seat]["dropped"], round(clock.slowed, 4))
    link.send({"type": "replay", "seats": seats, "pauses": pauses}, replay.to_bytes())
