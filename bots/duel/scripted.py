"""`scripted`: after the hand-coded bot in Soni and Hingston. The states are theirs, the transitions ours."""

import random
from collections.abc import Callable
from typing import Any

from .aiming import SteadyAim
from .legs import Legs
from .navigation import FloorPlan
from .situation import Situation
from .states import Conduct, State
from .weapons import CLOSE, FAR, better_weapon, well_armed, worth_firing

Chooser = Callable[[Situation, State], State]  # from the situation and the present state, the next

THINK = 4  # ticks between choices, about the paper's 100 ms
WEAK = 35  # health


def choose_by_rules(now: Situation, state: State) -> State:
    weak, armed = now.seen["health"] < WEAK, well_armed(now.seen)
    if not now.enemy:
        return State.HUNTING if now.lead and armed and not weak else State.ROAMING
    distance = now.distance(now.enemy.position)
    if now.seen["weapon"] == "fist":
        return State.CHARGING if distance < CLOSE else State.ROAMING
    if weak:
        return State.SHIELD_SELF
    if distance > FAR:
        if not armed:
            return State.ROAMING
        return State.CHARGING if now.seen["weapon"] == "shotgun" else State.RANGED_ATTACK
    # A charge, once begun, is carried through to close range.
    if armed and distance > CLOSE and (state is State.CHARGING or not now.enemy.firing):
        return State.CHARGING
    return State.TACTICAL_SHOOT


class Scripted:
    def __init__(self, info: dict[str, Any], choose: Chooser = choose_by_rules) -> None:
        plan = FloorPlan(info["map"]["walls"])
        self.state = State.ROAMING
        self._choose = choose
        self._now = Situation(info)
        self._aim = SteadyAim()
        self._conduct = Conduct(info, plan, random.Random(info["seed"]), self._aim.lag, foresight=50)
        self._legs = Legs(plan, habit=0.1, hold=3)

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        now = self._now
        now.update(observation)
        if not observation["alive"]:
            self.state, self._aim = State.ROAMING, SteadyAim()
            self._conduct.forget()
            return now.commit({})
        if now.tick % THINK == 0:
            self.state = self._choose(now, self.state)
        intent = self._conduct.intent(self.state, now)
        turn = self._aim.turn(now.angle, now.hit.direction if now.hit else intent.look)
        forward, strafe = self._legs.keys(now.position, now.velocity, now.angle - turn, intent.run)
        return now.commit(
            {
                "forward": forward,
                "strafe": strafe,
                "turn": turn,
                "fire": worth_firing(now, now.angle - turn, slack=3),
                "weapon": better_weapon(now),
            }
        )
