"""How far it is to walk from one tile to another, and the places for which the four strategies make."""

from functools import cache
from typing import Any

Tile = tuple[int, int]
STRATEGIES = ("defend", "attack", "top", "bottom")
FAR = 99


def place(thing: dict[str, Any]) -> Tile:
    return thing["x"], thing["y"]


def apart(a: Tile, b: Tile) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


class Terrain:
    def __init__(self, board: dict[str, Any], route: str | None = None) -> None:
        """With a `route`, top or bottom, the other way round the mountains counts as closed."""
        width, height, (x, y) = board["width"], board["height"], board["tower"]
        top, bottom = map(tuple, board["mines"])
        self.centres: dict[str, Tile] = dict(
            zip(STRATEGIES, ((x + 1, y), tuple(board["enemy_tower"]), top, bottom), strict=True)
        )
        closed = {tuple(tile) for tile in (*board["mountains"], board["tower"], board["enemy_tower"])}
        if route:
            closed |= {(width // 2, row) for row in range(height) if (row < y) != (route == "top")}
        self._open = frozenset({(x, y) for x in range(width) for y in range(height)} - closed)

    def steps_to(self, goal: Tile) -> dict[Tile, int]:
        """From each open tile, as if there were no units."""
        return _steps(self._open, goal)


@cache
def _steps(tiles: frozenset[Tile], goal: Tile) -> dict[Tile, int]:
    steps, queue = {goal: 0}, [goal]
    for x, y in queue:
        for tile in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if tile in tiles and tile not in steps:
                steps[tile] = steps[x, y] + 1
                queue.append(tile)
    return steps
