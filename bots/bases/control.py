"""`control`: plainly robotic. On a fixed beat it sends all its units to the next base of a fixed round."""

from typing import Any

from .orders import Thing, nearest

BEAT = 20  # ticks
STOPS = 3


class Control:
    def __init__(self, info: dict[str, Any]) -> None:
        self._round: list[Thing] = []

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        bases = observation["bases"]
        if not self._round:
            self._round = [nearest(observation["units"][0], bases)]
            while len(self._round) < STOPS:
                self._round.append(
                    nearest(self._round[0], (base for base in bases if base not in self._round))
                )
        beats, rest = divmod(observation["tick"], BEAT)
        if rest:
            return {}
        stop = self._round[(beats + 1) % STOPS]
        return {
            "orders": [
                {"units": [unit["id"] for unit in observation["units"]], "x": stop["x"], "y": stop["y"]}
            ]
        }
