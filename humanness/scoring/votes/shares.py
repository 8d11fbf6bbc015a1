"""Shares of "human" judgements, with intervals for votes that are clustered by judge and by match.

With weights a that sum to 1, p = Σa·y and e = a·(y − p). Each way of clustering gives a variance
Σ(Σe)²/(1 − h), where h is a cluster's weight. The two are added, less the variance of independent votes,
which both contain. That sets an effective number of votes, and Wilson's interval is taken on it, with
Student's t on the effective number of clusters.

Ten judges who each see a match of their own, and call six players human, give p = 0.6, V = 0.24/9 and
n_eff = (7/12)(5/12)/V = 9.11. With t = 2.262 on 9 degrees of freedom the interval is 0.268 to 0.860.

A running interval holds at every look together. Its t is multiplied by z / Φ⁻¹(1 − α/2), where
z = √[2x/(x − 1) · ln(√x / α)] and x = 1 + n_eff/25. At n_eff = 200 and α = 0.05, z = 3.035, so t grows 1.55 times.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from humanness.scoring.arrays import Bools, Cells, Floats, Ints, cross, ratio, sums, wilson
from humanness.scoring.votes.judgements import Judgements

ENOUGH = 5  # With fewer judges or matches than this, a share is provisional.
MAX_CORRELATION = 0.9
_TIGHTEST_AT = 25  # Sets the number of votes at which a running interval costs least.

Limits = Callable[[float], tuple[Floats, Floats]]  # From a two-sided confidence level.


@dataclass(frozen=True)
class Terms:
    """What each judge, match and vote adds to the error of each share: one row a share."""

    judges: csr_array
    matches: csr_array
    votes: csr_array
    units: csr_array  # The second way of clustering: matches again, or people for the baseline.


@dataclass(frozen=True)
class Bounded:
    value: Floats
    limits: Limits


@dataclass(frozen=True)
class Adjusted(Bounded):
    people_leniency: float  # How much more lenient people's own judges were than the whole crowd.


@dataclass(frozen=True)
class Sample:
    """How much each group's judgements are worth, whatever is estimated from them."""

    n: Floats
    df: Floats
    one_judge: Bools
    running: bool

    def limits(self, value: Floats, variance: Floats) -> Limits:
        smoothed = (self.n * value + 1) / (self.n + 2)
        n_eff = np.minimum(self.n, ratio(smoothed * (1 - smoothed), variance, np.inf))

        def at(level: float) -> tuple[Floats, Floats]:
            t = stdtrit(self.df, (1 + level) / 2)
            low, high = wilson(value, n_eff, t * widening(n_eff, level) if self.running else t)
            return np.where(self.one_judge, 0, low), np.where(self.one_judge, 1, high)

        return at


def widening(n_eff: Floats, level: float) -> Floats:
    """What a running interval's t is multiplied by."""
    x = 1 + np.maximum(n_eff, 1e-6) / _TIGHTEST_AT  # With less, x would round to 1.
    return np.sqrt(2 * x / (x - 1) * np.log(np.sqrt(x) / (1 - level))) / ndtri((1 + level) / 2)


@dataclass(frozen=True)
class Shares(Bounded):
    """One share for each group of judgements. A group without any has NaN for its value."""

    plain: Floats
    undecided: Floats
    variance: Floats
    votes: Ints
    judges: Ints
    matches: Ints
    units: Ints
    provisional: Bools
    terms: Terms
    sample: Sample | None = None  # H has none, being made of two.
    adjusted: Bounded | None = None  # For the leniency of each share's judges.

    @property
    def known(self) -> Bools:
        return ~np.isnan(self.value)


def widths(judgements: Judgements) -> tuple[int, int, int]:
    """How many judge, match and vote codes a table has, so that all its shares have terms of one shape."""
    judges, matches, votes = (
        int(codes.max(initial=0)) + 1 for codes in (judgements.judge, judgements.match, judgements.vote)
    )
    return judges, matches, votes


def estimate(
    judgements: Judgements,
    group: Ints,
    size: int,
    weight: Floats,
    shape: tuple[int, int, int],
    *,
    people: int = 0,
    outcome: Floats | None = None,
    running: bool = False,
) -> Shares:
    """The shares of `size` groups. Given the number of `people`, it clusters by player in place of match.

    An `outcome` takes the place of each judgement's 0 or 1.
    """
    y = judgements.human if outcome is None else outcome
    votes = np.bincount(group, minlength=size)
    a = ratio(weight, sums(group, weight, size)[group])
    p = np.clip(sums(group, a * y, size), 0, 1)
    e = a * (y - p[group])
    n = ratio(1, sums(group, a * a, size), 1)
    v_votes = ratio(n, n - 1 - 1e-12) * sums(group, e * e, size)

    by_judge = _Way(cross(group, judgements.judge), a, e, size)
    by_match = _Way(cross(group, judgements.match), a, e, size)
    by_unit = _Way(cross(group, judgements.player), a, e, size) if people else by_match
    two_way = by_unit.count >= ENOUGH
    variance = np.maximum(by_judge.variance, v_votes)
    both = np.maximum(by_judge.variance + by_unit.variance - v_votes, by_unit.variance)
    variance = np.where(two_way, np.maximum(variance, both), variance)
    variance[variance < 1e-24] = 0
    clusters = np.where(two_way, np.minimum(by_judge.effective, by_unit.effective), by_judge.effective)
    sample = Sample(n, np.maximum(clusters - 1, 1), by_judge.effective < 1 + 1e-9, running)
    value = np.where(votes > 0, p, np.nan)
    matches = by_match.matrix(shape[1], two_way)
    terms = Terms(
        judges=by_judge.matrix(shape[0], votes > 0),
        matches=matches,
        votes=csr_array((e * two_way[group], (group, judgements.vote)), shape=(size, shape[2])),
        units=by_unit.matrix(people, two_way) if people else matches,
    )
    return Shares(
        value=value,
        plain=ratio(sums(group, judgements.human, size), votes, np.nan),
        undecided=ratio(sums(group, ~judgements.answered, size), votes, np.nan),
        variance=variance,
        votes=votes,
        judges=by_judge.count,
        matches=by_match.count,
        units=by_unit.count,
        provisional=(by_judge.count < ENOUGH) | ~two_way,
        terms=terms,
        limits=sample.limits(value, variance),
        sample=sample,
    )


class _Way:
    """One way of clustering. A cluster's term is s = Σe / √(1 − h)."""

    def __init__(self, cells: Cells, a: Floats, e: Floats, size: int) -> None:
        h = sums(cells.of_row, a, len(cells))
        rest = np.where(h < 1 - 1e-12, 1 - h, 0)
        self._cells = cells
        self._terms = ratio(sums(cells.of_row, e, len(cells)), np.sqrt(rest))
        self.count = np.bincount(cells.group, minlength=size)
        self.variance = sums(cells.group, self._terms**2, size)
        self.effective = ratio(1, sums(cells.group, h * h, size), 1)

    def matrix(self, width: int, counted: Bools) -> csr_array:
        starts = np.concatenate([[0], np.cumsum(self.count)])
        terms = self._terms * counted[self._cells.group]
        return csr_array((terms, self._cells.member, starts), shape=(len(self.count), width))


def correlation(covariance: Floats, first_variance: Floats, second_variance: Floats) -> Floats:
    r = ratio(covariance, np.sqrt(first_variance * second_variance))
    return np.clip(r, -MAX_CORRELATION, MAX_CORRELATION)
