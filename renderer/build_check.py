"""The match that admits a build, the same on a site's worker and on its author's machine."""

from collections.abc import Sequence
from dataclasses import dataclass

from bots.builds import Build
from bots.builtin import CONTROL
from humanness.arena.games import MAX_SECONDS, get_game
from renderer.jobs import BotFailed, ClipSpec, MatchSpec, Progress, Video, first_seats, quiet, record

CHECK_SECONDS = 30  # at the speed of the game's clips
CHECK_SEED = 1


@dataclass(frozen=True)
class Checked:
    ok: bool
    cause: str  # one line, and then the bot's traceback if it has one
    log: str
    scores: Sequence[float] | None = None  # the build's comes first
    video: Video | None = None
    journal: bytes = b""  # a `renderer.viewer.journal.Journal`


def check_build(
    build: Build, *, clip_seconds: float | None = None, progress: Progress = quiet, unconfined: bool = False
) -> Checked:
    """A fault of ours is no verdict on the build: it raises MatchFailed."""
    game = get_game(build.game)
    controls = [CONTROL] * (min(game.seats) - 1)
    seconds = min(MAX_SECONDS, max(CHECK_SECONDS, clip_seconds or 0) * game.clip_speed)
    map_name = game.maps[0] if game.cooperative else None  # where a bot needs no help from the control
    match = MatchSpec(
        build.game, (build, *controls), CHECK_SEED, seconds, map_name, unconfined=unconfined, journal=True
    )
    clip = None if clip_seconds is None else ClipSpec(first_seats(len(match.bots)), clip_seconds)
    try:
        played = record(match, clip, progress)
    except BotFailed as failure:
        return Checked(False, failure.cause, failure.log, journal=failure.journal)
    return Checked(True, "", played.logs[0], played.replay.scores, played.video, played.journal)
