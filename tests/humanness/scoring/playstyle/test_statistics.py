"""Known answers, on made-up play."""

import math
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import mahalanobis

from humanness.arena.contract import Measure
from humanness.scoring.playstyle import behaviour
from humanness.scoring.playstyle.comparison import Played, compare, rank_correlation, relate
from humanness.scoring.report import playstyle_figures
from humanness.scoring.report.page import report_html
from humanness.scoring.report.playstyle_tables import (
    bot_sentences,
    people_sentence,
    range_sentence,
    relation_sentence,
)

MEASURES = (
    Measure("attack", "Attack", "share", "aggressiveness"),
    Measure("pause", "Pause", "turns", "aggressiveness", inverse=True),
    Measure("guard", "Guard", "", "management"),
    Measure("roam", "Roam", "tiles", "exploration"),
    Measure("aim", "Aim"),
)


def seat(player, *values):
    kind = "human" if player.startswith("p") else "control" if player == "control" else "bot"
    return Played(player, kind, {measure.key: value for measure, value in zip(MEASURES, values, strict=True)})


# Every measure has a mean of 10 and a standard deviation of 1, so its scale runs from 8 to 12.
PEOPLE = [
    seat("p1", 9, 11, 11, 9, 9),
    seat("p2", 9, 11, 9, 11, 9),
    seat("p3", 10, 10, 10, 10, 10),
    seat("p4", 11, 9, 11, 11, 11),
    seat("p5", 11, 9, 9, 9, 11),
]


def bot_among(people, *values):
    return compare(MEASURES, [*people, seat("bot", *values)]).bots[0]


def results_of(**scores):
    share = {name: {"value": value, "low": 0, "high": 1} for name, value in scores.items()}
    return {"entrants": [{"name": name, "humanness": each, "tpa": each} for name, each in share.items()]}


def test_a_vector_worked_by_hand():
    bot = bot_among(PEOPLE, 11, 4, 9, 10, 17)
    # Aggressiveness is the mean of 0.75 and, inverted from beyond the scale, 1.
    assert bot.style.vector == pytest.approx(np.array([0.875, 0.25, 0.5]) / 1.625)
    assert bot.gaps == pytest.approx([1, -6, -1, 0, 7])
    assert bot.differences() == [4, 1, 0, 2, 3]


def test_a_missing_measure_is_left_out_and_a_missing_axis_gives_no_vector():
    assert bot_among(PEOPLE, 11, None, 9, 10, None).style.vector == pytest.approx([1 / 2, 1 / 6, 1 / 3])
    comparison = compare(MEASURES, [*PEOPLE, seat("bot", 12, 9, None, math.nan, 10)])
    assert (comparison.bots[0].style, comparison.bots[0].differences()) == (None, [0, 1, 4])
    assert "no distance" in bot_sentences(comparison, comparison.bots[0])


def test_the_least_of_everything_favours_no_axis():
    assert bot_among(PEOPLE, 0, 99, 0, 0, 0).style.vector == pytest.approx([1 / 3] * 3)


def test_cosine():
    assert behaviour.cosine(np.array([0.5, 0.5, 0]), np.array([0, 0.5, 0.5])) == pytest.approx(0.5)


@pytest.mark.parametrize("dropped", range(3))
def test_distance_is_that_of_any_two_axes(dropped):
    rows, other = np.random.default_rng(1).dirichlet([4, 3, 2], 12), np.array([0.1, 0.2, 0.7])
    assert np.linalg.matrix_rank(np.cov(rows.T), tol=1e-12) == 2
    two = np.delete(rows, dropped, 1)
    expected = mahalanobis(np.delete(other, dropped), two.mean(0), np.linalg.inv(np.cov(two.T)))
    cloud = behaviour.cloud(rows, np.arange(12))
    assert cloud.distance(other) == pytest.approx(expected)
    assert cloud.distance(cloud.contour(2)) == pytest.approx(2)


def test_people_who_are_all_alike_leave_distances_finite():
    alike = [seat(f"p{n}", 0.1, 0.1, 0.1, 0.1, 0.1) for n in range(7)]
    same, other = bot_among(alike, *[0.1] * 5), bot_among(alike, 0.1, 0.1, 0.2, 0.1, 0.1)
    assert (same.style.distance, list(same.gaps)) == (pytest.approx(0, abs=1e-9), [0] * 5)
    assert other.style.distance == pytest.approx(math.dist([1 / 4, 1 / 2, 1 / 4], [1 / 3] * 3) / 0.01)
    assert (other.differences()[0], other.gaps[2]) == (2, math.inf)


