import random
from collections import Counter
from itertools import pairwise

import pytest

from live import orders

MAPS = ["north", "south"]


@pytest.mark.parametrize("n", range(2, 8))
def test_the_square_balances_places_and_neighbours(n):
    square = orders.latin_square(n)
    places = Counter(each for row in square for each in enumerate(row))
    neighbours = Counter(each for row in square for each in pairwise(row))
    assert (len(places), len(set(places.values()))) == (n * n, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (n * (n - 1), 1)


def test_everyone_meets_every_opponent_on_every_map():
    opponents = orders.roster([1, 2], 1 / 3)
    assert opponents == [1, 2, None]
    plans = [orders.counterbalanced(opponents, MAPS, 6, row) for row in range(12)]
    assert all(len(set(plan)) == 6 for plan in plans)
    assert set(Counter(each for plan in plans for each in enumerate(plan)).values()) == {2}


def test_in_one_round_opponents_still_get_the_maps_evenly():
    slots = Counter(slot for row in range(12) for slot in orders.counterbalanced([1, 2, 3], MAPS, 3, row))
    assert set(slots.values()) == {6}


def test_a_random_order_keeps_the_share_and_repeats_no_bot():
    dice = random.Random(0)
    plans = [
        [bot for bot, _ in orders.in_random_order([1, 2, 3], MAPS, 3, 0.4, Counter(), dice)]
        for _ in range(9000)
    ]
    assert all(plan.count(bot) <= 1 for plan in plans for bot in (1, 2, 3))
    for place in range(3):
        assert sum(plan[place] is None for plan in plans) / 9000 == pytest.approx(0.4, abs=0.025)


def test_a_single_opponent_is_the_one_planned_least():
    plan = orders.single([1, 2], MAPS, 3, 0, Counter({1: 3}), random.Random(0))
    assert [bot for bot, _ in plan] == [2, 2, 2]
