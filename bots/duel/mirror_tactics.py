"""The mirror's default module: how it fights when it is not imitating."""

import random
from typing import Any

from .genes import Genes, ticks
from .mirror_genes import SCALE
from .navigation import FloorPlan
from .situation import Situation
from .states import Conduct, Intent, State
from .temper import Temper
from .trigger import Trigger
from .weapons import better_weapon, well_armed

RETHINK = 10  # ticks


class MirrorTactics:
    reaction = 6.5

    def __init__(
        self,
        info: dict[str, Any],
        plan: FloorPlan,
        dice: random.Random,
        lag: float,
        genes: Genes,
        temper: Temper,
    ) -> None:
        self._dice, self._temper = dice, temper
        self._conduct = Conduct(info, plan, dice, lag, foresight=110, trail=ticks(genes["lost_ms"]))
        self._trigger = Trigger(plan, dice)
        self._wild = ticks(genes["wild_fire_ms"])
        self._far, self._short = genes["far_distance"] * SCALE, genes["short_distance"] * SCALE
        self._state, self._rethinks = State.ROAMING, 0
        self._had_target = False

    def intent(self, now: Situation) -> Intent:
        armed, grudge = well_armed(now.seen), self._temper.grudge
        if not now.enemy:
            self._rethinks = 0
            return self._conduct.intent(State.HUNTING if armed else State.ROAMING, now)
        if now.tick >= self._rethinks:
            distance = now.distance(now.enemy.position)
            self._rethinks = now.tick + RETHINK
            if distance < self._short:
                self._state = State.SHIELD_SELF
            elif not armed and distance > 2 * self._short:
                self._state = State.ROAMING
            elif distance > self._far or (grudge and distance > (self._far + self._short) / 2):
                self._state = State.CHARGING
            else:
                self._state = State.TACTICAL_SHOOT
        intent = self._conduct.intent(self._state, now)
        # A grudge is settled on sight, even on the way to a better weapon.
        return self._conduct.covering(intent.run, now) if grudge else intent

    def fire(self, now: Situation) -> bool:
        """Now and then it goes on firing blindly when the target has gone."""
        if self._had_target and not now.enemy and self._trigger.held(now) and self._dice.random() < 0.5:
            self._trigger.hold(now, self._wild)
        self._had_target = bool(now.enemy)
        return self._trigger.pull(now)

    def weapon(self, now: Situation) -> str | None:
        return better_weapon(now)

    def forget(self) -> None:
        self._conduct.forget()