def made_up_table(dice, owners):
    """Half of the variance is the person's, and half the match's."""
    return (dice.normal(size=(owners.max() + 1, 5))[owners] + dice.normal(size=(len(owners), 5))) / math.sqrt(
        2
    )


def fitted(dice, counts):
    owners = np.repeat(np.arange(len(counts)), counts)
    table = made_up_table(dice, owners)
    norms = behaviour.norms(table, owners)
    return norms, behaviour.cloud(behaviour.vectors(table, MEASURES, norms), owners)


@pytest.mark.parametrize("counts", [[1] * 5, [25, 1, 1, 1, 1], [1] * 30], ids=["five", "one keen", "thirty"])
@pytest.mark.parametrize("matches", [1, 20])
def test_a_distances_interval_covers_the_distance_to_everyone(counts, matches):
    dice, covered = np.random.default_rng(0), []
    norms, everyone = fitted(dice, [1] * 20_000)
    for shift in np.outer([0, 1, 3], [1, -1, -1, 0, 0]):
        truth = everyone.distance(
            behaviour.vectors(dice.normal(shift, 0.7, (20_000, 5)), MEASURES, norms).mean(0)
        )
        for _ in range(100):
            own, cloud = fitted(dice, counts)
            low, high = cloud.interval(
                behaviour.vectors(dice.normal(shift, 0.7, (matches, 5)), MEASURES, own)
            )
            covered.append(low <= truth <= high)
    assert np.mean(covered) >= 0.93


def test_method_1_places_a_bot_only_where_its_interval_allows():
    table = 10 + made_up_table(np.random.default_rng(0), np.arange(60))
    people = [seat(f"p{n}", *row) for n, row in enumerate(table)]
    bots = [
        seat("like", *[10] * 5),
        seat("unlike", 14, 6, 6, 10, 10),
        seat("edge", 11.3, 8.7, 8.7, 10, 10),
    ] * 20
    comparison = compare(MEASURES, people + bots, method=1)
    assert range_sentence(comparison, comparison.bots).endswith(
        "range: like. Outside it: unlike. Not yet clear: edge."
    )
    like, _, unlike = (bot_sentences(comparison, bot) for bot in comparison.nearest_first())
    assert "is within" in like and "Of 5 measures, none differs" in like
    assert "is outside" in unlike and "Of 5 measures, 3 differ" in unlike
    few = compare(MEASURES, people[:5] + bots, method=1)
    assert "Not yet clear: edge" in range_sentence(few, few.bots)


def test_many_bots_are_numbered_in_the_figures_as_in_one_table():
    table = 10 + made_up_table(np.random.default_rng(0), np.arange(50))
    comparison = compare(MEASURES, [seat(f"{'bp'[n >= 20]}{n}", *row) for n, row in enumerate(table)])
    bots = comparison.nearest_first()
    scores = results_of(**{bot.name: n % 7 / 7 for n, bot in enumerate(comparison.bots)})
    for picture in (
        playstyle_figures.ternary(comparison, bots),
        playstyle_figures.relation(relate(comparison, scores), bots),
    ):
        tags = [each.text for each in ElementTree.fromstring(picture.svg) if each.get("class") == "tag"]
        assert sorted(map(int, tags)) == list(range(1, 21))
    html = report_html(playstyle=comparison)
    assert html.count("Behaviour vectors.") == 1 and f">20. {bots[-1].name}<" in html
    assert html.count("<svg") == 1 and "Where each bot differs most" in html


def test_consistency():
    own = np.array([[0.2, 0.4, 0.4], [0.4, 0.2, 0.4]])  # standard deviations of 0.1, 0.1 and 0
    assert behaviour.consistency(own, 0.2) == pytest.approx(1 - (0.2 / 3) / 0.2)
    assert behaviour.consistency(own[:1], 0.2) is behaviour.consistency(own, 0) is None
    steady = compare(MEASURES, PEOPLE * 3).style.consistency
    assert steady == pytest.approx((1, behaviour.random_consistency(3)))
    assert compare(MEASURES, PEOPLE).style.consistency is None


@pytest.mark.parametrize(("matches", "expected"), [(3, 0.274), (5, 0.157), (10**6, 0)])
def test_the_random_baseline(matches, expected):
    assert behaviour.random_consistency(matches) == pytest.approx(expected, abs=0.001)


def test_playing_more_gives_a_person_no_more_weight():
    once, often = (bot_among(people, 11, 9, 9, 10, 12) for people in (PEOPLE, PEOPLE + PEOPLE[:1] * 50))
    assert often.gaps == pytest.approx(once.gaps)
    assert (often.style.distance, often.style.cosine) == pytest.approx(
        (once.style.distance, once.style.cosine)
    )


