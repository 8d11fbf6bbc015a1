import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.analysis import analyse
from humanness.scoring.questionnaires.answers import answers_from_rows, read_answers
from humanness.scoring.questionnaires.instruments import load_instrument, parse_instrument
from humanness.scoring.questionnaires.participants import Participant, read_participants
from humanness.scoring.questionnaires.scales import cronbach_alpha
from humanness.scoring.report.methods import analysis_methods

SONI = load_instrument("soni-hingston")
BOTS = ("coded", "feedforward", "recurrent")


def row(judge, opponent, item, value, trial=1, **more):
    cells = {"judge": judge, "trial": trial, "opponent": opponent, "item": item, "value": value}
    return {name: str(cell) for name, cell in cells.items()} | more


def analysed(rows, *instruments, **options):
    return json.loads(json.dumps(analyse(answers_from_rows(rows, instruments), **options), allow_nan=False))


@pytest.mark.parametrize(
    ("method", "expected", "df"),
    [(1, [-1.200, 0.682, -1.467, 0.682], 70), (2, [-1.083, 0.494, -1.556, 0.494], 34)],
)
def test_olofsson_and_andersson(data, method, expected, df):
    answers = read_answers(data / "olofsson-answers.csv", load_instrument("olofsson-andersson"))
    analysis = analyse(answers, read_participants(data / "olofsson-participants.csv"), method=method)
    assert analysis.get("method") == (None if method == 1 else {"version": 2})
    assert ("method 2" in " ".join(analysis_methods(analysis))) == (method == 2)
    totals = {
        item: [round(means[name]["n"] * means[name]["mean"]) for name in ("human", "script", "genetic")]
        for item, means in analysis["items"].items()
    }
    assert totals == {
        "humanness": [161, 125, 117],
        "performance": [180, 179, 163],
        "familiarity": [109, 90, 123],
        "enjoyment": [195, 148, 157],
    }
    gaps = {
        gap["first"]: gap
        for gap in analysis["mixed_models"]["humanness"]["differences"]
        if gap["second"] == "human"
    }
    found = [gaps[name][key] for name in ("script", "genetic") for key in ("estimate", "se")]
    assert found == pytest.approx(expected, abs=5e-4)
    assert analysis["mixed_models"]["humanness"]["df"] == [2, df]
    assert gaps["genetic"]["p_holm"] == pytest.approx(3 * gaps["genetic"]["p"])
    assert analysis["regressions"]["wins"]["r"] == pytest.approx(0.723, abs=5e-4)
    # The thesis's own scores give 0.168, and differ from these answers in one game.
    assert analysis["regressions"]["accuracy"]["r"] == pytest.approx(0.168, abs=0.005)


def test_soni_and_hingstons_table_ii():
    printed = {
        "most_enjoyable": ((5, 7, 11), 2.435, 0.296),
        "least_enjoyable": ((11, 6, 6), 2.174, 0.337),
        "most_human": ((7, 7, 9), 0.348, 0.840),
        "most_replayable": ((3, 8, 12), 5.304, 0.070),
    }
    rows = [
        row(judge, "", item, bot, trial="")
        for item, (counts, _, _) in printed.items()
        for judge, bot in enumerate(np.repeat(BOTS, counts))
    ]
    for instruments in ([SONI], []):
        choices = analysed(rows, *instruments)["choices"]
        for item, (_, chi2, p) in printed.items():
            assert (choices[item]["chi2"], choices[item]["p"]) == pytest.approx((chi2, p), abs=6e-4)


def test_an_opponent_that_nobody_picked_still_counts_as_offered():
    rows = [row(judge, bot, "humanness_1", 0) for judge in range(6) for bot in BOTS]
    test = analysed(rows + [row(judge, "", "most_human", "coded") for judge in range(6)], SONI)["choices"][
        "most_human"
    ]
    assert (test["chi2"], test["df"], test["options"]["recurrent"]["chance"]) == pytest.approx((12, 2, 1 / 3))


@pytest.fixture(scope="module")
def simulated():
    rng = np.random.default_rng(5)
    return [
        row(judge, bot, item, np.clip(round(lean + 0.4 * n + rng.normal(0, 0.5 + n / 3)), -2, 2), trial=n)
        for judge, lean in enumerate(rng.normal(-0.4, 0.6, 23))
        for n, bot in enumerate(BOTS)
        for item in SONI.scales[0].items + SONI.scales[1].items
    ]


def test_anova_agrees_with_statsmodels(simulated):
    frame = pd.DataFrame(simulated).astype({"value": float}).query("item.str.startswith('humanness')")
    table = AnovaRM(frame, "value", "judge", ["opponent", "item"]).fit().anova_table
    analysis = analysed(simulated, SONI)
    effects = analysis["anova"]["humanness"]["effects"]
    assert [effect["df"] for effect in effects.values()] == [[2, 44], [4, 88], [8, 176]]
    assert [effect["f"] for effect in effects.values()] == pytest.approx(table["F Value"].tolist())
    assert [effect["p"] for effect in effects.values()] == pytest.approx(table["Pr > F"].tolist())

    centre = np.eye(3) - 1 / 3
    roots = np.linalg.eigvalsh(
        centre @ frame.pivot_table("value", "judge", "opponent").cov().to_numpy() @ centre
    )
    assert effects["opponent"]["epsilon"] == pytest.approx(roots.sum() ** 2 / (2 * (roots**2).sum()))
    assert effects["opponent"]["p_corrected"] > effects["opponent"]["p"]
    # In a balanced design the mixed model tests the same thing.
    assert analysis["mixed_models"]["humanness"]["f"] == pytest.approx(effects["opponent"]["f"], rel=1e-3)


