"""The playstyle measures of `bases-v1`, on replays worked by hand."""

import math

import pytest

from humanness.arena.bases.game import GAME
from humanness.arena.contract import Setup


def measured(map_name, ticks, script):
    """`script` is by tick, then seat: an action, or (ids, x, y) for one order."""
    play = GAME.start(Setup(1, map_name, ticks))
    while not play.over:
        play.advance(
            {
                seat: act
                if isinstance(act, dict)
                else {"orders": [dict(zip(("units", "x", "y"), act, strict=True))]}
                for seat, act in script.get(play.tick, {}).items()
            }
        )
    assert not play.ignored(0) and not play.ignored(1)
    return GAME.measure(play.finish())


def test_a_walk_and_a_spawn():
    # Seat 0's unit walks 4 cells east of home (10, 50) in ticks 1 to 4, and 2 back in ticks 5 and 6. After tick 24
    # a defender stands on the home base. The match lasts 30 ticks, so its two units live 30 + 6 ticks, and are seen
    # 30 + 7 times.
    walker, idler = measured(
        "lakes", 30, {0: {0: ([0], 14, 50)}, 4: {0: ([0], 12, 50)}, 9: {0: {"spawn": "defender"}}}
    )
    assert walker == pytest.approx(
        {
            "damage": 0,
            "assaults": 0,
            "attackers": 0,
            "bases": 1 / 8,
            "activity": 6 / 36,
            "healing": None,
            "fresh_ground": 4 / 6,
            "spread": 7 * 2 * 1 / 37,  # For 7 ticks there are two, each 1 from their centre.
            "reach": (1 + 2 + 3 + 4 + 3 + 25 * 2) / 37,
            "orders": 2 * 60 / 30,
        }
    )
    assert (idler["attackers"], idler["activity"], idler["assaults"], idler["fresh_ground"]) == (
        1,
        0,
        None,
        None,
    )


def test_a_fight_on_a_base():
    # Seat 0's unit 0 walks 15 cells from home (7, 32) to take the base (22, 33) in tick 15. Seat 1's unit 1 walks
    # 33 from (56, 31) to (23, 33), next to it. It attacks in ticks 41 and 42, for 3 each, and is then told to stand.
    # Unit 0 heals all 6 by tick 46.
    holder, raider = measured(
        "fords", 47, {0: {0: ([0], 22, 33), 1: ([1], 23, 33)}, 40: {1: ([1], 22, 33)}, 42: {1: ([1], 23, 33)}}
    )
    lived = 4 * 47 + (47 - 24)  # by seat 1: its first four, and the one from its home base
    assert raider["damage"] == pytest.approx(6 * 60 / lived)
    assert raider["assaults"] == pytest.approx(1 / 3)
    assert (holder["damage"], holder["healing"]) == (0, 1)
    assert holder["bases"] == pytest.approx((47 + 33) / (47 * 10))
    assert raider["activity"] == pytest.approx((33 + 2) / lived)


def test_ground_is_fresh_again_after_a_minute():
    # Two steps west, and one back to the cell that it left in tick 2: in tick 61, or in tick 62.
    def fresh(back):
        return measured("lakes", 70, {0: {0: ([0], 9, 50)}, 1: {0: ([0], 8, 50)}, back: {0: ([0], 9, 50)}})[0]

    assert math.isclose(fresh(60)["fresh_ground"], 2 / 3) and fresh(61)["fresh_ground"] == 1
