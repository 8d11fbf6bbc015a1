"""`hesitant`: the planner, which pauses before each action for as long as a person did before one like it."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from .floor import USE
from .planner import Planner
from .scene import read_scene

# By map and then by `sequence`: how often people paused for 0 ticks, for 1, and so on.
Rhythm = Mapping[str, Mapping[str, Sequence[int]]]
LONGEST = 20  # ticks. A longer pause is a wait for soup or for the partner, which the planner makes by itself


def sequence(last: str | None, deed: str) -> str:
    """What kind of action follows what kind."""
    if deed == USE:
        return "use, use" if last == USE else "step, use"
    return "use, step" if last == USE else "step, same step" if last == deed else "step, turn"


class Hesitant:
    def __init__(self, info: dict[str, Any], rhythm: Rhythm) -> None:
        self._planner = Planner(info)
        self._pauses = rhythm[info["map"]["name"]]
        self._dice = random.Random(f"pauses {info['seed']}")
        self._done: str | None = None  # on the last tick
        self._last: str | None = None  # the last that was not a pause
        self._paused = 0
        self._due: int | None = None

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        deed = self._planner.choose(read_scene(observation), self._done)
        if deed and self._due is None:
            counts = self._pauses[sequence(self._last, deed)]
            self._due = self._dice.choices(range(len(counts)), counts)[0]
        if deed and self._paused >= (self._due or 0):
            self._done, self._last, self._paused, self._due = deed, deed, 0, None
            return {"do": deed}
        self._done, self._paused = None, self._paused + 1
        return {}
