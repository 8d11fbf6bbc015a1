"""The state of a kitchen, and what one tick does to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from humanness.arena.kitchen import rules
from humanness.arena.kitchen.rules import Cell


@dataclass
class Cook:
    cell: Cell
    facing: str = "north"
    holds: str | None = None

    @property
    def ahead(self) -> Cell:
        east, south = rules.STEPS[self.facing]
        return self.cell[0] + east, self.cell[1] + south


@dataclass
class Pot:
    onions: int = 0
    cooked: int = 0  # ticks, up to `COOK_TICKS`

    @property
    def ready(self) -> bool:
        return self.cooked >= rules.COOK_TICKS


class Kitchen:
    def __init__(self, map_name: str) -> None:
        marked = rules.MAPS[map_name]
        starts = {mark: (x, y) for y, row in enumerate(marked) for x, mark in enumerate(row)}
        self.rows = [row.replace("1", rules.FLOOR).replace("2", rules.FLOOR) for row in marked]
        self.cells = {(x, y): mark for y, row in enumerate(self.rows) for x, mark in enumerate(row)}
        self.cooks = [Cook(starts["1"]), Cook(starts["2"])]
        self.pots = {cell: Pot() for cell, mark in self.cells.items() if mark == rules.POT}
        self.counters: dict[Cell, str] = {}  # those that hold something
        self.soups = 0

    def step(self, deeds: Sequence[str | None]) -> None:
        """By seat: a direction, a use, or None."""
        for cook, deed in zip(self.cooks, deeds, strict=True):
            if deed == rules.USE:
                self._use(cook)
        self._move(deeds)
        for pot in self.pots.values():
            if pot.onions == rules.ONIONS and not pot.ready:
                pot.cooked += 1

    def _use(self, cook: Cook) -> None:
        cell = cook.ahead
        match self.cells[cell], cook.holds:
            case rules.COUNTER, None:
                cook.holds = self.counters.pop(cell, None)
            case rules.COUNTER, str() as item if cell not in self.counters:
                self.counters[cell], cook.holds = item, None
            case rules.ONION_CRATE, None:
                cook.holds = rules.ONION
            case rules.DISH_RACK, None:
                cook.holds = rules.DISH
            case rules.POT, rules.ONION if self.pots[cell].onions < rules.ONIONS:
                self.pots[cell].onions += 1
                cook.holds = None
            case rules.POT, rules.DISH if self.pots[cell].ready:
                self.pots[cell], cook.holds = Pot(), rules.SOUP
            case rules.HATCH, rules.SOUP:
                self.soups += 1
                cook.holds = None

    def _move(self, deeds: Sequence[str | None]) -> None:
        before, after = [cook.cell for cook in self.cooks], []
        for cook, deed in zip(self.cooks, deeds, strict=True):
            if walks := deed in rules.STEPS:
                cook.facing = str(deed)
            after.append(cook.ahead if walks and self.cells[cook.ahead] == rules.FLOOR else cook.cell)
        if after[0] != after[1] and after != before[::-1]:
            for cook, cell in zip(self.cooks, after, strict=True):
                cook.cell = cell
