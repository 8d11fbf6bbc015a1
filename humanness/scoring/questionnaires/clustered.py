"""Means of ratings, and their differences, with intervals that allow for judges and for matches.

Each of a mean's n ratings adds e = (y − mean)/n to its error, and a cluster adds s = Σe / √(1 − h), where h is its
share of the ratings. Each way of clustering gives a variance Σs², or Σ(s₁ − s₂)² for a difference. Those by judge
and by match are added, less that by pairs of the two, which both contain. The result is never less than either alone.
Student's t has one degree of freedom fewer than the least effective number of clusters, 1/Σh².

Any number of judges who all give three clips 2, 4 and 6 give s = ∓0.816 and 0, so V = 4/3, and the interval is
4 ± 4.303·1.155. More judges do not narrow it. More clips do.
"""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from humanness.scoring.arrays import Floats, Ints, cross, figure, finite, ratio, sums
from humanness.scoring.questionnaires.answers import Answers
from humanness.scoring.questionnaires.document import ClipMean, Coefficient
from humanness.scoring.votes.document import Mean
from humanness.scoring.votes.shares import ENOUGH

_NONE = 1e-24  # A smaller variance is rounding noise.


class ClusteredMeans:
    """One mean for each opponent or, given a name for each score, for each of those."""

    def __init__(
        self, answers: Answers, scores: pd.Series, bounds: tuple[float, float], names: pd.Index | None = None
    ) -> None:
        group, self.names = pd.factorize(
            scores.index.get_level_values("opponent") if names is None else names, sort=True
        )
        self._bounds = bounds
        judge = pd.factorize(scores.index.get_level_values("judge"))[0]
        clip = match = np.zeros_like(judge)
        if answers.of_clips:
            clip, match = (pd.factorize(ids)[0] for _, ids in answers.shown.reindex(scores.index).items())
        y, self.n = scores.to_numpy(float), np.bincount(group)
        self.mean = sums(group, y) / self.n
        e = (y - self.mean[group]) / self.n[group]
        self._clips = np.bincount(cross(group, clip).group)
        self._judges, self._matches = _Way(group, judge, e), _Way(group, match, e)
        two_way = self._matches.count > 1
        self._pairs = _Way(group, cross(judge, match).of_row, e * two_way[group])
        self._independent = ratio(self.n, self.n - 1) * sums(group, e * e)
        clusters = np.minimum(self._judges.effective, np.where(two_way, self._matches.effective, np.inf))
        self._df = np.maximum(clusters - 1, 1)

    def summaries(self) -> dict[str, Mean]:
        """There is no interval from one judge, or from identical ratings."""
        ways = self._judges, self._matches, self._pairs
        variance = np.maximum(_two_way(*(way.variance for way in ways)), self._independent)
        reach = stdtrit(self._df, 0.975) * np.sqrt(variance)
        known = (self._judges.count > 1) & (variance > _NONE)
        return {
            name: ClipMean(
                n=int(self.n[at]),
                mean=finite(self.mean[at]),
                low=finite(max(self.mean[at] - reach[at], self._bounds[0])) if known[at] else None,
                high=finite(min(self.mean[at] + reach[at], self._bounds[1])) if known[at] else None,
                judges=int(self._judges.count[at]),
                clips=int(self._clips[at]),
                matches=int(self._matches.count[at]),
                provisional=bool(min(self._judges.count[at], self._matches.count[at]) < ENOUGH),
            )
            for at, name in enumerate(self.names)
        }

    def less(self, first: object, second: object) -> Coefficient:
        a, b = self.names.get_loc(first), self.names.get_loc(second)
        gap = self.mean[a] - self.mean[b]
        variance = _two_way(*(way.between(a, b) for way in (self._judges, self._matches, self._pairs)))
        if min(self._judges.count[[a, b]]) < 2 or variance < _NONE:
            return {"estimate": finite(round(gap, 12)), "se": None, "low": None, "high": None, "p": None}
        error, df = float(np.sqrt(variance)), min(self._df[[a, b]])
        reach, span = stdtrit(df, 0.975) * error, self._bounds[1] - self._bounds[0]
        return {
            "estimate": finite(round(gap, 12)),
            "se": figure(error),
            "low": figure(max(gap - reach, -span)),
            "high": figure(min(gap + reach, span)),
            "p": figure(2 * stdtr(df, -abs(gap) / error)),
        }


def _two_way(judges: Floats, matches: Floats, pairs: Floats) -> Floats:
    return np.max([judges + matches - pairs, judges, matches], axis=0)


class _Way:
    def __init__(self, group: Ints, cluster: Ints, e: Floats) -> None:
        cells = cross(group, cluster)
        h = np.bincount(cells.of_row) / np.bincount(group)[cells.group]
        terms = ratio(sums(cells.of_row, e), np.sqrt(1 - h))
        self.count = np.bincount(cells.group)
        self.effective = 1 / sums(cells.group, h * h)
        self.variance = sums(cells.group, terms**2)
        self._terms = csr_array((terms, (cells.group, cells.member)))

    @cached_property
    def _covariance(self) -> Floats:
        return (self._terms @ self._terms.T).toarray()

    def between(self, a: int, b: int) -> Floats:
        gap = self.variance[a] + self.variance[b] - 2 * self._covariance[a, b]
        return gap * (gap > 1e-12 * self.variance[a])
