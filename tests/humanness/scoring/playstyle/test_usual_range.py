"""Method 2's usual range: known answers, on made-up play."""

import math

import numpy as np
import pytest

from humanness.scoring.playstyle import behaviour, usual_range
from humanness.scoring.playstyle.comparison import compare
from humanness.scoring.report.page import report_html
from humanness.scoring.report.playstyle_tables import bot_sentences
from tests.humanness.scoring.playstyle.test_statistics import MEASURES, PEOPLE, bot_among, seat

# A person at 9 is 1.25 below the others' 9, 10, 11 and 11, whose variance is 11/12.
LIMIT = 1.25 / math.sqrt(11 / 12)


def compared(people, *values, method=2):
    comparison = compare(MEASURES, people + [seat("bot", *values)] * 5, method)
    return comparison, bot_sentences(comparison, comparison.bots[0])


@pytest.mark.parametrize(
    ("aim", "place"), [(11.3, "within"), (10 + LIMIT, "within"), (11.31, "outside"), (8.69, "outside")]
)
def test_a_limit_worked_by_hand(aim, place):
    comparison, _ = compared(PEOPLE, 10, 10, 10, 10, aim)
    assert (comparison.limit, comparison.bots[0].place) == (pytest.approx(LIMIT), place)


def test_the_page_and_the_report_name_the_measure_that_method_1_overlooks():
    comparison, words = compared(PEOPLE, 10, 10, 10, 10, 4)
    measure = "“Aim”, 6.0 standard deviations below people"
    assert words.startswith(f"It is outside people's usual range. It differs most on {measure}")
    assert f"Outside it: bot ({measure}" in report_html(playstyle=comparison)
    old, words = compared(PEOPLE, 10, 10, 10, 10, 4, method=1)
    assert old.bots[0].place != "outside" and words.startswith("Its mix of")


def test_an_author_gets_the_verdict_but_not_one_persons_figure():
    comparison, words = compared(PEOPLE, 10, 10, 10, 10, 4)
    pooled = comparison.pooled()
    blind = bot_sentences(pooled, pooled.bots[0])
    assert "here is 1.3" in words and "here is" not in blind
    assert pooled.limit is None and blind.startswith("It is outside")


@pytest.mark.parametrize(("people", "rank"), [(5, 5), (19, 19), (38, 38), (39, 38), (40, 39), (100, 96)])
def test_the_limit_is_one_of_peoples_differences_from_the_others(people, rank):
    dice = np.random.default_rng(people)
    owners = np.repeat(np.arange(people), dice.integers(1, 4, people))
    table = dice.normal(100, 3, (len(owners), 4))
    table[:, 1:][dice.random((len(owners), 3)) < 0.3] = np.nan
    table[0, 0] = 1e9
    norms, expected = behaviour.norms(table, owners, 5), []
    for who in range(people):
        others = behaviour.norms(table[owners != who], owners[owners != who], 4)
        expected.append(
            np.nanmax(abs(others.gaps(behaviour.means(table[owners == who])))[~np.isnan(norms.sd)])
        )
    assert usual_range.largest_gaps(table, owners, norms) == pytest.approx(expected)
    assert usual_range.limit(table, owners, norms) == pytest.approx(sorted(expected)[rank - 1])


def with_aim(*aims):
    return [each._replace(values=each.values | {"aim": aim}) for each, aim in zip(PEOPLE, aims, strict=True)]


def test_where_people_never_vary_any_other_value_is_outside():
    people = with_aim(*[0.1] * 5)
    assert bot_among(people, 10, 10, 10, 10, 0.1).place == "within"
    comparison, words = compared(people, 10, 10, 10, 10, 0.11)
    assert comparison.bots[0].place == "outside" and "“Aim”, on which people never vary" in words


def test_one_persons_lone_habit_does_not_make_the_range_endless():
    comparison, _ = compared(with_aim(0.1, 0.1, 7, 0.1, 0.1), 20, 10, 10, 10, 0.1)
    assert (comparison.limit, comparison.bots[0].place) == (pytest.approx(LIMIT), "outside")


def test_people_who_are_all_alike_hold_a_bot_that_is_like_them():
    comparison, _ = compared([seat(f"p{n}", *[0.1] * 5) for n in range(7)], *[0.1] * 5)
    assert (comparison.limit, comparison.bots[0].place) == (0, "within")


def test_missing_measures_are_not_used():
    assert bot_among(with_aim(9, 9, 10, 99, None), 10, 10, 10, 10, 1000).place == "within"
    assert bot_among(PEOPLE, *[None] * 5).place is None
    assert compared([*PEOPLE, seat("p6", *[None] * 5)], *[10] * 5)[0].limit == pytest.approx(LIMIT)
    _, words = compared(PEOPLE, None, None, None, None, 17)
    assert words.startswith("It is outside") and "no distance" in words


def test_four_people_give_no_verdict():
    comparison, words = compared(PEOPLE[:4], *[1000] * 5)
    assert (comparison.limit, comparison.bots[0].place) == (None, None) and "usual range" not in words
