import math

import numpy as np
import pytest

from humanness.arena.planets import rules
from humanness.arena.planets.game import GAME
from humanness.arena.planets.rules import NOBODY
from tests.humanness.arena.planets.staging import ally, approach, give, hand, start, wait

MINUTE = 300
SMALL, MEDIUM, CENTRE = 4, 12, 20  # planets


def test_each_faction_starts_with_a_home_among_neutrals_that_never_grow():
    play = start()
    planets = play.galaxy.planets
    assert [(p.owner, p.ships, p.shield) for p in planets if p.owner != NOBODY] == [(0, 30, 40), (1, 30, 40)]
    wait(play, MINUTE)
    assert {(p.size, p.ships) for p in planets if p.owner == NOBODY} == {(1, 5), (2, 12), (3, 25)}


@pytest.mark.parametrize(
    ("planet", "upgrade", "level", "ships"),
    [
        (SMALL, "balanced", 0, 20),
        (MEDIUM, "balanced", 0, 35),
        (CENTRE, "balanced", 0, 50),
        (CENTRE, "military", 0, 75),
        (CENTRE, "defence", 0, 30),
        (CENTRE, "research", 0, 20),
        (CENTRE, "balanced", 2, 65),
        (CENTRE, "military", 5, 131),
    ],
)
def test_ships_built_in_a_minute(planet, upgrade, level, ships):
    play = start()
    held = hand(play, planet, 0, upgrade=upgrade)
    play.galaxy.factions[0].levels["ships"] = level
    wait(play, MINUTE)
    assert held.ships == ships


@pytest.mark.parametrize(
    ("planet", "upgrade", "level", "shield"),
    [
        (CENTRE, "defence", 0, 0),
        (SMALL, "balanced", 5, 0),
        (CENTRE, "balanced", 5, 6),
        (CENTRE, "defence", 5, 30),
        (CENTRE, "military", 5, 0),
        (CENTRE, "research", 5, 0),
        (CENTRE, "defence", 2, 16),
        (MEDIUM, "defence", 2, 10),
    ],
)
def test_shield_charged_in_half_a_minute(planet, upgrade, level, shield):
    play = start()
    held = hand(play, planet, 0, upgrade=upgrade)
    play.galaxy.factions[0].levels["shields"] = level
    wait(play, MINUTE // 2)
    assert held.shield == shield


@pytest.mark.parametrize(("warp", "ticks"), [(0, 23), (1, 19), (5, 12)])
def test_a_fleet_takes_its_share_rounded_up_and_flies_at_its_warp(warp, ticks):
    play = start()
    home = hand(play, 0, 0, 31)
    play.galaxy.factions[0].levels["warp"] = warp
    give(play, 0, "send", planet=0, target=SMALL, percent=30)
    assert play.galaxy.chart.lanes[0][SMALL] == 226 and home.ships == 21
    assert play.observe(1)["fleets"] == [
        {"owner": 0, "ships": 10, "planet": 0, "target": 4, "ticks": ticks - 1}
    ]
    wait(play, ticks - 2)
    assert play.scores() == [1, 1]
    wait(play, 1)
    assert play.scores() == [2, 1] and play.galaxy.planets[SMALL].ships == 5


@pytest.mark.parametrize(
    ("attackers", "after"),
    [
        (3, (0, 10, 1, "defence")),
        (9, (0, 5, 0, "defence")),
        (14, (0, 0, 0, "defence")),
        (15, (1, 1, 0, "balanced")),
    ],
)
def test_the_shield_falls_first_and_a_capture_needs_one_ship_more(attackers, after):
    play = start()
    hand(play, CENTRE, 0, 10, shield=4, upgrade="defence")
    approach(play, 1, attackers, CENTRE)
    wait(play, 1)
    planet = play.galaxy.planets[CENTRE]
    assert (planet.owner, planet.ships, planet.shield, planet.upgrade) == after


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("fleets", "after"),
    [
        ([(0, 20), (1, 20)], (NOBODY, 5)),
        ([(0, 20), (1, 12), (3, 11)], (0, 3)),
        ([(0, 10), (1, 6), (2, 8)], (NOBODY, 1)),
    ],
)
def test_sides_that_land_together_fight_each_other_first(fleets, after, order):
    play = start(4)
    ally(play, 1, 2)
    for seat, ships in fleets[::order]:
        approach(play, seat, ships, SMALL)
    wait(play, 1)
    assert (play.galaxy.planets[SMALL].owner, play.galaxy.planets[SMALL].ships) == after


