"""The arenas' shapes."""

import hashlib
import math
from itertools import combinations

import pytest

from bots.duel.navigation import FloorPlan
from humanness.arena.duel.maps import ARENAS
from humanness.arena.duel.rules import PLAYER_RADIUS, THINGS
from humanness.arena.duel.wad import build_wad

# Stored replays play back on these exact bytes alone. A changed arena needs a new game id.
HASHES = {
    "courtyard": "d62c17a898a8b91563666d86b908b3fcc197ccad8b40ee4f0acdbdbb38d2a790",
    "foundry": "699f3b4d3654b6ce1bbe762dfb683c42f4554e5e358c66f1e30e6c0511f62732",
    "cloister": "bb0488d94d981a2cab3e730bb511e09a7942d8f1661ffa64cd1d08060fb10e3c",
}

pytestmark = pytest.mark.parametrize("name", ARENAS)


def places(arena):
    return [*arena.starts, *((x, y) for _, x, y in arena.items)]


def test_the_arena_has_not_changed(name):
    assert hashlib.sha256(build_wad(ARENAS[name])).hexdigest() == HASHES[name]


def test_it_offers_three_weapons_health_armour_and_ammunition(name):
    kinds = [THINGS[item][0] for item in {item for item, _, _ in ARENAS[name].items}]
    assert kinds.count("weapon") >= 3 and set(kinds) == {"weapon", "health", "armour", "ammo"}


def test_a_half_turn_leaves_it_the_same(name):
    arena = ARENAS[name]
    assert {(item, -x, -y) for item, x, y in arena.items} == set(arena.items)
    assert {(-x, -y) for x, y in arena.starts} == set(arena.starts)
    assert {(tuple(-n for n in wall), texture) for wall, texture in arena.faces} == set(arena.faces)


def test_items_and_starts_are_clear_of_walls_and_of_each_other(name):
    arena = ARENAS[name]
    plan = FloorPlan([wall for wall, _ in arena.faces])
    assert min(map(plan.room, places(arena))) >= 3 * PLAYER_RADIUS
    assert min(math.dist(*pair) for pair in combinations(places(arena), 2)) >= 4 * PLAYER_RADIUS


def test_a_player_fits_along_a_route_between_any_two_of_them(name):
    arena = ARENAS[name]
    plan = FloorPlan([wall for wall, _ in arena.faces])
    for here, goal in combinations(places(arena), 2):
        for _ in range(8):
            step = plan.waypoint(here, goal)
            assert arena.in_sight(*here, *step) and plan.is_clear(here, step, PLAYER_RADIUS * math.sqrt(2))
            here = step
        assert here == goal
