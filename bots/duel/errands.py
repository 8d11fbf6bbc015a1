"""Where to go when there is nobody to fight: to something useful, or else to look for the opponent."""

import math
import random
from typing import Any

from .geometry import Point
from .navigation import FloorPlan
from .situation import Situation
from .weapons import AMMUNITION, well_armed

RESPAWN = 30 * 35  # ticks until a taken item is back; weapons are never taken away
REACH = 30  # an item this near has been picked up, if it can be
_PLENTY = {"bullets": 60, "shells": 12, "rockets": 4, "cells": 50}


def worth(item: dict[str, Any], seen: dict[str, Any]) -> float:
    """Roughly, how far it is worth running for an item."""
    if item["kind"] == "weapon":
        return 0 if item["name"] in seen["weapons"] else 450 if well_armed(seen) else 3000
    if item["kind"] == "health":
        return 15 * max(0, 90 - seen["health"])
    if item["kind"] == "armour":
        return 4 * max(0, 90 - seen["armour"])
    if not any(AMMUNITION.get(weapon) == item["name"] for weapon in seen["weapons"]):
        return 0
    left = seen["ammo"][item["name"]] / _PLENTY[item["name"]]
    return 2000 if not left else 700 * max(0, 1 - left)


class Errands:
    def __init__(self, info: dict[str, Any], plan: FloorPlan, dice: random.Random) -> None:
        self._plan, self._dice = plan, dice
        self._items = {(item["x"], item["y"]): item for item in info["map"]["items"]}
        self._back_at = dict.fromkeys(self._items, 0)
        self._looked_at = dict.fromkeys(self._items, 0)
        self._missed = 0
        self._goal: Point | None = None
        self._next: Point | None = None

    def goal(self, now: Situation) -> Point:
        if now.tick % 8 == 0:
            self._look_round(now)
        if self._goal and (now.distance(self._goal) < REACH or self._is_gone(now, self._goal)):
            self._back_at[self._goal] = now.tick + (0 if self._is_weapon(self._goal) else RESPAWN)
            self._goal, self._next, self._missed = self.goal_after(now), None, 0
        self._goal = self._goal or self._choose(now, now.position)
        return self._goal

    def goal_after(self, now: Situation) -> Point:
        """The errand that follows the present one."""
        self._next = self._next or self._choose(now, self._goal or now.position)
        return self._next

    def drop(self) -> None:
        """Choose afresh next time, as after a fight."""
        self._goal = self._next = None

    def _is_weapon(self, place: Point) -> bool:
        return bool(self._items[place]["kind"] == "weapon")

    def _in_view(self, now: Situation, place: Point) -> bool:
        return abs(now.bearing(place)) < now.half_view - 10 and self._plan.is_clear(now.position, place, 8)

    def _look_round(self, now: Situation) -> None:
        for place in self._items:
            if self._in_view(now, place):
                self._looked_at[place] = now.tick

    def _is_gone(self, now: Situation, place: Point) -> bool:
        # Nearer, an item slips below the screen or behind the gun; farther, it can fall between pixels.
        if self._is_weapon(place) or not 160 < now.distance(place) < 400 or not self._in_view(now, place):
            return False
        there = any((thing["x"], thing["y"]) == place for thing in now.seen["visible"])
        self._missed = 0 if there else self._missed + 1
        return self._missed > 6

    def _choose(self, now: Situation, start: Point) -> Point:
        seen = now.seen
        if self._goal and self._is_weapon(self._goal):  # plan as if it were already in hand
            name = self._items[self._goal]["name"]
            ammo = seen["ammo"] | {AMMUNITION[name]: _PLENTY[AMMUNITION[name]]}
            seen = seen | {"weapons": [*seen["weapons"], name], "ammo": ammo}
        others = [place for place in self._items if place != self._goal]

        def gain(place: Point) -> float:
            detour = 1 if self._plan.is_clear(start, place) else 1.4
            value = worth(self._items[place], seen) * (self._back_at[place] <= now.tick)
            return value - math.dist(start, place) * detour * self._dice.uniform(0.85, 1.15)

        best_gain, best = max((gain(place), place) for place in others)
        if best_gain > 0:
            return best
        # The opponent is likeliest to be where nobody has looked for longest.
        far = [place for place in others if math.dist(start, place) > 400] or others
        return min(far, key=lambda place: self._looked_at[place] + self._dice.uniform(0, 70))
