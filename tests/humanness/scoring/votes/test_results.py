import csv
import json

import numpy as np
import pytest
from scipy import stats

from benchmarks.scoring.coverage import intervals, study
from humanness.scoring.errors import InputError
from humanness.scoring.report.explain import EXPLANATIONS, TITLES
from humanness.scoring.votes.method import JUDGE_WEIGHTS, Method
from humanness.scoring.votes.results import score
from humanness.scoring.votes.table import read_votes, votes_from_rows


def vote(name, judge, match, human, kind="bot", assessment="tpa"):
    return {
        "player1": name,
        "player1_kind": kind,
        "judge": str(judge),
        "clip": f"{name}/{match}",
        "verdict": "human" if human else "bot",
        "assessment": assessment,
    }


def lone(name, called, total, **more):
    """Independent votes: each has a judge and a match of its own."""
    return [vote(name, f"{name}{more}{n}", f"{more}{n}", n < called, **more) for n in range(total)]


def people(count, called, total):
    return [row for n in range(count) for row in lone(f"person{n}", called, total, kind="human")]


def scored(rows, method=None, **options):
    results = score(votes_from_rows(rows), method or Method(), **options)
    return results, {each["name"]: each for each in results["entrants"]}


def test_moras_scores(data):
    results = score(read_votes(data / "mora-constructed-votes.csv"), Method())
    entrants = {each["name"]: each for each in results["entrants"]}
    expected = list(csv.DictReader((data / "mora-expected.csv").read_text().splitlines()))
    assert len(expected) == 5
    for row in expected:
        share = entrants[row["name"]]["humanness"]
        for key in ("value", "low", "high", "votes", "judges", "matches"):
            assert share[key] == pytest.approx(float(row[key]), abs=6e-5)
        assert share["provisional"] and share["rank"] is None
    assert results["method"]["weights"] == {"fpa": 0, "tpa": 1}
    assert "weight 1" in results["notes"][0]
    assert all(pair["tpa"]["low"] < 0 < pair["tpa"]["high"] for pair in results["differences"])


def test_interval_of_independent_votes():
    share = scored(lone("a", 6, 10))[1]["a"]["tpa"]
    assert (share["value"], share["low"], share["high"]) == pytest.approx((0.6, 0.268, 0.860), abs=5e-4)


def test_unanimous_matches_count_as_one_vote_each():
    rows = [vote("a", f"{match}.{n}", match, match < 6) for match in range(10) for n in range(20)]
    share = scored(rows)[1]["a"]["tpa"]
    assert (share["low"], share["high"]) == pytest.approx((0.268, 0.860), abs=0.004)


def test_humanness_and_differences_recover_their_limits_from_the_parts():
    rows = lone("a", 6, 10) + lone("a", 4, 20, assessment="fpa") + lone("b", 3, 30)
    results, entrants = scored(rows, Method(0.25))
    fpa, tpa, h = (entrants["a"][part] for part in ("fpa", "tpa", "humanness"))
    assert h["value"] == pytest.approx(0.25 * 0.2 + 0.75 * 0.6)
    assert h["low"] == pytest.approx(0.5 - np.hypot(0.25 * (0.2 - fpa["low"]), 0.75 * (0.6 - tpa["low"])))
    assert (h["votes"], h["judges"], h["matches"]) == (30, 30, 30)
    assert entrants["b"]["humanness"] is None and entrants["b"]["tpa"]["rank"] == 2
    (pair,) = results["differences"]
    assert pair["humanness"] is None
    assert pair["tpa"]["low"] == pytest.approx(
        0.5 - np.hypot(0.6 - tpa["low"], entrants["b"]["tpa"]["high"] - 0.1)
    )


def test_judges_who_agree_with_themselves_narrow_a_difference():
    def width(judge_of_b):
        rows = [vote("a", n, n, n < 20) for n in range(40)]
        gap = scored(rows + [vote("b", judge_of_b(n), n, n < 18) for n in range(40)])[0]["differences"][0][
            "tpa"
        ]
        return gap["high"] - gap["low"]

    assert width(lambda n: n) == pytest.approx(np.sqrt(1 - 0.9) * width(lambda n: n + 100), rel=0.02)


def test_rank_ranges_and_ties():
    rows = (
        lone("a", 90, 100) + lone("b", 50, 100) + lone("c", 50, 100) + lone("d", 45, 100) + lone("few", 4, 4)
    )
    _, entrants = scored(rows, roster={"new": "bot"})
    ranks = {
        n: e["tpa"] and [e["tpa"][key] for key in ("rank", "rank_low", "rank_high")]
        for n, e in entrants.items()
    }
    assert ranks == {
        "a": [1, 1, 1],
        "b": [2, 2, 4],
        "c": [2, 2, 4],
        "d": [4, 2, 4],
        "few": [None] * 3,
        "new": None,
    }
    assert list(ranks) == ["a", "b", "c", "d", "few", "new"]


