"""The classifier, and the AUC of its verdicts on play that it never learnt from."""

import math
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from humanness.scoring.detection.document import Estimate
from humanness.scoring.detection.sample import Floats, Pairs, Sample

FOLDS = 8
_FREEDOM = 0.02  # the inverse of the penalty on large coefficients


def mid_ranks(values: Floats) -> Floats:
    """Within each column, between 0 and 1. NaN stays."""
    ranks = np.full_like(values, np.nan)
    for column, own in zip(ranks.T, values.T, strict=True):
        ordered = np.sort(own[known := ~np.isnan(own)])
        ends = np.searchsorted(ordered, own[known], "left") + np.searchsorted(ordered, own[known], "right")
        column[known] = ends / (2 * len(ordered))
    return ranks


def _inputs(sample: Sample) -> Floats:
    """Normal scores, and which are missing. They use no label."""
    scores = ndtri(mid_ranks(sample.values))
    missing = np.isnan(scores)
    return np.hstack([np.nan_to_num(scores), np.unique(missing[:, missing.any(0)], axis=1)])


def _suspicion(sample: Sample, inputs: Floats, learning: NDArray[np.bool_]) -> Floats:
    """The log odds that each window is the bot's, by a model that learns from some."""
    weights = sample.weights(learning)
    if not (used := weights > 0).any():
        return np.zeros(len(inputs))
    # Each map and seat is measured from its own middle, so that what is learnt on one holds on the others.
    at = (sample.place == np.arange(sample.place.max() + 1)[:, None]) * (weights + 1e-6)
    centred = inputs - (at @ inputs / at.sum(1, keepdims=True))[sample.place]
    labels, weights = sample.is_bot[used], weights[used] / weights[used].mean()
    # The squares catch play that is more even than people's, or more erratic.
    curved = np.hstack([centred, centred**2 / 2]).astype(np.float32)
    model = LogisticRegression(C=_FREEDOM, max_iter=200, tol=1e-3).fit(curved[used], labels, weights)
    return np.asarray(model.decision_function(curved))


def held_out_wins(sample: Sample, pairs: Pairs) -> Floats:
    """For each pair, 1 if the bot's window was the more suspect, by a model that learnt from neither's group."""
    kinds = [
        np.unique(sample.is_bot[sample.group == each]).tolist() for each in range(sample.group.max() + 1)
    ]
    turns = np.argsort(sorted(range(len(kinds)), key=kinds.__getitem__))
    fold = (turns % FOLDS)[sample.group]
    first, second = fold[pairs.bot], fold[pairs.person]
    second = np.where(first == second, (first + 1) % FOLDS, second)
    inputs, wins = _inputs(sample), np.empty(len(first))
    with threadpool_limits(1):  # more threads cost more than they save
        for out in combinations(range(FOLDS), 2):
            if (asked := np.isin(first, out) & np.isin(second, out)).any():
                suspicion = _suspicion(sample, inputs, ~np.isin(fold, out))
                wins[asked] = (1 + np.sign(suspicion[pairs.bot[asked]] - suspicion[pairs.person[asked]])) / 2
    return wins


def auc_of(sample: Sample, pairs: Pairs, wins: Floats, doubt: float = 1) -> Estimate:
    """With a 95% interval from leaving out each group in turn. `doubt` multiplies the variance."""
    total, size = pairs.weight.sum(), sample.group.max() + 1
    value = round(float(wins @ pairs.weight / total), 9)
    bots, people = sample.group[pairs.bot], sample.group[pairs.person]

    def by_group(amounts: Floats) -> Floats:
        return np.bincount(np.r_[bots, people], np.r_[amounts, amounts * (bots != people)], size).astype(
            float
        )

    shares = by_group(pairs.weight) / total
    shifts = by_group(pairs.weight * (wins - value)) / total
    variance = doubt * float(np.sum(shifts**2 / np.maximum(1 - shares, 0.01)))
    # A perfect record has no variance, so allow for one unseen group that would be a toss-up.
    fewest = min(sample.groups(True), sample.groups(False))
    middle = (fewest * value + 0.25) / (fewest + 0.5)
    count = middle * (1 - middle) / (variance + (middle - value) ** 2 + 1e-9)
    reach = float(stdtrit(max(4 / np.sum(shares**2) - 2, 1) / 2, 0.975)) ** 2 / count
    half = math.sqrt(reach * value * (1 - value) + reach**2 / 4)
    low, high = ((value + reach / 2 + side * half) / (1 + reach) for side in (-1, 1))
    return {"value": value, "low": max(min(low, value), 0.0), "high": min(max(high, value), 1.0)}
