"""Where a bot points its view, given an intent: the mirror's anticipating hand and the expert's trained one."""

import random
from typing import Protocol

from .aiming import MouseAim, SteadyAim, Wobble
from .geometry import heading, towards
from .navigation import FloorPlan
from .situation import Situation
from .states import Intent

AHEAD = 170  # how far along its route an anticipating player looks


class Sight(Protocol):
    lag: float  # ticks by which to lead a moving target

    def turn(self, now: Situation, intent: Intent, urgent: bool) -> float: ...


class AnticipatingSight:
    """Mouse strokes, at where the opponent will be, or round the next bend before it is reached."""

    lag = MouseAim.lag * 0.7

    def __init__(self, plan: FloorPlan, dice: random.Random) -> None:
        self._plan = plan
        self._hand = MouseAim(dice, sloppiness=0.08)

    def turn(self, now: Situation, intent: Intent, urgent: bool) -> float:
        look = intent.look
        if intent.goal:
            bend = self._plan.waypoint(now.position, intent.goal)
            if bend != intent.goal and (beyond := AHEAD - now.distance(bend)) > 0:
                onward = heading(bend, self._plan.waypoint(bend, intent.goal))
                look = heading(now.position, towards(bend, onward, beyond))
        return self._hand.turn(now.angle, look, urgent)


class TrackingSight:
    """Follows its target smoothly, with a slight drift."""

    lag = SteadyAim.lag

    def __init__(self, plan: FloorPlan, dice: random.Random) -> None:
        self._hand = SteadyAim(top_rate=15, acceleration=2.2)
        self._wobble = Wobble(dice, step=0.4, memory=12)

    def turn(self, now: Situation, intent: Intent, urgent: bool) -> float:
        return self._hand.turn(now.angle, intent.look + self._wobble.next() * now.seen["alive"])
