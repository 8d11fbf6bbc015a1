"""Behaviour vectors, and how they are compared, after van Ham, "Human-like AI in Strategy Games".

A table has a row a match and a column a measure, with NaN where a match gave no occasion for one.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

AXES = ("aggressiveness", "management", "exploration")
REACH = 2  # standard deviations from people's mean to either end of a measure's scale
LEAST_SPREAD = 0.01  # of people's vectors, in any direction
# Vectors that sum to 1 lie in a plane. These are its axes: right and up in a ternary plot.
PLANE = np.array([[0, -1, 1], [2, -1, -1]]).T / np.sqrt([2, 6])
ROUNDING = 1e-9


class Measure(Protocol):
    """What a game says of one of its measures."""

    @property
    def key(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def unit(self) -> str: ...
    @property
    def axis(self) -> str | None: ...
    @property
    def inverse(self) -> bool: ...


class Norms(NamedTuple):
    """People's figures, by measure. NaN where too few of them have one."""

    mean: Floats
    sd: Floats

    def gaps(self, table: Floats) -> Floats:
        """In standard deviations. Where people never vary, any other value is infinitely far."""
        same = np.isclose(table, self.mean, rtol=ROUNDING, atol=ROUNDING) & ~np.isnan(self.sd)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(same, 0, (table - self.mean) / self.sd)


class Cloud(NamedTuple):
    """People's vectors: their mean, and their covariance in the plane, where it has an inverse."""

    centre: Floats
    covariance: Floats
    people: int

    def distance(self, vectors: Floats) -> Floats:
        """Mahalanobis's."""
        offset = (vectors - self.centre) @ PLANE
        return np.sqrt(np.sum(offset @ np.linalg.inv(self.covariance) * offset, axis=-1))

    def interval(self, own: Floats) -> tuple[float, float]:
        """At 95%, for the distance of a player's mean, given the vectors of its matches.

        Hotelling's T² has a non-central F distribution, which is solved for its non-centrality. A person counts
        as one draw however often they played, which errs on the wide side.
        """
        from scipy import optimize, special  # slow to load, and few processes need them

        mean, people = own.mean(0), self.people
        distance = float(self.distance(mean))
        # The player's variance in units of people's, with one more match like theirs, since one alone shows none.
        scatter = (np.sum(self._replace(centre=mean).distance(own) ** 2) / 2 + 1) / len(own)
        error = math.sqrt(1 / people + scatter / len(own))  # of the two means' difference
        ratio = (distance / error) ** 2 * (people - 2) / (2 * (people - 1))

        def bound(share: float) -> float:
            def excess(truth: float) -> float:
                return np.nan_to_num(special.ncfdtr(2, people - 2, (truth / error) ** 2, ratio)) - share

            return float(optimize.brentq(excess, 0, 3 * distance + 5 * error)) if excess(0) > 0 else 0.0

        # Alone, the upper bound would close on 0 where the two means happen to meet.
        return bound(0.975), max(bound(0.025), distance + 1.96 * error)

    def contour(self, distance: float, points: int = 72) -> Floats:
        """Vectors all round, at that distance."""
        turn = np.linspace(0, 2 * np.pi, points, endpoint=False)
        circle = distance * np.column_stack([np.cos(turn), np.sin(turn)])
        return self.centre + circle @ np.linalg.cholesky(self.covariance).T @ PLANE.T


def weights(owners: Ints) -> Floats:
    """By match. They sum to 1, and to the same for each person."""
    _, index, counts = np.unique(owners, return_inverse=True, return_counts=True)
    return 1 / (counts[index] * len(counts))


def norms(table: Floats, owners: Ints, fewest: int = 2) -> Norms:
    """`owners` numbers the person of each match. A standard deviation needs `fewest` of them."""
    mean, sd = np.full((2, table.shape[1]), np.nan)
    for column, values in enumerate(table.T):
        known = ~np.isnan(values)
        if people := len(set(owners[known])):
            weight = weights(owners[known])
            mean[column] = weight @ values[known]
            if people >= fewest:
                variance = weight @ (values[known] - mean[column]) ** 2 * people / (people - 1)
                varies = not np.allclose(values[known], mean[column], rtol=ROUNDING, atol=ROUNDING)
                sd[column] = np.sqrt(variance) if varies else 0
    return Norms(mean, sd)


def means(table: Floats, axis: int = 0) -> Floats:
    """Of what is known. NaN where nothing is."""
    with np.errstate(invalid="ignore"):
        return np.nansum(table, axis) / np.sum(~np.isnan(table), axis)


def vectors(table: Floats, measures: Sequence[Measure], people: Norms) -> Floats:
    """By match. Each measure is scaled to 0 to 1, each axis is the mean of its own, and the three sum to 1.

    A match with nothing known on one axis has a row of NaN.
    """
    scaled = np.clip(0.5 + people.gaps(table) / (2 * REACH), 0, 1)
    scaled = np.where([measure.inverse for measure in measures], 1 - scaled, scaled)
    own = [[n for n, measure in enumerate(measures) if measure.axis == axis] for axis in AXES]
    axes = np.column_stack([means(scaled[:, columns], 1) for columns in own])
    axes[axes.sum(1) == 0] = 1  # as little of each as can be, which favours none
    return axes / axes.sum(1, keepdims=True)


def cloud(rows: Floats, owners: Ints) -> Cloud:
    """Of two people or more. If they lie on one line or point, `LEAST_SPREAD` keeps distances finite."""
    weight, people = weights(owners), len(set(owners))
    centre = weight @ rows
    offsets = (rows - centre) @ PLANE
    variances, directions = np.linalg.eigh(offsets.T * weight @ offsets * people / (people - 1))
    return Cloud(centre, directions * np.maximum(variances, LEAST_SPREAD**2) @ directions.T, people)


def cosine(a: Floats, b: Floats) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))


def spread(rows: Floats, weight: Floats | None = None) -> float:
    """The paper's σ: the mean over the axes of the population standard deviation."""
    offsets = rows - np.average(rows, 0, weight)
    return float(np.sqrt(np.average(offsets**2, 0, weight)).mean())


def consistency(own: Floats, everyone: float) -> float | None:
    """1 − σ of one player's vectors / σ of all people's. It needs two matches, and people who vary."""
    return 1 - spread(own) / everyone if len(own) > 1 and everyone > ROUNDING else None


@cache
def _random_vectors() -> Floats:
    draws = np.random.default_rng(0).random((300_000, len(AXES)))
    return draws / draws.sum(1, keepdims=True)


@cache
def random_consistency(matches: int) -> float:
    """What players get whose every vector is drawn afresh. It is above 0, as few matches understate a σ."""
    pool = _random_vectors()
    matches = min(matches, len(pool))
    players = pool[: len(pool) // matches * matches].reshape(-1, matches, len(AXES))
    return float(1 - players.std(1).mean() / pool.std(0).mean())