def test_reinforcements_and_an_allys_ships_join_the_garrison_before_a_battle():
    play = start(4)
    ally(play, 0, 1)
    planet = hand(play, SMALL, 0, 2)
    for seat, ships in (2, 8), (0, 3), (1, 4):
        approach(play, seat, ships, SMALL)
    wait(play, 1)
    assert play.galaxy.planets[SMALL] is planet and planet.ships == 1


def test_an_upgrade_costs_ten_ships():
    play = start()
    give(play, 0, "upgrade", planet=0, upgrade="military")
    assert (play.galaxy.planets[0].ships, play.galaxy.planets[0].upgrade) == (20, "military")


@pytest.mark.parametrize(("upgrade", "points"), [("balanced", 13), ("military", 10), ("research", 28)])
def test_each_level_costs_more_and_then_the_topic_must_be_chosen_again(upgrade, points):
    play = start()
    hand(play, 0, 0, upgrade=upgrade)
    for level in 1, 2:
        give(play, 0, "research", topic="warp")
        wait(play, math.ceil(1000 * level / points) - 2)
        assert play.observe(0)["levels"]["warp"] == level - 1
        wait(play, 1)
        assert (play.observe(0)["levels"]["warp"], play.observe(0)["topic"]) == (level, None)


def test_changing_topic_loses_no_work():
    play = start()
    for topic in "ships", "warp", "ships":
        give(play, 0, "research", topic=topic)
        wait(play, 9)
    assert play.observe(0)["progress"] == 26


def test_a_route_sends_everything_every_two_seconds_until_it_is_ended():
    play = start()
    play.galaxy.factions[0].levels["auto_deploy"] = 1
    give(play, 0, "route", planet=0, target=SMALL)
    wait(play, 20)
    assert [(fleet.left, fleet.ships) for fleet in play.galaxy.fleets] == [(0, 30), (10, 1), (20, 2)]
    give(play, 0, "route", planet=0, target=NOBODY)
    wait(play, 30)
    assert not play.galaxy.fleets and not play.ignored(0)


def test_an_offer_is_private_and_lapses():
    play = start(4)
    give(play, 0, "ally", faction=1)
    wait(play, 73)
    assert [play.observe(seat)["offers"] for seat in range(4)] == [[], [0], [], []]
    assert [play.observe(seat)["offered"] for seat in range(4)] == [1, NOBODY, NOBODY, NOBODY]
    wait(play, 1)
    assert play.observe(1)["offers"] == []


def test_an_alliance_ends_a_rivalry_and_any_earlier_alliance():
    play = start(4)

    def public(key):
        return [faction[key] for faction in play.observe(3)["factions"]]

    give(play, 0, "rival", faction=2)
    ally(play, 0, 1)
    assert (public("ally"), public("rival")) == ([1, 0, -1, -1], [2, -1, -1, -1])
    ally(play, 2, 0)
    assert (public("ally"), public("rival")) == ([2, -1, 0, -1], [-1] * 4)
    give(play, 2, "refuse", faction=0)
    give(play, 0, "ally", faction=1)
    give(play, 1, "refuse", faction=0)
    assert public("ally") == [-1] * 4 and play.observe(0)["offered"] == NOBODY


