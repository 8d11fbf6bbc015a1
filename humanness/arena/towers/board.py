"""The board. Each side counts x from its own edge, so the rules cannot tell left from right."""

from functools import lru_cache

Tile = tuple[int, int]
Path = tuple[Tile, ...]  # from the tile that is left to the tile that is reached

NAME = "ridge"
WIDTH, HEIGHT = 13, 9
TOWER, ENEMY_TOWER = (1, 4), (11, 4)
YARD = ((0, 4), (0, 3), (0, 5))  # in the order in which recruits fill it
ENEMY_YARD = ((12, 4), (12, 3), (12, 5))
MINES = ((6, 1), (6, 7))
MOUNTAINS = tuple((x, y) for y, half in ((3, 1), (4, 2), (5, 1)) for x in range(6 - half, 7 + half))
OPEN = {(x, y) for x in range(WIDTH) for y in range(HEIGHT)} - {TOWER, ENEMY_TOWER, *ENEMY_YARD, *MOUNTAINS}
_NEIGHBOURS = {
    (x, y): [tile for tile in ((x + 1, y), (x, y - 1), (x, y + 1), (x - 1, y)) if tile in OPEN]
    for x, y in OPEN
}


def mirror(tile: Tile) -> Tile:
    """What the other side calls it."""
    return WIDTH - 1 - tile[0], tile[1]


def apart(a: Tile, b: Tile) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


@lru_cache(256)
def walks(start: Tile, steps: int, barred: frozenset[Tile]) -> tuple[Path, ...]:
    """A shortest path to each tile within `steps`, nearest first."""
    seen = {start, *barred}
    paths: list[Path] = [(start,)]
    for path in paths:
        if len(path) > steps:
            break
        for tile in _NEIGHBOURS[path[-1]]:
            if tile not in seen:
                seen.add(tile)
                paths.append((*path, tile))
    return tuple(paths)
