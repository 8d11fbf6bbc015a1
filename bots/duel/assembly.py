"""A bot that is put together from parts: tactics, a gait, a sight, reflexes and perhaps mirroring."""

import random
from typing import Any, Protocol

from .attention import Attention
from .gaits import PlainGait
from .mirroring import Mirroring
from .navigation import FloorPlan
from .reflexes import Reflexes
from .sights import Sight
from .situation import Sighting, Situation
from .states import Intent


class Tactics(Protocol):
    reaction: float  # ticks

    def intent(self, now: Situation) -> Intent: ...

    def fire(self, now: Situation) -> bool: ...

    def weapon(self, now: Situation) -> str | None: ...

    def forget(self) -> None: ...


class Assembly:
    def __init__(
        self,
        info: dict[str, Any],
        plan: FloorPlan,
        dice: random.Random,
        tactics: Tactics,
        gait: PlainGait,
        sight: Sight,
        mirroring: Mirroring | None = None,
    ) -> None:
        self.tactics, self.gait, self.sight, self.mirroring = tactics, gait, sight, mirroring
        self._dice = dice
        self._now = Situation(info)
        self._attention = Attention(dice, tactics.reaction)
        self._reflexes = Reflexes(plan, self._attention)
        self._wakes = dice.randint(2, 10)

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        now = self._now
        now.update(self._attention.filter(observation))
        copy = self.mirroring.lead(now, Sighting.among(observation)) if self.mirroring else None
        if not observation["alive"]:
            self.tactics.forget()
            self._wakes = now.tick + self._dice.randint(4, 11)
        if now.tick < self._wakes:
            return now.commit({"turn": self.sight.turn(now, Intent(None, now.angle), urgent=False)})
        intent, fire = copy or (self.tactics.intent(now), self.tactics.fire(now))
        intent = self.gait.bend(now, self._reflexes.react(now, intent))
        turn = self.sight.turn(now, intent, urgent=self._reflexes.alarmed or bool(now.enemy and not copy))
        forward, strafe = self.gait.keys(now, now.angle - turn, intent.run)
        weapon = self.tactics.weapon(now)
        return now.commit(
            {"forward": forward, "strafe": strafe, "turn": turn, "fire": fire, "weapon": weapon}
        )
