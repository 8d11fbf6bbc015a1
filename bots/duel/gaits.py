"""Ways to follow a heading: as it is, or with the mirror's noise and feelers."""

import random
from dataclasses import replace

from .aiming import Wobble
from .geometry import drift, heading, towards
from .legs import Keys, Legs
from .navigation import FloorPlan
from .situation import Situation
from .states import Intent

RAYS = [360 * ray / 16 for ray in range(16)]
REACH = 64  # of a ray


class PlainGait:
    """Keeps to the shortest route."""

    def __init__(self, plan: FloorPlan, dice: random.Random) -> None:
        self._plan = plan
        self._legs = Legs(plan, habit=0.15, hold=4)

    def bend(self, now: Situation, intent: Intent) -> Intent:
        return intent

    def keys(self, now: Situation, angle: float, run: float | None) -> Keys:
        return self._legs.keys(now.position, now.velocity, angle, run)


class NoisyGait(PlainGait):
    """Strays from the route where there is room, and veers from the walls that its sixteen rays touch."""

    def __init__(self, plan: FloorPlan, dice: random.Random) -> None:
        super().__init__(plan, dice)
        self._noise = Wobble(dice, step=4.5, memory=30)
        self._stray = 0.0

    def bend(self, now: Situation, intent: Intent) -> Intent:
        self._stray += (self._noise.next() - self._stray) / 8  # smoothed, or the view would shiver
        if intent.run is None or intent.goal is None:
            return intent
        room = self._plan.room(now.position)
        freedom = min(1, max(room, 0) / 100, now.distance(intent.goal) / 250)
        course = towards((0, 0), intent.run + self._stray * freedom, 1)
        if room < REACH:
            for ray in RAYS:
                if self._plan.room(towards(now.position, ray, REACH)) < 0:
                    course = drift(course, towards((0, 0), ray, 1), -0.08)
        run = heading((0, 0), course)
        return replace(intent, run=run, look=intent.look + self._stray * freedom)
