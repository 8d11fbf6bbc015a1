from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy import optimize, special, stats

from humanness.scoring.choices.ranking import rank
from humanness.scoring.choices.table import choices_from_rows
from humanness.scoring.errors import InputError
from tests.humanness.scoring.choices.made_up import results, rows


def ranked(table, **options):
    return rank(choices_from_rows(table), **options)


def by_name(ranking, key):
    return {each["name"]: each[key] for each in ranking["entrants"]}


def by_hand(table, names, unit):
    """The documented formulas, row by row. Gives a function from two names (or one) to an interval."""

    def who(row, side):
        return names.index("human" if row[f"{side}_kind"] == "human" else row[side])

    table = [row for row in table if who(row, "first") != who(row, "second")]
    eye = np.eye(len(names))
    x = np.array([eye[who(row, "first")] - eye[who(row, "second")] for row in table])
    y = np.array([{"first": 1, "second": 0, "tie": 0.5}[row["winner"]] for row in table])
    s = optimize.root(lambda s: x.T @ (y - special.expit(x @ s)) + s.sum(), np.zeros(len(names))).x
    p = special.expit(x @ s)
    b, u = np.linalg.pinv(x.T @ (x * (p * (1 - p))[:, None]), 1e-10), x * (y - p)[:, None]

    def c(clusters_of):
        totals = defaultdict(float)
        for n, row in enumerate(table):
            for cluster in clusters_of(n, row):
                totals[cluster] += u[n]
        return b @ sum(np.outer(each, each) for each in totals.values()) @ b

    judges, alone = c(lambda n, row: [row["judge"]]), c(lambda n, row: [n])
    if unit == "match":
        units = c(lambda n, row: [row["match"]])
    else:
        units = c(lambda n, row: [row["first_clip"], row["second_clip"]])
        units -= c(lambda n, row: [frozenset([row["first_clip"], row["second_clip"]])])

    def df(name):
        own = [(row, side) for row in table for side in ("first", "second") if names[who(row, side)] == name]
        ways = (
            [row["judge"] for row, _ in own],
            [row.get("match") or row[f"{side}_clip"] for row, side in own],
        )
        return max(min(len(own) ** 2 / sum(n * n for n in Counter(way).values()) for way in ways) - 1, 1)

    def interval(*pair):
        d = sum(sign * eye[names.index(name)] for sign, name in zip((1, -1), pair, strict=False))
        k = min(map(df, pair))
        v = max(max(d @ m @ d for m in (judges + units - alone, judges, units)) * (k + 1) / k, d @ b @ d)
        return d @ s + np.array([0, -1, 1]) * stats.t.ppf(0.975, k) * np.sqrt(v)

    return interval


@pytest.mark.parametrize("unit", ["clip", "match"])
def test_every_interval_follows_the_formulas(unit):
    table = [row | ({"match": f"m{n % 9}"} if unit == "match" else {}) for n, row in enumerate(rows())]
    ranking = ranked(table)
    assert list(by_name(ranking, "rank").items()) == [("human", 1), ("mirror", 2), ("rails", 3), ("dice", 4)]
    interval = by_hand(table, list(by_name(ranking, "rank")), unit)
    for each in ranking["entrants"]:
        assert [each["strength"], each["low"], each["high"]] == pytest.approx(
            interval(each["name"]), abs=1e-6
        )
    for each in ranking["entrants"][1:]:
        expected = special.expit(interval(each["name"], "human"))
        assert list(each["preferred"].values()) == pytest.approx(expected, abs=1e-6)
    for gap in ranking["differences"]:
        expected = interval(gap["first"], gap["second"])
        assert [gap["value"], gap["low"], gap["high"]] == pytest.approx(expected, abs=1e-6)
    assert (ranking["people"], len(ranking["differences"])) == (2, 6)


def test_the_worked_example():
    ranking = ranked(results("a>b " * 7 + "a<b " * 3))
    gap = ranking["differences"][0]
    assert [gap["value"], gap["low"], gap["high"]] == pytest.approx([0.847, -0.798, 2.493], abs=5e-4)
    assert ranking["side"] is None


