"""Van Ham's hierarchy. One layer gives each unit a strategy, one recruits, and one gives each unit a target.

With two layers there are no strategies, and a unit chooses among the targets of all four.
"""

from collections.abc import Callable
from typing import Any

from .commander import Commander, Seen
from .features import Features, Row, Target, near
from .terrain import STRATEGIES, Tile, apart, place

LAYERS = {2: ("target", "recruit"), 3: ("target", "recruit", "strategy")}  # from the bottom up

# Takes the layer, the unit's id (0 in recruiting), the options, and the one that is held. Gives an option.
Chooser = Callable[[str, int, list[Row], int | None], int]


class Layered(Commander):
    def __init__(self, info: dict[str, Any], layers: int, choose: Chooser) -> None:
        super().__init__(info)
        self._layers, self._choose = layers, choose
        self._features = Features(info, self.terrain)
        self._strategies: dict[int, str] = {}
        self._targets: dict[int, Target] = {}

    def recruit(self, seen: Seen) -> str:
        rows = self._features.recruits(seen, self._in_force(seen))
        return list(self.kinds)[self._choose("recruit", 0, rows, None)]

    def goal(self, seen: Seen, unit: Seen) -> Tile:
        return self._by_strategy(seen, unit) if self._layers == 3 else self._by_target(seen, unit)

    def _by_strategy(self, seen: Seen, unit: Seen) -> Tile:
        number, held = unit["id"], self._strategies.pop(unit["id"], None)
        rows = self._features.strategies(seen, unit, self._in_force(seen))
        chosen = self._choose("strategy", number, rows, STRATEGIES.index(held) if held else None)
        strategy = self._strategies[number] = STRATEGIES[chosen]
        centre, in_reach = self.terrain.centres[strategy], set(map(place, unit["targets"]))
        tiles: dict[Target, Tile] = {strategy: centre}
        for enemy in seen["enemies"]:
            if near(enemy, centre) or place(enemy) in in_reach:
                tiles[enemy["id"]] = place(enemy)
        rows = self._features.targets(seen, unit, strategy, tiles)
        return list(tiles.values())[self._choose("target", number, rows, None)]

    def _by_target(self, seen: Seen, unit: Seen) -> Tile:
        number, centres = unit["id"], self.terrain.centres
        tiles: dict[Target, Tile] = {strategy: centres[strategy] for strategy in STRATEGIES}
        tiles |= {enemy["id"]: place(enemy) for enemy in seen["enemies"]}
        targets, held = list(tiles), self._targets.get(number)
        rows = self._features.targets(seen, unit, self._strategies.get(number), tiles)
        chosen = self._choose("target", number, rows, targets.index(held) if held in tiles else None)
        self._targets[number] = targets[chosen]
        tile = tiles[targets[chosen]]
        self._strategies[number] = min(centres, key=lambda strategy: apart(centres[strategy], tile))
        return tile

    def _in_force(self, seen: Seen) -> list[str]:
        return [self._strategies[unit["id"]] for unit in seen["units"] if unit["id"] in self._strategies]
