"""How scales go together, and what goes with experience."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS

from humanness.scoring.arrays import figure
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
        for first, second in combinations(scales.columns, 2):
            pair = points[[first, second]].dropna()
            people = pair.index.get_level_values("judge").nunique()
            if people < 3 or pair.std().min() < 1e-9:
                continue
            r, p = stats.pearsonr(pair[first], pair[second])
            if people < len(pair) and abs(r) < 1 - 1e-9:
                # The larger of the two slopes' p, so that the order of the scales changes nothing.
                fits = (
                    regress(pair[a], pair[[b]])["terms"][b] for a, b in ((first, second), (second, first))
                )
                p = max(fit["p"] or 0 for fit in fits)
            found.append(
                {
                    "first": first,
                    "second": second,
                    "opponent": opponent,
                    "n": len(pair),
                    "r": figure(r),
                    "p": figure(p),
                }
            )
    if not found:
        raise DoesNotFit("no two scales vary over three or more people")
    return found


def regress(outcome: pd.Series, predictors: pd.DataFrame) -> Regression:
    """Least squares over complete rows. Where people give several, errors are clustered by person.

    The points (1, 1), (2, 3), (3, 2) give the slope 0.5, r = 0.5 and R² = 0.25.
    """
    complete = outcome.notna() & predictors.notna().all(axis=1)
    y, x = outcome[complete].to_numpy(float), predictors[complete].to_numpy(float)
    person = pd.factorize(outcome.index.get_level_values("judge")[complete])[0]
    people, design = len(set(person)), np.column_stack([np.ones(len(y)), x])
    if people <= design.shape[1]:
        raise DoesNotFit(f"it needs more than {design.shape[1]} people with all of its values")
    if np.ptp(y) < 1e-12 or np.linalg.matrix_rank(design) < design.shape[1]:
        raise DoesNotFit("one of its values does not vary, or only repeats the others")
    clustered = people < len(y)
    model = OLS(y, design)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": person}) if clustered else model.fit()
    df = people - 1 if clustered else fit.df_resid
    errors = np.sqrt(np.maximum(np.diag(fit.cov_params()), 0))
    return {
        "n": len(y),
        "people": people,
        "intercept": figure(fit.params[0]),
        "terms": {
            name: coefficient(fit.params[n], errors[n], df) for n, name in enumerate(predictors, start=1)
        },
        "r": figure(np.corrcoef(x[:, 0], y)[0, 1]) if x.shape[1] == 1 else None,
        "r_squared": figure(fit.rsquared),
        "adjusted_r_squared": figure(fit.rsquared_adj),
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
