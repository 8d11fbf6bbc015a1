"""`control`: plainly robotic. Every two seconds its next planet sends half its ships to the emptiest neighbour."""

from typing import Any


class Control:
    def __init__(self, info: dict[str, Any]) -> None:
        self._seat, self._period = info["seat"], 2 * info["rules"]["tick_rate"]
        self._neighbours = [planet["neighbours"] for planet in info["map"]["planets"]]
        self._last = -1

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        if observation["tick"] % self._period:
            return {}
        planets = observation["planets"]
        manned = [
            index for index, each in enumerate(planets) if each["owner"] == self._seat and each["ships"]
        ]
        if not manned:
            return {}
        self._last = next((index for index in manned if index > self._last), manned[0])
        target = min(
            self._neighbours[self._last],
            key=lambda other: (planets[other]["owner"] == self._seat, planets[other]["ships"]),
        )
        return {"order": "send", "planet": self._last, "target": target, "percent": 50}
