"""`--by`. Every vote and rating here is made up."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

import humanness
from humanness.scoring.groups import TooFewGroups
from humanness.scoring.questionnaires.analysis import analyse
from humanness.scoring.questionnaires.answers import answers_from_rows
from humanness.scoring.questionnaires.by_group import analyse_by
from humanness.scoring.votes.by_group import score_rows_by
from humanness.scoring.votes.method import Method
from humanness_site.cli.main import app

FIRST, SECOND = [1, 2, 4, 6, 3, 5], [2, 4, 4, 7, 5, 6]


@pytest.fixture
def votes():
    """Judges differ widely in leniency. Each is in one condition, and sees both maps."""
    dice = np.random.default_rng(1)
    rows = [
        (
            *(f"j{judge}", f"{player}-{n}", f"p{n % 6}" if kind == "human" else player, kind),
            *(
                "human" if dice.random() < (0.1, 0.9)[judge % 4 // 2] else "bot",
                f"map {n % 2}",
                "ab"[judge % 2],
            ),
        )
        for judge in range(16)
        for player, kind in (("mirror", "bot"), ("people", "human"))
        for n in range(12)
    ]
    return pd.DataFrame(
        rows, columns=["judge", "clip", "player1", "player1_kind", "verdict", "map", "condition"]
    )


@pytest.fixture
def answers():
    rows = [
        (f"j{n}", "mirror", name, value)
        for name, own in zip("xy", (FIRST, SECOND), strict=True)
        for n, value in enumerate(own)
    ]
    return pd.DataFrame(rows, columns=["judge", "opponent", "condition", "value"]).assign(item="fun")


def test_groups_are_scored_as_tables_of_their_own_and_change_nothing_else(votes):
    document = humanness.score(votes, by="Condition", judge_weights="attention").to_dict()
    by = document.pop("by")
    assert document == humanness.score(votes, judge_weights="attention").to_dict()
    for group in by["groups"]:
        own = votes[votes["condition"] == group["name"]]
        assert group["results"] == humanness.score(own, judge_weights="attention", fpa_weight=0).to_dict()
    stored = score_rows_by(votes.to_dict("records"), "condition", Method(judge_weights="attention"))
    assert stored == by | {"column": "condition"}


def test_shared_judges_narrow_a_difference(votes):
    shared = humanness.score(votes, by="map")
    apart = humanness.score(votes.assign(judge=votes["judge"] + votes["map"]), by="map")
    near, far = (each.group_differences.iloc[0] for each in (shared, apart))
    shares = shared.groups.query("name == 'mirror'")["humanness"].tolist()
    assert near["value"] == far["value"] == pytest.approx(shares[0] - shares[1])
    assert near["high"] - near["low"] < (far["high"] - far["low"]) / 2
    assert shared.groups.query("kind == 'baseline'")["group"].tolist() == ["map 0", "map 1"]
    # Each map has three of the six people.
    assert shared.group_differences.query("score == 'tpa'")["provisional"].tolist() == [False, True]
    assert "provisional" in repr(shared).splitlines()[-1]


def test_the_command_joins_participants_and_reports(votes, write, tmp_path):
    people = "Participant;Plays\n" + "".join(f"j{n};{['None', '<b>$a$', 'NA'][n % 3]}\n" for n in range(15))
    words = [write(votes.to_csv(index=False)), "--by", "plays", "--participants", write(people, "people.csv")]
    result = CliRunner().invoke(
        app, ["score", *map(str, words), "--json", "--report", str(tmp_path / "r.html")]
    )
    by, html = json.loads(result.stdout)["by"], (tmp_path / "r.html").read_text()
    assert [(each["name"], each["results"]["crowd"]["judges"]) for each in by["groups"]] == [
        ("<b>$a$", 5),
        ("None", 5),
    ]
    assert by["notes"][0].startswith("144 rows are in the overall results but in no group")
    assert "<h2>Scores by plays</h2>" in html and "&lt;b&gt;$a$</text>" in html and "<b>$a$" not in html


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": "conditon"}, "names no column. Did you mean 'condition'"),
        ({"by": "site"}, "two groups or more.*only 'lab'"),
        ({"by": "judge"}, "at most 12 groups.*holds 16"),
        ({"by": ["map", "condition"]}, "name of one column"),
        ({"participants": pd.DataFrame({"judge": ["j1"]})}, "Name one with --by"),
        ({"by": "age", "participants": pd.DataFrame({"judge": ["x"], "age": [1]})}, "none of the judges"),
        (
            {"by": "age", "participants": pd.DataFrame({"judge": ["j1"] * 2, "age": [1, 2]})},
            "row 1.*already has '1'",
        ),
    ],
)
def test_a_column_that_cannot_be_used(votes, options, cause):
    with pytest.raises(humanness.InputError, match=cause):
        humanness.score(votes.assign(site="lab"), **options)


def test_numbers_are_groups_in_their_own_order(votes):
    seconds = np.resize(["10", "5", "5.0"], len(votes))
    assert humanness.score(votes.assign(seconds=seconds), by="seconds").groups["group"].unique().tolist() == [
        "5",
        "10",
    ]


@pytest.mark.parametrize("names", [["Long", "long."], ["7.5", "7,50"]])
def test_groups_that_look_alike_are_pointed_out(answers, names):
    by = humanness.analyse(answers.assign(condition=np.repeat(names, 6)), by="condition").to_dict()["by"]
    assert "look alike, but count as two groups" in by["notes"][0]


def test_groups_of_the_same_people_give_the_paired_t_test(answers, tmp_path):
    ratings = humanness.analyse(answers, by="condition", report=tmp_path / "r.html")
    gap, test = ratings.group_differences.iloc[0], stats.ttest_rel(FIRST, SECOND)
    assert gap[["low", "high", "p"]].tolist() == pytest.approx([*test.confidence_interval(), test.pvalue])
    assert ratings.groups.query("of == 'item'")["mean"].tolist() == pytest.approx([3.5, 28 / 6])
    document = ratings.to_dict()
    by = document.pop("by")
    assert document == humanness.analyse(answers).to_dict()
    stored = answers_from_rows(answers.to_dict("records"), by="condition")
    assert analyse_by(stored, "condition", analyse(stored)) == by
    assert (
        "By condition: fun" in repr(ratings) and "Answers by condition" in (tmp_path / "r.html").read_text()
    )


def test_groups_of_different_people_have_welchs_error(answers):
    answers["judge"] += answers["condition"]
    people = pd.DataFrame({"judge": answers["judge"], "experience": answers.pop("condition")})
    intake = people.rename(columns={"experience": "value"}).assign(item="experience")
    wide = answers.drop(columns="item").rename(columns={"value": "fun"}).merge(people)
    error = (np.mean(FIRST) - np.mean(SECOND)) / stats.ttest_ind(FIRST, SECOND, equal_var=False).statistic
    for table, listed in ((answers, people), (pd.concat([answers, intake]), None), (wide, None)):
        ratings = humanness.analyse(table, participants=listed, by="experience")
        assert ratings.group_differences["se"].tolist() == pytest.approx([error] * 2)


def test_the_excluded_are_in_no_group(answers):
    people = pd.DataFrame({"judge": ["j0"], "excluded": ["Too fast"]})
    assert set(humanness.analyse(answers, participants=people, by="condition").groups["n"]) == {5}


def test_answers_that_cannot_be_grouped(answers):
    with pytest.raises(humanness.InputError, match="is the column of opponents"):
        humanness.analyse(answers.drop(columns="opponent"), by="condition")
    with pytest.raises(humanness.InputError, match="no groups"):
        humanness.analyse(answers).groups  # noqa: B018
    stored = answers_from_rows([], by="condition")
    with pytest.raises(TooFewGroups):
        analyse_by(stored, "condition", analyse(stored))
