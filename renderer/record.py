"""The child's side of `renderer.jobs`: plays a match between bots, draws a clip from a replay, or both."""

import mmap
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from bots.sandbox import BotFault
from bots.sandbox.player import BuildPlayer
from humanness.arena.contract import Frame, Play, Setup
from humanness.arena.games import get_game, receive, set_up
from humanness.arena.loop import Player, run_match
from humanness.arena.replay import Replay
from humanness.process import wire
from humanness.process.child import Link
from renderer.seats import make_player
from renderer.video.settings import x264_options
from renderer.viewer.journal import Journal, SeatJournal
from renderer.viewer.keeping import Keeper

if TYPE_CHECKING:
    from renderer.video.film import Film

CLIP = Path("clip.mp4")  # in the child's scratch folder
REPORT_EVERY = 1.0  # seconds, at the longest: slow bots must not look like a game that hangs


class Seat:
    """Notes which seat a fault came from, and when."""

    def __init__(self, link: Link, player: Player) -> None:
        self._link = link
        self.player = player
        self._ignored: list[str] = []
        self.failure = ""

    def _watch(
        self, step: Callable[[Play, int], object], play: Play, seat: int, starting: bool = False
    ) -> object:
        try:
            return step(play, seat)
        except BotFault as fault:
            when = "while starting" if starting else f"at tick {play.tick}"
            self.failure = f"The bot {fault.kind} {when}: {fault.detail}"
            raise

    def sit(self, play: Play, seat: int) -> None:
        self._link.send({"type": "progress", "stage": "Playing", "share": 0})
        self._watch(self.player.sit, play, seat, starting=True)

    def ask(self, play: Play, seat: int) -> None:
        if isinstance(self.player, BuildPlayer):
            self.player.ask(play, seat)

    def act(self, play: Play, seat: int) -> object:
        self._ignored = play.ignored(seat)
        return self._watch(self.player.act, play, seat)

    def log(self) -> str:
        log = self.player.process.log if isinstance(self.player, BuildPlayer) else None
        printed = log.text() if log else ""
        return "\n".join([printed.rstrip("\n"), *self._ignored]).lstrip("\n") if self._ignored else printed


def run(link: Link, job: wire.Header, body: bytes) -> None:
    receive(job)
    if job.get("hosted") and "match" in job and "clip" in job:
        _play_and_film(link, job["match"], body, job["clip"])
        return
    replay = _play(link, job["match"], body) if "match" in job else Replay.from_bytes(body)
    if replay and "clip" in job:
        _draw(link, replay, job["clip"])


def _set_up(match: wire.Header) -> Setup:
    return set_up(get_game(match["game"]), len(match["bots"]), match["seed"], match["seconds"], match["map"])


def _play(
    link: Link, match: wire.Header, body: bytes, run: Callable[..., Replay] = run_match
) -> Replay | None:
    """None if a build failed."""
    game, setup = get_game(match["game"]), _set_up(match)
    seats: list[Seat] = []
    reported = time.monotonic()
    journal = Journal(game.id, setup.map, setup.seed, [SeatJournal() for _ in match["bots"]])
    keeper: Keeper | None = None

    def between(play: Play) -> None:
        nonlocal reported
        if keeper:
            keeper.look()
        for seat in play.acting():
            seats[seat].ask(play, seat)
        if play.tick % max(1, setup.ticks // 20) == 0 or time.monotonic() > reported + REPORT_EVERY:
            link.send({"type": "progress", "stage": "Playing", "share": play.tick / setup.ticks})
            reported = time.monotonic()

    try:
        with ExitStack() as stack:
            for seat, entry in enumerate(match["bots"]):
                player = make_player(stack, game, seat, entry, body, unconfined=bool(match.get("unconfined")))
                seats.append(Seat(link, player))
            if match.get("journal"):
                keeper = Keeper(journal, seats, [each.player for each in seats])
            replay = run(game, setup, [keeper] * len(seats) if keeper else seats, between)
    except BotFault:
        seat, failed = next((seat, each) for seat, each in enumerate(seats) if each.failure)
        journal.seats[seat].failure = failed.failure
        fault = {"type": "fault", "seat": seat, "cause": failed.failure, "log": failed.log()}
        link.send(fault, journal.to_bytes() if keeper else b"")
        return None
    if keeper:
        keeper.look()
        journal.replay = replay
        link.send({"type": "journal"}, journal.to_bytes())
    link.send({"type": "replay", "logs": [each.log() for each in seats]}, replay.to_bytes())
    return replay


def _filmed(clip: wire.Header) -> wire.Header:
    return {key: value for key, value in clip.items() if key != "encoding"}


def _encode(clip: wire.Header, film: "Film", frames: Iterator[Frame]) -> None:
    from renderer.video.encode import write_mp4

    write_mp4(CLIP, frames, film.size, film.rate, x264_options(clip["encoding"], film.scale))


def _draw(link: Link, replay: Replay, clip: wire.Header) -> None:
    # Imported here because a job that only plays has no use for video, which takes a third of a second to load.
    from renderer.video.film import Film

    film = Film(replay, **_filmed(clip))
    game = get_game(replay.game)
    if hasattr(game, "alive"):  # an environment may take minutes to reach the clip's start
        game.alive = partial(link.pulse, stage="Drawing", share=0)

    def reported(frames: Iterator[Frame]) -> Iterator[Frame]:
        for index, frame in enumerate(frames):
            if index % film.rate == 0:
                link.send({"type": "progress", "stage": "Drawing", "share": index / film.count})
            yield frame

    with closing(film.frames()) as frames:
        _encode(clip, film, reported(frames))
    _send_video(link, film)


def _play_and_film(link: Link, match: wire.Header, body: bytes, clip: wire.Header) -> None:
    from renderer.video.alongside import film_before, run_filmed

    film = film_before(get_game(match["game"]), _set_up(match), _filmed(clip))
    if _play(link, match, body, partial(run_filmed, film, partial(_encode, clip, film))):
        _send_video(link, film)


def _send_video(link: Link, film: "Film") -> None:
    # Mapped, because the message is one copy of the video already.
    with CLIP.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mp4:
        link.send({"type": "video", "start": film.start, "seconds": film.count / film.rate}, cast(bytes, mp4))
