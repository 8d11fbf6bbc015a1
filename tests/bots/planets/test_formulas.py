"""The paper's printed tables, equations and examples."""

import random

import pytest
from pytest import approx

from bots.planets import fuzzy, influences
from bots.planets.beacons import beacons, uphill
from bots.planets.diplomacy import Diplomat
from bots.planets.moves import Target
from bots.planets.skill import REACTIONS, Timers, pause_range, quickness
from tests.humanness.arena.planets.staging import ally, approach, give, hand, situation, start, wait

TABLE_4 = {
    1: (0.475, 5.619946092, 2.247978437, 3.371967655),
    2: (0.46, 5.360110803, 2.144044321, 3.216066482),
    3: (0.41, 5, 2, 3),
    4: (0.36, 4.390243902, 1.756097561, 2.634146341),
    5: (0.3, 3.62745098, 1.450980392, 2.176470588),
    6: (0.1, 0.737704918, 0.2950819672, 0.4426229508),
}


def test_tables_2_to_4_follow_from_table_1():
    assert [sum(times) / 2 for times in REACTIONS.values()] == approx(
        [0.4925, 0.4675, 0.435, 0.385, 0.33, 0.175]
    )
    assert [round(100 * quickness(level)) for level in REACTIONS] == [-12, -7, 0, 12, 27, 85]
    for level, (least, *mosts) in TABLE_4.items():
        for task, most in zip(("research", "upgrade", "send"), mosts, strict=True):
            assert pause_range(level, task) == approx((least, most))


@pytest.mark.parametrize(("dice", "ticks"), [(None, {9}), (random.Random(1), set(range(2, 16)))])
def test_a_pause_is_fixed_or_drawn_from_its_whole_range(dice, ticks):
    timers, pauses = Timers(3, 5, dice), set()
    for _ in range(300):
        timers.restart("send", 100)
        pauses.add(next(tick for tick in range(99) if timers.ready("send", 100 + tick)))
    assert pauses == ticks


@pytest.fixture
def play():
    """Seat 0 holds home 0 (2 lanes), the small 4 (3 lanes) and the medium 12 (2 lanes), in a row."""
    play = start()
    hand(play, 0, 0, 10, shield=4)
    hand(play, 4, 0, 12)
    hand(play, 12, 0, 3, upgrade="military")
    hand(play, 2, 1, 75)
    assert {0, 12} < set(play.galaxy.chart.lanes[4])
    return play


def beyond(play):
    """The third neighbour of planet 4."""
    [planet] = set(play.galaxy.chart.lanes[4]) - {0, 12}
    return planet


def test_equations_1_to_5(play):
    # The map has 28 lanes, so 56 ends, and 13 planets that are not small. Each of two factions weighs 1/2.
    assert influences.on_research(situation(play)) == approx(
        {"shields": 2 / (13 / 2) * (1 / 2), "ships": 2 / 2, "auto_deploy": 4 / 56, "warp": 7 / (56 / 2)}
    )


def test_the_weights_of_upgrades(play):
    hand(play, beyond(play), 1)  # two lanes from home, which the paper makes a closeness of 0.8
    play.galaxy.factions[0].levels |= {"shields": 2, "ships": 1}
    now = situation(play)
    assert influences.on_upgrade(now, 0) == approx(
        {
            "defence": 0.4 + 0.5 * 2 / 5,
            "balanced": 0.75 * 4 / 16 + 0.25 * 2 / 2,
            "military": 0.6 * 2 / 2 + 0.4 * 1 / 5,
            "research": 0.3 * 0.2 + 0.7 * 25 / 100,
        }
    )
    assert influences.on_upgrade(now, 4)["defence"] == 0
    play.galaxy.factions[0].levels = {"ships": 5, "shields": 5, "warp": 5, "auto_deploy": 1}
    assert influences.on_upgrade(situation(play), 0)["research"] == 0


def test_the_weights_of_movement_and_the_reserves_limiter(play):
    hand(play, beyond(play), 1)
    now, target = situation(play), Target(beyond(play), need=10, force=12, appeal=1)
    attack = 0.75 * 12 / 15 + 0.25 / 3
    assert influences.on_defending(now, 4) == approx(0.5 / 3)
    assert influences.on_passing(now, 4) == approx(2 / 3)
    assert influences.on_attacking(now, 4, target) == approx(attack)
    approach(play, 1, 8, 4)  # 2 ships would stay, of the 8 that it needs
    assert influences.on_defending(situation(play), 4) == approx(8 / 12)
    assert influences.on_attacking(situation(play), 4, target) == approx(attack * 2 / 8)


