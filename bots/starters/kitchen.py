"""A kitchen bot to start from. It fetches whatever the pots need, by the shortest way.

Judges will spot it: its pauses are few and short, it never misses, it takes little notice of its partner, and it
steps at random when the way is blocked. Those are the things to change.
The keys of `info`, observations and actions are in docs/games/kitchen.md of Humanness.
"""

import random
from typing import Any

Cell = tuple[int, int]
STEPS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
SOURCES = {"onion": "O", "dish": "D"}


class Bot:
    def __init__(self, info: dict[str, Any]) -> None:
        self.dice = random.Random(info["seed"])
        self.marks = {(x, y): mark for y, row in enumerate(info["map"]["rows"]) for x, mark in enumerate(row)}
        self.expected: Cell | None = None  # where the last step should have led

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        you, partner = observation["you"], place(observation["partner"])
        here, expected, self.expected = place(you), self.expected, None
        if self.dice.random() < 0.1:
            return {}  # or two cooks who dodge each other could do so in step for ever
        if expected not in (None, here) and self.dice.random() < 0.5:
            return {"do": self.dice.choice(list(STEPS))}
        # Round the partner if there is a way, and else towards them.
        for routes in self.routes(here, blocked=partner), self.routes(here):
            if goals := [routes[cell] for cell in self.goals(observation) if cell in routes]:
                route = min(goals, key=len)
                if route == [you["facing"]]:
                    return {"do": "use"}
                self.expected = beside(here, route[0]) if len(route) > 1 else None
                return {"do": route[0]}
        return {"do": self.dice.choice(list(STEPS))}  # so as not to stand in the way

    def goals(self, observation: dict[str, Any]) -> list[Cell]:
        """The cells at which a use would help."""
        holds = observation["you"]["holds"]
        ours, theirs = (self.routes(place(observation[cook])) for cook in ("you", "partner"))
        lying = {place(counter): counter["item"] for counter in observation["counters"]}
        free = [cell for cell in self.marked("X") if cell not in lying]
        pots = [pot for pot in observation["pots"] if place(pot) in ours]
        hungry = [place(pot) for pot in pots if pot["onions"] < 3]
        full = [place(pot) for pot in pots if pot["onions"] == 3]
        if not pots:  # only the partner can cook, so keep an onion and a dish within their reach
            if holds:
                return [cell for cell in free if cell in theirs]
            return [
                cell for item in SOURCES if item not in lying.values() for cell in self.marked(SOURCES[item])
            ]
        if holds:
            return {"onion": hungry, "dish": full, "soup": self.marked("S")}[holds] or free
        wanted = "dish" if full and (observation["partner"]["holds"] != "dish" or not hungry) else "onion"
        return self.marked(SOURCES[wanted]) + [cell for cell, item in lying.items() if item == wanted]

    def marked(self, mark: str) -> list[Cell]:
        return [cell for cell in self.marks if self.marks[cell] == mark]

    def routes(self, start: Cell, blocked: Cell | None = None) -> dict[Cell, list[str]]:
        """The fewest moves that step onto each floor cell within reach, or that face each other cell."""
        routes: dict[Cell, list[str]] = {start: []}
        floor = [start]
        for cell in floor:
            for way in STEPS:
                if (ahead := beside(cell, way)) not in routes and ahead != blocked:
                    routes[ahead] = [*routes[cell], way]
                    if self.marks[ahead] == ".":
                        floor.append(ahead)
        return routes


def place(thing: dict[str, Any]) -> Cell:
    return thing["x"], thing["y"]


def beside(cell: Cell, way: str) -> Cell:
    return cell[0] + STEPS[way][0], cell[1] + STEPS[way][1]
