"""The state of a match, and the rules of one tick."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

from humanness.arena.bases import rules
from humanness.arena.bases.grid import Ways, touch
from humanness.arena.bases.maps import Map


@dataclass(eq=False, slots=True)
class Unit:
    id: int
    seat: int
    kind: str
    cell: int
    born: int  # ticks played by then
    before: int  # its cell a tick ago
    facing: int  # its last step or blow, as a difference of cells
    health: int = rules.HEALTH
    goal: int | None = None  # the cell that it was sent to
    target: "Unit | None" = None  # or the enemy
    foe: "Unit | None" = None  # an enemy that got in its way, and comes before either
    held_up: int = 0  # ticks in which idle friends have stood in its way, since it last got nearer
    # What it has done:
    ticks: int = 0
    kills: int = 0
    dealt: int = 0
    taken: int = 0
    healed: int = 0
    moves: int = 0
    captures: int = 0

    @property
    def busy(self) -> bool:
        return self.goal is not None or self.target is not None


@dataclass(eq=False, slots=True)
class Base:
    cell: int
    owner: int | None
    progress: int = 0  # ticks towards its next unit


class Battle:
    def __init__(self, ground: Map, seed: int) -> None:
        self.grid = ground.grid
        self.dice = random.Random(seed)
        self.tick = 0
        self.bases = [Base(cell, index if index < 2 else None) for index, cell in enumerate(ground.bases)]
        self.spawn = [rules.ATTACKER, rules.ATTACKER]
        self.armies: list[dict[int, Unit]] = [{}, {}]  # the living, by id
        self.enlisted: list[list[Unit]] = [[], []]  # the dead too
        self.at: dict[int, Unit] = {}
        # Of the last tick:
        self.blows: list[tuple[Unit, Unit]] = []
        self.fallen: list[Unit] = []
        self.captured: list[Base] = []
        for seat in (0, 1):
            for kind in ground.army:
                self.enlist(seat, kind, self.bases[seat].cell)

    def enlist(self, seat: int, kind: str, near: int) -> Unit:
        cell = next(cell for cell in self.grid.around(near, seat) if cell not in self.at)
        unit = Unit(2 * len(self.enlisted[seat]) + seat, seat, kind, cell, self.tick, cell, -1 if seat else 1)
        self.armies[seat][unit.id] = self.at[cell] = unit
        self.enlisted[seat].append(unit)
        return unit

    def send(self, units: Iterable[Unit], cell: int) -> None:
        """To a cell of grass, or after the enemy that stands there."""
        there = self.at.get(cell)
        for unit in units:
            unit.foe, unit.held_up = None, 0
            unit.goal, unit.target = (None, there) if there and there.seat != unit.seat else (cell, None)

    @property
    def decided(self) -> bool:
        return not all(self.armies)

    def holdings(self, seat: int) -> tuple[int, int, int]:
        """Units, bases and health."""
        army = self.armies[seat].values()
        return len(army), sum(base.owner == seat for base in self.bases), sum(unit.health for unit in army)

    def points(self) -> list[int]:
        """A seat that has destroyed the other has most units and most health, and so wins on these too."""
        pairs = list(zip(self.holdings(0), self.holdings(1), strict=True))
        return [sum(pair[seat] > pair[1 - seat] for pair in pairs) for seat in (0, 1)]

    def step(self) -> None:
        """All blows fall at once. Then a coin says which seat walks first, and so gets a cell that both want."""
        self.tick += 1
        self.blows, self.captured = [], []
        first = int(self.dice.random() < 0.5)
        walkers = []
        for turn, seat in enumerate((first, 1 - first)):
            for unit in self.armies[seat].values():
                unit.ticks += 1
                came_from, unit.before = unit.before, unit.cell
                if unit.busy and (walk := self._decide(unit)):
                    # The nearest to their goals go first, so that a column does not wait for itself.
                    steps = self.grid.steps_to(walk[0])[unit.cell]
                    walkers.append((turn, steps, unit.id, unit, came_from, walk[1]))
        self._fight()
        for _, _, _, unit, came_from, ways in sorted(walkers):
            if unit.health > 0:
                self._walk(unit, came_from, ways)
        self._tend_bases(first)

    def _decide(self, unit: Unit) -> tuple[int, Ways] | None:
        """Add the unit's blow to `blows`, or say where it would walk."""
        if unit.foe and unit.foe.health <= 0:
            won, unit.foe = unit.foe.cell, None
            if touch(unit.cell, won) and won not in self.at:
                return won, ([won], [])
        if unit.target and unit.target.health <= 0:
            unit.goal, unit.target = unit.target.cell, None
        quarry = unit.foe or unit.target
        if quarry and touch(unit.cell, quarry.cell):
            self.blows.append((unit, quarry))
            return None
        goal = quarry.cell if quarry else unit.goal
        if goal is None or goal == unit.cell:
            unit.goal = None
            return None
        ways = self.grid.ways(unit.cell, goal)
        for cell in ways[0]:
            if not (other := self.at.get(cell)):
                break
            if other.seat != unit.seat:
                unit.foe = other
                self.blows.append((unit, other))
                return None
        return goal, ways

    def _fight(self) -> None:
        for unit, victim in self.blows:
            damage = rules.DAMAGE[unit.kind][victim.kind]
            victim.health -= damage
            victim.taken += damage
            unit.dealt += damage
            unit.facing = victim.cell - unit.cell
        self.fallen = []
        for unit, victim in self.blows:
            if victim.health <= 0:
                unit.kills += 1
                if self.armies[victim.seat].pop(victim.id, None):
                    del self.at[victim.cell]
                    self.fallen.append(victim)

    def _walk(self, unit: Unit, came_from: int, ways: Ways) -> None:
        quarry = unit.foe or unit.target
        if quarry and quarry.cell != quarry.before:
            if touch(unit.cell, quarry.cell):
                return
            # Two that each made for where the other had been could circle a lake for ever.
            ways = self.grid.ways(unit.cell, quarry.cell)
        nearer, level = ways
        for cell in nearer:
            if not (other := self.at.get(cell)):
                unit.held_up = 0
                self._move(unit, cell)
                return
            if other.seat != unit.seat:
                return  # It came in this tick, and is fought in the next if it is still there.
        if unit.goal is not None and not quarry and not any(self.at[cell].busy for cell in nearer):
            unit.held_up += 1
            near = self.grid.steps_to(unit.goal)[unit.cell] <= rules.CROWD
            if (near and unit.goal in self.at) or unit.held_up >= rules.PATIENCE:
                unit.goal = None
                return
        if aside := [cell for cell in level if cell != came_from and cell not in self.at]:
            self._move(unit, aside[0])

    def _move(self, unit: Unit, cell: int) -> None:
        del self.at[unit.cell]
        self.at[cell] = unit
        unit.facing, unit.cell = cell - unit.cell, cell
        unit.moves += 1
        if cell == unit.goal and not unit.foe:
            unit.goal = None

    def _tend_bases(self, first: int) -> None:
        due = []
        for base in self.bases:
            unit = self.at.get(base.cell)
            if unit and unit.health < rules.HEALTH:
                unit.health += rules.HEALING
                unit.healed += rules.HEALING
            if unit and unit.seat != base.owner:
                base.owner, base.progress = unit.seat, 0
                unit.captures += 1
                self.captured.append(base)
            elif (seat := base.owner) is not None:
                base.progress = (base.progress + 1) % rules.SPAWN_TICKS
                if not base.progress:
                    due.append((seat != first, -base.cell if seat else base.cell, seat, base.cell))
        for _, _, seat, cell in sorted(due):
            if not self.decided and len(self.armies[seat]) < rules.MAX_UNITS:
                self.enlist(seat, self.spawn[seat], cell)
