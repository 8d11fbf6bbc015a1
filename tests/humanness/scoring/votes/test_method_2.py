"""Method 2's formulas, against their definitions written out slowly and against answers worked by hand."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

import humanness
from benchmarks.scoring import passing
from benchmarks.scoring.coverage import study
from humanness.scoring.arrays import wilson
from humanness.scoring.errors import InputError
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score
from humanness.scoring.votes.shares import widening
from humanness.scoring.votes.table import votes_from_rows
from humanness_site.cli.main import app


def rows(player, kind, human, of, judge=None, verdict="bot", **more):
    """Each vote has a clip of its own and, unless one is named, a judge of its own."""
    return [
        {
            "judge": judge or f"{player} {n}",
            "clip": f"{player} {judge} {n}",
            "player1": player,
            "player1_kind": kind,
            "verdict": "human" if n < human else verdict,
            **more,
        }
        for n in range(of)
    ]


def by_name(results):
    return {each["name"]: each for each in results["entrants"]}


def people(human, of):
    return [row for n in range(10) for row in rows(f"person {n}", "human", human, of)]


def independent(bot, control=20):
    """People are at 0.6, and no two votes share a judge or a match, so every correlation is 0."""
    return people(30, 50) + rows("bot", "bot", bot, 400) + rows("control", "control", control, 400)


def distance(share, count, df, alpha, side):
    """From a share of independent votes to its one-sided limit."""
    smoothed = (count * share + 1) / (count + 2)
    variance = share * (1 - share) / (count - 1)
    n_eff = min(count, smoothed * (1 - smoothed) / variance)
    return abs(float(wilson(share, n_eff, stats.t.ppf(1 - alpha, df))[side]) - share)


@pytest.mark.parametrize("tries", [1, 20])
@pytest.mark.parametrize(("floor", "rule"), [(0.025, "margin"), (0.3, "reach")])
def test_the_limits_of_both_tests(floor, rule, tries):
    votes = votes_from_rows(independent(232, round(400 * floor)))
    results, alpha = score(votes, Method(), tries={"bot": tries}), 0.05 / tries
    x, z = distance(0.58, 400, 399, alpha, 0), distance(0.6, 500, 9, alpha, 1)
    v = distance(floor, 400, 399, alpha, 1)
    lines = {"margin": 0.5, "reach": 0.82 * 0.6 + 0.18 * floor}
    lows = {
        "margin": 0.58 - np.hypot(x, z),
        "reach": 0.58 - np.sqrt(x**2 + (0.82 * z) ** 2 + (0.18 * v) ** 2),
    }
    test = by_name(results)["bot"]["pass_test"]
    assert (test["rule"], test["tries"], results["floor"]["value"]) == (rule, tries, floor)
    assert (test["line"], test["low"]) == pytest.approx((lines[rule], lows[rule]))
    assert by_name(results)["bot"]["passes"] is bool(lows[rule] > lines[rule])


@pytest.mark.parametrize(("human", "outcome"), [(240, "passes"), (200, "undecided"), (160, "fails")])
def test_outcomes(human, outcome):
    bot = by_name(score(votes_from_rows(independent(human)), Method()))["bot"]
    assert (bot["pass_test"]["outcome"], bot["passes"]) == (outcome, outcome == "passes")


def test_the_reach_can_be_turned_off():
    votes = votes_from_rows(independent(232, 160))
    methods = (Method(), Method(reach=0), Method(version=1))
    assert [by_name(score(votes, method))["bot"]["passes"] for method in methods] == [False, True, True]


def test_without_a_settled_control_the_lowest_bot_is_the_floor():
    given = (
        people(30, 50) + rows("a", "bot", 240, 400) + rows("b", "bot", 40, 400) + rows("c", "control", 0, 4)
    )
    results = score(votes_from_rows(given), Method())
    assert (results["floor"]["name"], results["floor"]["kind"]) == ("b", "bot")
    assert any("the floor is the lowest bot, b" in note for note in results["notes"])


def test_each_person_counts_alike_in_the_baseline():
    votes = votes_from_rows(rows("busy", "human", 10, 100) + rows("rare", "human", 9, 10))
    new, old = (score(votes, Method(version=version))["baseline"]["tpa"] for version in (2, 1))
    assert (new["value"], new["plain"], old["value"]) == pytest.approx((0.5, 19 / 110, 19 / 110))
    assert new["adjusted"] is None


def test_undecided_is_combined_as_the_scores_are():
    given = rows("a", "bot", 6, 10, verdict="unsure") + rows("a", "bot", 5, 10, "j", assessment="fpa")
    bot = score(votes_from_rows(given), Method(fpa_weight=0.25))["entrants"][0]
    assert [bot[each]["undecided"] for each in ("tpa", "fpa", "humanness")] == [0.4, 0, 0.3]


def test_adjusted_by_hand():
    given = (
        rows("old", "bot", 4, 10, "strict")
        + rows("old", "bot", 6, 10, "kind")
        + rows("new", "bot", 7, 10, "kind")
    )
    bots = by_name(score(votes_from_rows(given + rows("apart", "bot", 1, 10, "stranger")), Method()))
    assert [bots[name]["tpa"]["adjusted"]["value"] for name in ("old", "new")] == pytest.approx(
        [16 / 30, 19 / 30]
    )
    assert bots["apart"]["tpa"]["adjusted"] is None


def test_the_quick_adjustment_is_the_defined_one():
    votes = study([1], 8, 6, 8, 6).votes()
    votes = replace(votes, judgements=(j := votes.judgements.take(~votes.judgements.fpa)))
    player, judge = np.minimum(j.player, 6), np.unique(j.judge, return_inverse=True)[1]
    design = np.hstack([np.eye(7)[player], np.eye(judge.max() + 1)[judge]])
    a, y = np.full(len(j), 1 / len(j)), j.human.astype(float)
    constraint = np.concatenate([np.zeros(7), np.bincount(judge, a)])
    solution = np.linalg.inv(design.T * a @ design + np.outer(constraint, constraint)) @ design.T * a
    fitted = solution @ y
    bots = by_name(score(votes, Method()))
    for bot in range(6):
        e = solution[bot] * (y - design @ fitted) + a * fitted[7:][judge]
        by_judge, by_match = ((np.bincount(way, e) ** 2).sum() for way in (judge, j.match))
        own = j.player == bot
        n = own.sum()
        df = min(n**2 / (np.bincount(way[own]) ** 2).sum() for way in (judge, j.match)) - 1
        variance = max(by_judge + by_match - (e**2).sum(), by_judge, by_match) * (df + 1) / df
        theta = np.clip(fitted[bot], 0, 1)
        smoothed = (n * theta + 1) / (n + 2)
        limits = wilson(theta, min(n, smoothed * (1 - smoothed) / variance), stats.t.ppf(0.975, df))
        assert list(bots[f"bot{bot}"]["tpa"]["adjusted"].values()) == pytest.approx([theta, *limits])


def test_lenient_judges_buy_no_pass():
    votes = passing.late_study([1], passing.SHORT, 1.2, alone=True)
    old, new = (by_name(score(votes, Method(version=version))) for version in (1, 2))
    share, test = new["bot0"]["humanness"], new["bot0"]["pass_test"]
    assert (old["bot0"]["passes"], new["bot0"]["passes"]) == (True, False)
    assert 0 < test["leniency"] - (share["value"] - share["adjusted"]["value"]) < 0.02
    assert [name for name, each in new.items() if "uneven" in each["flags"]] == ["bot0"]


def test_leniency_is_measured_against_the_judges_that_people_had():
    """Five judges are 0.2 more lenient than five others, and see people half as often."""
    given = rows("control", "control", 0, 10)
    for n in range(5):
        given += rows(f"person {n}", "human", 8, 20, f"strict {n}") + rows(
            f"person {n}", "human", 6, 10, f"kind {n}"
        )
        given += rows("late", "bot", 7, 10, f"kind {n}")
    bot = by_name(score(votes_from_rows(given), Method()))["late"]
    assert (bot["tpa"]["adjusted"]["value"], bot["pass_test"]["leniency"]) == pytest.approx(
        (0.6, 0.2 * 2 / 3)
    )


def test_running_intervals():
    assert widening(np.array(200), 0.95) == pytest.approx(np.sqrt(2.25 * np.log(60)) / 1.959964)
    share = score(votes_from_rows(rows("a", "bot", 6, 10)), Method(running=True))["entrants"][0]["tpa"]
    n_eff = 7 / 12 * 5 / 12 / (0.24 / 9)
    x = 1 + n_eff / 25
    t = 2.262157 * np.sqrt(2 * x / (x - 1) * np.log(np.sqrt(x) / 0.05)) / 1.959964
    assert (share["low"], share["high"]) == pytest.approx(wilson(0.6, n_eff, t), abs=1e-6)


@pytest.mark.parametrize("weights", ["none", "reliability", "attention"])
def test_a_large_bloc_is_found_under_every_weighting(weights):
    votes = study([1], 30, 15, 20, 0, (0.2, 0.25, 0.4, 0.5, 0.6, 0.75), bloc=0.6).votes()
    assert "bloc" in by_name(score(votes, Method(judge_weights=weights)))["bot0"]["flags"]


def test_careless_judges_buy_few_passes():
    old, new = (passing.means(passing.WAYS["30% unsure"][0], Method(version=v), 25) for v in (1, 2))
    assert old["short_passes"] > 0.2 > 0.1 > new["short_passes"] and new["level_passes"] > 0.8


def authored():
    votes = pd.DataFrame(independent(240) + rows("other", "bot", 1, 5))
    return votes.assign(player1_author=votes.player1.map({"bot": "ada", "other": "ada", "control": "ada"}))


def tries_of(results):
    return results.entrants.set_index("name").tries["bot"]


def test_an_authors_tries_are_their_bots_or_what_the_table_says(tmp_path):
    votes = authored()
    assert tries_of(humanness.score(votes.drop(columns="player1_author"))) == 1
    assert tries_of(humanness.score(votes)) == 2
    votes.to_csv(tmp_path / "votes.csv")
    (tmp_path / "tries.csv").write_text("Author;Builds\nada;20\nbo;3\n")
    words = [
        "score",
        f"{tmp_path}/votes.csv",
        "--tries",
        f"{tmp_path}/tries.csv",
        "--running",
        "--reach",
        "0.5",
    ]
    results = json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout)
    assert by_name(results)["bot"]["pass_test"]["tries"] == 20
    assert results["method"].items() >= {"version": 2, "reach": 0.5, "running": True}.items()


@pytest.mark.parametrize(
    ("votes", "tries", "doubt", "count"),
    [
        (authored(), {"bo": 9}, "lacks 'ada'", 2),
        (authored(), {"ada": 1}, "fewer builds than they have bots", 1),
        (authored().drop(columns="player1_author"), {"ada": 9}, "changes nothing", 1),
    ],
)
def test_tries_that_do_not_fit_the_votes_are_a_warning(votes, tries, doubt, count):
    with pytest.warns(UserWarning, match=doubt):
        results = humanness.score(votes, tries=pd.DataFrame(tries.items(), columns=["author", "builds"]))
    assert tries_of(results) == count


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("author,builds\nada,many", "row 2, column 'builds': 'many' is not a number of builds"),
        ("author,builds\nada,2.5", "not a number of builds"),
        ("author,builds\nada,1.000", "could be 1 or 1000"),
        ("author,builds\n,2", "the author is missing"),
        ("author,builds\nada,2\nada,3", "already has a different row"),
        ("author,count\nada,2", "no column 'builds'"),
    ],
)
def test_a_bad_table_of_tries(write, table, cause):
    with pytest.raises(InputError, match=cause):
        humanness.score(authored(), tries=write(table))


def test_a_bot_has_one_author_which_method_1_does_not_read():
    votes = authored()
    votes.loc[502, "player1_author"] = "bo"
    with pytest.raises(InputError, match=r"row 502, .* 'bot' is by 'bo' here, but by 'ada' in row 500"):
        humanness.score(votes)
    old = humanness.score(votes, method=1).to_dict()
    assert old["method"].keys() == {"version", "weights", "judge_weights", "margin"}
    assert not {"floor", "pass_test", "adjusted", "undecided"} & {
        *old,
        *old["entrants"][0],
        *old["baseline"]["tpa"],
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": 3}, "The method is 1"),
        ({"reach": 82}, "The reach is a share"),
        ({"reach": float("nan")}, "The reach is a share"),
        ({"method": 1, "reach": 0.5}, "Method 1 has no reach"),
        ({"method": 1, "running": True}, "Method 1 has no running"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause):
        humanness.score(authored(), **options)
