"""The five maps. Each is one wedge, turned and mirrored about the centre, so it is the same from every home."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import product

from humanness.arena.planets.rules import LARGE, MEDIUM, SMALL

EXTENT = 1000  # every planet's centre lies from 0 to this, on both axes


@dataclass(frozen=True)
class Design:
    wedges: int
    turn: int  # degrees clockwise from east to the first home
    # By letter: distance from the centre, degrees from a home, and size. H is the home.
    sites: dict[str, tuple[int, float, int]]
    lanes: str  # "Ha" joins each H to the planets of kind a that are nearest to it
    homes: dict[int, tuple[int, ...]]  # by the number of seats: the wedge of each


_CENTRE = (0, 0, LARGE)
DESIGNS = {
    "crossroads": Design(
        4,
        135,
        {"H": (600, 0, LARGE), "a": (470, 20, SMALL), "b": (426, 45, MEDIUM), "c": (290, 0, MEDIUM)}
        | {"O": _CENTRE},
        "Ha ab ac cO",
        {2: (0, 2), 4: (0, 1, 2, 3)},
    ),
    "halo": Design(
        4,
        180,
        {"H": (450, 0, LARGE), "a": (490, 30, SMALL), "b": (270, 45, LARGE), "c": (220, 0, SMALL)},
        "Ha aa Hc cb ab",
        {2: (0, 2), 4: (0, 1, 2, 3)},
    ),
    "trefoil": Design(
        3,
        150,
        {"H": (450, 0, LARGE), "a": (430, 30, SMALL), "b": (430, 60, LARGE), "c": (230, 0, MEDIUM)}
        | {"d": (200, 60, SMALL), "O": (0, 0, MEDIUM)},
        "Ha ab Hc cd bd dO",
        {2: (0, 2), 3: (0, 1, 2)},
    ),
    "pentagon": Design(
        5,
        198,
        {"H": (450, 0, LARGE), "a": (450, 24, SMALL), "b": (250, 36, MEDIUM), "O": _CENTRE},
        "Ha aa ab bb bO",
        {2: (0, 2), 5: (0, 1, 2, 3, 4)},
    ),
    "honeycomb": Design(
        6,
        180,
        {"H": (360, 0, LARGE), "a": (472, 19, SMALL), "b": (180, 0, SMALL), "c": (306, 30, MEDIUM)}
        | {"O": _CENTRE},
        "Ha Hb ac bc bO",
        {2: (0, 3), 3: (0, 2, 4), 4: (0, 1, 3, 4), 6: (0, 1, 2, 3, 4, 5)},
    ),
}


@dataclass(frozen=True)
class Chart:
    """A map, by planet. The homes come first, in the order of their wedges."""

    places: tuple[tuple[int, int], ...]
    sizes: tuple[int, ...]
    lanes: tuple[dict[int, int], ...]  # the distance to each neighbour


@cache
def chart(name: str) -> Chart:
    design = DESIGNS[name]
    sites: dict[tuple[int, int], tuple[str, tuple[float, float]]] = {}
    for letter, (radius, degrees, _) in design.sites.items():
        for wedge, side in product(range(design.wedges), (-1, 1)):
            angle = math.radians(design.turn + 360 * wedge / design.wedges + side * degrees)
            x, y = EXTENT / 2 + radius * math.cos(angle), EXTENT / 2 + radius * math.sin(angle)
            sites[round(x), round(y)] = letter, (x, y)
    letters, exact = zip(*sites.values(), strict=True)
    lanes: list[dict[int, int]] = [{} for _ in sites]
    for pair in design.lanes.split():
        lengths = {
            (a, b): round(math.dist(exact[a], exact[b]))
            for a, b in product(range(len(sites)), repeat=2)
            if a != b and letters[a] + letters[b] == pair
        }
        shortest = min(lengths.values())
        for (a, b), length in lengths.items():
            if length == shortest:
                lanes[a][b] = lanes[b][a] = length
    sizes = tuple(design.sites[letter][2] for letter in letters)
    return Chart(tuple(sites), sizes, tuple(dict(sorted(each.items())) for each in lanes))
