"""Repeated-measures analysis of variance, opponent by item, with the Greenhouse–Geisser correction.

Each person's table of means is projected on orthonormal contrasts for one effect. With d contrasts, n people,
mean vector m and covariance S, F = n·|m|² / tr S on d and d·(n − 1) degrees of freedom, and both are
multiplied by ε = (tr S)² / (d·tr S²) for the corrected p. This takes time in proportion to the people,
where a design matrix with a column for each would not.

With two opponents it is the square of the paired t: differences 1, 2, 3 give F(1, 2) = 3·4/1 = 12.
"""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.linalg import helmert

from humanness.scoring.arrays import Floats, figure
from humanness.scoring.errors import DoesNotFit
from humanness.scoring.questionnaires.document import Anova, Effect


def repeated_anova(scores: pd.DataFrame) -> Anova:
    """From one row a trial and one column an item. A person's repeats against one opponent are averaged."""
    means = scores.dropna(axis=1, how="all").groupby(level=["judge", "opponent"]).mean()
    opponents, items = means.index.get_level_values("opponent").nunique(), means.shape[1]
    met = means.dropna().groupby(level="judge").size()
    complete = met.index[met == opponents]
    if len(complete) < 3:
        raise DoesNotFit("fewer than three people rated every opponent on every item")
    cells = means.loc[complete].sort_index().to_numpy().reshape(len(complete), opponents * items)
    contrasts = {"opponent": np.kron(helmert(opponents), _average(items))}
    if items > 1:
        contrasts["item"] = np.kron(_average(opponents), helmert(items))
        contrasts["interaction"] = np.kron(helmert(opponents), helmert(items))
    effects = {name: _effect(cells @ contrast.T) for name, contrast in contrasts.items()}
    if not any(effects.values()):
        raise DoesNotFit("the answers do not vary from person to person")
    return {"people": len(complete), "effects": effects}


def _average(levels: int) -> Floats:
    return np.full((1, levels), levels**-0.5)


def _effect(projected: Floats) -> Effect | None:
    n, d = projected.shape
    covariance = np.atleast_2d(np.cov(projected.T))
    error = np.trace(covariance)
    if error < 1e-12:
        return None
    f = n * (projected.mean(axis=0) ** 2).sum() / error
    epsilon = error**2 / (d * (covariance**2).sum())
    return {
        "f": figure(f),
        "df": [d, d * (n - 1)],
        "p": figure(stats.f.sf(f, d, d * (n - 1))),
        "epsilon": figure(epsilon),
        "p_corrected": figure(stats.f.sf(f, epsilon * d, epsilon * d * (n - 1))),
        "partial_eta_squared": figure(f / (f + n - 1)),
    }