def test_correlation_and_regression_agree_with_scipy(simulated):
    frame = pd.DataFrame(simulated).astype({"value": float})
    scales = frame.assign(scale=frame["item"].str[:-2]).pivot_table("value", ["opponent", "judge"], "scale")
    analysis = analysed(simulated, SONI)
    coded = next(each for each in analysis["correlations"] if each["opponent"] == "coded")
    assert (coded["r"], coded["p"]) == pytest.approx(tuple(stats.pearsonr(*scales.loc["coded"].to_numpy().T)))
    slope = analysis["regressions"]["believability"]["terms"]["unpredictability"]["estimate"]
    assert slope == pytest.approx(stats.linregress(scales["unpredictability"], scales["humanness"]).slope)


def test_row_order_changes_nothing(simulated):
    first, second = analysed(simulated, SONI), analysed(simulated[::-1], SONI)
    assert first["completion"] == second["completion"]
    assert first["alpha"] == pytest.approx(second["alpha"])
    assert first["scales"]["humanness"]["coded"] == pytest.approx(second["scales"]["humanness"]["coded"])


def test_meeting_an_opponent_again_and_answering_alike_adds_no_evidence(simulated):
    again = [each | {"trial": f"1{each['trial']}"} for each in simulated]
    once, twice = (analysed(rows, SONI)["mixed_models"] for rows in (simulated, simulated + again))
    assert once == twice


def test_one_person_who_met_two_opponents_does_not_cost_a_study_its_model():
    groups = {"a": [1, 2, 3, 4], "b": [3, 5, 6, 6]}
    rows = [row(f"{bot}{n}", bot, "fun", x) for bot in groups for n, x in enumerate(groups[bot])]
    analysis = analysed([*rows, row("a0", "b", "fun", 2, trial=2)])
    assert analysis["mixed_models"]["fun"]["differences"][0]["estimate"] == pytest.approx(4.4 - 2.5)
    assert "its model has no random intercept" in " ".join(analysis["notes"])


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="or 2, not 3"):
        analysed([], method=3)


def test_cronbachs_alpha():
    assert cronbach_alpha(pd.DataFrame({"a": [1, 2, 3], "b": [1, 3, 2]})) == pytest.approx(2 / 3)


def test_one_opponent_a_person_gets_no_repeated_anova():
    groups = {"a": [1, 2, 3, 4], "b": [3, 5, 6, 6]}
    analysis = analysed(
        [row(f"{bot}{n}", bot, "fun", x) for bot in groups for n, x in enumerate(groups[bot])]
    )
    assert (analysis["design"], analysis["anova"]) == ("between", {})
    assert any("each person met one opponent" in note for note in analysis["notes"])
    assert analysis["mixed_models"]["fun"]["p"] == pytest.approx(stats.ttest_ind(*groups.values()).pvalue)


def test_completion_counts_those_who_left_and_can_drop_them():
    played = {"ann": ("a", 3), "bob": ("a", 3), "cy": ("b", 3), "di": ("b", 1)}
    rows = [row(who, bot, "fun", n + 1, n) for who, (bot, games) in played.items() for n in range(games)]
    people = {"ed": Participant(opponent="b"), "bob": Participant(excluded="Asked to leave")}
    analysis = analysed(rows, participants=people, finished_only=True)
    rates = analysis["completion"]["opponents"]
    assert [[rates[bot][key] for key in ("started", "answered", "finished")] for bot in "ab"] == [
        [1, 1, 1],
        [3, 2, 1],
    ]
    assert [each["who"] for each in analysis["excluded"]] == ["bob", "di", "ed"]
    assert analysis["items"]["fun"]["b"]["n"] == 3


def test_orders():
    instrument = parse_instrument(
        {"format": 1, "name": "x", "items": [{"id": "o", "kind": "order", "text": "?"}]}
    )
    places = [(1, 2, 3), (1, 3, 2), (1, 2, 3), (2, 1, 3)]
    rows = [
        row(j, bot, "o", place) for j, own in enumerate(places) for bot, place in zip(BOTS, own, strict=True)
    ]
    analysis = analysed(rows, instrument)
    assert analysis["items"]["o"]["coded"]["mean"] == 1.25
    assert analysis["orders"]["o"]["p"] == pytest.approx(
        stats.friedmanchisquare(*np.transpose(places)).pvalue
    )


def test_people_as_opponents_are_pooled():
    rows = [row("j", name, "fun", n, opponent_kind="human") for n, name in enumerate(["ann", "bob"])]
    analysis = analysed(rows)
    assert analysis["items"]["fun"]["human"]["n"] == 2 and "ann" not in analysis["opponents"]


@pytest.mark.parametrize(
    ("judges", "bots", "reason"),
    [
        (0, 0, "no answers"),
        (1, 3, "fewer than three people"),
        (5, 1, "two or more opponents"),
        (5, 3, "do not vary"),
    ],
)
def test_thin_data_gives_nulls_and_a_reason(judges, bots, reason):
    rows = [
        row(j, bot, item.id, 1)
        for j in range(judges)
        for bot in BOTS[:bots]
        for item in SONI.items_at("match")
    ]
    analysis = analysed(rows, SONI)
    assert reason in " ".join(analysis["notes"])
    assert not analysis["anova"] and not analysis["mixed_models"] and not any(analysis["alpha"].values())
    assert all(mean["low"] is None for means in analysis["scales"].values() for mean in means.values())
