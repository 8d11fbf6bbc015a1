"""The mixed model score ~ opponent + (1 | person), fitted by REML.

Method 2 fits it to each person's mean for each opponent. Method 1 fits it to every answer, which takes a person's
repeated meetings with one opponent for independent, and so finds too many differences where tastes differ.

It uses everyone, however unevenly people met the opponents. Differences are tested with Student's t:
on people − opponents degrees of freedom where most people met one opponent, and otherwise on what is left
within people. In Olofsson and Andersson's 54 mean ratings of humanness by 18 people, the scripted bot lies 1.083
below the human, with standard error 0.494 on 54 − 18 − 2 = 34 degrees of freedom.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtr, stdtrit

from humanness.scoring.arrays import Floats, Ints, figure, holm, sums
from humanness.scoring.errors import DoesNotFit
from humanness.scoring.questionnaires.document import Coefficient, Contrast, MixedModel
from humanness.scoring.questionnaires.reml import Fit, fit_intercepts
from humanness.scoring.votes.method import LATEST

MOST_OPPONENTS = 50


def mixed_model(scores: pd.Series, opponents: Sequence[str], method: int = LATEST) -> MixedModel:
    """Every later opponent is compared with every earlier one, so the reference should come first."""
    if method > 1:
        scores = scores.groupby(level=["judge", "opponent"]).mean()
    faced = scores.index.get_level_values("opponent")
    met = set(faced.unique())
    names = [name for name in opponents if name in met]
    person = pd.factorize(scores.index.get_level_values("judge"))[0]
    y, people, k = scores.to_numpy(float), int(person.max()) + 1, len(names)
    if not 2 <= k <= MOST_OPPONENTS:
        raise DoesNotFit(f"it compares 2 to {MOST_OPPONENTS} opponents")
    x = np.eye(k)[pd.Index(names).get_indexer(faced)]
    totals = np.column_stack([sums(person, column) for column in x.T])
    within = ((totals > 0).sum(axis=1) > 1).mean() > 0.5
    df = len(y) - people - (k - 1) if within else people - k
    if people < 3 or df < 1:
        raise DoesNotFit("there are too few people for so many opponents")
    centred = np.column_stack([v - (sums(person, v) / np.bincount(person))[person] for v in (y, *x.T)])
    # Where the few who met several opponents leave nothing over, people cannot be told from noise.
    intercepts = len(y) > people + (np.linalg.matrix_rank(centred[:, 1:]) if method > 1 else 0)
    means, person_variance, residual_variance = _fit(y, x, person, centred if intercepts else None)
    shrink = person_variance / (residual_variance + np.bincount(person) * person_variance)
    covariance = residual_variance * np.linalg.inv(x.T @ x - (totals.T * shrink) @ totals)

    gaps = {}
    for b, a in combinations(range(k), 2):
        error = np.sqrt(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b])
        gaps[names[a], names[b]] = coefficient(means[a] - means[b], error, df)
    adjusted = holm([gap["p"] or 0 for gap in gaps.values()])
    differences: list[Contrast] = [
        {"first": first, "second": second, **gap, "p_holm": figure(p)}
        for ((first, second), gap), p in zip(gaps.items(), adjusted, strict=True)
    ]
    contrast = np.column_stack([-np.ones(k - 1), np.eye(k - 1)])
    f = contrast @ means @ np.linalg.solve(contrast @ covariance @ contrast.T, contrast @ means) / (k - 1)
    return {
        "n": len(y),
        "people": people,
        "person_sd": figure(round(np.sqrt(person_variance), 6)) if intercepts else None,
        "residual_sd": figure(np.sqrt(residual_variance)),
        "f": figure(float(f)),
        "df": [k - 1, df],
        "p": figure(fdtrc(k - 1, df, f)),
        "differences": differences,
    }


def coefficient(estimate: float, error: float, df: float) -> Coefficient:
    """An estimate with its standard error, 95% interval and two-sided p."""
    reach = stdtrit(df, 0.975) * error
    return {
        "estimate": figure(estimate),
        "se": figure(error),
        "low": figure(estimate - reach),
        "high": figure(estimate + reach),
        "p": figure(2 * stdtr(df, -abs(estimate) / error)) if error > 0 else None,
    }


def _fit(y: Floats, x: Floats, person: Ints, centred: Floats | None) -> Fit:
    """`centred` is y and x less each person's means. Without it, the model is ordinary least squares."""
    means = x.T @ y / x.sum(axis=0)
    left = y - x @ means
    if left @ left < 1e-12:
        raise DoesNotFit("the answers do not vary")
    if centred is None:
        return Fit(means, 0.0, float(left @ left / (len(y) - x.shape[1])))
    inside = centred[:, 0] - centred[:, 1:] @ np.linalg.lstsq(centred[:, 1:], centred[:, 0])[0]
    if inside @ inside < 1e-12:
        raise DoesNotFit("the answers do not vary within people")
    return fit_intercepts(y, x, person)
