"""What a bot does in each of the six states of Soni and Hingston. Choosing the state is another's job."""

import random
from dataclasses import dataclass
from enum import Enum
from typing import Any

from .errands import Errands
from .geometry import Point, drift, heading, towards
from .legs import ELBOW_ROOM
from .navigation import FloorPlan
from .situation import Sighting, Situation
from .weapons import BLAST, firing_line

TRAIL = 3 * 35  # ticks after which the last sight of the opponent is no longer worth following


class State(Enum):
    ROAMING = "roaming"
    HUNTING = "hunting"
    RANGED_ATTACK = "ranged attack"
    CHARGING = "charging"
    SHIELD_SELF = "shield self"
    TACTICAL_SHOOT = "tactical shoot"


@dataclass(frozen=True)
class Intent:
    """Headings to run and to look in. `run` is None to stand still. `goal` is where a journey leads."""

    run: float | None
    look: float
    goal: Point | None = None


class Conduct:
    """Turns a state into an intent. A state that lacks what it needs falls back on hunting, then roaming.

    `lag` is how many ticks ahead to aim. `foresight` is how far before an errand's end to look to the next.
    `trail` is for how many ticks a lost opponent is followed.
    """

    def __init__(
        self,
        info: dict[str, Any],
        plan: FloorPlan,
        dice: random.Random,
        lag: float = 0,
        foresight: float = 0,
        trail: int = TRAIL,
    ) -> None:
        self._trail = trail
        self._plan, self._dice, self._lag, self._foresight = plan, dice, lag, foresight
        self._errands = Errands(info, plan, dice)
        self._searched: Sighting | None = None
        self._side, self._slant, self._swerve_at = 1, 0.0, 0

    def intent(self, state: State, now: Situation) -> Intent:
        if state is State.ROAMING:
            return self._roam(now)
        if state is State.HUNTING or not now.enemy:
            return self._hunt(now)
        self._errands.drop()
        at_enemy = heading(now.position, now.enemy.position)
        if state is State.RANGED_ATTACK:
            run = None
        elif state is State.CHARGING:
            run = self._charge(now, now.enemy, at_enemy)
        elif state is State.SHIELD_SELF:
            run = at_enemy + 180 - self._swerve(now, at_enemy) * 40
        else:
            run = at_enemy + self._swerve(now, at_enemy) * (90 + self._slant)
        return Intent(run, firing_line(now, now.enemy, self._lag))

    def covering(self, run: float | None, now: Situation) -> Intent:
        """Run one way, with the gun on the opponent if it is in view."""
        if now.enemy:
            return Intent(run, firing_line(now, now.enemy, self._lag))
        return Intent(run, now.angle if run is None else run)

    def forget(self) -> None:
        """Start afresh, as after dying."""
        self._errands.drop()

    def _way(self, start: Point, goal: Point) -> float:
        return heading(start, self._plan.waypoint(start, goal))

    def _roam(self, now: Situation) -> Intent:
        goal = self._errands.goal(now)
        run = self._way(now.position, goal)
        if now.distance(goal) < self._foresight:
            return Intent(run, self._way(goal, self._errands.goal_after(now)))
        return Intent(run, run, goal)

    def _hunt(self, now: Situation) -> Intent:
        lead = now.lead
        if not lead or lead is self._searched or now.tick - lead.tick > self._trail:
            return self._roam(now)
        guesses = (drift(lead.position, lead.velocity, ticks) for ticks in (12, 6))
        goal = next((guess for guess in guesses if self._plan.room(guess) > ELBOW_ROOM), lead.position)
        if now.distance(goal) < 64 and now.tick - lead.tick > 15:
            self._searched = lead
        run = self._way(now.position, goal)
        return Intent(run, run, goal)

    def _charge(self, now: Situation, enemy: Sighting, at_enemy: float) -> float:
        nearest = {"fist": 0, "rocket_launcher": BLAST + 120}.get(now.seen["weapon"], 130)
        distance = now.distance(enemy.position)
        if distance > nearest:
            return self._way(now.position, enemy.position)
        return at_enemy + self._swerve(now, at_enemy) * (145 if distance < nearest / 1.5 else 115)

    def _swerve(self, now: Situation, at_enemy: float) -> int:
        """1 to dodge left and −1 to dodge right. It changes at random, and before a wall."""
        if now.tick >= self._swerve_at:
            self._side *= -1 if self._dice.random() < 0.75 else 1
            self._slant = self._dice.uniform(-45, 25)
            self._swerve_at = now.tick + self._dice.randint(14, 38)
        this_way, other_way = (
            self._plan.room(towards(now.position, at_enemy + 90 * side, 70))
            for side in (self._side, -self._side)
        )
        if this_way < ELBOW_ROOM < other_way:
            self._side = -self._side
            self._swerve_at = max(self._swerve_at, now.tick + 14)
        return self._side