@pytest.mark.parametrize("people", [[], PEOPLE[:1], PEOPLE[:1] * 20, PEOPLE[:4]])
def test_too_few_people_give_raw_measures_alone(people):
    comparison = compare(
        MEASURES, [*people, seat("bot", 0.25, 2, 3, None, 5), seat("bot", 0.75, 4, 3, None, None)]
    )
    (bot,) = comparison.bots
    assert (comparison.style, bot.style, bot.differences()) == (None, None, [])
    assert bot.means == pytest.approx([0.5, 3, 3, math.nan, 5], nan_ok=True)
    assert np.isnan(comparison.pooled().norms.mean).all()
    html = report_html(playstyle=comparison)
    assert "not enough human play" in html and "<svg" not in html
    assert "Attack (%)</td><td>50.0</td>" in html


def test_people_without_an_axis_are_not_enough():
    comparison = compare(MEASURES, [seat(f"p{n}", n, n, None, n, n) for n in range(6)])
    assert "fewer than 5 of 6 people" in people_sentence(comparison)


@pytest.mark.parametrize(
    ("scores", "rho", "p"),
    [
        ([3, 2, 1], -1, 2 / 6),
        ([1, 2, 4, 3], 0.8, 8 / 24),
        ([5, 4, 3, 2, 1], -1, 2 / 120),
        ([1, 1, 2], math.sqrt(3) / 2, 4 / 6),
        ([2, 1], None, None),
        ([1, 1, 1], None, None),
    ],
)
def test_rank_correlation(scores, rho, p):
    assert rank_correlation(range(len(scores)), scores) == pytest.approx((rho, p))


def test_a_perfect_order_of_three_bots_claims_nothing():
    bots = [seat(name, 10 + n / 2, 10, 10, 10, 10) for n, name in enumerate(["a", "b", "c", "control"], 1)]
    comparison = compare(MEASURES, PEOPLE + bots)
    relation = relate(comparison, results_of(a=0.6, b=0.5, c=0.4, control=0.9))
    assert (relation.score, len(relation.points), relation.ranked) == ("humanness", 4, 3)
    sentence = relation_sentence(relation)
    assert "−1.00 (p = 0.333)" in sentence and "1 time in 3" in sentence and "more often" not in sentence
    assert "this study has none" in relation_sentence(relate(comparison, None))


def test_a_name_stays_text():
    name = '<b>&"\x00'
    comparison = compare(MEASURES, [*PEOPLE, seat(name, 11, 9, 9, 10, 12)])
    drawn = ElementTree.fromstring(playstyle_figures.ternary(comparison, comparison.bots).svg)
    assert '<b>&" ' in [each.text for each in drawn]
    assert name[:4] not in report_html(playstyle=comparison)


def test_a_long_label_is_wrapped_and_no_line_covers_another():
    long = replace(MEASURES[0], label="Ships sent against another faction, of all that were ever sent")
    comparison = compare([long, *MEASURES[1:]], [*PEOPLE, seat("bot", 99, 9, 9, 10, 12)])
    drawn = ElementTree.fromstring(playstyle_figures.differences(comparison, comparison.bots[0]).svg)
    lines = [each for each in drawn if each.get("text-anchor") == "start"]
    assert f"{lines[0].text} {lines[1].text}" == long.label
    assert np.diff([float(line.get("y")) for line in lines]).min() >= 12


VALUES = st.tuples(*[st.sampled_from([None, 0, 0, 1, 0.1, -3, 1e6])] * len(MEASURES))


@pytest.mark.filterwarnings("error")
@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(VALUES, min_size=8, max_size=24), st.lists(VALUES, min_size=1, max_size=3))
def test_any_play_can_be_compared_and_drawn(people, matches):
    seats = [seat(f"p{n % 9}", *values) for n, values in enumerate(people)]
    comparison = compare(MEASURES, seats + [seat("bot", *values) for values in matches])
    for style in filter(None, (comparison.style, comparison.bots[0].style)):
        assert style.points.sum(1) == pytest.approx(1) and (style.points >= 0).all()
        low, high = style.interval or (0, math.inf)
        assert 0 <= low <= style.distance <= high
        assert math.isfinite(style.distance) and 0 <= style.cosine <= 1 + 1e-9
    drawn = playstyle_figures.relation(relate(comparison, results_of(bot=0.5)), comparison.bots)
    text = report_html(playstyle=comparison) + (drawn.svg if drawn else "")
    assert not any(word in text for word in (">nan", '"nan', ",nan", ">inf", '"inf'))
