"""A match of `bases-v1`: takes the seats' orders, and tells them what they see."""

from collections.abc import Mapping
from typing import Any

from humanness.arena.allowance import Allowance
from humanness.arena.bases import rules
from humanness.arena.bases.battle import Battle
from humanness.arena.bases.controls import BasesControls
from humanness.arena.bases.grid import cell_at, place
from humanness.arena.bases.maps import MAPS
from humanness.arena.bases.rules import SIZE
from humanness.arena.contract import Action, Controls, Frame, Observation, Setup, Size
from humanness.arena.simulation import Simulation

_TOO_FAST = f"more than {rules.ORDERS_A_MINUTE} orders a minute, or {rules.BURST} in a row."


class BasesPlay(Simulation):
    game_id = rules.ID

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.battle = Battle(MAPS[setup.map], setup.seed)
        self.allowances = [Allowance(rules.ORDERS_A_MINUTE, rules.BURST, rules.TICK_RATE) for _ in (0, 1)]
        self.orders = [0, 0]  # how many each seat has given to units
        self.assaults = [0, 0]  # and of those, how many at an enemy unit or base

    def info(self, seat: int) -> dict[str, Any]:
        return {
            "seat": seat,
            "seed": self.setup.seed_for(seat),
            "map": {"name": self.setup.map, "rows": list(self.battle.grid.rows)},
            "rules": {
                "game": rules.ID,
                "ticks": self.setup.ticks,
                "tick_rate": rules.TICK_RATE,
                "health": rules.HEALTH,
                "damage": {kind: dict(row) for kind, row in rules.DAMAGE.items()},
                "spawn_ticks": rules.SPAWN_TICKS,
                "max_units": rules.MAX_UNITS,
                "orders_a_minute": rules.ORDERS_A_MINUTE,
            },
        }

    def observe(self, seat: int, pixels: bool = False) -> Observation:
        battle, owners = self.battle, {seat: "own", 1 - seat: "enemy", None: "neutral"}
        own, enemies = (
            [
                {"id": u.id, "kind": u.kind, "x": u.cell % SIZE, "y": u.cell // SIZE, "health": u.health}
                for u in battle.armies[side].values()
            ]
            for side in (seat, 1 - seat)
        )
        for told, unit in zip(own, battle.armies[seat].values(), strict=True):
            told["busy"] = unit.busy
        seen = {
            "tick": self.tick,
            "orders_left": self.allowances[seat].left,
            "spawn": battle.spawn[seat],
            "units": own,
            "enemies": enemies,
            "bases": [
                {"x": b.cell % SIZE, "y": b.cell // SIZE, "owner": owners[b.owner], "progress": b.progress}
                for b in battle.bases
            ],
        }
        return seen | {"pixels": self.picture(seat, "map", 1)} if pixels else seen

    def controls(self, seat: int) -> Controls:
        return BasesControls(self.battle, seat, self.setup.ticks)

    def step(self, actions: Mapping[int, Action]) -> bool:
        battle = self.battle
        for seat, allowance in enumerate(self.allowances):
            action = actions.get(seat, {})
            if action.get("spawn", battle.spawn[seat]) != battle.spawn[seat] and self._afford(seat):
                battle.spawn[seat] = action["spawn"]
            for order in action.get("orders", ()):
                if self._afford(seat):
                    self._obey(seat, order["units"], cell_at(order["x"], order["y"]))
            allowance.refill()
        battle.step()
        return bool(battle.blows)

    def _afford(self, seat: int) -> bool:
        if not (allowed := self.allowances[seat].spend()):
            self.ignore(seat, _TOO_FAST)
        return allowed

    def _obey(self, seat: int, named: list[int], cell: int) -> None:
        battle, army = self.battle, self.battle.armies[seat]
        if cell not in battle.grid.grass:
            self.ignore(seat, f"{place(cell)} is water.")
            return
        if strangers := [number for number in named if number not in army]:
            self.ignore(seat, f"no living unit of yours has the id {' or '.join(map(str, strangers[:5]))}.")
        if units := [army[number] for number in named if number in army]:
            battle.send(units, cell)
            self.orders[seat] += 1
            self.assaults[seat] += bool(units[0].target) or any(
                base.cell == cell and base.owner == 1 - seat for base in battle.bases
            )

    @property
    def decided(self) -> bool:
        return self.battle.decided

    def scores(self) -> list[int]:
        return self.battle.points()

    def state(self) -> Any:
        return {
            "armies": [
                [[u.id, u.kind, u.cell, u.health] for u in army.values()] for army in self.battle.armies
            ],
            "bases": [[base.owner, base.progress] for base in self.battle.bases],
        }

    def picture(self, seat: int, view: str, phase: float, size: Size | None = None) -> Frame:
        from humanness.arena.bases.board import clip_picture

        return clip_picture(self.battle, seat, phase, self.setup.ticks, size or rules.CLIP_SIZE)
