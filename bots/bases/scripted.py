"""`scripted`: the script in figures 3.2 to 3.7 of Olofsson and Andersson."""

import random
from typing import Any

from .orders import Orders, Place, Thing, nearest, place, touch

PLANS = (("enemy",), ("neutral",), ("neutral", "enemy"), ("neutral", "neutral"))  # whose bases to go for


class Scripted:
    def __init__(self, info: dict[str, Any]) -> None:
        self.dice = random.Random(info["seed"])
        self._guards: dict[Place, int] = {}  # by base, the defender that protects it
        self._duels: dict[int, int] = {}  # by defender, the enemy that it was last set on

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        units, enemies, bases = observation["units"], observation["enemies"], observation["bases"]
        defenders = [unit for unit in units if unit["kind"] == "defender"]
        protected = self._post_guards(defenders, [base for base in bases if base["owner"] == "own"])
        orders = Orders(observation, "attacker" if protected else "defender")
        posts = {guard: base for base, guard in self._guards.items()}
        fighting = {unit["id"] for unit in defenders if self._defend(unit, enemies, orders)}
        free = []
        for unit in (unit for unit in units if unit["id"] not in fighting):
            if post := posts.get(unit["id"]):
                astray = place(unit) != post and (unit["id"] in self._duels or not unit["busy"])
                if astray and orders.send(unit, post):
                    self._duels.pop(unit["id"], None)
            elif not unit["busy"]:
                free.append(unit)
        if free:
            self._take_the_offensive(free, enemies, bases, orders)
        return orders.action()

    def _post_guards(self, defenders: list[Thing], bases: list[Thing]) -> bool:
        """Give each base that lacks one the nearest idle defender. Returns whether all are protected."""
        alive, held = {unit["id"] for unit in defenders}, set(map(place, bases))
        self._guards = {
            base: guard for base, guard in self._guards.items() if base in held and guard in alive
        }
        for unit in defenders:
            if unit["busy"] or unit["id"] in self._guards.values():
                continue
            if bare := [base for base in bases if place(base) not in self._guards]:
                self._guards[place(nearest(unit, bare))] = unit["id"]
        return len(self._guards) == len(bases)

    def _defend(self, unit: Thing, enemies: list[Thing], orders: Orders) -> bool:
        """Set a defender on an enemy next to it. Returns whether there is one."""
        near = [enemy for enemy in enemies if touch(unit, enemy)]
        engaged = unit["busy"] and any(enemy["id"] == self._duels.get(unit["id"]) for enemy in near)
        if near and not engaged and orders.send(unit, place(near[0])):
            self._duels[unit["id"]] = near[0]["id"]
        return bool(near)

    def _take_the_offensive(
        self, free: list[Thing], enemies: list[Thing], bases: list[Thing], orders: Orders
    ) -> None:
        half = (len(free) + 1) // 2
        for owner in self.dice.choice(PLANS):
            if found := [base for base in bases if base["owner"] == owner]:
                where = place(self.dice.choice(found))
                for unit in free[:half]:
                    orders.send(unit, where)
                free = free[half:]
        for unit in free:
            orders.send(unit, place(self.dice.choice(enemies)))
