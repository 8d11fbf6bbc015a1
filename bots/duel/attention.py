"""Slow eyes: the opponent is noticed late, and then seen as it was a moment ago."""

import random
from collections import deque
from typing import Any

from .situation import Hit, Situation

LAG = 5  # ticks by which the eye trails; it fills the gap by assuming that the opponent kept going
RECALL = 25  # ticks for which an opponent who has slipped out of view is still expected


class Attention:
    """`reaction` is the usual delay, in ticks, before noticing an opponent straight ahead."""

    def __init__(self, dice: random.Random, reaction: float) -> None:
        self._dice, self._reaction = dice, reaction
        self._recent: deque[dict[str, Any]] = deque(maxlen=LAG + 1)
        self._last_seen = -RECALL - 1
        self._noticed_at = self._startles = 0.0
        self._felt: Hit | None = None

    def delay(self) -> float:
        """One reaction time. Like people's, they have a long tail."""
        return self._reaction * self._dice.lognormvariate(0, 0.25)

    def alarm(self, now: Situation) -> float | None:
        """Where to look for an unseen attacker, once the hit has sunk in."""
        if now.hit is not self._felt:
            self._felt, self._startles = now.hit, now.tick + self.delay()
        return now.hit.direction if now.hit and now.tick >= self._startles else None

    def filter(self, observation: dict[str, Any]) -> dict[str, Any]:
        """The observation as it is perceived."""
        tick, visible = observation["tick"], observation["visible"]
        opponent = next((thing for thing in visible if thing["kind"] == "opponent"), None)
        if not opponent:
            self._recent.clear()
            return observation
        if tick - self._last_seen > RECALL:  # things small or at the edge of the screen take longer
            obscurity = abs(opponent["bearing"]) / 120 + opponent["distance"] / 3000
            self._noticed_at = tick + self.delay() * (0.85 + obscurity)
        self._last_seen = tick
        self._recent.append(opponent)
        perceived = [thing for thing in visible if thing is not opponent]
        if tick >= self._noticed_at:
            old, age = self._recent[0], len(self._recent) - 1
            perceived.append(old | {"x": old["x"] + old["vx"] * age, "y": old["y"] + old["vy"] * age})
        return observation | {"visible": perceived}
