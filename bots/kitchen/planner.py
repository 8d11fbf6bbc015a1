"""`planner`: takes the shortest way to its next chore, and gives way where two cooks cannot pass."""

import random
from typing import Any

from .chores import Chore, Chores
from .floor import FAR, STEPS, USE, Cell, beside, floor_of
from .scene import Cook, Scene, read_scene

TRUST = 40  # ticks for which a partner whose hands have not changed is still counted on
PLANTED = 12  # ticks after which a partner who has not moved is planned around
DETOUR = 12  # ticks for which a decision to go round holds
SLIP = 0.02  # of ticks are skipped, or on some maps every match would be the same


class Planner:
    def __init__(self, info: dict[str, Any]) -> None:
        self._floor = floor_of(tuple(info["map"]["rows"]))
        self._seat = info["seat"]
        self._dice = random.Random(info["seed"])
        self._last: Scene | None = None
        self._bumped = False
        self._still = 0  # ticks since the partner changed cell
        self._idle = 0  # ticks since the partner's hands changed
        self._detour = 0  # ticks left
        self._deed: str | None = None

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        deed = self.choose(read_scene(observation), self._deed)
        self._deed = None if self._dice.random() < SLIP else deed
        return {"do": self._deed} if self._deed else {}

    def choose(self, scene: Scene, done: str | None) -> str | None:
        """Call it on every tick. `done` is what the cook really did on the last."""
        self._remember(scene, done)
        shut = scene.partner.cell if self._still > PLANTED else None
        chore = Chores(self._floor, scene, self._idle < TRUST, shut).next()
        if chore and chore.now and beside(*scene.me.pose) == chore.target:
            return USE
        if self._bumped and self._dice.random() < 0.5:
            return None  # two who step for one cell would otherwise do so for ever
        theirs = Chores(self._floor, scene.swapped(), helped=True).next()
        if not (chore and chore.now):
            return self._wait(scene, chore, theirs)
        return self._walk(scene, chore.target, theirs)

    def _remember(self, scene: Scene, done: str | None) -> None:
        last, self._last = self._last or scene, scene
        self._still = self._still + 1 if scene.partner.cell == last.partner.cell else 0
        self._idle = self._idle + 1 if scene.partner.holds == last.partner.holds else 0
        self._detour = max(self._detour - 1, 0) if scene.me.holds == last.me.holds else 0
        self._bumped = done in STEPS and self._floor.after(last.me.pose, str(done))[0] != scene.me.cell

    def _cost(self, cook: Cook, target: Cell, taken: Cell) -> int:
        """How much longer a cook's way is because that cell is taken."""
        return self._floor.distance(cook.pose, target, taken) - self._floor.distance(cook.pose, target)

    def _walk(self, scene: Scene, target: Cell, theirs: Chore | None) -> str | None:
        me, partner = scene.me, scene.partner
        if not (mine := self._cost(me, target, partner.cell)):
            self._detour = 0
            return self._step(me, target, partner.cell)
        their_cost = self._cost(partner, theirs.target, me.cell) if theirs and theirs.now else 0
        gives_way = their_cost > 0 and (mine, self._seat) < (their_cost, 1 - self._seat)
        if (
            self._floor.distance(me.pose, target, partner.cell) == FAR
        ):  # the partner is where this cook must stand
            if (gives_way and self._still < PLANTED) or (self._still > 4 and self._pushed(scene)):
                return self._aside(scene)
        else:
            if self._still > mine + self._dice.randrange(3):
                self._detour = DETOUR
            if gives_way or self._detour:
                return self._step(me, target, partner.cell)
        way = self._step(me, target, None)
        if way and self._still > 1 and beside(me.cell, way) == partner.cell and me.facing == way:
            return None
        return way

    def _wait(self, scene: Scene, chore: Chore | None, theirs: Chore | None) -> str | None:
        """As near to the chore as is possible without being in the partner's way."""
        me, partner = scene.me, scene.partner

        def hinders(cell: Cell) -> bool:
            return bool(
                theirs and theirs.now and self._idle < TRUST and self._cost(partner, theirs.target, cell)
            )

        if hinders(me.cell) or self._pushed(scene):
            return self._aside(scene)
        way = self._step(me, chore.target, partner.cell) if chore else None
        return None if not way or hinders(self._floor.after(me.pose, way)[0]) else way

    def _pushed(self, scene: Scene) -> bool:
        """Whether the partner seems to want this cell. One who merely stands there is not always obeyed."""
        return beside(*scene.partner.pose) == scene.me.cell and self._dice.random() < 0.3

    def _aside(self, scene: Scene) -> str | None:
        me, partner = scene.me, scene.partner
        ways = [way for way in STEPS if self._floor.after(me.pose, way)[0] not in (me.cell, partner.cell)]
        return self._dice.choice(ways) if ways else None

    def _step(self, me: Cook, target: Cell, shut: Cell | None) -> str | None:
        """Any of the steps that lead nearer."""
        floor = self._floor
        steps = floor.distance(me.pose, target, shut)
        ways = [way for way in STEPS if floor.distance(floor.after(me.pose, way), target, shut) < steps]
        return self._dice.choice(ways) if ways else None
