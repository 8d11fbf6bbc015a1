"""Which weapon to hold, where to point it, and when a shot is worth firing."""

import math
from typing import Any

from .geometry import drift, heading, turn_between
from .situation import Sighting, Situation

CLOSE, FAR = 180, 480  # the borders of close, medium and far range
BLAST = 150  # a rocket that bursts nearer than this hurts whoever fired it
AMMUNITION = {
    "pistol": "bullets",
    "shotgun": "shells",
    "chaingun": "bullets",
    "rocket_launcher": "rockets",
    "plasma_gun": "cells",
}
_MERIT = {  # at close, medium and far range
    "fist": (1, 0, 0),
    "pistol": (2, 2, 3),
    "shotgun": (8, 7, 5),
    "chaingun": (7, 7, 7),
    "rocket_launcher": (3, 8, 5),
    "plasma_gun": (10, 9, 6),
}
_SHOT_SPEED = {"rocket_launcher": 20, "plasma_gun": 25}  # units a tick; the rest hit at once


def loaded(seen: dict[str, Any]) -> list[str]:
    return [name for name in seen["weapons"] if name not in AMMUNITION or seen["ammo"][AMMUNITION[name]]]


def well_armed(seen: dict[str, Any]) -> bool:
    return any(name not in ("fist", "pistol") for name in loaded(seen))


def better_weapon(now: Situation) -> str | None:
    """A weapon worth changing to. Changing takes most of a second, so in a fight it must be much better."""
    distance = now.distance(now.enemy.position) if now.enemy else CLOSE
    band = (distance >= CLOSE) + (distance >= FAR)
    best = max(loaded(now.seen), key=lambda name: _MERIT[name][band], default="fist")
    gain = _MERIT[best][band] - _MERIT[now.seen["weapon"]][band]
    return best if now.seen["ready"] and gain > (3 if now.enemy else 1) else None


def firing_line(now: Situation, enemy: Sighting, ahead: float = 0) -> float:
    """The heading of a shot that would hit if it were fired `ahead` ticks after the coming action."""
    speed = _SHOT_SPEED.get(now.seen["weapon"], math.inf)
    flight = min(now.distance(enemy.position) / speed, 10)  # nobody runs straight for longer
    target = drift(enemy.position, enemy.velocity, 1 + ahead + flight)
    return heading(drift(now.position, now.velocity, ahead), target)


def worth_firing(now: Situation, angle: float, slack: float) -> bool:
    """Whether, facing `angle`, the opponent is within `slack` degrees of the line of fire."""
    if not now.enemy:
        return False
    distance = now.distance(now.enemy.position)
    if now.seen["weapon"] == "rocket_launcher" and distance < BLAST:
        return False
    half_width = math.degrees(math.atan2(16, distance))
    return abs(turn_between(angle, firing_line(now, now.enemy))) < half_width + slack
