"""What every game offers. Recording, judging and live play know games through these types alone."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from humanness.arena.replay import Replay
from humanness.arena.spaces import Record

Action = dict[str, Any]
Observation = dict[str, Any]
Frame = NDArray[np.uint8]  # height × width × RGB
Size = tuple[int, int]  # width and height
Axis = Literal["aggressiveness", "management", "exploration"]


@dataclass(frozen=True)
class Setup:
    """Everything but the players' actions that decides a match."""

    seed: int
    map: str
    ticks: int
    seats: int = 2
    people: frozenset[int] = frozenset()  # seats that get a screen instead of observations

    def seed_for(self, seat: int) -> int:
        """A hash, so that a bot cannot work out the game's dice or its opponent's from its own."""
        return int.from_bytes(hashlib.sha256(f"{self.seed} {seat}".encode()).digest()[:4])


class Play(ABC):
    """One match in progress. Close it, finished or not."""

    tick = 0
    turn = 0  # in a game of turns: it changes when the turn clock starts again

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @abstractmethod
    def acting(self) -> tuple[int, ...]:
        """The seats whose actions the next `advance` takes."""

    @abstractmethod
    def info(self, seat: int) -> dict[str, Any]:
        """What a bot is told before the match: seat, seed, map and rules."""

    @abstractmethod
    def observe(self, seat: int, pixels: bool = False) -> Observation:
        """No more than a person in that seat could see or know."""

    @abstractmethod
    def controls(self, seat: int) -> "Controls":
        """Fresh ones, for a person's seat."""

    @abstractmethod
    def advance(self, actions: Mapping[int, Action]) -> None:
        """Play one tick. Each action has been through `Game.clean`."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """By seat. They start level, and the leader's is highest."""

    def ignored(self, seat: int) -> list[str]:
        """A line for each order of this seat that the rules refused so far."""
        return []

    @abstractmethod
    def finish(self) -> Replay: ...

    @abstractmethod
    def close(self) -> None: ...


class Controls(ABC):
    """One person's side of a match: takes their keys and pointer, and gives their actions and their picture.

    Whatever only a person has, such as a selection, lives here, so that it can reach no replay and no clip.
    """

    def __init__(self) -> None:
        self.learnt: set[int] = set()  # which of the game's lessons have been done

    @abstractmethod
    def key(self, code: str, down: bool) -> None:
        """`code` is a `KeyboardEvent.code`, or `Mouse0` to `Mouse2`."""

    def look(self, degrees: float) -> None:  # noqa: B027
        """A sideways movement of the locked pointer, in a game with a `field_of_view`."""

    def point(self, x: int, y: int) -> None:  # noqa: B027
        """Where the pointer is, in any other game: in the screen's pixels, and never outside it."""

    @abstractmethod
    def release(self) -> None:
        """Let go of everything, as when the window loses focus."""

    @abstractmethod
    def action(self) -> Action:
        """The action for the coming tick. In a game of turns it is asked for until it is not empty."""

    @abstractmethod
    def screen(self, phase: float = 1, clock: float | None = None) -> Frame:
        """The picture, of the game's `screen_size`.

        `phase` runs from 0 to 1 in the tick's length of time after each `advance`, for showing what it changed.
        `clock` is the seconds that are left of the turn, in a game of turns.
        """

    def looked(self) -> float:
        """The degrees of all `look` calls so far that are settled on the current screen."""
        return 0.0


@dataclass(frozen=True)
class Lesson:
    """One step of the practice round."""

    keys: str
    does: str
    inputs: tuple[str, ...]  # the key codes that the page must send. E, Q and Enter are the page's own


@dataclass(frozen=True)
class Measure:
    """One number that describes how a seat was played."""

    key: str
    label: str
    unit: str = ""  # as it follows a number; "share" for one from 0 to 1
    axis: Axis | None = None  # None: it is compared with people's, but enters no behaviour vector
    inverse: bool = False  # whether less of it means more of its axis


# What a seat was seen to do in one tick, in words that follow "it", such as "bumps into the partner". Each has its
# amount, which is 1 unless it comes in sizes. No word names a place or a compass direction.
Deeds = dict[str, float]


