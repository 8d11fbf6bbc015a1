"""What every game offers. Recording, judging and live play know games through these types alone."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from arena.replay import Replay
from arena.spaces import Record

Action = dict[str, Any]
Observation = dict[str, Any]
Frame = NDArray[np.uint8]  # height × width × RGB
View = Literal["first-person", "chase"]


@dataclass(frozen=True)
class Setup:
    """Everything but the players' actions that decides a match."""

    seed: int
    map: str
    ticks: int
    seats: int = 2
    people: frozenset[int] = frozenset()  # seats that get a screen instead of observations


class Play(ABC):
    """One match in progress. Close it, finished or not."""

    tick = 0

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
    def screen(self, seat: int) -> Frame:
        """The picture for a person's seat, of the game's `screen_size`."""

    @abstractmethod
    def advance(self, actions: Mapping[int, Action]) -> None:
        """Play one tick. Each action has been through `Game.clean`."""

    @abstractmethod
    def scores(self) -> list[int]:
        """By seat. The leader's is highest."""

    @abstractmethod
    def finish(self) -> Replay: ...

    @abstractmethod
    def close(self) -> None: ...


class Controls(ABC):
    """Turns one person's key and pointer events into actions."""

    @abstractmethod
    def key(self, code: str, down: bool) -> None:
        """`code` is a `KeyboardEvent.code`, or `Mouse0` to `Mouse2`."""

    @abstractmethod
    def look(self, degrees: float) -> None:
        """A sideways movement of the locked pointer."""

    @abstractmethod
    def release(self) -> None:
        """Let go of everything, as when the window loses focus."""

    @abstractmethod
    def action(self) -> Action:
        """The action for the coming tick."""

    @abstractmethod
    def looked(self) -> float:
        """The degrees of all `look` calls so far that are settled on the current screen."""


@dataclass(frozen=True)
class Lesson:
    """One step of the practice round. It is done once any of `inputs` has been used."""

    keys: str
    does: str
    inputs: tuple[str, ...]  # key codes, or "look"


class Game(ABC):
    id: str
    title: str
    warning: str  # of what may upset a participant, or empty
    seats: tuple[int, ...]  # the numbers of players that it allows
    tick_rate: int
    maps: tuple[str, ...]
    views: tuple[View, ...]
    clip_size: tuple[int, int]  # width and height of one player's view in a clip
    screen_size: tuple[int, int]  # the same in live play
    field_of_view: float  # degrees across the screen; 0 where the pointer does not turn the view
    lessons: tuple[Lesson, ...]
    observations: Record  # with the key `pixels`, which only a bot that asks for it gets
    actions: Record  # a build that returns anything else fails its match

    @abstractmethod
    def start(self, setup: Setup) -> Play: ...

    @abstractmethod
    def clean(self, action: object) -> Action:
        """Hold an action, from a bot or a person, to the game's limits. Whatever is illegal is dropped."""

    @abstractmethod
    def controls(self) -> Controls: ...

    @abstractmethod
    def frames(self, replay: Replay, seat: int, view: View, ticks: range) -> Generator[Frame]:
        """One seat's picture after each of `ticks`, of `clip_size`."""
