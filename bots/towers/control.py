"""`control`: plainly robotic. It sends pikemen in file along one line to the tower, and heeds nothing else."""

from typing import Any

from .commander import Commander, Seen
from .terrain import Tile


class Control(Commander):
    def __init__(self, info: dict[str, Any]) -> None:
        super().__init__(info)
        self.walks_first = 0

    def recruit(self, seen: Seen) -> str:
        return "pikeman"

    def goal(self, seen: Seen, unit: Seen) -> Tile:
        return self.terrain.centres["attack"]

    def pick(self, tiles: list[Tile]) -> Tile:
        return tiles[0]
