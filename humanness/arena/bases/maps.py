"""The two maps. Each is an island, of which seat 0's half is given here. A half turn gives the other."""

from dataclasses import dataclass
from functools import cached_property

from humanness.arena.bases.grid import GRASS, WATER, Grid, cell_at, opposite
from humanness.arena.bases.rules import ATTACKER, DEFENDER, SIZE

_COAST_X, _COAST_Y, _CORNER = 1, 5, 7  # cells of sea beside and above the island, and its corners' radius


@dataclass(frozen=True)
class Map:
    pools: tuple[tuple[int, int, int], ...]  # discs of water: x, y and radius
    sites: tuple[tuple[int, int], ...]  # of the bases, the home base first
    army: tuple[str, ...]  # the units that a seat starts with

    @cached_property
    def bases(self) -> list[int]:
        """Each is followed by its twin, so that the first two are the seats' homes."""
        return [cell for site in self.sites for cell in (cell_at(*site), opposite(cell_at(*site)))]

    @cached_property
    def grid(self) -> Grid:
        last = SIZE - 1
        return Grid(
            [
                "".join(
                    WATER if self._wet(x, y) or self._wet(last - x, last - y) else GRASS for x in range(SIZE)
                )
                for y in range(SIZE)
            ]
        )

    def _wet(self, x: int, y: int) -> bool:
        out_x = max(0, _COAST_X + _CORNER - min(x, SIZE - 1 - x))
        out_y = max(0, _COAST_Y + _CORNER - min(y, SIZE - 1 - y))
        return out_x**2 + out_y**2 > _CORNER * (_CORNER + 1) or any(
            (x - pool_x) ** 2 + (y - pool_y) ** 2 <= radius * (radius + 1)
            for pool_x, pool_y, radius in self.pools
        )


MAPS = {
    "lakes": Map(
        pools=(
            (29, 30, 4),
            (26, 27, 3),
            (21, 44, 3),
            (23, 47, 2),
            (1, 22, 4),
            (5, 23, 2),
            (39, 60, 4),
            (37, 56, 2),
        ),
        sites=((10, 50), (9, 33), (29, 52), (16, 16)),
        army=(ATTACKER,),
    ),
    "fords": Map(
        pools=(
            *((30, 5, 3), (31, 8, 2)),
            *((32, 18, 2), (34, 20, 2), (34, 23, 3), (33, 26, 2)),
            *((15, 22, 2), (17, 23, 2), (16, 42, 2), (14, 43, 2), (0, 43, 3), (0, 19, 2)),
        ),
        sites=((7, 32), (11, 12), (11, 52), (22, 33), (31, 13)),
        army=(ATTACKER, ATTACKER, DEFENDER, DEFENDER),
    ),
}
