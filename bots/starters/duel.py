"""A duel bot to start from. It runs between items, and fights whoever it sees.

Judges will spot it: it reacts at once, never overshoots and never hesitates. Those are the things to change.
The keys of `info`, observations and actions are in docs/games/duel.md of Humanness.
"""

import math
import random
from typing import Any

FAVOURITES = {"plasma_gun": "cells", "chaingun": "bullets", "shotgun": "shells", "pistol": "bullets"}
TURN_SPEED = 12  # degrees a tick


class Bot:
    def __init__(self, info: dict[str, Any]) -> None:
        self.dice = random.Random(info["seed"])
        self.walls = info["map"]["walls"]
        self.items = info["map"]["items"]
        self.goal = self.items[0]
        self.give_up = 0  # the tick at which to pick another goal
        self.dodge = 1
        self.last_turn = 0.0

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        me = observation
        if not me["alive"]:
            self.give_up, self.last_turn = 0, 0
            return {}
        opponent = next((thing for thing in me["visible"] if thing["kind"] == "opponent"), None)
        action = self.fight(me, opponent) if opponent else self.roam(me)
        loaded = (name for name, ammo in FAVOURITES.items() if name in me["weapons"] and me["ammo"][ammo])
        return action | {"weapon": next(loaded, "fist")}

    def fight(self, me: dict[str, Any], opponent: dict[str, Any]) -> dict[str, Any]:
        if self.dice.random() < 0.05:
            self.dodge = -self.dodge
        self.give_up = 0
        return {
            "turn": self.turn_to(me, opponent),
            "fire": abs(opponent["bearing"]) < 6,
            "forward": int(opponent["distance"] > 250),
            "strafe": self.dodge,
        }

    def roam(self, me: dict[str, Any]) -> dict[str, Any]:
        if me["tick"] >= self.give_up or distance(me, self.goal) < 32:
            near = [item for item in self.items if distance(me, item) > 48 and self.can_run(me, item)]
            new_weapons = [
                item for item in near if item["kind"] == "weapon" and item["name"] not in me["weapons"]
            ]
            self.goal = self.dice.choice(new_weapons or near or self.items)
            self.give_up = me["tick"] + 25 + int(distance(me, self.goal) / 8)
        turn = self.turn_to(me, self.goal)
        return {"turn": turn, "forward": int(abs(turn) < TURN_SPEED)}

    def turn_to(self, me: dict[str, Any], place: dict[str, Any]) -> float:
        heading = math.degrees(math.atan2(place["y"] - me["y"], place["x"] - me["x"]))
        # Actions land a tick late, so the last turn does not show in the angle yet.
        bearing = (me["angle"] - self.last_turn - heading + 180) % 360 - 180
        self.last_turn = max(-TURN_SPEED, min(TURN_SPEED, bearing))
        return self.last_turn

    def can_run(self, me: dict[str, Any], place: dict[str, Any]) -> bool:
        """Whether no wall crosses the straight line there."""
        path = (me["x"], me["y"], place["x"], place["y"])
        return not any(straddles(path, wall) and straddles(wall, path) for wall in self.walls)


def distance(a: dict[str, Any], b: dict[str, Any]) -> float:
    return math.hypot(a["x"] - b["x"], a["y"] - b["y"])


def straddles(segment: tuple[float, ...], line: tuple[float, ...]) -> bool:
    """Whether the ends of `segment` lie on opposite sides of `line`."""
    x1, y1, x2, y2 = line
    first, second = ((x2 - x1) * (y - y1) > (y2 - y1) * (x - x1) for x, y in (segment[:2], segment[2:]))
    return first != second