def test_wins_and_ties_are_counted_in_either_order():
    ranking = ranked(results("a>b b<a b>a a=b b=a b>c c>b c<a"))
    assert ranking["wins"] == [[0, 2, 1], [1, 0, 1], [0, 1, 0]]
    assert ranking["ties"] == [[0, 2, 0], [2, 0, 0], [0, 0, 0]]


def test_choices_between_people_change_no_strength():
    table = rows()
    without = [row for row in table if {row["first_kind"], row["second_kind"]} != {"human"}]
    assert len(without) < len(table)
    for one, other in zip(ranked(table)["entrants"], ranked(without)["entrants"], strict=True):
        assert (one["low"], one["choices"]) == pytest.approx((other["low"], other["choices"]))


def test_each_sides_match_takes_the_place_of_its_clip():
    table = rows(clips=12)
    halved = [
        {
            f"{side}_match": f"{row[side]}{int(row[f'{side}_clip'].split('-')[1]) // 2}"
            for side in ("first", "second")
        }
        for row in table
    ]
    ranking = ranked([row | own for row, own in zip(table, halved, strict=True)])
    as_clips = [
        row | {"first_clip": own["first_match"], "second_clip": own["second_match"]}
        for row, own in zip(table, halved, strict=True)
    ]
    assert by_name(ranking, "low") == pytest.approx(by_name(ranked(as_clips), "low"))
    assert (ranking["clusters"], by_name(ranking, "matches")["dice"]) == ("matches", 6)


def test_two_clips_of_one_match_are_one_cluster():
    table = [row | {"match": n % 8} for n, row in enumerate(rows())]
    sided = [row | {"match": "", "first_match": row["match"], "second_match": row["match"]} for row in table]
    assert ranked(sided) == ranked(table)


def test_an_unbeaten_entrant_gets_part_of_a_tie():
    ranking = ranked(results("a>b a>b b<a"))
    assert ranking["differences"][0]["value"] == pytest.approx(np.log(3.25 / 0.25))
    assert ranking["smoothed"] and "'a' never lost to or tied with the rest" in ranking["notes"][0]
    assert not ranked(results("a>b a>b b=a"))["smoothed"]


def test_groups_that_never_met_are_refused_or_noted():
    table = results("a>b b>a c>d d>e e>c")
    with pytest.raises(InputError, match=r"\('c', 'd' and 'e'\) and \('a' and 'b'\)"):
        ranked(table)
    largest = ranked(table, apart="note")
    assert set(by_name(largest, "rank")) == set("cde") and "'a' and 'b'" in largest["notes"][0]
    table[0]["first_kind"] = "human"
    assert set(by_name(ranked(table, apart="note"), "rank")) == {"human", "b"}


@pytest.mark.parametrize("table", [[], [results("a>b")[0] | {"first_kind": "human", "second_kind": "human"}]])
def test_nothing_to_rank(table):
    with pytest.raises(InputError, match="nothing to rank"):
        ranked(table)
    assert ranked(table, apart="note")["entrants"] == []


def test_a_bias_to_one_side_is_noted():
    biased, fair = ranked(rows(1500, side=-0.6)), ranked(rows(1500))
    assert biased["side"]["low"] < -0.6 < biased["side"]["high"] < 0
    assert "favoured the second side" in biased["notes"][0] and not fair["notes"]


def test_a_side_that_always_wins_stays_finite():
    assert 2 < ranked(results("a>b b>a " * 20))["side"]["value"] < 10


def test_running_intervals_are_wider_about_the_same_strengths():
    final, running = ranked(rows()), ranked(rows(), running=True)
    assert by_name(final, "strength") == by_name(running, "strength")
    for one, other in zip(final["entrants"], running["entrants"], strict=True):
        assert 1.4 < (other["high"] - other["low"]) / (one["high"] - one["low"]) < 1.8


def test_provisional_and_unranked_entrants_leave_the_ranks_to_the_rest():
    table = [
        row for row in rows(1500) if not {"rails-4", "rails-5"} & {row["first_clip"], row["second_clip"]}
    ]
    ranking = ranked(table, unranked=["mirror"])
    assert by_name(ranking, "rank") == {"human": 1, "mirror": None, "rails": None, "dice": 2}
    assert by_name(ranking, "rank_low") == by_name(ranking, "rank_high") == by_name(ranking, "rank")
    assert [name for name, is_so in by_name(ranking, "provisional").items() if is_so] == ["rails"]
