"""A match of `kitchen-v1` behind the game contract. Drawing is imported only where it is asked for."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from humanness.arena.contract import Action, Controls, Frame, Observation, Setup, Size
from humanness.arena.kitchen import rules
from humanness.arena.kitchen.controls import KitchenControls
from humanness.arena.kitchen.deeds import RECENT_TICKS, Deed, play_tick
from humanness.arena.kitchen.kitchen import Cook, Kitchen
from humanness.arena.kitchen.spaces import CLIP_SIZE
from humanness.arena.simulation import Simulation


class KitchenPlay(Simulation):
    game_id = rules.ID

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.kitchen = Kitchen(setup.map)
        self.recent: deque[list[Deed]] = deque(maxlen=RECENT_TICKS)

    @property
    def decided(self) -> bool:
        return False

    def step(self, actions: Mapping[int, Action]) -> bool:
        self.recent.append(play_tick(self.kitchen, [actions.get(seat, {}).get("do") for seat in (0, 1)]))
        return False  # so that no clip is ever cut by how the cooks played

    def scores(self) -> list[int]:
        return [self.kitchen.soups] * 2

    def state(self) -> Any:
        kitchen = self.kitchen
        return {
            "cooks": [[*cook.cell, cook.facing, cook.holds] for cook in kitchen.cooks],
            "pots": [[pot.onions, pot.cooked] for pot in kitchen.pots.values()],
            "counters": [[*cell, item] for cell, item in sorted(kitchen.counters.items())],
            "soups": kitchen.soups,
        }

    def info(self, seat: int) -> dict[str, Any]:
        return {
            "seat": seat,
            "seed": self.setup.seed_for(seat),
            "map": {"name": self.setup.map, "rows": list(self.kitchen.rows)},
            "rules": {
                "game": rules.ID,
                "ticks": self.setup.ticks,
                "tick_seconds": rules.TICK_SECONDS,
                "onions": rules.ONIONS,
                "cook_ticks": rules.COOK_TICKS,
            },
        }

    def observe(self, seat: int, pixels: bool = False) -> Observation:
        kitchen = self.kitchen
        seen = {
            "tick": self.tick,
            "soups": kitchen.soups,
            "you": _cook(kitchen.cooks[seat]),
            "partner": _cook(kitchen.cooks[1 - seat]),
            "pots": [{"x": x, "y": y, **vars(pot)} for (x, y), pot in kitchen.pots.items()],
            "counters": [{"x": x, "y": y, "item": item} for (x, y), item in sorted(kitchen.counters.items())],
        }
        return seen | {"pixels": self.picture(seat, "cook", 1)} if pixels else seen

    def picture(self, seat: int, view: str, phase: float, size: Size | None = None) -> Frame:
        from humanness.arena.kitchen.pictures import clip

        return clip(self.kitchen, self.recent, seat, phase, size or CLIP_SIZE)

    def controls(self, seat: int) -> Controls:
        return KitchenControls(self, seat)


def _cook(cook: Cook) -> dict[str, Any]:
    return {"x": cook.cell[0], "y": cook.cell[1], "facing": cook.facing, "holds": cook.holds}
