"""Weighted sums and differences of shares, by the method of variance estimates recovery.

Each limit of the result comes from the distances x and z between the shares and their own limits on the
side that matters, and from their correlation r through common judges and matches. For 0.6 (0.5 to 0.7)
less 0.4 (0.3 to 0.5) with r = 0.5, the lower limit is 0.2 − √(0.1² + 0.1² − 2·0.5·0.1·0.1) = 0.1.
"""

from dataclasses import fields

import numpy as np
from scipy.sparse import csr_array

from humanness.scoring.arrays import Floats, Ints
from humanness.scoring.votes.shares import Bounded, Shares, Terms, correlation

_BLOCK = 256


def humanness(fpa: Shares, tpa: Shares, fpa_weight: float) -> Shares:
    """H = w·FPA + (1 − w)·TPA. A group that lacks a part with any weight has no H."""
    if fpa_weight in (0, 1):
        return fpa if fpa_weight else tpa
    u, w = fpa_weight, 1 - fpa_weight
    shared = (fpa.terms.judges * tpa.terms.judges).sum(axis=1) + (fpa.terms.units * tpa.terms.units).sum(
        axis=1
    )
    r = correlation(shared, fpa.variance, tpa.variance)

    def combined(f: Bounded, t: Bounded) -> Bounded:
        value = u * f.value + w * t.value

        def limits(level: float) -> tuple[Floats, Floats]:
            (f_low, f_high), (t_low, t_high) = f.limits(level), t.limits(level)
            low = value - _joint(u * (f.value - f_low), w * (t.value - t_low), r)
            high = value + _joint(u * (f_high - f.value), w * (t_high - t.value), r)
            return np.clip(low, 0, 1), np.clip(high, 0, 1)

        return Bounded(value, limits)

    def distinct(way: str) -> Ints:
        return np.diff((_pattern(getattr(fpa.terms, way)) + _pattern(getattr(tpa.terms, way))).indptr)

    terms = (u * getattr(fpa.terms, way.name) + w * getattr(tpa.terms, way.name) for way in fields(Terms))
    both = combined(fpa, tpa)
    return Shares(
        value=both.value,
        limits=both.limits,
        plain=u * fpa.plain + w * tpa.plain,
        undecided=u * fpa.undecided + w * tpa.undecided,
        variance=_joint(u * np.sqrt(fpa.variance), w * np.sqrt(tpa.variance), r) ** 2,
        votes=fpa.votes + tpa.votes,
        judges=distinct("judges"),
        matches=distinct("matches"),
        units=distinct("units"),
        provisional=fpa.provisional | tpa.provisional,
        terms=Terms(*terms),
        adjusted=combined(fpa.adjusted, tpa.adjusted) if fpa.adjusted and tpa.adjusted else None,
    )


class Differences:
    """Some of `first`'s shares less some of `second`'s. Each array has a row for each of the former."""

    def __init__(self, first: Shares, rows: Ints, second: Shares, columns: Ints) -> None:
        def shared(way: str) -> Floats:
            one, other = getattr(first.terms, way), getattr(second.terms, way)
            if not (len(rows) and len(columns) and one.nnz and other.nnz):  # as with FPA, in a study of clips
                return np.zeros((len(rows), len(columns)))
            return (one[rows] @ other[columns].T).toarray()

        covariance = shared("judges") + shared("matches") - shared("votes")
        self.correlation = correlation(covariance, first.variance[rows, None], second.variance[columns])
        self._sides = first, rows, second, columns
        self.value: Floats = first.value[rows, None] - second.value[columns]

    def limits(self, level: float) -> tuple[Floats, Floats]:
        first, rows, second, columns = self._sides
        down, up = (np.abs(limit - first.value)[rows, None] for limit in first.limits(level))
        other_down, other_up = (np.abs(limit - second.value)[columns] for limit in second.limits(level))
        low = self.value - _joint(down, other_up, -self.correlation)
        high = self.value + _joint(up, other_down, -self.correlation)
        return np.clip(low, -1, 1), np.clip(high, -1, 1)


def rank_ranges(shares: Shares, ranked: Ints) -> dict[int, tuple[int, int, int]]:
    """Rank, best rank and worst rank of each of K groups. Equal shares have the same rank.

    The range runs from 1 + the number significantly better to K − the number significantly worse,
    at α = 0.05/(K − 1). Of 5, with one clearly above it and two clearly below, a bot lies at 2 to 3.
    """
    level = 1 - 0.05 / max(len(ranked) - 1, 1)
    ranks = {}
    for start in range(0, len(ranked), _BLOCK):
        rows = ranked[start : start + _BLOCK]
        gaps = Differences(shares, rows, shares, ranked)
        low, high = gaps.limits(level)
        rank = 1 + (gaps.value < -1e-10).sum(axis=1)
        best, worst = 1 + (high < 0).sum(axis=1), len(ranked) - (low > 0).sum(axis=1)
        for n, group in enumerate(rows.tolist()):
            ranks[group] = int(rank[n]), int(best[n]), int(worst[n])
    return ranks


def _joint(x: Floats, z: Floats, r: Floats) -> Floats:
    return np.sqrt(x * x + z * z + 2 * r * x * z)


def _pattern(matrix: csr_array) -> csr_array:
    """1 for every cluster that a share has, even where its term is 0."""
    return csr_array((np.ones(len(matrix.data)), matrix.indices, matrix.indptr), shape=matrix.shape)
