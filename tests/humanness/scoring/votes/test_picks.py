import pytest

from humanness.scoring.questionnaires.choices import proportion
from humanness.scoring.report.pick_table import pick_table
from humanness.scoring.votes.picks import Picked, score_picks

KINDS = {"a": "bot", "b": "bot", "c": "control", "people": "human"}


def options(picks):
    return {option["name"]: option for option in score_picks(picks, KINDS)["options"]}


def test_a_bot_that_is_always_picked_is_tested_against_its_chance():
    found = options(Picked(str(judge), str(judge), ["a", "b", "c"], "a", judge + 1) for judge in range(4))
    assert list(found) == ["a", "b", "c"]
    assert (found["a"]["value"], found["a"]["confidence"], found["b"]["confidence"]) == (1, 2.5, None)
    assert found["a"]["chance"] == pytest.approx(1 / 3)
    assert [found["a"]["p"], found["a"]["p_holm"]] == pytest.approx([2 / 81, 6 / 81])
    assert found["b"]["p"] == pytest.approx(2 * (2 / 3) ** 4)


def test_chance_counts_seats_and_only_the_matches_that_a_player_was_in():
    picks = [Picked("1", "1", ["a", "a", "b"], "a", 3), Picked("2", "2", ["a", "people"], "a", 3)]
    found = options(picks)
    assert found["a"]["chance"] == pytest.approx((2 / 3 + 1 / 2) / 2)
    assert found["a"]["p"] == pytest.approx(2 * 2 / 3 * 1 / 2)
    assert (found["people"]["offered"], found["people"]["chance"]) == (1, 0.5)
    assert score_picks(picks, KINDS)["with_a_person"] == 1


@pytest.mark.parametrize("repeats", [1, 3])
def test_saying_the_same_again_does_not_narrow_the_interval(repeats):
    picks = [
        Picked(str(judge), f"{judge} {n}", ["a", "b"], "ab"[judge >= 8], 3)
        for judge in range(10)
        for n in range(repeats)
    ]
    found, wilson = options(picks)["a"], proportion(8, 10)
    assert [found["low"], found["high"]] == pytest.approx([wilson["low"], wilson["high"]])


def test_two_people_in_one_match_are_one_draw():
    """Both may pick whoever won it."""
    offered = ["a", "b", "people"]
    found = options(Picked(str(judge), str(judge // 2), offered, "a", 3) for judge in range(8))["a"]
    assert found["p"] == pytest.approx(2 / 81)
    assert found["low"] == pytest.approx(proportion(4, 4)["low"])


def test_no_picks_make_an_empty_table():
    assert pick_table(score_picks([], KINDS)).rows == []
