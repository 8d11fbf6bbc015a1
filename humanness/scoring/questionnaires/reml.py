"""Fits y = x·β + a normal intercept for each person + normal noise, by restricted maximum likelihood.

With g the variance between people over that of the noise, a person's n answers have the covariance I + g·J, in units
of the noise. Its determinant is 1 + n·g, and its inverse takes 1/(n + 1/g) of the answers' sum from each. β and the
noise follow from g, so the search is for √g alone. All people with the same n are worked on at once.

The likelihood is flat at its top, so rounding decides a fit's digits from about the eighth. Method 1 must keep the
digits of release 0.1.0, which used statsmodels' `MixedLM` with Powell's search. That is why sums run person by person,
and why the likelihood keeps its constant terms. A test holds the two fits together.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import fmin_powell

from humanness.scoring.arrays import Floats, Ints
from humanness.scoring.errors import DoesNotFit

_LEAST_RATIO = 1e-10
_PEOPLE_AT_ONCE = 1000  # each takes a square matrix of the opponents


class Fit(NamedTuple):
    means: Floats
    person_variance: float
    residual_variance: float


def fit_intercepts(y: Floats, x: Floats, person: Ints) -> Fit:
    """`person` numbers people from 0, without gaps."""
    model = _Model(y, x, person)
    # Powell's method reaches a variance of 0 between people. The gradient methods often stall short of it.
    with np.errstate(all="ignore"):
        try:
            root, *_, failed = fmin_powell(model.loss, [1.0], maxiter=100, full_output=True, disp=False)
            ratio = root[0] * root[0]
            means = model.means(ratio)
            noise = model.squares(ratio, means) / model.df
        except (np.linalg.LinAlgError, ValueError):
            raise DoesNotFit("it could not be fitted to these answers") from None
    if failed or not np.isfinite(means).all():
        raise DoesNotFit("its fit did not converge")
    return Fit(means, float(noise * ratio), float(noise))


class _Batch(NamedTuple):
    """People who gave equally many answers. Each array has a row for each of them."""

    places: Ints
    rows: Ints
    x: Floats
    xy: Floats


class _Model:
    def __init__(self, y: Floats, x: Floats, person: Ints) -> None:
        self.y, self.x, self.df = y, x, len(y) - x.shape[1]
        self.counts = np.bincount(person)
        order, starts = np.argsort(person, kind="stable"), self.counts.cumsum() - self.counts
        xy = np.column_stack([x, y])

        def batches(first: int) -> Iterator[_Batch]:
            counts = self.counts[first : first + _PEOPLE_AT_ONCE]
            for n in np.unique(counts):
                places = np.flatnonzero(counts == n)
                rows = order[starts[first + places, None] + np.arange(n)]
                yield _Batch(places, rows, x[rows], xy[rows])

        self.blocks = [list(batches(first)) for first in range(0, len(self.counts), _PEOPLE_AT_ONCE)]

    def loss(self, root: Floats) -> float:
        """Less the restricted log-likelihood, for each answer."""
        ratio, df = root[0] * root[0], self.df
        sizes = np.linalg.slogdet((self.counts + _inverse(ratio))[:, None, None])[1]
        likelihood = -((np.linalg.slogdet([[ratio]])[1] + sizes) / 2).cumsum()[-1]
        likelihood -= df * np.log(self.squares(ratio, self.means(ratio))) / 2
        information = self._total(lambda batch: _weighted(batch.x, batch.x, _inverse(ratio)))
        likelihood -= np.linalg.slogdet(information)[1] / 2
        return -(likelihood - df * np.log(2 * np.pi) / 2 + df * np.log(df) / 2 - df / 2) / len(self.y)

    def means(self, ratio: float) -> Floats:
        """By generalised least squares. Below the least ratio they fit badly, which keeps the search above it."""
        inverse = 0 if ratio < _LEAST_RATIO else 1 / ratio
        both = self._total(lambda batch: _weighted(batch.x, batch.xy, inverse))
        left, right = both[:, :-1], both[:, -1]
        return np.asarray(np.linalg.solve(left, right) if inverse else np.linalg.pinv(left) @ right, float)

    def squares(self, ratio: float, means: Floats) -> float:
        left = (self.y - self.x @ means)[:, None]
        return self._total(
            lambda batch: _weighted(left[batch.rows], left[batch.rows], _inverse(ratio))
        ).item()

    def _total(self, part: Callable[[_Batch], Floats]) -> Floats:
        """The sum of each person's matrix, in the order of the people."""
        total = np.zeros(())
        for block in self.blocks:
            parts = [part(batch) for batch in block]
            each = parts[0]
            if len(block) > 1:
                each = np.concatenate(parts)[np.argsort(np.concatenate([batch.places for batch in block]))]
            each[0] += total
            total = each.cumsum(0)[-1] if each[0].size == 1 else each.sum(0)  # NumPy sums a vector in pairs
        return total


def _inverse(ratio: float) -> float:
    return 1 / ratio if ratio else 0


def _weighted(a: Floats, b: Floats, inverse: float) -> Floats:
    """aᵀ·(I + g·J)⁻¹·b for each person, given 1/g."""
    n = a.shape[1]
    return a.transpose(0, 2, 1) @ (b - np.full((1, n), 1 / (n + inverse)) @ b)