def test_a_faction_is_out_with_its_last_planet_and_an_alliance_can_win():
    play = start(4)
    ally(play, 0, 1)
    give(play, 0, "rival", faction=2)
    approach(play, 2, 50, SMALL, ticks=9)
    approach(play, 0, 99, 2)
    wait(play, 1)
    assert play.acting() == (0, 1, 3) and not play.galaxy.fleets and not play.over
    assert play.observe(2)["factions"][0]["rival"] == NOBODY
    give(play, 2, "research", topic="ships")
    assert "out of the match" in play.ignored(2)[0]
    approach(play, 1, 99, 3)
    wait(play, 1)
    assert play.over and play.scores() == [4, 4, 0, 0]


def test_allies_score_together_so_the_smaller_wins_too():
    play = start(4)
    for planet, seat in (4, 1), (5, 1), (12, 2), (13, 2):
        hand(play, planet, seat)
    assert play.scores() == [1, 3, 3, 1]
    ally(play, 0, 1)
    assert play.scores() == [4, 4, 3, 1]


def test_contact_is_a_fleet_bound_for_another_side():
    play = start()
    approach(play, 0, 1, SMALL, ticks=9)
    wait(play, 1)
    approach(play, 0, 1, 2, ticks=2)
    wait(play, 2)
    assert play.finish().contact == [0, 1, 0]


@pytest.mark.parametrize(
    ("order", "keys", "cause"),
    [
        ("send", {"planet": 0, "target": 4}, "needs 'percent'"),
        ("send", {"planet": 2, "target": 4, "percent": 50}, "does not hold planet 2"),
        ("send", {"planet": 500, "target": 4, "percent": 50}, "does not hold planet 99"),
        ("send", {"planet": -1, "target": 4, "percent": 50}, "does not hold planet -1"),
        ("send", {"planet": 0, "target": 20, "percent": 50}, "no lane"),
        ("send", {"planet": 0, "target": -1, "percent": 50}, "no lane"),
        ("send", {"planet": 4, "target": 0, "percent": 50}, "has no ships"),
        ("route", {"planet": 0, "target": 4}, "needs the research"),
        ("upgrade", {"planet": 0, "upgrade": "balanced"}, "already"),
        ("upgrade", {"planet": 4, "upgrade": "defence"}, "too small"),
        ("upgrade", {"planet": 4, "upgrade": "military"}, "costs 10"),
        ("research", {"topic": "warp"}, "top level"),
        ("rival", {"faction": 0}, "not another faction"),
        ("rival", {"faction": -7}, "not another faction"),
        ("ally", {"faction": 5}, "not another faction"),
        ("ally", {"faction": 1}, "last two factions"),
        ("refuse", {"faction": 1}, "no alliance or offer"),
    ],
)
def test_an_illegal_order_is_logged_and_changes_nothing(order, keys, cause):
    play, idle = start(), start()
    for each in play, idle:
        hand(each, SMALL, 0)
        hand(each, CENTRE, 0)
        each.galaxy.factions[0].levels["warp"] = 5
    give(play, 0, order, **keys)
    wait(idle, 1)
    [line] = play.ignored(0)
    assert cause in line and play.state() == idle.state()


def test_orders_beyond_the_allowance_are_ignored():
    play = start()
    for _ in range(MINUTE):
        give(play, 0, "rival", faction=1)
    assert MINUTE - len(play.ignored(0)) == 10 + 179
    assert "180 orders a minute" in play.ignored(0)[0]


@pytest.mark.parametrize(
    ("percent", "cleaned"), [(-5, 10), (34, 30), (35, 40), (10**400, 100), (np.float32(72), 70)]
)
def test_a_share_is_a_whole_tenth(percent, cleaned):
    action = {"order": "send", "planet": np.int64(1), "target": math.nan, "percent": percent, "topic": "warp"}
    assert GAME.clean(action) == {"order": "send", "planet": 1, "percent": cleaned}


def test_an_action_without_a_known_order_does_nothing():
    assert [GAME.clean({"order": order, "planet": 1}) for order in (None, "fly", [])] == [{}] * 3
    assert set(GAME.actions.fields) == {"order"}.union(*rules.ORDERS.values())
