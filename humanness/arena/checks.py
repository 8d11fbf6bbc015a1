"""What every game must do. The test suite runs these on the built-in games, and `game check` on a folder's.

They start the game's engine, so run them only in a child. The first line of a check's docstring is its name.
"""

import json
import math
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from humanness.arena.contract import Frame, Game, Play
from humanness.arena.games import set_up
from humanness.arena.loop import run_match
from humanness.arena.replay import Replay
from humanness.arena.spaces import Anything, objection

SEED = 1
NOT_ALWAYS = "If the environment does not always repeat from a seed, set repeats = false in game.toml."


class Broken(Exception):
    """Its text is the cause, and the way forward."""


class Outcome(NamedTuple):
    name: str
    ok: bool
    detail: str = ""


def _require(holds: object, cause: str) -> None:
    if not holds:
        raise Broken(cause)


def _is_plain(value: object) -> bool:
    try:
        return bool(json.loads(json.dumps(value, allow_nan=False)) == value)
    except (TypeError, ValueError):
        return False


@dataclass
class _Seat:
    """A bot, and what was wrong with what it was told."""

    game: Game
    factory: Callable[[dict[str, Any]], Any]
    digest: int = 0
    objections: list[str] = field(default_factory=list)

    def sit(self, play: Play, seat: int) -> None:
        self.info, self.pixels = play.info(seat), play.observe(seat, pixels=True)["pixels"]
        self._bot = self.factory(play.info(seat))

    def act(self, play: Play, seat: int) -> object:
        seen, space = play.observe(seat), self.game.observations
        self.digest = zlib.crc32(
            json.dumps(seen, default=lambda array: zlib.crc32(array.data)).encode(), self.digest
        )
        if not _is_plain({key: each for key, each in seen.items() if space.fields.get(key) != Anything()}):
            self.objections.append("an observation is not plain data.")
        if "pixels" in seen:
            self.objections.append("a bot got pixels without asking.")
        if found := objection(replace(space, optional=(*space.optional, "pixels")), seen, "an observation"):
            self.objections.append(found)
        return self._bot.act(seen)


class Trial:
    """One match between `bots`, which all the checks look at. `alive` is called at every tick."""

    def __init__(
        self,
        game: Game,
        bots: Sequence[Callable[[dict[str, Any]], Any]],
        seconds: float,
        alive: Callable[[], None] = lambda: None,
    ) -> None:
        self.game, self.alive, self._bots = game, alive, bots
        self.setup = set_up(game, len(bots), SEED, seconds)
        self.replay, self.seats = self.play()

    def play(self) -> tuple[Replay, list[_Seat]]:
        seats = [_Seat(self.game, bot) for bot in self._bots]
        return run_match(self.game, self.setup, seats, lambda play: self.alive()), seats

    @cached_property
    def watched(self) -> tuple[list[int], Frame]:
        """A hash of the picture after each tick, and the last picture."""
        hashes = []
        for frame in self.game.frames(self.replay, 0, self.game.views[0], range(1, self.replay.ticks + 1)):
            self.alive()
            hashes.append(zlib.crc32(frame.tobytes()))
        return hashes, frame

    def outcomes(self) -> list[Outcome]:
        found = []
        for check in (*CHECKS, *(REPEATING if self.game.repeats else ()), *ADVISORY):
            try:
                check(self)
                found.append(Outcome(name_of(check), True))
            except (Broken, ValueError, RuntimeError) as error:
                found.append(Outcome(name_of(check), False, str(error)))
        return found


def name_of(check: Callable[[Trial], None]) -> str:
    return (check.__doc__ or check.__name__).splitlines()[0].rstrip(".")


def fits_video(trial: Trial) -> None:
    """Its sizes and rates suit video."""
    game = trial.game
    _require(all(side % 2 == 0 for side in (*game.clip_size, *game.screen_size)), "a side is odd.")
    frames = game.frame_rate / game.tick_rate
    _require(math.isclose(frames, round(frames)), "its frame rate is no multiple of its tick rate.")


