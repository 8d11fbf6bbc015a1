"""`control`: plainly robotic."""

from typing import Any


class Control:
    def __init__(self, info: dict[str, Any]) -> None:
        self._turned = 0.0

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        for thing in observation["visible"]:
            if thing["kind"] == "opponent":
                self._turned = max(-45, min(45, thing["bearing"] - self._turned))
                return {"turn": self._turned, "fire": True, "forward": 1}
        self._turned = 3
        return {"turn": 3 * (observation["tick"] // 40 % 2), "forward": 1}
