"""The reactive layer: what a bot does without thinking, whatever its state."""

import math
from dataclasses import replace

from .attention import Attention
from .geometry import heading, towards
from .navigation import FloorPlan
from .situation import Situation
from .states import Intent

NEAR_MISS = 56  # a shot that will pass nearer than this is dodged
SIDESTEP = 12  # ticks


class Reflexes:
    def __init__(self, plan: FloorPlan, attention: Attention) -> None:
        self._plan, self._attention = plan, attention
        self._way = 0.0
        self._starts = self._ends = 0.0
        self.alarmed = False

    def react(self, now: Situation, intent: Intent) -> Intent:
        """Turn to an unseen attacker, and step out of the path of a rocket or plasma."""
        alarm = self._attention.alarm(now)
        self.alarmed = alarm is not None
        if alarm is not None:
            intent = Intent(intent.run, alarm)
        if now.tick >= self._ends and (way := self._way_out(now)) is not None:
            self._way, self._starts = way, now.tick + self._attention.delay() / 2
            self._ends = self._starts + SIDESTEP
        return replace(intent, run=self._way, goal=None) if self._starts <= now.tick < self._ends else intent

    def _way_out(self, now: Situation) -> float | None:
        for shot in now.seen["visible"]:
            if shot["kind"] != "projectile" or not (speed := math.hypot(shot["vx"], shot["vy"])):
                continue
            dx, dy = now.position[0] - shot["x"], now.position[1] - shot["y"]
            to_the_left = (shot["vx"] * dy - shot["vy"] * dx) / speed
            if shot["vx"] * dx + shot["vy"] * dy > 0 and abs(to_the_left) < NEAR_MISS:
                way = heading((0, 0), (shot["vx"], shot["vy"])) + math.copysign(90, to_the_left)
                return way if self._plan.room(towards(now.position, way, 80)) > 30 else way + 180
        return None
