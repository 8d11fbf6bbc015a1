"""The expert's cognitive layer: a primary state sets the aim, and a secondary one modifies how it is pursued."""

import random
from enum import Enum, auto
from typing import Any

from .armoury import Armoury
from .errands import REACH, worth
from .genes import TICK_RATE, Genes, ticks
from .geometry import Point, heading
from .navigation import BERTH, FloorPlan
from .situation import Situation
from .states import Conduct, Intent, State
from .trigger import Trigger
from .weapons import well_armed

GRAB = 3 * TICK_RATE // 2  # ticks allowed for a detour


class Primary(Enum):
    GATHER = auto()
    ATTACK = auto()
    HUNT = auto()
    RETREAT = auto()


class Secondary(Enum):
    NONE = auto()
    OFFENSIVE = auto()
    DEFENSIVE = auto()
    PICK_UP = auto()


class ExpertTactics:
    def __init__(
        self, info: dict[str, Any], plan: FloorPlan, dice: random.Random, lag: float, genes: Genes
    ) -> None:
        self._plan, self._dice, self._genes = plan, dice, genes
        self.reaction = genes["reaction_ms"] * TICK_RATE / 1000
        self._conduct = Conduct(info, plan, dice, lag, foresight=80, trail=ticks(genes["hunt_ms"]))
        self._trigger = Trigger(plan, dice, genes["trigger_slack"])
        self._armoury = Armoury(genes)
        self.forget()

    def forget(self) -> None:
        self._conduct.forget()
        self.primary, self.secondary = Primary.GATHER, Secondary.NONE
        self._manner = State.TACTICAL_SHOOT
        self._item: Point | None = None
        self._retreat_began: int | None = None
        self._decides = self._gives_up = 0

    def intent(self, now: Situation) -> Intent:
        before, self.primary = self.primary, self._primary(now)
        self.secondary = self._secondary(now)
        if self._item:
            return self._conduct.covering(heading(now.position, self._item), now)
        if self.primary is Primary.ATTACK:
            if before is not Primary.ATTACK or now.tick >= self._decides:
                self._decide(now)
            return self._conduct.intent(self._manner, now)
        if self.primary is Primary.HUNT:
            return self._conduct.intent(State.HUNTING, now)
        if self.primary is Primary.RETREAT and now.enemy:
            return self._conduct.intent(State.SHIELD_SELF, now)
        errand = self._conduct.intent(State.ROAMING, now)
        threatened = now.enemy and (now.enemy.firing or self._trigger.held(now))
        return self._conduct.covering(errand.run, now) if threatened else errand

    def fire(self, now: Situation) -> bool:
        too_near = now.enemy and now.distance(now.enemy.position) < self._genes["rocket_clearance"]
        return self._trigger.pull(now) and not (too_near and now.seen["weapon"] == "rocket_launcher")

    def weapon(self, now: Situation) -> str | None:
        return self._armoury.change(now)

    def _primary(self, now: Situation) -> Primary:
        genes, health, armed = self._genes, now.seen["health"], well_armed(now.seen)
        if health >= genes["retreat_health"]:
            self._retreat_began = None
        elif now.enemy and self._retreat_began is None:
            self._retreat_began = now.tick
        if self._retreat_began is not None and now.tick - self._retreat_began < ticks(genes["retreat_ms"]):
            return Primary.RETREAT
        if now.enemy:
            cornered = now.distance(now.enemy.position) < genes["close_distance"] * (
                2 if self.primary is Primary.ATTACK else 1
            )
            return Primary.ATTACK if armed or cornered else Primary.GATHER
        trail = now.lead and now.tick - now.lead.tick < ticks(genes["hunt_ms"])
        return Primary.HUNT if trail and armed and health >= genes["hunt_health"] else Primary.GATHER

    def _secondary(self, now: Situation) -> Secondary:
        if self._item and (now.distance(self._item) < REACH or now.tick >= self._gives_up):
            self._item = None
        if not self._item and self.primary is not Primary.GATHER and now.tick >= self._gives_up:
            self._item = next(((t["x"], t["y"]) for t in now.seen["visible"] if self._wants(now, t)), None)
            self._gives_up = now.tick + GRAB * bool(self._item)
        if self._item:
            return Secondary.PICK_UP
        if self.primary is not Primary.ATTACK:
            return Secondary.NONE
        strength = now.seen["health"] + now.seen["armour"] / 2
        if strength < self._genes["defensive_health"]:
            return Secondary.DEFENSIVE
        return Secondary.OFFENSIVE if strength >= self._genes["offensive_health"] else Secondary.NONE

    def _wants(self, now: Situation, thing: dict[str, Any]) -> bool:
        if thing["kind"] in ("opponent", "projectile") or thing["distance"] > self._genes["detour_distance"]:
            return False
        if thing["kind"] == "health":
            needed = now.seen["health"] < self._genes["medikit_health"]
        else:  # a new weapon takes the place of the one in hand, which costs a second of the fight
            needed = worth(thing, now.seen) > (500 if thing["kind"] != "armour" else 200)
        return needed and self._plan.is_clear(now.position, (thing["x"], thing["y"]), BERTH)

    def _decide(self, now: Situation) -> None:
        assert now.enemy
        genes, distance = self._genes, now.distance(now.enemy.position)
        nearest, farthest = {
            Secondary.OFFENSIVE: (genes["close_distance"] / 2, genes["fight_distance"]),
            Secondary.DEFENSIVE: (genes["fight_distance"], 2 * genes["far_distance"]),
        }.get(self.secondary, (genes["close_distance"], genes["far_distance"]))
        pause = ticks(genes["decision_ms"]) * self._dice.uniform(0.6, 1.4)
        if distance > farthest or now.seen["weapon"] == "fist":
            self._manner = State.CHARGING
        elif distance < nearest:
            self._manner = State.SHIELD_SELF
        elif self._dice.random() * 100 < genes["standing_percent"]:
            self._manner = State.RANGED_ATTACK
        else:
            self._manner = State.TACTICAL_SHOOT
        self._decides = now.tick + round(pause)
