"""The mixed model and least squares, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.regression.linear_model import OLS
from statsmodels.regression.mixed_linear_model import MixedLM

from humanness.scoring.questionnaires import reml
from humanness.scoring.questionnaires.regressions import regress


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("person_sd", [0, 0.5, 5])
@pytest.mark.parametrize("at_once", [7, 1000])
def test_reml_on_uneven_meetings(person_sd, at_once, monkeypatch):
    monkeypatch.setattr(reml, "_PEOPLE_AT_ONCE", at_once)
    dice = np.random.default_rng(3)
    person = dice.permutation(np.repeat(np.arange(20), dice.integers(1, 9, 20)))
    x = np.eye(3)[dice.integers(3, size=len(person))]
    y = dice.normal(x @ [3, 4, 4.5] + dice.normal(0, person_sd, 20)[person])
    theirs, ours = MixedLM(y, x, groups=person).fit(method="powell"), reml.fit_intercepts(y, x, person)
    expected = [*theirs.fe_params, theirs.cov_re[0, 0], theirs.scale]
    assert [*ours.means, *ours[1:]] == pytest.approx(expected, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize("people", [12, 40], ids=["clustered", "one row each"])
def test_least_squares(people):
    dice, person = np.random.default_rng(4), np.arange(40) % people
    table = pd.DataFrame(dice.normal(size=(40, 3)), pd.Index(person, name="judge"), ["y", "a", "b"])
    model = OLS(table["y"], table[["a", "b"]].assign(one=1))
    theirs = (
        model.fit(cov_type="cluster", cov_kwds={"groups": person}, use_t=True) if people < 40 else model.fit()
    )
    ours = regress(table["y"], table[["a", "b"]])
    for name, term in ours["terms"].items():
        expected = (theirs.params[name], theirs.bse[name], theirs.pvalues[name])
        assert (term["estimate"], term["se"], term["p"]) == pytest.approx(expected, rel=1e-9)
    assert (ours["r_squared"], ours["adjusted_r_squared"]) == pytest.approx(
        (theirs.rsquared, theirs.rsquared_adj)
    )
