"""Simulated forced choices, whose true strengths are known. They are for tests and benchmarks, never for a study.

A judge takes the first side to lead by bias + skill·(the gap in θ + luck) + taste + noise, and calls a small lead a
tie. Luck belongs to an entrant's clip or match, and taste to a judge and an entrant, as in `crowd.py`.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import expit

from benchmarks.scoring.crowd import APPEARANCE, LOG_SKILL, TASTE
from humanness.scoring.arrays import Floats, Ints
from humanness.scoring.choices.model import fit_strengths
from humanness.scoring.choices.table import Choices

SIDE, TIE = 0.3, 0.3  # The standard deviation of judges' biases to a side, and the lead below which they tie.


def names_of(entrants: int) -> list[str]:
    return ["human", *(f"bot{n}" for n in range(1, entrants))]


def _table(pair: Ints, outcome: Floats, judge: Ints, units: Ints) -> Choices:
    names = names_of(pair.max() + 1)
    kinds: list[str | None] = ["human", *["bot"] * (len(names) - 1)]
    return Choices(names, kinds, pair, outcome, judge, units, np.where(pair, -1, 0), "matches")


def _pairs(entrants: int) -> Ints:
    return np.argwhere(~np.eye(entrants, dtype=bool))


@cache
def true_strengths(thetas: tuple[float, ...]) -> Floats:
    """What the model would give with endless judges and clips, and all pairs equally often."""
    points, weights = np.polynomial.hermite_e.hermegauss(25)
    skill, luck, rest = np.meshgrid(points, points, points, indexing="ij")
    mass = np.einsum("i,j,k", weights, weights, weights) / weights.sum() ** 3
    pairs, shares = _pairs(len(thetas)), []
    for a, b in pairs:
        seen = thetas[a] - thetas[b] + np.sqrt(2) * APPEARANCE * luck
        lead = np.exp(LOG_SKILL * skill) * seen + np.hypot(SIDE, np.sqrt(2) * TASTE) * rest
        shares.append((mass * (expit(lead - TIE) + expit(lead + TIE))).sum() / 2)
    return fit_strengths(_table(pairs, np.array(shares), pairs[:, 0], pairs), smoothed=False).value


def choose(
    rng: np.random.Generator,
    thetas: Sequence[float],
    each: int,
    judges: int,
    count: int,
    shared: bool = False,
) -> Choices:
    """`count` choices among entrants with `each` clips. People come first. With `shared`, all entrants play the
    same `each` matches, as with prompts, and a choice is about one of them.
    """
    entrants = len(thetas)
    pairs = _pairs(entrants)
    pair = pairs[rng.permutation(count) % len(pairs)]
    judge = np.arange(count) % judges
    clip = np.empty_like(pair)
    for entrant in range(entrants):  # A site shows an entrant's clips equally often.
        clip[pair == entrant] = rng.permutation(np.count_nonzero(pair == entrant)) % each
    if shared:
        clip[:] = rng.permutation(count)[:, None] % each
    seen = np.array(thetas)[pair] + rng.normal(0, APPEARANCE, (entrants, each))[pair, clip]
    skill, taste = np.exp(rng.normal(0, LOG_SKILL, judges)), rng.normal(0, TASTE, (judges, entrants))
    lead = (skill[judge, None] * seen + taste[judge[:, None], pair]) @ [1, -1]
    lead += rng.normal(0, SIDE, judges)[judge] + rng.logistic(size=count)
    outcome = np.where(np.abs(lead) < TIE, 0.5, lead > 0)
    return _table(pair, outcome, judge, clip if shared else pair * each + clip)