def runs_its_time(trial: Trial) -> None:
    """A match runs for its time, and scores every seat."""
    replay, ticks = trial.replay, trial.setup.ticks
    _require(replay.ticks == len(replay.contact) == ticks, f"it ran for {replay.ticks} of {ticks} ticks.")
    _require(
        len(replay.scores) == len(trial.seats) and _is_plain(replay.scores), "a seat has no finite score."
    )


def tells_bots(trial: Trial) -> None:
    """Bots are told plain data, and get pixels only if they ask."""
    for index, seat in enumerate(trial.seats):
        _require(seat.info.keys() == {"seat", "seed", "map", "rules"}, "info has the wrong keys.")
        _require(seat.info["seat"] == index and _is_plain(seat.info), "info is not this seat's plain data.")
        _require(seat.pixels.dtype == np.uint8 and seat.pixels.shape[2] == 3, "pixels are not RGB bytes.")
    seeds = {trial.replay.seed, *(seat.info["seed"] for seat in trial.seats)}
    _require(len(seeds) == len(trial.seats) + 1, "a bot shares its seed with the game or with another bot.")


def fits_spaces(trial: Trial) -> None:
    """Observations and actions fit their spaces."""
    found = [each for seat in trial.seats for each in seat.objections]
    found += [objection(trial.game.actions, each or {}) for tick in trial.replay.actions for each in tick]
    _require(not any(found), next(filter(None, found), ""))


def is_stored(trial: Trial) -> None:
    """A replay survives storage."""
    _require(Replay.from_bytes(trial.replay.to_bytes()) == trial.replay, "it comes back changed.")


def is_drawn(trial: Trial) -> None:
    """A replay gives a picture for every tick."""
    hashes, last = trial.watched
    _require(len(hashes) == trial.replay.ticks, f"it gave {len(hashes)} for {trial.replay.ticks} ticks.")
    _require(last.shape == (*trial.game.clip_size[::-1], 3), f"a picture has the shape {last.shape}.")


def is_measured(trial: Trial) -> None:
    """Every seat is measured on every axis."""
    game, measured = trial.game, trial.game.measure(trial.replay)
    axes = {measure.axis for measure in game.measures}
    _require(axes >= {"aggressiveness", "management", "exploration"}, "an axis has no measure.")
    keys = [[measure.key for measure in game.measures]] * len(trial.seats)
    _require([list(seat) for seat in measured] == keys and _is_plain(measured), "a measure is missing.")


def seats_a_person(trial: Trial) -> None:
    """A person's seat gets a screen, and plays the same match as a bot's."""
    game, replay = trial.game, trial.replay
    with closing(game.start(replace(trial.setup, people=frozenset({0})))) as play:
        for actions in replay.actions:
            trial.alive()
            play.advance({seat: actions[seat] or {} for seat in play.acting()})
        shape = play.controls(0).screen().shape
        _require(shape == (*game.screen_size[::-1], 3), f"the screen has the shape {shape}.")
        again = play.finish()
    is_same = (again.trace, again.contact) == (replay.trace, replay.contact)
    _require(
        is_same or not game.repeats,
        f"the match goes otherwise when it is drawn as it is played. {NOT_ALWAYS}",
    )


def repeats(trial: Trial) -> None:
    """One seed gives one match."""
    replay, seats = trial.play()
    is_same = [seat.digest for seat in seats] == [seat.digest for seat in trial.seats]
    _require(is_same and replay.trace == trial.replay.trace, f"a second match went otherwise. {NOT_ALWAYS}")


def moves(trial: Trial) -> None:
    """The picture changes."""
    _require(len(set(trial.watched[0])) > 1, "all its pictures are alike. Check that render draws the state.")


def seeks(trial: Trial) -> None:
    """Seeking gives the same picture as watching from the start."""
    [sought] = trial.game.frames(trial.replay, 0, trial.game.views[0], [trial.replay.ticks])
    _require(
        np.array_equal(sought, trial.watched[1]),
        "a picture depends on those drawn before it, so a clip may not show quite what its player saw. "
        "To keep the pictures as they are played, set repeats = false in game.toml.",
    )


CHECKS = (
    fits_video,
    runs_its_time,
    tells_bots,
    fits_spaces,
    is_stored,
    is_drawn,
    is_measured,
    seats_a_person,
)
REPEATING = (repeats,)
ADVISORY = (moves, seeks)  # a game folder that fails these can still be used
