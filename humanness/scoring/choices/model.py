"""Bradley and Terry's model, p = sigmoid(s_first − s_second), fitted by Newton's method.

If one of two entrants wins 6 of 10 choices and ties 2, p = 0.7, and the strengths are ±ln(0.7/0.3)/2 = ±0.424.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack, vstack
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_expit

from humanness.scoring.arrays import Floats, Ints, cross, sums
from humanness.scoring.choices.table import Choices

_STEPS = 200
_STEPS_IF_FINITE = 25  # A parameter without a finite best value grows by about 1 a step, for ever.


@dataclass(frozen=True)
class Fit:
    value: Floats  # The strengths, with mean 0. A fit of the side has that last.
    bread: Floats  # B: the covariance that independent choices would give.
    scores: csr_array  # u = x·(y − p), with a row for each choice.


def linked(choices: Choices) -> Ints:
    """A label for each entrant. Those with one label have met, directly or through others."""
    return connected_components(_graph(choices.pair, len(choices.names)), directed=False)[1]


def unbeaten(choices: Choices) -> list[Ints]:
    """The groups that never lost to or tied with the rest. With any, no finite fit exists."""
    beat = np.vstack([choices.pair[choices.outcome > 0], choices.pair[choices.outcome < 1, ::-1]])
    count, label = connected_components(_graph(beat, len(choices.names)), connection="strong")
    winner, loser = label[beat].T
    tops = np.setdiff1d(np.arange(count), loser[winner != loser]) if count > 1 else ()
    return sorted((np.flatnonzero(label == top) for top in tops), key=min)


def fit_strengths(choices: Choices, smoothed: bool) -> Fit:
    """The entrants must be linked, and `smoothed` if any are unbeaten."""
    fit = _Pairs(choices, side=False).fit(smoothed, _STEPS)
    assert fit, "The likelihood is concave and has a finite maximum."
    return fit


def fit_side(choices: Choices, smoothed: bool) -> Fit | None:
    """With a constant added for the first side. None where strengths alone could stand in for it."""
    pairs = _Pairs(choices, side=True)
    information = (pairs.design.T @ pairs.design).toarray() + pairs.level
    shared = information[:-1, -1]
    if information[-1, -1] - shared @ np.linalg.solve(information[:-1, :-1], shared) < 1e-6:
        return None
    return (None if smoothed else pairs.fit(False, _STEPS_IF_FINITE)) or pairs.fit(True, _STEPS)


def _graph(edges: Ints, size: int) -> csr_array:
    return csr_array((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), shape=(size, size))


class _Pairs:
    """The fit needs only the totals of each ordered pair."""

    def __init__(self, choices: Choices, side: bool) -> None:
        self._size, self._side, self._outcome = len(choices.names), side, choices.outcome
        self._cells = cross(choices.pair[:, 0], choices.pair[:, 1])
        self.design = self._rows(self._cells.group, self._cells.member, 1.0)
        # Adding the same to every strength changes nothing. This term holds their mean at 0.
        ones = np.r_[np.ones(self._size), np.zeros(int(side))]
        self.level = np.outer(ones, ones) / self._size

    def _rows(self, first: Ints, second: Ints, constant: float) -> csr_array:
        rows = np.tile(np.arange(len(first)), 2)
        signs = np.repeat([1.0, -1.0], len(first))
        design = csr_array((signs, (rows, np.r_[first, second])), shape=(len(first), self._size))
        if not self._side:
            return design
        return hstack([design, csr_array(np.full((len(first), 1), constant))], format="csr")

    def _with_ties(self, count: Floats, won: Floats) -> tuple[csr_array, Floats, Floats]:
        """Adds 1/(number of entrants) of a tie to each pair that met, half in each order."""
        first, second = self._cells.group, self._cells.member
        met = cross(np.minimum(first, second), np.maximum(first, second))
        one, other = met.group[met.group != met.member], met.member[met.group != met.member]
        ties = np.full(2 * len(one), 0.5 / self._size)
        design = vstack(
            [self.design, self._rows(one, other, 1.0), self._rows(one, other, -1.0)], format="csr"
        )
        return design, np.r_[count, ties], np.r_[won, ties / 2]

    def fit(self, smoothed: bool, steps: int) -> Fit | None:
        of_row = self._cells.of_row
        count, won = sums(of_row, np.ones(len(of_row))), sums(of_row, self._outcome)
        x, count, won = self._with_ties(count, won) if smoothed else (self.design, count, won)

        def likelihood(value: Floats) -> float:
            odds = x @ value
            return float(won @ log_expit(odds) + (count - won) @ log_expit(-odds))

        value = np.zeros(x.shape[1])
        for _ in range(steps):
            p = expit(x @ value)
            information = (x.T @ (x * (count * p * (1 - p))[:, None])).toarray() + self.level
            try:
                step = np.linalg.solve(information, x.T @ (won - count * p))
            except np.linalg.LinAlgError:
                return None
            if np.abs(step).max() < 1e-7:  # The next would be about its square.
                value += step
                residual = self._outcome - expit(self.design @ value)[of_row]
                scores = csr_array(self.design[of_row] * residual[:, None])
                return Fit(value, np.linalg.inv(information) - self.level, scores)
            least = likelihood(value) * (1 + 1e-12)
            while likelihood(value + step) < least:
                step /= 2
            value += step
        return None
