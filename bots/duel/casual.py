"""`casual`: imitates an occasional player, with a reaction time, an unsteady aim and moments of doubt.

Its seed draws a temperament, so that no two matches show quite the same player.
"""

import random
from typing import Any

from .aiming import MouseAim, Wobble
from .attention import Attention
from .geometry import towards, turn_between
from .legs import Legs
from .navigation import FloorPlan
from .situation import Situation
from .states import Conduct, Intent, State
from .trigger import Trigger
from .weapons import CLOSE, FAR, better_weapon, well_armed


class Casual:
    def __init__(self, info: dict[str, Any]) -> None:
        self._dice = dice = random.Random(info["seed"])
        self._plan = FloorPlan(info["map"]["walls"], margin=dice.uniform(52, 64))
        self._now = Situation(info)
        self._attention = Attention(dice, reaction=dice.uniform(8, 11))
        self._aim = MouseAim(dice, sloppiness=dice.uniform(0.09, 0.15))
        self._conduct = Conduct(info, self._plan, dice, self._aim.lag * dice.uniform(0.7, 1), foresight=90)
        self._legs = Legs(self._plan, habit=0.18, hold=5)
        self._boldness = dice.uniform(0.7, 1.6)
        self._state = State.ROAMING
        self._trigger = Trigger(self._plan, dice)
        self._wobble = Wobble(dice, step=0.6, memory=12)  # degrees by which its idea of the target is off
        self._glance: float | None = None
        self._frags = 0
        # The ticks at which things next happen or end.
        self._wakes = dice.randint(2, 14)
        self._next_whim = dice.randint(50, 140)
        self._rethinks = self._pause_ends = self._glance_ends = 0
        self._changes_weapon = 0.0

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        now = self._now
        now.update(self._attention.filter(observation))
        if not observation["alive"]:
            self._conduct.forget()
            self._wakes = now.tick + self._dice.randint(5, 16)  # it takes a moment to find one's bearings
        if now.tick < self._wakes:
            turn = self._aim.turn(now.angle, now.angle, urgent=False)  # a stroke under way runs out
            return now.commit({"turn": turn, "fire": self._trigger.held(now)})
        intent = self._conduct.intent(self._choose(now), now)
        alarm = self._attention.alarm(now)
        if now.enemy and self._state is not State.ROAMING:
            intent = Intent(intent.run, intent.look + self._wobble.next())
        elif alarm is not None:
            intent = Intent(intent.run, alarm)
        else:
            intent = self._dawdle(now, intent)
        turn = self._aim.turn(now.angle, intent.look, urgent=bool(now.enemy) or alarm is not None)
        forward, strafe = self._legs.keys(now.position, now.velocity, now.angle - turn, intent.run)
        return now.commit(
            {
                "forward": forward,
                "strafe": strafe,
                "turn": turn,
                "fire": self._trigger.pull(now),
                "weapon": self._weapon(now),
            }
        )

    def _choose(self, now: Situation) -> State:
        """In a fight, it picks a manner at random and keeps to it for a second or so."""
        armed, health = well_armed(now.seen), now.seen["health"]
        if not now.enemy:
            just_lost = now.lead and now.tick - now.lead.tick < 12 and self._state is not State.ROAMING
            return State.HUNTING if just_lost or (armed and health > 30) else State.ROAMING
        if now.tick >= self._rethinks:
            distance = now.distance(now.enemy.position)
            odds = {
                State.TACTICAL_SHOOT: 3.0 if distance < FAR else 1.0,
                State.CHARGING: self._boldness * (0.5 if distance < CLOSE else 2.5 if armed else 1),
                State.RANGED_ATTACK: 0.3 if distance < FAR else 0.8,
                State.SHIELD_SELF: (2.5 if health < 40 else 0.3) * (distance < FAR) / self._boldness,
                State.ROAMING: 0 if armed or distance < 1.5 * CLOSE else 8,
            }
            self._state = self._dice.choices(list(odds), list(odds.values()))[0]
            standing = self._state is State.RANGED_ATTACK
            self._rethinks = now.tick + self._dice.randint(*((8, 20) if standing else (20, 50)))
        return self._state

    def _dawdle(self, now: Situation, intent: Intent) -> Intent:
        """Between fights it lingers over a frag, stops to think, and glances aside."""
        dice = self._dice
        if now.seen["frags"] > self._frags:
            self._glance, self._glance_ends = now.angle, now.tick + dice.randint(8, 20)
            self._pause_ends = self._glance_ends - dice.randint(0, 12)
        elif now.tick >= self._next_whim and not (now.lead and now.tick - now.lead.tick < 50):
            self._next_whim = now.tick + dice.randint(60, 190)
            self._glance, self._glance_ends = self._open_view(now), now.tick + dice.randint(12, 24)
            if dice.random() < 0.4:
                self._pause_ends = now.tick + dice.randint(10, 26)
        self._frags = now.seen["frags"]
        look = self._glance if self._glance is not None and now.tick < self._glance_ends else intent.look
        # Rather than run backwards to somewhere new, it lets go of the keys until it has turned.
        turning = intent.run == look and abs(turn_between(now.angle, look)) > 125
        return Intent(None if now.tick < self._pause_ends or turning else intent.run, look)

    def _open_view(self, now: Situation) -> float | None:
        """A heading to one side in which there is more to see than a wall."""
        for _ in range(4):
            direction = now.angle + self._dice.choice((-1, 1)) * self._dice.uniform(30, 75)
            if self._plan.is_clear(now.position, towards(now.position, direction, 350)):
                return direction
        return None

    def _weapon(self, now: Situation) -> str | None:
        better = better_weapon(now)
        if not better:
            return None
        if now.tick - self._changes_weapon > 35:
            self._changes_weapon = now.tick + 2 * self._attention.delay()
        return better if now.tick >= self._changes_weapon else None
