"""How likely a bot that is level with people is to pass under method 2.

It passes when the lower limit of its distance from each line is above 0. That distance is the margin for one test,
and (1 − R)·(people − floor) for the other. So the chance is Φ(distance / error − t), for the harder of the two.

A judge's leniency raises a bot and people alike, and mostly cancels. What is left of the error comes from the votes,
the matches, which people happened to play, and the judges' tastes for single players.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import ndtr, stdtrit

from humanness.scoring.votes.method import Method
from humanness.scoring.votes.passing import ALPHA
from humanness.scoring.votes.shares import widening

RHO_PERSON = 0.025  # between two votes on one person's play
TASTE = 0.15  # the part of the correlation within a judge that does not cancel


@dataclass(frozen=True)
class Assumptions:
    share: float
    rho_match: float
    rho_judge: float
    notes: tuple[str, ...]
    baseline: float = 0.6
    floor: float = 0.05


@dataclass(frozen=True)
class Size:
    matches: int  # of each bot, and of the control
    appearances: float  # of all people together
    people: int
    judges: int
    votes_per_match: int


def chance_of_passing(size: Size, assumed: Assumptions, method: Method, tries: int) -> float:
    p, m = assumed.baseline, size.votes_per_match
    spread, by_match = p * (1 - p), (1 + assumed.rho_match * (m - 1)) / m
    by_judge = assumed.rho_judge / size.judges
    bot = spread * (by_match / size.matches + TASTE * by_judge)
    people = spread * (by_match / size.appearances + RHO_PERSON / size.people)
    floor = assumed.floor * (1 - assumed.floor) * (by_match / size.matches + by_judge)

    t = stdtrit(min(size.matches, size.people, size.judges) - 1, 1 - ALPHA / tries)
    if method.running:
        t *= widening(np.array(1 / (by_match / size.matches + by_judge)), 1 - 2 * ALPHA / tries)
    distances, reach = [method.margin / sqrt(bot + people)], method.reach
    if reach:
        error = sqrt(bot + reach**2 * people + (1 - reach) ** 2 * floor)
        distances.append((1 - reach) * (p - assumed.floor) / error)
    return float(ndtr(min(distances) - t))
