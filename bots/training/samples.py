"""Turns one seat's observations into examples, labelled by Table I of Soni and Hingston."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bots.duel.genes import TICK_RATE
from bots.duel.geometry import heading, turn_between
from bots.duel.imitator import features
from bots.duel.situation import Situation
from bots.duel.states import TRAIL, State
from bots.duel.weapons import FAR

RATE = 10  # samples a second
STILL = 2  # units a tick, under which a player counts as standing
TOWARD, BACKWARD = 45, 135  # degrees between its course and the opponent


@dataclass(frozen=True)
class Sample:
    features: list[float]
    before: State
    state: State


def label(now: Situation) -> State:
    """The table treats close and medium range alike, and has no row for standing: here that is a ranged attack."""
    lead = now.lead
    if not lead or now.tick - lead.tick > TRAIL:
        return State.ROAMING
    if math.hypot(*now.velocity) < STILL:
        return State.RANGED_ATTACK if now.enemy else State.ROAMING
    course = abs(turn_between(heading((0, 0), now.velocity), heading(now.position, lead.position)))
    if not now.enemy:
        return State.HUNTING if course < TOWARD else State.ROAMING
    far = now.distance(lead.position) >= FAR
    if course < TOWARD:
        return State.RANGED_ATTACK if far else State.CHARGING
    return State.SHIELD_SELF if far and course > BACKWARD else State.TACTICAL_SHOOT


def sample(info: dict[str, Any], observations: Iterable[dict[str, Any]]) -> list[Sample]:
    """Roaming gives no example, since no network chooses it."""
    now, before, samples = Situation(info), State.ROAMING, []
    for seen in observations:
        now.update(seen)
        if now.tick * RATE % TICK_RATE < RATE:  # the first tick of each 100 ms
            state = label(now)
            if now.lead and state is not State.ROAMING:
                samples.append(Sample(features(now, now.lead), before, state))
            before = state
    return samples
