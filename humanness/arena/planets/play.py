"""One match of `planets-v1`. The drawing is imported where it is used, so that a headless match never loads it."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

from humanness.arena.allowance import Allowance
from humanness.arena.contract import Action, Controls, Frame, Observation, Setup, Size
from humanness.arena.planets import orders, rules
from humanness.arena.planets.galaxy import Galaxy
from humanness.arena.simulation import Simulation


class PlanetsPlay(Simulation):
    game_id = rules.ID

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.galaxy = Galaxy(setup.map, setup.seats)
        self.allowances = [
            Allowance(rules.ORDERS_A_MINUTE, rules.ORDER_BURST, rules.TICK_RATE) for _ in range(setup.seats)
        ]
        self.obeyed: dict[int, Action] = {}  # on the last tick, by seat

    def acting(self) -> tuple[int, ...]:
        """A faction that is out is not asked, so a person who only watches does not count as idle."""
        return tuple(self.galaxy.alive())

    def step(self, actions: Mapping[int, Action]) -> bool:
        galaxy, seats = self.galaxy, self.setup.seats
        self.obeyed = {}
        for turn in range(seats):
            seat = (self.tick + turn) % seats  # who goes first matters in diplomacy, so it goes round
            if order := actions.get(seat):
                self._give(seat, order)
            self.allowances[seat].refill()
        galaxy.pass_tick()
        return any(map(galaxy.hostile, galaxy.fleets))

    def _give(self, seat: int, order: Action) -> None:
        if fault := orders.fault(self.galaxy, seat, order):
            self.ignore(seat, fault)
        elif not self.allowances[seat].spend():
            self.ignore(seat, f"more than {rules.ORDERS_A_MINUTE} orders a minute.")
        else:
            orders.obey(self.galaxy, seat, order)
            self.obeyed[seat] = order

    @property
    def decided(self) -> bool:
        first, *others = self.galaxy.alive()
        return not others or others == [self.galaxy.factions[first].ally]

    def scores(self) -> list[int]:
        """Allies win together, so each has the planets of both."""
        factions = self.galaxy.factions
        return [
            faction.planets + (0 if faction.ally == rules.NOBODY else factions[faction.ally].planets)
            for faction in factions
        ]

    def state(self) -> Any:
        galaxy = self.galaxy
        return [
            [[each.owner, each.ships, each.shield, each.upgrade, each.route] for each in galaxy.planets],
            [list(astuple(fleet)) for fleet in galaxy.fleets],
            [
                [*each.levels.values(), *each.points.values(), each.rival, each.ally]
                for each in galaxy.factions
            ],
        ]

    def info(self, seat: int) -> dict[str, Any]:
        chart = self.galaxy.chart
        planets = [
            {"x": x, "y": y, "size": size, "neighbours": list(lanes), "distances": list(lanes.values())}
            for (x, y), size, lanes in zip(chart.places, chart.sizes, chart.lanes, strict=True)
        ]
        return {
            "seat": seat,
            "seed": self.setup.seed_for(seat),
            "map": {"name": self.setup.map, "planets": planets, "homes": list(self.galaxy.homes)},
            "rules": {
                "game": rules.ID,
                "ticks": self.setup.ticks,
                "tick_rate": rules.TICK_RATE,
                "orders_a_minute": rules.ORDERS_A_MINUTE,
            },
        }

    def observe(self, seat: int, pixels: bool = False) -> Observation:
        galaxy, tick = self.galaxy, self.tick
        own = galaxy.factions[seat]
        seen: Observation = {
            "tick": tick,
            "planets": [
                {
                    "owner": p.owner,
                    "ships": p.ships,
                    "shield": p.shield,
                    "upgrade": p.upgrade,
                    "route": p.route,
                }
                for p in galaxy.planets
            ],
            "fleets": [
                {
                    "owner": fleet.owner,
                    "ships": fleet.ships,
                    "planet": fleet.planet,
                    "target": fleet.target,
                    "ticks": fleet.arrives - tick,
                }
                for fleet in galaxy.fleets
            ],
            "factions": [
                {
                    "planets": faction.planets,
                    "ships": ships,
                    "research": sum(faction.levels.values()),
                    "rival": faction.rival,
                    "ally": faction.ally,
                }
                for faction, ships in zip(galaxy.factions, galaxy.ships(), strict=True)
            ],
            "levels": dict(own.levels),
            "topic": own.topic,
            "progress": own.progress(own.topic) if own.topic else 0,
            "offers": [other for other, faction in enumerate(galaxy.factions) if faction.offered == seat],
            "offered": own.offered,
            "orders_left": self.allowances[seat].left,
        }
        if pixels:
            from humanness.arena.planets.clip import thumbnail

            seen["pixels"] = thumbnail(galaxy, seat)
        return seen

    def picture(self, seat: int, view: str, phase: float, size: Size | None = None) -> Frame:
        from humanness.arena.planets.clip import clip_frame

        return clip_frame(self.galaxy, seat, phase, size or rules.CLIP_SIZE)

    def controls(self, seat: int) -> Controls:
        from humanness.arena.planets.controls import PlanetsControls

        return PlanetsControls(self.galaxy, seat, self.allowances[seat], self.setup.ticks)
