"""What a bot knows: its latest observation, the actions still on their way, and what it remembers."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

from .geometry import Point, drift, heading, turn_between
from .legs import FRICTION, thrust

ALARM = 35  # ticks for which further hits count as the same attack


@dataclass(frozen=True)
class Sighting:
    tick: int
    position: Point
    velocity: Point
    firing: bool
    angle: float

    @classmethod
    def among(cls, seen: dict[str, Any]) -> "Sighting | None":
        """The opponent in an observation."""
        for thing in seen["visible"]:
            if thing["kind"] == "opponent":
                place, velocity = (thing["x"], thing["y"]), (thing["vx"], thing["vy"])
                return cls(seen["tick"], place, velocity, thing["firing"], thing["angle"])
        return None


@dataclass(frozen=True)
class Hit:
    tick: int
    direction: float  # the heading from which it seemed to come


class Situation:
    """Call `update` with each observation and `commit` with each action.

    `position` and `angle` are where the player will be when the action now being chosen lands.
    """

    def __init__(self, info: dict[str, Any]) -> None:
        self.half_view: float = info["rules"]["field_of_view"] / 2
        self.seen: dict[str, Any] = {}
        self.tick = 0
        self.position: Point = (0, 0)
        self.velocity: Point = (0, 0)
        self.angle = 0.0
        self.enemy: Sighting | None = None  # in view now
        self.lead: Sighting | None = None  # the last sight of an opponent who is still alive
        self.hit: Hit | None = None  # the start of the latest attack by an unseen opponent
        self._delay: int = info["rules"]["action_delay"]
        self._sent: deque[dict[str, Any]] = deque([{}] * (self._delay + 1), maxlen=self._delay + 1)

    def update(self, seen: dict[str, Any]) -> None:
        before, self.seen = self.seen or seen, seen
        self.tick = seen["tick"]
        self.velocity = seen["vx"], seen["vy"]
        self.position = drift((seen["x"], seen["y"]), self.velocity, self._delay)
        self.angle = seen["angle"] - sum(action.get("turn", 0) for action in list(self._sent)[1:])
        self.enemy = Sighting.among(seen)
        self.lead = self.enemy or self.lead
        if not seen["alive"] or seen["frags"] > before["frags"]:
            self.enemy = self.lead = self.hit = None
        elif self.enemy or (self.hit and self.tick - self.hit.tick > ALARM):
            self.hit = None
        elif seen["health"] < before["health"] and not self.hit:
            self.hit = Hit(self.tick, self._source_of_hit(before))

    def commit(self, action: dict[str, Any]) -> dict[str, Any]:
        self._sent.append(action)
        return action

    def distance(self, point: Point) -> float:
        return math.dist(self.position, point)

    def bearing(self, point: Point) -> float:
        return turn_between(self.angle, heading(self.position, point))

    def _source_of_hit(self, before: dict[str, Any]) -> float:
        """A hit shoves its victim. Where the shove is lost in other motion, the guess is: from behind."""
        landed = self._sent[0]
        push = thrust((landed.get("forward", 0), landed.get("strafe", 0)), self.seen["angle"])
        expected = (before["vx"] + push[0]) * FRICTION, (before["vy"] + push[1]) * FRICTION
        if math.dist(expected, self.velocity) > 0.3:
            return heading(self.velocity, expected)
        return self.angle + 180
