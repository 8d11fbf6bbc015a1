"""The kitchen's rules, on cases with known answers."""

import pytest

from bots.protocol import BotPlayer
from bots.starters.kitchen import Bot
from humanness.arena.games import set_up
from humanness.arena.kitchen.game import GAME
from humanness.arena.kitchen.kitchen import Pot
from humanness.arena.loop import run_match
from tests.humanness.arena.kitchen.staging import ONE_SOUP, run, staged

POT = (2, 0)


def cooks(play):
    return [(cook.cell, cook.facing) for cook in play.kitchen.cooks]


def hands(play):
    return [cook.holds for cook in play.kitchen.cooks]


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("cramped-room", (1, 2), (3, 1)),
        ("asymmetric-advantages", (6, 2), (1, 3)),
        ("coordination-ring", (2, 1), (1, 2)),
        ("forced-coordination", (3, 1), (1, 2)),
        ("counter-circuit", (6, 3), (1, 3)),
    ],
)
def test_cooks_start_in_their_places_facing_north_with_empty_hands(name, first, second):
    play = staged(map_name=name)
    assert cooks(play) == [(first, "north"), (second, "north")] and hands(play) == [None, None]


@pytest.mark.parametrize(
    ("starts", "orders", "ends"),
    [
        pytest.param([(1, 1), (3, 1)], "ew", [((1, 1), "east"), ((3, 1), "west")], id="one cell for both"),
        pytest.param([(1, 1), (2, 1)], "ew", [((1, 1), "east"), ((2, 1), "west")], id="a swap"),
        pytest.param([(1, 1), (2, 1)], "e.", [((1, 1), "east"), ((2, 1), "north")], id="one stands"),
        pytest.param([(2, 1), (3, 1)], "ee", [((2, 1), "east"), ((3, 1), "east")], id="one only turns"),
        pytest.param([(1, 1), (2, 1)], "ee", [((2, 1), "east"), ((3, 1), "east")], id="seat 0 follows"),
        pytest.param([(2, 1), (1, 1)], "se", [((2, 2), "south"), ((2, 1), "east")], id="seat 1 follows"),
        pytest.param([(1, 1), (3, 2)], "wn", [((1, 1), "west"), ((3, 1), "north")], id="a wall stops one"),
    ],
)
def test_a_cook_always_turns_and_neither_steps_if_they_would_collide(starts, orders, ends):
    assert cooks(run(staged(*[(cell,) for cell in starts]), *orders)) == ends


def test_a_thing_crosses_a_counter_in_one_tick_only_from_seat_0_to_seat_1():
    def across(first, second):
        play = staged(((1, 2), "east", first), ((3, 2), "west", second), map_name="forced-coordination")
        return hands(run(play, "u", "u")), play.kitchen.counters

    assert across("onion", None) == ([None, "onion"], {})
    assert across(None, "onion") == ([None, None], {(2, 2): "onion"})
    assert across("dish", "onion") == ([None, "onion"], {(2, 2): "dish"})


def test_seat_0_gets_the_last_place_in_a_pot():
    play = staged(((3, 2), "east", "onion"), ((5, 2), "west", "onion"), map_name="asymmetric-advantages")
    play.kitchen.pots[4, 2].onions = 2
    assert hands(run(play, "u", "u")) == [None, "onion"] and play.kitchen.pots[4, 2] == Pot(3, 1)


def test_a_soup_can_be_taken_twenty_ticks_after_its_third_onion_and_no_sooner():
    play = staged(((2, 1), "north", "onion"))
    play.kitchen.pots[POT].onions = 2
    assert run(play, "." * 30).kitchen.pots[POT] == Pot(2, 0)
    run(play, "u").kitchen.cooks[0].holds = "dish"
    assert hands(run(play, "u" * 19))[0] == "dish"
    assert hands(run(play, "u"))[0] == "soup" and play.kitchen.pots[POT] == Pot(0, 0)


@pytest.mark.parametrize(
    "cook",
    [
        ((1, 1), "west", "dish"),
        ((1, 2), "south", "onion"),
        ((2, 1), "north", None),
        ((2, 1), "north", "onion"),
        ((2, 1), "north", "soup"),
        ((3, 2), "south", "dish"),
        ((3, 2), "south", "onion"),
        ((2, 1), "east", "onion"),
        ((2, 1), "south", "onion"),
    ],
)
def test_a_use_with_the_wrong_thing_changes_nothing_and_a_soup_never_burns(cook):
    play = staged(cook)
    play.kitchen.pots[POT] = Pot(3, 20)
    before = play.state()
    assert run(play, "u" * 50).state() == before


def test_a_served_soup_scores_for_both():
    play = run(staged(), ONE_SOUP[:-1])
    assert play.scores() == [0, 0]
    assert run(play, "u").scores() == [1, 1] and hands(play) == [None, None]


@pytest.mark.parametrize("name", GAME.maps)
def test_two_starters_keep_serving_on_every_map(name):
    replay = run_match(GAME, set_up(GAME, 2, 1, 60, name), [BotPlayer(Bot), BotPlayer(Bot)])
    assert replay.scores[0] >= 6
