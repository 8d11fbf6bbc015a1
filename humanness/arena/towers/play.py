"""A match of `towers-v1` behind the game contract. Drawing is imported only where it is asked for."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from humanness.arena.contract import Action, Controls, Frame, Observation, Setup, Size
from humanness.arena.simulation import Simulation
from humanness.arena.towers import board, rules
from humanness.arena.towers.battle import Battle, Illegal, Unit
from humanness.arena.towers.controls import TowersControls


class TowersPlay(Simulation):
    game_id = rules.ID

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.battle = Battle()

    @property
    def decided(self) -> bool:
        return self.battle.decided

    def acting(self) -> tuple[int, ...]:
        return (self.battle.seat,)

    def step(self, actions: Mapping[int, Action]) -> bool:
        battle, seat = self.battle, self.battle.seat
        try:
            battle.play(actions.get(seat, {}))
        except Illegal as reason:
            self.ignore(seat, str(reason))
        self.turn = battle.ended
        return bool(battle.last and battle.last.target)

    def scores(self) -> list[int]:
        """The towers' health. Whoever moves second wins a tie, by one point more."""
        first, second = (side.tower for side in self.battle.sides)
        return [first, second + (self.over and first == second)]

    def state(self) -> Any:
        sides = [
            [side.gold, side.tower, [[unit.id, unit.kind, *unit.tile, unit.health] for unit in side.units]]
            for side in self.battle.sides
        ]
        return [self.battle.ended, *sides]

    def info(self, seat: int) -> dict[str, Any]:
        places = {
            "mountains": board.MOUNTAINS,
            "mines": board.MINES,
            "yard": board.YARD,
            "enemy_yard": board.ENEMY_YARD,
        }
        return {
            "seat": seat,
            "seed": self.setup.seed_for(seat),
            "map": {
                "name": self.setup.map,
                "width": board.WIDTH,
                "height": board.HEIGHT,
                "tower": list(board.TOWER),
                "enemy_tower": list(board.ENEMY_TOWER),
                **{name: [list(tile) for tile in tiles] for name, tiles in places.items()},
            },
            "rules": {
                "game": rules.ID,
                "ticks": self.setup.ticks,
                "turns": rules.TURNS,
                "max_units": rules.MAX_UNITS,
                "max_gold": rules.MAX_GOLD,
                "tower_health": rules.TOWER_HEALTH,
                "kinds": {name: asdict(kind) for name, kind in rules.KINDS.items()},
            },
        }

    def observe(self, seat: int, pixels: bool = False) -> Observation:
        battle = self.battle
        own, other = battle.sides[seat], battle.sides[1 - seat]
        acting = seat == battle.seat and not self.over
        seen = {
            "tick": self.tick,
            "turn": battle.turn,
            "acting": acting,
            "gold": own.gold,
            "tower": own.tower,
            "enemy_tower": other.tower,
            "recruitable": battle.recruitable() if acting else [],
            "units": [_piece(unit, unit.tile) | self._options(unit, acting) for unit in own.units],
            "enemies": [_piece(unit, board.mirror(unit.tile)) for unit in other.units],
        }
        if pixels:
            seen["pixels"] = self.picture(seat, "board", 1)
        return seen

    def _options(self, unit: Unit, acting: bool) -> dict[str, Any]:
        stands, strikes = self.battle.options(unit) if acting else ({}, {})
        targets = []
        for (x, y), path in strikes.items():
            damage, back = self.battle.blows(unit, path[-1], (x, y))
            targets.append({"x": x, "y": y, "damage": damage, "damage_back": back})
        return {"moves": [[x, y] for x, y in stands], "targets": targets}

    def picture(self, seat: int, view: str, phase: float, size: Size | None = None) -> Frame:
        from humanness.arena.towers.pictures import clip

        return clip(self.battle, seat, phase, size or rules.CLIP_SIZE)

    def controls(self, seat: int) -> Controls:
        return TowersControls(self.battle, seat)


def _piece(unit: Unit, tile: board.Tile) -> dict[str, Any]:
    return {"id": unit.id, "kind": unit.kind, "x": tile[0], "y": tile[1], "health": unit.health}
