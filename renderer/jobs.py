"""Playing a match and drawing a clip, each in a supervised child."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass

from arena.contract import View
from arena.errors import SetupError
from arena.games import MAX_SECONDS, get_game, set_up
from arena.replay import Replay
from bots.builtin import get_bot
from renderer import wire
from renderer.supervisor import Child

Progress = Callable[[str, float], None]  # the stage, and the share of it that is done


@dataclass(frozen=True)
class MatchSpec:
    game: str
    bots: tuple[str, ...]
    seed: int
    seconds: float
    map: str | None = None

    def __post_init__(self) -> None:
        set_up(get_game(self.game), len(self.bots), self.seed, self.seconds, self.map)
        for name in self.bots:
            get_bot(self.game, name)


@dataclass(frozen=True)
class ClipSpec:
    seats: tuple[int, ...]  # from left to right
    seconds: float
    view: View = "first-person"


@dataclass(frozen=True)
class Video:
    mp4: bytes
    start: float  # seconds into the match
    seconds: float


def _quiet(stage: str, share: float) -> None:
    pass


def _run(job: wire.Header, body: bytes, progress: Progress) -> dict[str, tuple[wire.Header, bytes]]:
    results = {}
    with closing(Child({"job": "record", **job}, body)) as child:
        for header, content in child.messages():
            if header["type"] == "progress":
                progress(header["stage"], header["share"])
            else:
                results[header["type"]] = header, content
    return results


def _video(header: wire.Header, mp4: bytes) -> Video:
    return Video(mp4, header["start"], header["seconds"])


def _check(clip: ClipSpec, game_id: str, seats: int) -> None:
    game = get_game(game_id)
    if clip.view not in game.views:
        raise SetupError.unknown("view", clip.view, game.views)
    if len(clip.seats) not in (1, 2) or not set(clip.seats) <= set(range(seats)):
        raise SetupError(f"a clip shows one or two of the seats 0 to {seats - 1}, not {list(clip.seats)}.")
    if not 1 <= clip.seconds <= MAX_SECONDS:
        raise SetupError(f"a clip lasts from 1 to {MAX_SECONDS} seconds, not {clip.seconds:g}.")


def play(match: MatchSpec, progress: Progress = _quiet) -> Replay:
    return Replay.from_bytes(_run({"match": asdict(match)}, b"", progress)["replay"][1])


def draw(replay: bytes, clip: ClipSpec, progress: Progress = _quiet) -> Video:
    return _video(*_run({"clip": asdict(clip)}, replay, progress)["video"])


def play_and_draw(match: MatchSpec, clip: ClipSpec, progress: Progress = _quiet) -> tuple[Replay, Video]:
    _check(clip, match.game, len(match.bots))
    results = _run({"match": asdict(match), "clip": asdict(clip)}, b"", progress)
    return Replay.from_bytes(results["replay"][1]), _video(*results["video"])
