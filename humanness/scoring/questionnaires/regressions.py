"""How scales go together, and what goes with experience."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import betaincc

from humanness.scoring.arrays import Floats, Ints, figure, sums
from humanness.scoring.errors import DoesNotFit
from humanness.scoring.questionnaires.document import Correlation, Regression
from humanness.scoring.questionnaires.mixed import coefficient

_MOST_SCALES = 20


def correlations(scales: pd.DataFrame) -> list[Correlation]:
    """Pearson's r for each pair of scales: over all opponents (null), then for each.

    A point is one person's mean for one opponent. Over all opponents a person gives several points,
    so that p comes from a slope whose error is clustered by person.
    """
    if not 2 <= scales.shape[1] <= _MOST_SCALES:
        raise DoesNotFit(f"it takes 2 to {_MOST_SCALES} scales")
    means = scales.groupby(level=["judge", "opponent"]).mean()
    by_opponent = list(means.groupby(level="opponent"))
    found: list[Correlation] = []
    for opponent, points in [(None, means), *(by_opponent if len(by_opponent) > 1 else [])]:
        columns = {label: points[label].to_numpy(float) for label in points}
        judges = pd.factorize(points.index.get_level_values("judge"))[0]
        for first, second in combinations(scales.columns, 2):
            known = ~np.isnan(columns[first] + columns[second])
            a, b = columns[first][known], columns[second][known]
            person, people = pd.factorize(judges[known])
            if len(people) < 3 or min(a.std(ddof=1), b.std(ddof=1)) < 1e-9:
                continue
            r, p = _pearson(a, b)
            if len(people) < len(a) and abs(r) < 1 - 1e-9:
                # The larger of the two slopes' p, so that the order of the scales changes nothing.
                fits = (_least_squares(y, x[:, None], person, ["x"]) for y, x in ((a, b), (b, a)))
                p = max(fit["terms"]["x"]["p"] or 0 for fit in fits)
            found.append(
                {
                    "first": first,
                    "second": second,
                    "opponent": opponent,
                    "n": len(a),
                    "r": figure(r),
                    "p": figure(p),
                }
            )
    if not found:
        raise DoesNotFit("no two scales vary over three or more people")
    return found


def _pearson(a: Floats, b: Floats) -> tuple[float, float]:
    """r and its two-sided p. Hundreds of pairs would spend most of an analysis on `pearsonr`'s checks of its input."""

    def direction(values: Floats) -> Floats:
        centred = values - values.mean()
        largest = abs(centred).max()
        return centred / (largest * np.linalg.norm(centred / largest, axis=0))

    r, shape = float(np.clip(direction(a) @ direction(b), -1, 1)), len(a) / 2 - 1
    return r, 2 * betaincc(shape, shape, (abs(r) + 1) / 2)


def regress(outcome: pd.Series, predictors: pd.DataFrame) -> Regression:
    """Least squares over complete rows. Where people give several, errors are clustered by person.

    The points (1, 1), (2, 3), (3, 2) give the slope 0.5, r = 0.5 and R² = 0.25.
    """
    complete = outcome.notna() & predictors.notna().all(axis=1)
    y, x = outcome[complete].to_numpy(float), predictors[complete].to_numpy(float)
    person = pd.factorize(outcome.index.get_level_values("judge")[complete])[0]
    return _least_squares(y, x, person, list(predictors))


def _least_squares(y: Floats, x: Floats, person: Ints, names: list[str]) -> Regression:
    people, design = int(person.max(initial=-1)) + 1, np.column_stack([np.ones(len(y)), x])
    if people <= design.shape[1]:
        raise DoesNotFit(f"it needs more than {design.shape[1]} people with all of its values")
    if np.ptp(y) < 1e-12 or np.linalg.matrix_rank(design) < design.shape[1]:
        raise DoesNotFit("one of its values does not vary, or only repeats the others")
    n, spare, solver = len(y), len(y) - design.shape[1], np.linalg.pinv(design)
    slopes, unscaled = solver @ y, solver @ solver.T
    left = y - design @ slopes
    df, covariance = spare, unscaled * (left @ left / spare)
    if people < n:  # Liang and Zeger's sandwich, with the usual correction for few people
        pulls = np.array([sums(person, column * left) for column in design.T])
        df = people - 1
        covariance = unscaled @ (pulls @ pulls.T) @ unscaled.T * (people / df * ((n - 1) / spare))
    errors = np.sqrt(np.maximum(np.diag(covariance), 0))
    r_squared = 1 - left @ left / np.sum((y - y.mean()) ** 2)
    return {
        "n": n,
        "people": people,
        "intercept": figure(slopes[0]),
        "terms": {name: coefficient(slopes[at], errors[at], df) for at, name in enumerate(names, start=1)},
        "r": figure(np.corrcoef(x[:, 0], y)[0, 1]) if x.shape[1] == 1 else None,
        "r_squared": figure(r_squared),
        "adjusted_r_squared": figure(1 - (n - 1) / spare * (1 - r_squared)),
    }


def accuracy(believability: pd.Series, kinds: dict[str, str], low: float, high: float) -> pd.Series:
    """How near each person's ratings lay to the truth, from 0 to 1.

    On 1 to 10, a 7 scores 6/9 if the opponent was a person, and 3/9 if it was a bot.
    """
    kind = believability.index.get_level_values("opponent").map(kinds)
    if kind.isna().all():
        raise DoesNotFit("the table does not say which opponents were people (column opponent_kind)")
    if not high > low:
        raise DoesNotFit("the answers do not vary")
    sure = (believability - low) / (high - low)
    return sure.where(kind == "human", 1 - sure)[kind.notna()].groupby(level="judge").mean()
