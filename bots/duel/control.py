"""`control`: plainly robotic. It snaps to each heading, runs in straight lines and never dodges."""

import random
from typing import Any

from .geometry import clamp, turn_between
from .legs import Legs
from .navigation import FloorPlan
from .situation import Situation
from .states import Conduct, State
from .weapons import CLOSE, better_weapon, worth_firing


class Control:
    def __init__(self, info: dict[str, Any]) -> None:
        plan = FloorPlan(info["map"]["walls"])
        self._max_turn = info["rules"]["max_turn"]
        self._now = Situation(info)
        self._conduct = Conduct(info, plan, random.Random(info["seed"]))
        self._legs = Legs(plan)

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        now = self._now
        now.update(observation)
        if not observation["alive"]:
            self._conduct.forget()
            return now.commit({})
        near = now.enemy and now.distance(now.enemy.position) < 1.5 * CLOSE
        halts = near and observation["weapon"] not in ("fist", "rocket_launcher")
        intent = self._conduct.intent(State.RANGED_ATTACK if halts else State.CHARGING, now)
        turn = clamp(turn_between(now.angle, now.hit.direction if now.hit else intent.look), self._max_turn)
        if now.hit and now.tick - now.hit.tick > 6:
            now.hit = None
        forward, strafe = self._legs.keys(now.position, now.velocity, now.angle - turn, intent.run)
        return now.commit(
            {
                "forward": forward,
                "strafe": strafe,
                "turn": turn,
                "fire": worth_firing(now, now.angle - turn, slack=1),
                "weapon": better_weapon(now),
            }
        )