def test_passing_needs_evidence_and_a_crowd_that_can_judge():
    rows = people(20, 14, 20) + lone("good", 280, 400) + lone("thin", 7, 10)
    results, entrants = scored(rows)
    assert results["crowd"]["tells_apart"] is False and entrants["good"]["passes"] is None
    for proof in (lone("c", 5, 100, kind="control"), lone("poor", 20, 400)):
        _, entrants = scored(rows + proof)
        assert (entrants["good"]["passes"], entrants["thin"]["passes"]) == (True, False)
    assert scored(rows + proof, Method(margin=0.01))[1]["good"]["passes"] is False


def test_four_people_are_no_baseline_to_pass():
    results, entrants = scored(people(4, 70, 100) + lone("good", 280, 400) + lone("poor", 20, 400))
    assert results["baseline"]["tpa"]["provisional"] and entrants["good"]["passes"] is None


def test_d_prime_leaves_controls_out():
    rows = lone("p", 80, 117, kind="human") + lone("b", 72, 115) + lone("c", 0, 50, kind="control")
    assert scored(rows)[0]["crowd"]["d_prime"] == pytest.approx(
        stats.norm.ppf(80 / 117) - stats.norm.ppf(72 / 115)
    )


def test_people_can_be_hidden_and_kept_out_of_the_baseline():
    novice = lone("novice", 0, 10, kind="human")
    outside = {(row["clip"], "novice") for row in novice}
    results, entrants = scored(
        people(5, 8, 10) + novice + lone("a", 1, 5), list_people=False, outside_baseline=outside
    )
    assert list(entrants) == ["a"]
    assert (results["baseline"]["tpa"]["value"], results["baseline"]["tpa"]["people"]) == (0.8, 5)
    assert "person0" not in json.dumps(results)


@pytest.mark.parametrize("weights", JUDGE_WEIGHTS)
@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([], "no votes"),
        ([vote("a", "j", n, n % 2) for n in range(9)], "one judge"),
        (lone("a", 3, 9), "no human baseline"),
        (lone("a", 9, 9) + people(1, 9, 9), "every time"),
    ],
    ids=["nothing", "one judge", "no people", "identical"],
)
def test_thin_data_gives_nulls_and_a_reason(rows, reason, weights):
    results, _ = scored(rows, Method(judge_weights=weights))
    assert results["crowd"]["d_prime"] is None
    assert reason in " ".join(json.loads(json.dumps(results, allow_nan=False))["notes"])


def test_one_judge_spans_everything():
    share = scored([vote("a", "j", n, n % 2) for n in range(9)])[1]["a"]["tpa"]
    assert (share["low"], share["high"]) == (0, 1)


def test_reliability_by_hand():
    sharp = [vote("a", "sharp", n, n < 1) for n in range(4)]  # (3 − 1) / 4
    perfect, fooled = [vote("a", "perfect", 0, False)], [vote("a", "fooled", n, True) for n in range(3)]
    share = scored(sharp + perfect + fooled, Method(judge_weights="reliability"))[1]["a"]["tpa"]
    assert (share["value"], share["plain"]) == pytest.approx((0.5 / 3, 4 / 8))
    assert scored(fooled, Method(judge_weights="reliability"))[0]["method"]["judge_weights"] == "none"


@pytest.mark.parametrize(
    "bad", [{"fpa_weight": 1.5}, {"fpa_weight": np.nan}, {"margin": 10}, {"judge_weights": "x"}]
)
def test_bad_methods(bad):
    with pytest.raises(InputError):
        Method(**bad)


def test_every_weighting_is_explained():
    assert set(JUDGE_WEIGHTS) < set(EXPLANATIONS) <= set(TITLES)


def figures(value, path=()):
    """Every leaf of a JSON value, by its path."""
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: leaf for name, part in parts for key, leaf in figures(part, (*path, name)).items()}
    return {path: value}


@pytest.mark.parametrize("weights", JUDGE_WEIGHTS)
@pytest.mark.parametrize("seed", range(3))
def test_row_order_names_and_sides_change_nothing(seed, weights):
    rng = np.random.default_rng(seed)
    crowd = study([seed], 8, 6, 10, 6, careless=0.2)
    rows, changed = list(crowd.rows()), []
    for index in rng.permutation(len(rows)):
        row = rows[index] | {key: rows[index][key][::-1] for key in ("judge", "clip", "player1", "player2")}
        if row["player2"] and rng.random() < 0.5:
            swap = str.maketrans("12", "21")
            row = {key.translate(swap): cell for key, cell in row.items()} | {
                "verdict": row["verdict"].translate(swap)
            }
        changed.append(row)

    def summary(votes, name):
        results = score(votes, Method(judge_weights=weights))
        entrants = {name(each.pop("name")): each for each in results["entrants"]}
        gaps = {name(pair.pop("first")): pair for pair in results["differences"] if pair["second"] is None}
        return figures([entrants, gaps, results["baseline"], results["crowd"]])

    expected = pytest.approx(summary(votes_from_rows(rows), str), abs=1e-6)
    assert summary(votes_from_rows(changed), lambda name: name[::-1]) == expected
    assert summary(crowd.votes(), str) == expected


def test_intervals_cover_a_simulated_crowd():
    runs = (score(study([9, seed], 12, 8, 10, 12).votes(), Method(), list_people=False) for seed in range(40))
    held = [covers for results in runs for _, covers, _ in intervals(results)]
    assert len(held) > 2000
    assert 0.94 < np.mean(held) < 0.995
