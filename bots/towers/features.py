"""What each layer sees: one row of numbers for each thing that it may choose.

Every row holds the whole of what bears on that option, so one small network can score them all.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from .commander import Seen
from .terrain import STRATEGIES, Terrain, Tile, apart, place

Row = list[float]
Target = str | int  # a strategy's centre by its name, or an enemy by its id
WIDTHS = {"strategy": 25, "recruit": 18, "target": 31}
MOST_OPTIONS = {"strategy": 4, "recruit": 4, "target": 9}
NEAR = 4  # tiles


def _one_of(options: Iterable[str], chosen: str | None) -> Row:
    return [float(option == chosen) for option in options]


class Features:
    def __init__(self, info: dict[str, Any], terrain: Terrain) -> None:
        self._rules, self._kinds, self._terrain = info["rules"], info["rules"]["kinds"], terrain

    def strategies(self, seen: Seen, unit: Seen, others: Sequence[str]) -> list[Row]:
        """`others` are the strategies of the unit's friends."""
        shared = self._unit(seen, unit) + [others.count(each) / 4 for each in STRATEGIES]
        return [
            [
                *shared,
                *_one_of(STRATEGIES, strategy),
                others.count(strategy) / 4,
                *self._place(seen, unit, centre),
            ]
            for strategy, centre in self._terrain.centres.items()
        ]

    def recruits(self, seen: Seen, strategies: Sequence[str]) -> list[Row]:
        own, enemies = ([unit["kind"] for unit in seen[side]] for side in ("units", "enemies"))
        shared = [
            *(enemies.count(kind) / 3 for kind in self._kinds),
            *(strategies.count(each) / 4 for each in STRATEGIES),
            seen["gold"] / self._rules["max_gold"],
            seen["turn"] / self._rules["turns"],
        ]
        return [
            [
                *shared,
                *_one_of(self._kinds, name),
                name in seen["recruitable"],
                own.count(name) / 3,
                sum(kind["damage"][enemy] for enemy in enemies) / 20,
                sum(self._kinds[enemy]["damage"][name] for enemy in enemies) / 20,
            ]
            for name, kind in self._kinds.items()
        ]

    def targets(self, seen: Seen, unit: Seen, strategy: str | None, tiles: dict[Target, Tile]) -> list[Row]:
        shared = self._unit(seen, unit) + _one_of(STRATEGIES, strategy)
        blows = {place(blow): blow for blow in unit["targets"]}
        enemies = {enemy["id"]: enemy for enemy in seen["enemies"]}
        damage, rows = self._kinds[unit["kind"]]["damage"], []
        for target, tile in tiles.items():
            if enemy := enemies.get(target):
                kind = enemy["kind"]
                odds = [damage[kind], self._kinds[kind]["damage"][unit["kind"]], enemy["health"]]
            else:
                kind, odds = None, [damage["tower"] * (target == "attack"), 0, 0]
            blow = blows.get(tile, {"damage": 0, "damage_back": 0})
            rows.append(
                [
                    *shared,
                    target == "defend",
                    target == "attack",
                    target in ("top", "bottom"),
                    kind == "ram",
                    *(points / 10 for points in (*odds, blow["damage"], blow["damage_back"])),
                    tile in blows,
                    bool(enemy and blow["damage"] == enemy["health"]),
                    *self._place(seen, unit, tile),
                ]
            )
        return rows

    def _unit(self, seen: Seen, unit: Seen) -> Row:
        tower = self._rules["tower_health"]
        return [
            *_one_of(self._kinds, unit["kind"]),
            unit["health"] / self._kinds[unit["kind"]]["health"],
            unit["x"] / 10,
            _strength(seen["units"], place(unit)),
            _strength(seen["enemies"], place(unit)),
            _strength(seen["enemies"], self._terrain.centres["defend"]),
            (len(seen["units"]) - len(seen["enemies"])) / 3,
            2 * (seen["tower"] - seen["enemy_tower"]) / tower,
            seen["turn"] / self._rules["turns"],
        ]

    def _place(self, seen: Seen, unit: Seen, tile: Tile) -> Row:
        steps = self._terrain.steps_to(tile).get(place(unit), 0)
        return [steps / 10, steps == 0, _strength(seen["units"], tile), _strength(seen["enemies"], tile)]


def near(unit: Seen, tile: Tile) -> bool:
    return apart(place(unit), tile) <= NEAR


def _strength(units: list[Seen], tile: Tile) -> float:
    return sum(unit["health"] for unit in units if near(unit, tile)) / 30
