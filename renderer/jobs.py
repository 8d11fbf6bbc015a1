"""Playing a match and drawing a clip, each in a supervised child."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from bots.builds import Build
from bots.builtin import get_bot
from bots.hosted.agent import Agent
from bots.sandbox import why_unavailable
from humanness.arena.contract import Setup
from humanness.arena.errors import PlaysError, SetupError
from humanness.arena.games import GAMES, MAX_SECONDS, carried, get_game, set_up
from humanness.arena.replay import Replay, game_of
from humanness.process import wire
from humanness.process.supervisor import Child, MatchFailed
from renderer.seats import seat_bots as seat_bots
from renderer.video.settings import Encoding
from renderer.viewer.journal import Journal

if TYPE_CHECKING:
    from humanness.arena.plays import RecordedPlay

MIN_SPEED, MAX_SPEED = 0.25, 100
Progress = Callable[[str, float], None]  # the stage, and the share of it that is done


class BotFailed(MatchFailed):
    """A build crashed, hung, broke a limit or returned nonsense. Any other MatchFailed is our own fault."""

    def __init__(self, seat: int, cause: str, log: str, journal: bytes = b"") -> None:
        super().__init__(seat, cause, log)
        self.journal = journal
        self.seat = seat
        self.cause = cause  # one line, and then the bot's traceback if it has one
        self.log = log

    def __str__(self) -> str:
        return self.cause


@dataclass(frozen=True)
class MatchSpec:
    game: str
    bots: tuple[str | Build | Agent, ...]
    seed: int
    seconds: float
    map: str | None = None
    unconfined: bool = False  # only for a person's own bot on their own machine
    journal: bool = False  # whether to keep one, for the replay viewer

    def setup(self) -> Setup:
        return set_up(get_game(self.game), len(self.bots), self.seed, self.seconds, self.map)

    def __post_init__(self) -> None:
        self.setup()
        for bot in self.bots:
            if isinstance(bot, str):
                get_bot(self.game, bot)
            elif isinstance(bot, Agent):
                if self.game in GAMES:
                    raise SetupError(
                        f"an agent such as {bot.name} plays only a game folder's game. Make it a build."
                    )
            elif bot.game != self.game:
                raise SetupError(f"{bot.name} plays {bot.game}, not {self.game}.")


@dataclass(frozen=True)
class ClipSpec:
    seats: tuple[int, ...]  # from left to right
    seconds: float
    view: str | None = None  # None: the game's usual one
    speed: float | None = None  # seconds of game time in one of the clip. None: the game's usual
    start: float | None = None  # seconds into the match. None: where the players meet most
    labelled: bool = True  # with "Player 1" and "Player 2" above the views
    view_width: int | None = None  # None: the game's own
    encoding: Encoding = "quick"  # which suits a clip that is watched once


@dataclass(frozen=True)
class Video:
    mp4: bytes
    start: float  # seconds into the match
    seconds: float


@dataclass(frozen=True)
class Recording:
    replay: Replay
    logs: list[str]  # by seat: what a build printed, and the orders that were ignored
    video: Video | None
    journal: bytes = b""


def quiet(stage: str, share: float) -> None:
    pass


def _run(job: wire.Header, body: bytes, progress: Progress) -> dict[str, tuple[wire.Header, bytes]]:
    results = {}
    with closing(Child("renderer.record", job, body)) as child:
        for header, content in child.messages():
            if header["type"] == "progress":
                progress(header["stage"], header["share"])
            elif header["type"] == "fault":
                raise BotFailed(header["seat"], header["cause"], header["log"], content)
            else:
                results[header["type"]] = header, content
    return results


def _video(header: wire.Header, mp4: bytes) -> Video:
    return Video(mp4, header["start"], header["seconds"])


def first_seats(seats: int) -> tuple[int, ...]:
    """Those that a clip of a whole match shows."""
    return (0, 1)[:seats]


def check_clip(clip: ClipSpec, game_id: str, seats: int) -> None:
    game = get_game(game_id)
    if clip.view is not None and clip.view not in game.views:
        raise SetupError.unknown("view", clip.view, game.views)
    if len(clip.seats) not in (1, 2) or not set(clip.seats) <= set(range(seats)):
        raise SetupError(f"a clip shows one or two of the seats 0 to {seats - 1}, not {list(clip.seats)}.")
    if clip.speed is not None and not MIN_SPEED <= clip.speed <= MAX_SPEED:
        raise SetupError(f"a clip's speed lies between {MIN_SPEED:g} and {MAX_SPEED}, not {clip.speed:g}.")
    if not 1 <= clip.seconds <= MAX_SECONDS:
        raise SetupError(f"a clip lasts from 1 to {MAX_SECONDS} seconds, not {clip.seconds:g}.")


def record(match: MatchSpec, clip: ClipSpec | None, progress: Progress = quiet) -> Recording:
    if clip:
        check_clip(clip, match.game, len(match.bots))
    entries, body = seat_bots(match.bots)
    if body and not match.unconfined and (reason := why_unavailable()):
        raise MatchFailed(f"uploaded bots cannot run here: {reason}")
    job = {"match": vars(match) | {"bots": entries}} | ({"clip": asdict(clip)} if clip else {})
    results = _run(job | carried(match.game), body, progress)
    header, replay = results["replay"]
    video, journal = (
        _video(*results["video"]) if clip else None,
        results["journal"][1] if match.journal else b"",
    )
    return Recording(Replay.from_bytes(replay), header["logs"], video, journal)


def play(match: MatchSpec, progress: Progress = quiet) -> Replay:
    return record(match, None, progress).replay


def draw(replay: bytes, clip: ClipSpec, progress: Progress = quiet) -> Video:
    return _video(*_run({"clip": asdict(clip)} | carried(game_of(replay)), replay, progress)["video"])


def play_and_draw(match: MatchSpec, clip: ClipSpec, progress: Progress = quiet) -> tuple[Replay, Video]:
    recording = record(match, clip, progress)
    assert recording.video
    return recording.replay, recording.video


def _again(
    plays: "Sequence[RecordedPlay]", file: object, progress: Progress, *, journal: bool
) -> list[bytes]:
    done: list[bytes] = []
    lines = b"".join(play.to_line() for play in plays)
    job = {"journal": journal} | carried(*(play.game for play in plays))
    with closing(Child("renderer.replaying", job, lines)) as child:
        for header, content in child.messages():
            if header["type"] == "refused":
                raise PlaysError(f"{file}, line {plays[len(done)].line}: {header['cause']}")
            progress("Replaying", len(done) / len(plays))
            if header["type"] == "replay":
                done.append(content)
    return done


def replay_plays(plays: "Sequence[RecordedPlay]", file: object, progress: Progress = quiet) -> list[Replay]:
    """`file` is what an error calls the place that they came from."""
    return [Replay.from_bytes(each) for each in _again(plays, file, progress, journal=False)]


def journal_of(play: "RecordedPlay", file: object, progress: Progress = quiet) -> Journal:
    journal = Journal.from_bytes(*_again([play], file, progress, journal=True))
    for index, seat in enumerate(journal.seats):
        if notes := play.journal.get(index):
            seat.printed, seat.ms = notes.printed, notes.ms
    return journal
