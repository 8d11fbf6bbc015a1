"""What a cook should do next. It is worked out afresh from each scene, so any partner may upset it."""

from collections.abc import Iterable
from typing import NamedTuple

from .floor import FAR, Cell, Floor
from .scene import ONIONS, Scene

FULLER = 4  # each onion in a pot is worth this many steps, so that one soup starts before two are half made
PASSING = 4  # steps that passing an onion over a counter must save
AT_THE_POTS = 4  # steps from one


class Chore(NamedTuple):
    """A place to use."""

    target: Cell
    now: bool = True  # or else to wait at


class Chores:
    """`helped` says whether the partner can be counted on to finish what it has begun."""

    def __init__(self, floor: Floor, scene: Scene, helped: bool, shut: Cell | None = None) -> None:
        self._floor, self._scene, self._helped, self._shut = floor, scene, helped, shut
        self._me, self._partner = scene.me, scene.partner
        cooks = helped and floor.nearest(scene.partner.pose, floor.pots) < FAR
        self._coming = scene.partner.holds if cooks else None
        self._partner_free = cooks and not scene.partner.holds
        self._room = sum(ONIONS - onions for onions in scene.onions.values())

    def next(self) -> Chore | None:
        if self._floor.nearest(self._me.pose, self._floor.pots) == FAR:
            return self._supply()
        match self._me.holds:
            case "soup":
                return self._nearest(self._floor.hatches)
            case "onion":
                return self._with_onion()
            case "dish":
                return self._with_dish()
        return self._with_nothing()

    def _steps(self, target: Cell) -> int:
        """A place that only the partner keeps the cook from is far, but still within reach."""
        if (steps := self._floor.distance(self._me.pose, target)) == FAR:
            return FAR
        return min(self._floor.distance(self._me.pose, target, self._shut), steps + FAR // 2)

    def _nearest(self, targets: Iterable[Cell], now: bool = True) -> Chore | None:
        target = min(targets, key=self._steps, default=None)
        return Chore(target, now) if target and self._steps(target) < FAR else None

    def _sources(self, item: str) -> list[Cell]:
        return [*self._scene.counters_with(item), *self._floor.stores[item]]

    def _fetch(self, item: str) -> Chore | None:
        """From where the whole way, there and on to a pot, is shortest."""
        floor, ways = self._floor, []
        for rank, source in enumerate(self._sources(item)):
            if (steps := self._steps(source)) < FAR:
                onward = floor.nearest(floor.arrival(self._me.pose, source), floor.pots)
                if not (item == "onion" and self._passes(source, onward)):
                    ways.append((steps + onward, rank, source))
        return Chore(min(ways)[-1]) if ways else None

    def _passes(self, counter: Cell, walk: int) -> bool:
        """Whether a partner at the pots would take an onion from there sooner than this cook could walk it over."""
        floor = self._floor
        if not self._helped or floor.nearest(self._partner.pose, floor.pots) > AT_THE_POTS:
            return False
        return any(floor.nearest(pose, floor.pots) + PASSING <= walk for pose in floor.stands(counter))

    def _free_counters(self) -> list[Cell]:
        return [cell for cell in self._floor.counters if cell not in self._scene.lying]

    def _shared(self, counters: Iterable[Cell]) -> list[Cell]:
        distance = self._floor.distance
        return [
            cell
            for cell in counters
            if max(distance(self._me.pose, cell), distance(self._partner.pose, cell)) < FAR
        ]

    def _put_down(self) -> Chore | None:
        """Where the partner passes nothing over, if there is such a place."""
        free = self._free_counters()
        shared = self._shared(free)
        return self._nearest(cell for cell in free if cell not in shared) or self._nearest(free)

    def _with_onion(self) -> Chore | None:
        scene = self._scene
        if pots := scene.open_pots():
            pot = min(pots, key=lambda pot: self._steps(pot) - FULLER * scene.onions[pot])
            return self._pass_over(pot) or Chore(pot)
        if self._coming == "dish" or self._partner_free:
            return Chore(min(scene.waits, key=scene.waits.__getitem__), now=False)
        return self._put_down()

    def _pass_over(self, pot: Cell) -> Chore | None:
        walk = self._floor.distance(self._me.pose, pot)
        if walk <= PASSING or len(self._scene.counters_with("onion")) >= ONIONS:
            return None
        return self._nearest(
            cell for cell in self._free_counters() if self._passes(cell, walk - self._steps(cell))
        )

    def _with_dish(self) -> Chore | None:
        scene = self._scene
        if scene.waits:
            pot = min(scene.waits, key=lambda pot: max(self._steps(pot), scene.waits[pot]))
            return Chore(pot, now=not scene.waits[pot])
        fullest = max(scene.onions, key=scene.onions.__getitem__)
        if self._coming == "onion" and scene.onions[fullest] == ONIONS - 1:
            return Chore(fullest, now=False)
        return self._put_down()

    def _with_nothing(self) -> Chore | None:
        if soup := self._nearest(self._scene.counters_with("soup")):
            return soup
        onions = self._room - (self._coming == "onion")
        dishes = len(self._scene.waits) - (self._coming == "dish")
        if dishes > 0 and not (onions > 0 and self._can_wait_for_dish()):
            wanted = ["dish", "onion"] if onions > 0 else ["dish"]
        elif onions > 0:
            wanted = ["onion", "dish"] if dishes > 0 else ["onion"]
        else:
            wanted = ["onion" if self._coming == "dish" else "dish"]
        return next(filter(None, map(self._fetch, wanted)), None) or self._make_room()

    def _can_wait_for_dish(self) -> bool:
        """Whether the soup needs a while yet, or the partner is better placed to serve it."""
        floor, dishes = self._floor, self._sources("dish")
        mine = floor.nearest(self._me.pose, dishes)
        if self._partner_free and floor.nearest(self._partner.pose, dishes) < mine:
            return True
        return min(self._scene.waits.values()) > mine + 10

    def _make_room(self) -> Chore | None:
        """Nothing that is needed is in reach: wait for it at the counters, and clear one if they are all taken."""
        shared = self._shared(self._floor.counters)
        free = [cell for cell in shared if cell not in self._scene.lying]
        return self._nearest(free, now=False) if free else self._nearest(shared)

    def _supply(self) -> Chore | None:
        """For the cook who cannot reach a pot."""
        scene, holds = self._scene, self._me.holds
        shared = self._shared(self._floor.counters)
        free = [cell for cell in shared if cell not in scene.lying]
        passed = [self._partner.holds, *(scene.lying.get(cell) for cell in shared)]
        onions, dishes = self._room - passed.count("onion"), len(scene.waits) - passed.count("dish")
        if holds:
            if free:
                return self._nearest(free)
            lacking = {"onion": self._room, "dish": len(scene.waits)}
            if any(lacking.get(item or "") for item in passed) or lacking.get(holds):
                return self._nearest(shared, now=False)
            return self._put_down()
        if dishes > 0 and (onions <= 0 or min(scene.waits.values()) < 12):
            item = "dish"
        else:
            item = "onion" if onions > 0 or "dish" in passed else "dish"
        return self._nearest(cell for cell in self._sources(item) if cell not in shared)
