"""Answers that are counted: picks and orders of opponents, and choices among options."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd
from scipy import stats

from humanness.scoring.arrays import figure, finite
from humanness.scoring.errors import DoesNotFit
from humanness.scoring.questionnaires.document import Choice, Order, Proportion


def against_chance(chosen: Mapping[str, str], offered: Mapping[str, Sequence[str]]) -> Choice:
    """Pearson's χ² of each person's one choice, against an even chance among what they were offered.

    Counts of 5, 7 and 11 among the same three give χ²(2) = 2.435, p = 0.296.
    """
    expected: dict[str, float] = {}
    for judge in chosen:
        for option in offered[judge]:
            expected[option] = expected.get(option, 0) + 1 / len(offered[judge])
    if len(expected) < 2:
        raise DoesNotFit("there was only one thing to choose")
    counts, n = Counter(chosen.values()), len(chosen)
    chi2 = sum((counts[option] - chance) ** 2 / chance for option, chance in expected.items())
    return {
        "n": n,
        "options": {
            option: {
                "count": counts[option],
                **proportion(counts[option], n),
                "chance": finite(expected[option] / n),
            }
            for option in sorted(expected)
        },
        "chi2": figure(chi2),
        "df": len(expected) - 1,
        "p": figure(stats.chi2.sf(chi2, len(expected) - 1)),
    }


def proportion(count: int, n: int) -> Proportion:
    """A share of independent people, with Wilson's 95% interval: 8 of 10 give 0.49 to 0.94."""
    interval = stats.binomtest(count, n).proportion_ci(method="wilson")
    return {"share": finite(count / n), "low": finite(interval.low), "high": finite(interval.high)}


def friedman(places: pd.DataFrame) -> Order:
    """Friedman's test over the people (rows) who placed every opponent (columns), with Kendall's W.

    Four people who agree on the order of three opponents give W = 1 and χ²(2) = 4·2·1 = 8.
    """
    ranks = places.dropna().rank(axis=1)
    n, k = ranks.shape
    spread = ((ranks - (k + 1) / 2) ** 2).to_numpy().sum()
    if n < 2 or not spread:
        raise DoesNotFit("fewer than two people ordered all of two or more opponents")
    chi2 = (k - 1) * ((ranks.sum() - n * (k + 1) / 2) ** 2).sum() / spread
    p = stats.chi2.sf(chi2, k - 1)
    return {
        "n": n,
        "chi2": figure(chi2),
        "df": k - 1,
        "p": figure(p),
        "kendall_w": figure(chi2 / (n * (k - 1))),
    }
