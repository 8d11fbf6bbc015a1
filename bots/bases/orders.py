"""What the bots share: distances, and orders that keep within the allowance."""

from collections.abc import Iterable
from typing import Any

Thing = dict[str, Any]  # a unit or a base, as an observation gives it
Place = tuple[int, int]


def place(thing: Thing) -> Place:
    return thing["x"], thing["y"]


def nearest(unit: Thing, things: Iterable[Thing]) -> Thing:
    """As the crow flies."""
    x, y = place(unit)
    return min(things, key=lambda thing: (thing["x"] - x) ** 2 + (thing["y"] - y) ** 2)


def touch(a: Thing, b: Thing) -> bool:
    return abs(a["x"] - b["x"]) <= 1 and abs(a["y"] - b["y"]) <= 1


class Orders:
    """One tick's action. Units that are sent to the same place share an order."""

    def __init__(self, observation: dict[str, Any], spawn: str) -> None:
        self._spawn = {"spawn": spawn} if spawn != observation["spawn"] else {}
        self._left = observation["orders_left"] - len(self._spawn)
        self._groups: dict[Place, list[int]] = {}

    def send(self, unit: Thing, where: Place) -> bool:
        """False if the allowance does not reach to it."""
        if where not in self._groups and len(self._groups) >= self._left:
            return False
        self._groups.setdefault(where, []).append(unit["id"])
        return True

    def action(self) -> dict[str, Any]:
        orders = [{"units": units, "x": x, "y": y} for (x, y), units in self._groups.items()]
        return {"orders": orders, **self._spawn}
