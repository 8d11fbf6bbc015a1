import hashlib
import math
from itertools import combinations

import pytest

from humanness.arena.planets import layout
from humanness.arena.planets.game import GAME
from humanness.arena.planets.maps import DESIGNS, EXTENT, chart

SEATINGS = [(name, seats) for name, design in DESIGNS.items() for seats in design.homes]


def symmetries(name):
    """The turns and reflections that keep every size and every lane's length, as permutations of the planets."""
    found, each = [], chart(name)
    points = [complex(x - EXTENT / 2, y - EXTENT / 2) for x, y in each.places]
    for home in range(DESIGNS[name].wedges):
        for flip in (lambda z: z, complex.conjugate):
            moved = [flip(point / points[0]) * points[home] for point in points]
            to = [min(range(len(points)), key=lambda n, z=z: abs(points[n] - z)) for z in moved]
            if sorted(to) == list(range(len(to))) and all(
                each.sizes[to[planet]] == each.sizes[planet]
                and each.lanes[to[planet]] == {to[other]: length for other, length in lanes.items()}
                for planet, lanes in enumerate(each.lanes)
            ):
                found.append(to)
    return found


@pytest.mark.parametrize(("name", "seats"), SEATINGS)
def test_a_map_is_the_same_from_every_seat(name, seats):
    homes = set(DESIGNS[name].homes[seats])
    assert len(homes) == seats
    assert {to[0] for to in symmetries(name) if {to[home] for home in homes} == homes} == homes


@pytest.mark.parametrize("name", DESIGNS)
def test_a_map_is_connected_and_fits_its_pictures(name):
    reached = [0]
    for planet in reached:
        reached += [other for other in chart(name).lanes[planet] if other not in reached]
    assert len(reached) == len(chart(name).sizes)
    assert all(0 <= value <= EXTENT for place in chart(name).places for value in place)
    for stage in layout.CLIP, layout.SCREEN:
        discs = zip(layout.places(stage, name), map(stage.radius, chart(name).sizes), strict=True)
        assert all(math.dist(a, b) > r + s + 25 for (a, r), (b, s) in combinations(discs, 2))


def test_every_number_of_seats_has_maps():
    assert [len(GAME.maps_for(seats)) for seats in GAME.seats] == [5, 2, 3, 1, 1]


def test_the_maps_never_change_since_replays_depend_on_them():
    assert hashlib.sha256(repr([chart(name) for name in DESIGNS]).encode()).hexdigest()[:12] == "dc81306ff77c"
