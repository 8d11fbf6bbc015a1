"""A planets bot to start from. It takes what it can, and moves the rest of its ships towards the front.

Judges will spot it: it gives an order exactly once a second, never upgrades, never defends and never answers an offer.
Those are the things to change. The keys of `info`, observations and actions are in docs/games/planets.md of Humanness.
"""

from typing import Any

Planets = list[dict[str, Any]]
TOPICS = ("ships", "warp", "shields")
MARGIN = 4  # ships, since a target grows while the fleet is on its way


class Bot:
    def __init__(self, info: dict[str, Any]) -> None:
        self.seat = info["seat"]
        self.pause = info["rules"]["tick_rate"]
        self.neighbours = [planet["neighbours"] for planet in info["map"]["planets"]]

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        planets = observation["planets"]
        mine = [index for index, planet in enumerate(planets) if planet["owner"] == self.seat]
        if observation["tick"] % self.pause or not mine:
            return {}
        unfinished = [topic for topic in TOPICS if observation["levels"][topic] < 5]
        if unfinished and observation["topic"] is None:
            return {"order": "research", "topic": unfinished[0]}
        mine.sort(key=lambda index: -planets[index]["ships"])
        bound_for = {fleet["target"] for fleet in observation["fleets"] if fleet["owner"] == self.seat}
        return self.attack(planets, mine, bound_for) or self.reinforce(planets, mine)

    def attack(self, planets: Planets, mine: list[int], bound_for: set[int]) -> dict[str, Any]:
        for source in mine:
            for target in sorted(self.neighbours[source], key=lambda index: planets[index]["ships"]):
                need = planets[target]["ships"] + planets[target]["shield"] + MARGIN
                if target not in mine and target not in bound_for and planets[source]["ships"] >= need:
                    return send(source, target, 100 * need / planets[source]["ships"] + 20)
        return {}

    def reinforce(self, planets: Planets, mine: list[int]) -> dict[str, Any]:
        steps = self.steps_to_front(mine)
        for source in mine:
            if steps[source] > 1 and planets[source]["ships"] >= 5:
                return send(source, min(self.neighbours[source], key=lambda index: steps[index]), 100)
        return {}

    def steps_to_front(self, mine: list[int]) -> dict[int, int]:
        """By planet: how many lanes away the nearest planet is that is not ours."""
        steps = {index: 0 for index in range(len(self.neighbours)) if index not in mine}
        waiting = list(steps)
        for planet in waiting:
            for other in self.neighbours[planet]:
                if other not in steps:
                    steps[other] = steps[planet] + 1
                    waiting.append(other)
        return steps


def send(source: int, target: int, percent: float) -> dict[str, Any]:
    return {"order": "send", "planet": source, "target": target, "percent": min(100, round(percent))}
