"""A finger on the trigger: it fires when roughly on target, and is slow to let go."""

import random

from .geometry import towards
from .navigation import FloorPlan
from .situation import Situation
from .weapons import BLAST, worth_firing

AUTOMATIC = ("chaingun", "plasma_gun", "pistol")


class Trigger:
    """`slack` is the miss, in degrees, that an automatic weapon still fires at; others take under half of it."""

    def __init__(self, plan: FloorPlan, dice: random.Random, slack: int = 7) -> None:
        self._plan, self._dice, self._slack = plan, dice, slack
        self._burst_ends = 0

    def held(self, now: Situation) -> bool:
        return now.tick < self._burst_ends

    def hold(self, now: Situation, ticks: int) -> None:
        """Keep firing, on target or not."""
        self._burst_ends = max(self._burst_ends, now.tick + ticks)

    def pull(self, now: Situation) -> bool:
        if now.seen["weapon"] == "rocket_launcher" and not self._plan.is_clear(
            now.position, towards(now.position, now.angle, BLAST)
        ):
            return False
        automatic = now.seen["weapon"] in AUTOMATIC
        if worth_firing(now, now.angle, self._slack if automatic else self._slack // 2):
            self._burst_ends = now.tick + self._dice.randint(*((4, 10) if automatic else (2, 4)))
        return self.held(now)
