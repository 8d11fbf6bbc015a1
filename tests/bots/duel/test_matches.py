"""How the duel's bots behave in real matches: every bot once, with the arenas in turn."""

import math
from itertools import cycle, groupby, pairwise

import pytest

from bots.builtin import get_bot
from bots.duel.geometry import heading, towards, turn_between
from bots.duel.navigation import FloorPlan
from humanness.arena.duel import rules
from humanness.arena.duel.maps import ARENAS
from tests.humanness.arena.apart import apart
from tests.humanness.arena.scenes import logged_match

PAIRS = (
    ("control", "mirror"),
    ("scripted", "mirror-expert"),
    ("casual", "expert"),
    ("expert-mirror", "mirror-evolved"),
)


@pytest.fixture(scope="module")
def matches():
    return [apart(logged_match, rules.ID, pair, 1, 20, arena) for pair, arena in zip(PAIRS, cycle(ARENAS))]


@pytest.fixture
def seats(matches):
    """For each seat: itself, its actions, and its opponent's."""
    return [
        (seat, [tick[index] for tick in match.replay.actions], match.seats[1 - index])
        for match in matches
        for index, seat in enumerate(match.seats)
    ]


def place(seen):
    return seen["x"], seen["y"]


def sees_opponent(seen):
    return any(thing["kind"] == "opponent" for thing in seen["visible"])


def longest(flags):
    return max((len(list(run)) for flag, run in groupby(flags) if flag), default=0)


def test_every_match_holds_a_frag(matches):
    assert all(max(match.replay.scores) > 0 for match in matches)


def test_every_bot_arms_itself_and_fires(seats):
    for seat, actions, _ in seats:
        assert {seen["weapon"] for seen in seat.observations} - {"fist", "pistol"}, seat.bot
        assert any(action.get("fire") for action in actions), seat.bot


def test_nobody_stands_stuck_or_grinds_along_a_wall(seats):
    for seat, _, _ in seats:
        plan, log = FloorPlan(seat.info["map"]["walls"]), seat.observations
        still = (new["alive"] and math.dist(place(old), place(new)) < 1 for old, new in pairwise(log))
        assert longest(still) < 2.5 * rules.TICK_RATE, seat.bot
        assert longest(seen["alive"] and plan.room(place(seen)) <= 20 for seen in log) < 15, seat.bot


def test_only_control_jerks_its_view(seats):
    for seat, actions, _ in seats:
        turns = [action.get("turn", 0) for action in actions]
        alive = [seen["alive"] for seen in seat.observations]
        jerk = max(abs(b - a) for (a, b), live in zip(pairwise(turns), alive[1:], strict=True) if live)
        assert jerk >= 40 if seat.bot == "control" else jerk < 10, seat.bot


def test_nobody_follows_the_opponent_through_a_wall(seats):
    for seat, _, other in seats:
        plan = FloorPlan(seat.info["map"]["walls"])
        tracking = (
            me["alive"]
            and not plan.is_clear(place(me), place(them))
            and abs(turn_between(me["angle"], heading(place(me), place(them)))) < 3
            for me, them in zip(seat.observations, other.observations, strict=True)
        )
        assert longest(tracking) < rules.TICK_RATE, seat.bot


def test_nothing_is_observed_behind_a_wall_or_outside_the_view(seats):
    reach = 48  # from a thing's centre to the edge of the widest sprite
    for seat, _, _ in seats:
        plan = FloorPlan(seat.info["map"]["walls"])
        assert any(map(sees_opponent, seat.observations))
        for seen in seat.observations[::5]:
            for thing in (thing for thing in seen["visible"] if thing["distance"] > 2 * reach):
                spread = math.degrees(math.asin(reach / thing["distance"]))
                assert abs(thing["bearing"]) < rules.FIELD_OF_VIEW / 2 + spread
                edges = (
                    towards(place(thing), seen["angle"] + 90, side) for side in range(-reach, reach + 1, 2)
                )
                assert any(plan.is_clear(place(seen), edge) for edge in edges), (seen["tick"], thing)


def test_a_bots_actions_follow_from_its_info_and_observations_alone(seats):
    for seat, actions, _ in seats:
        bot = get_bot(rules.ID, seat.bot)(seat.info)
        assert [rules.clean(bot.act(seen)) for seen in seat.observations] == actions, seat.bot