@dataclass(frozen=True)
class Stretch:
    """What a judge could see of one seat, over some ticks."""

    deeds: Sequence[Deeds | None]  # by tick. None where the seat could not act
    measures: Mapping[str, float | None]  # over these ticks alone


class Game(ABC):
    id: str
    title: str
    warning = ""  # of what may upset a participant
    briefing: tuple[str, ...]  # a few short paragraphs, which tell a new player what to aim for
    score_label = ""  # says what `Play.scores` counts, wherever a player is shown them
    legend = ""  # tells a judge what a clip shows
    seats: tuple[int, ...] = (2,)  # the numbers of players that it allows
    seat_names: tuple[str, ...] = ()  # what the screen calls each seat, in a game of more than two
    # Every seat gets the team's score, and nobody wins. A view follows one player, whose partner it mutes.
    cooperative = False
    repeats = True  # whether a seed and the actions give the same match again. Only then has it plays
    touch = False  # whether the arrows and Space are all that it needs, which a phone shows as buttons
    tick_rate: float  # ticks in a second of game time
    frame_rate: int  # pictures a second, live and in clips: a multiple of `tick_rate`
    turn_seconds = 0  # the turn clock. A game that has one waits for each move, and one tick is one move
    lull = 0  # seconds that an attentive person may let pass between two actions, where there are no turns
    seconds: int  # the game time that a study gives a match, unless it says otherwise
    clip_speed: float = 1  # seconds of game time in a second of clip, likewise
    # Each takes two players. In a cooperative game, seat 0 can do every lesson on the first without help.
    maps: tuple[str, ...]
    views: tuple[str, ...]  # the first is the usual one
    clip_size: tuple[int, int]  # width and height of one player's view in a clip
    screen_size: tuple[int, int]  # the same in live play
    field_of_view: float = 0  # degrees across the screen; 0 where the pointer does not turn the view
    lessons: tuple[Lesson, ...]
    observations: Record  # with the key `pixels`, which only a bot that asks for it gets
    actions: Record  # a build that returns anything else fails its match
    measures: tuple[Measure, ...] = ()

    @property
    def folder(self) -> str:
        """Its name in `arena/` and in `bots/`."""
        return self.id.rpartition("-v")[0]

    def maps_for(self, seats: int) -> tuple[str, ...]:
        return self.maps

    def view_size(self, width: int | None) -> Size:
        """`clip_size`, enlarged to this width. Video needs an even height."""
        across, down = self.clip_size
        return (width, 2 * round(down * width / across / 2)) if width else self.clip_size

    def seat_colour(self, seat: int) -> tuple[int, int, int] | None:
        """The red, green and blue that everyone's screen gives it, in a game with `seat_names`."""
        return None

    @abstractmethod
    def start(self, setup: Setup) -> Play: ...

    @abstractmethod
    def clean(self, action: object) -> Action:
        """Hold an action, from a bot or a person, to the game's limits. Whatever is illegal is dropped."""

    @abstractmethod
    def frames(
        self, replay: Replay, seat: int, view: str, moments: Sequence[float], size: Size | None = None
    ) -> Generator[Frame]:
        """One seat's picture at each of `moments`, drawn at `clip_size` or at a larger `view_size`.

        A moment is a number of ticks played, above 0. They rise, and may fall within a tick.
        """

    def frames_of(
        self,
        replay: Replay,
        seats: Sequence[int],
        view: str,
        moments: Sequence[float],
        size: Size | None = None,
    ) -> list[Generator[Frame]]:
        """`frames` for each of several seats, which a game may draw at one go.

        A seat's next frame may overwrite its last.
        """
        return [self.frames(replay, seat, view, moments, size) for seat in seats]

    @abstractmethod
    def measure(self, replay: Replay) -> list[dict[str, float | None]]:
        """By seat, each of `measures` by its key. None where the match gave no occasion for it."""

    @abstractmethod
    def watch(self, replay: Replay, ticks: int) -> Iterator[list[Stretch]]:
        """For each whole stretch of so many ticks, by seat. The machine judge learns from this."""
