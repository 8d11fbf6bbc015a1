"""How one seat behaved in a duel: the figures behind "twitches", "grinds along a wall" and "aims through one"."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise

from bots.duel.geometry import Point, heading, turn_between
from bots.duel.navigation import FloorPlan
from humanness.arena.contract import Observation
from humanness.arena.duel.rules import PLAYER_RADIUS, TICK_RATE
from renderer.training.matches import Observed

TWITCH = 2  # degrees a tick, one way and then the other
SCRAPE = 4  # units from touching a wall
ON_TARGET = 3  # degrees


@dataclass(frozen=True)
class Conduct:
    standstill: float  # the longest, in seconds
    scrape: float  # the longest, in seconds
    fastest_turn: float
    twitches: int
    hidden: int  # ticks on which the opponent had been behind a wall for over a second
    faced: int  # those of them on which it was faced


def _place(seen: Observation) -> Point:
    return seen["x"], seen["y"]


def _longest(flags: Iterable[bool]) -> float:
    return max((len(list(run)) for flag, run in groupby(flags) if flag), default=0) / TICK_RATE


def conduct(match: Observed, seat: int) -> Conduct:
    plan = FloorPlan(match.infos[seat]["map"]["walls"])
    log = match.observations[seat]
    turns = [(tick[seat] or {}).get("turn", 0) for tick in match.replay.actions]
    hidden = faced = streak = 0
    for me, them in zip(log, match.observations[1 - seat], strict=True):
        walled = me["alive"] and them["alive"] and not plan.is_clear(_place(me), _place(them))
        streak = streak + 1 if walled else 0
        if streak > TICK_RATE:
            hidden += 1
            faced += abs(turn_between(me["angle"], heading(_place(me), _place(them)))) < ON_TARGET
    return Conduct(
        _longest(new["alive"] and math.dist(_place(old), _place(new)) < 1 for old, new in pairwise(log)),
        _longest(seen["alive"] and plan.room(_place(seen)) <= PLAYER_RADIUS + SCRAPE for seen in log),
        max(map(abs, turns)),
        sum(a * b < 0 and min(abs(a), abs(b)) > TWITCH for a, b in pairwise(turns)),
        hidden,
        faced,
    )