def test_equation_6():
    points = fuzzy.corners([0.2, 0.5, 1])
    assert [x for x, _ in points] == approx([0.05, 0.45, 0.45, 0.55, 0.75, 0.75])
    assert fuzzy.centre_of_gravity(points) == approx((0.5 * 0.2 + 1 * 0.5 + 1.5 * 1) / 3.4)


@pytest.mark.parametrize(
    ("drawn", "decision"),
    [((0.9, 0.2, 0.1), 0), ((0.1, 0.9, 0.2), 1), ((0.2, 0.5, 1), 2), ((0.8, 0, 0.8), 1), ((0, 0, 0), 1)],
)
def test_the_centre_of_gravity_decides_even_for_a_middle_that_nothing_favours(drawn, decision):
    assert fuzzy.defuzz(drawn) == decision


def test_influences_as_chances():
    rolls = (0, 0.39, 0.41, 0.89, 0.91, 0.999)
    for drawn in (0.4, 0.5, 0.1), (0.8, 1, 0.2):
        assert [fuzzy.by_chance(drawn, roll) for roll in rolls] == [0, 0, 1, 1, 2, 2]


ROW = [[1], [0, 2], [1, 3], [2, 4], [3, 5], [4]]


def test_beacons_fall_by_one_a_lane_and_a_rival_draws_ships_from_a_quiet_front():
    owners = [1, 0, 0, 0, 0, 2]
    assert beacons(ROW, owners, 0, -1, -1) == {1: 1000, 2: 999, 3: 999, 4: 1000}
    values = beacons(ROW, owners, 0, -1, 2)
    assert values == {1: 1002, 2: 1003, 3: 1004, 4: 1005}
    assert [uphill(ROW, owners, values, planet) for planet in (1, 4)] == [[2], []]


def test_beacons_lead_to_an_allys_front_only_where_there_is_no_other():
    for owners, onward in ([0, 0, 1, 1, 1, 2], [2]), ([2, 0, 1, 1, 1, 2], []):
        assert uphill(ROW, owners, beacons(ROW, owners, 0, 1, 2), 1) == onward


def trust_after(play, seconds):
    diplomat, now = Diplomat(4), situation(play)
    diplomat._tick = now.tick - 5 * seconds
    diplomat.watch(now)
    return diplomat


def test_trust_falls_with_anothers_lead_and_attacks_and_is_bounded():
    play = start(4)
    hand(play, 1, 1, 60)  # seat 0 has 30, so this leads by half
    hand(play, 3, 3, 25)
    approach(play, 3, 5, 0)
    assert trust_after(play, 1).trust == approx([0, 4 - 10 * 0.5, 4, -15])
    diplomat = trust_after(play, 999)
    assert diplomat.trust == [0, -500, 500, -500]
    assert [diplomat.desire(situation(play), other) for other in (2, 3)] == [5, -5]
    assert [diplomat.hatred(other) for other in (2, 3)] == [0.5, 1.5]


def test_trust_follows_declared_rivals():
    play = start(4)
    give(play, 0, "rival", faction=3)
    give(play, 1, "rival", faction=3)
    ally(play, 2, 3)
    assert trust_after(play, 1).trust[1:3] == [4 + 10, 4 - 15]


@pytest.mark.parametrize(("trust", "answer"), [(200, "ally"), (0, "refuse")])
def test_an_offer_is_answered_by_trust_and_not_at_once(trust, answer):
    play, diplomat = start(4), Diplomat(4)
    diplomat.trust[1] = trust
    give(play, 1, "ally", faction=0)
    diplomat.watch(situation(play))
    assert diplomat.order(situation(play)) is None
    wait(play, 10)
    assert diplomat.order(situation(play)) == {"order": answer, "faction": 1}


def test_distrust_ends_an_alliance_and_makes_a_neighbour_a_rival():
    play, diplomat = start(4), Diplomat(4)
    ally(play, 0, 1)
    hand(play, 4, 1)
    diplomat.trust[1] = -400
    assert diplomat.order(situation(play)) == {"order": "refuse", "faction": 1}
    give(play, 0, "refuse", faction=1)
    assert diplomat.order(situation(play)) == {"order": "rival", "faction": 1}


@pytest.mark.parametrize(("trust", "order"), [(-100, {"order": "rival", "faction": 1}), (500, None)])
def test_with_two_factions_a_bot_names_a_rival_as_a_person_might_but_offers_nothing(trust, order):
    play, diplomat = start(), Diplomat(2)
    hand(play, 4, 1)
    diplomat.trust[1] = trust
    assert diplomat.order(situation(play)) == order
