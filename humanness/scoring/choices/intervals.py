"""Intervals of strengths, for choices that are clustered by judge and by match or clip.

Each way of clustering gives C = B·Σ(Σu)(Σu)ᵀ·B. A choice is in the clusters of both its clips, so choices with the
same two clips are counted twice, and their C is taken off once. For a strength, or any sum of them:

    V = max(max(C_judge + C_match − C0, C_judge, C_match)·(df + 1)/df, B)        value ∓ t(df)·√V

Ten judges each choose once between two entrants, 7 to 3. The difference is 0.847, every C and B are 1/2.1, and
df = 9, so the interval is 0.847 ∓ 2.262·√(10/9 / 2.1) = −0.798 to 2.493.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from humanness.scoring.arrays import Bools, Floats, Ints, cross, ratio, sums
from humanness.scoring.choices.model import Fit
from humanness.scoring.choices.table import Choices
from humanness.scoring.votes.shares import ENOUGH, widening


@dataclass(frozen=True)
class Evidence:
    """What each of some parameters rests on: its own choices, and their judges and units."""

    choices: Ints
    judges: Ints
    units: Ints
    df: Floats

    @property
    def provisional(self) -> Bools:
        return np.minimum(self.judges, self.units) < ENOUGH


def evidence(owner: Ints, judge: Ints, unit: Ints, size: int) -> Evidence:
    """From one entry for each appearance of an entrant."""
    choices = np.bincount(owner, minlength=size)

    def clusters(member: Ints) -> tuple[Ints, Floats]:
        cells = cross(owner, member)
        h = np.bincount(cells.of_row, minlength=len(cells)) / choices[cells.group]
        return np.bincount(cells.group, minlength=size), ratio(1, sums(cells.group, h * h, size), 1)

    (judges, by_judge), (units, by_unit) = clusters(judge), clusters(unit)
    return Evidence(choices, judges, units, np.maximum(np.minimum(by_judge, by_unit) - 1, 1))


def entrants_evidence(choices: Choices) -> Evidence:
    """A choice between two people says nothing about any strength."""
    own = choices.pair[:, 0] != choices.pair[:, 1]
    judge = np.repeat(choices.judge[own], 2)
    return evidence(choices.pair[own].ravel(), judge, choices.units[own].ravel(), len(choices.names))


@dataclass(frozen=True)
class Errors:
    """Of some quantities, in an array of any shape."""

    deviation: Floats
    df: Floats
    n_eff: Floats | None  # Only running intervals have it.

    def reach(self, level: float = 0.95) -> Floats:
        """Half the width of each interval."""
        distinct, places = np.unique(self.df, return_inverse=True)  # Student's quantile is slow.
        t = stdtrit(distinct, (1 + level) / 2)[places].reshape(self.df.shape)
        return t * self.deviation * (1 if self.n_eff is None else widening(self.n_eff, level))


class Covariances:
    def __init__(self, fit: Fit, judge: Ints, units: Ints, running: bool) -> None:
        def meat(cluster: Ints, rows: Ints) -> Floats:
            shape = (int(cluster.max(initial=0)) + 1, len(judge))
            totals = csr_array((np.ones(len(rows)), (cluster, rows)), shape=shape) @ fit.scores
            return (totals.T @ totals).toarray()

        every, two = np.arange(len(judge)), np.flatnonzero(units[:, 0] != units[:, 1])
        by_unit = meat(np.r_[units[:, 0], units[two, 1]], np.r_[every, two])
        by_unit -= meat(cross(units[two].min(axis=1), units[two].max(axis=1)).of_row, two)
        meats = (meat(judge, every), by_unit, (fit.scores.T @ fit.scores).toarray())
        self._matrices = [fit.bread, *(fit.bread @ each @ fit.bread for each in meats)]
        self._running = running

    def errors(self, variance: Callable[[Floats], Floats], df: Floats, choices: Ints) -> Errors:
        """`variance` takes the quantities' variances from a covariance matrix."""
        model, judges, units, rows = map(variance, self._matrices)
        clustered = np.maximum(judges + units - rows, np.maximum(judges, units))
        whole = np.maximum(np.maximum(clustered * (df + 1) / df, model), 0)
        return Errors(np.sqrt(whole), df, choices * ratio(model, whole, 1) if self._running else None)

    def of_each(self, own: Evidence) -> Errors:
        return self.errors(np.diag, own.df, own.choices)

    def of_differences(self, own: Evidence) -> Errors:
        """Of each less each, with the smaller df."""
        return self.errors(
            lambda c: np.add.outer(np.diag(c), np.diag(c)) - 2 * c,
            np.minimum.outer(own.df, own.df),
            np.minimum.outer(own.choices, own.choices),
        )
