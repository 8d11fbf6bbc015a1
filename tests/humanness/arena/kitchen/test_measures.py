"""Playstyle measures, on play that can be counted by hand."""

import pytest

from humanness.arena.kitchen.game import GAME
from tests.humanness.arena.kitchen.staging import ONE_SOUP, run, staged


def measured(first, second="", map_name="cramped-room"):
    return GAME.measure(run(staged(map_name=map_name), first, second).finish())


def test_one_soup_in_six_seconds():
    cook, partner = measured(ONE_SOUP)
    assert cook == pytest.approx(
        {
            "idle_share": 13 / 40,
            "work_share": 1,
            "bumps": 0,
            "wasted_uses": 0,
            "hand_overs": 0,
            "soups_served": 10,
            "ground_covered": 3,
            "empty_returns": 0,
            "pause_length": 1.95,
            "long_pauses": 10,
            "burst_length": None,
            "prompt_uses": 8 / 9,
            "pushes": 0,
        }
    )
    assert (partner["idle_share"], partner["work_share"], partner["ground_covered"]) == (1, 0, 1)
    assert partner["wasted_uses"] is partner["pause_length"] is partner["pushes"] is None


def test_slips_are_told_apart():
    # A step, a push, a step, a bump, a use on the partner, a step back, a turn, an onion, and a second try at one.
    cook, partner = measured("nn.ee..uww.uu".ljust(20, "."))
    assert (cook["bumps"], partner["bumps"]) == (pytest.approx(20), 0)
    assert (cook["pushes"], cook["wasted_uses"], cook["empty_returns"]) == (2 / 6, 2 / 3, 1 / 3)
    assert (cook["pause_length"], cook["burst_length"]) == pytest.approx((0.2, 7 / 3))


def test_a_hand_over_counts_for_the_giver_and_only_once_the_partner_takes_it():
    taker, giver = measured("sw.....u".ljust(40, "."), "wueuuu", "forced-coordination")
    assert (taker["hand_overs"], giver["hand_overs"]) == (0, pytest.approx(10))
    assert measured("", "wueuuu", "forced-coordination")[1]["hand_overs"] == 0


def test_no_measure_grows_with_the_length_of_the_match():
    lap = (ONE_SOUP + "ww").ljust(66, ".")
    short, long = (measured(lap * laps)[0] for laps in (10, 40))
    assert short == pytest.approx(long, rel=0.05) and short["soups_served"] > 6
