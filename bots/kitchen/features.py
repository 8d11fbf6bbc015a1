"""What the clone's network is told: the situation, and what each option would do in it.

Nothing here says what is worth doing. That is learnt.
"""

from collections.abc import Sequence
from functools import lru_cache

from .floor import FAR, STEPS, USE, Cell, Floor, Pose, beside
from .scene import COOK_TICKS, ONIONS, Scene

OPTIONS = (*STEPS, USE, None)
HANDS = (None, "onion", "dish", "soup")
PAUSES = (1, 2, 3, 4, 6, 10, 20)  # in ticks

Places = list[tuple[Cell, ...]]


@lru_cache(maxsize=20_000)
def _bearing(
    floor: Floor, pose: Pose, targets: tuple[Cell, ...], shut: Cell | None
) -> tuple[int, tuple[bool, ...]]:
    """How far the nearest target is, and for each option whether it leads nearer or is at one."""
    steps = floor.nearest(pose, targets, shut)
    nearer = (floor.nearest(floor.after(pose, way), targets, shut) < steps for way in STEPS)
    return steps, (*nearer, *[not steps and not shut] * 2)


@lru_cache(maxsize=5_000)
def _footing(floor: Floor, pose: Pose, partner: Pose) -> tuple[tuple[bool, ...], ...]:
    """For each step: is it straight on, or back, or into a fixture, the partner, or the partner's way?"""
    cell, facing = pose
    return tuple(
        (
            way == facing,
            beside(ahead := beside(cell, way), facing) == cell,
            ahead not in floor.cells,
            ahead == partner[0],
            ahead == beside(*partner),
        )
        for way in STEPS
    )


class Features:
    """Follows one cook through a match. On each tick, call `of` and then `did`."""

    def __init__(self, floor: Floor, maps: Sequence[bool]) -> None:
        self._floor, self._maps = floor, list(maps)
        self._islands = [cell for cell in floor.counters if len(floor.stands(cell)) > 1]
        self._scene: Scene | None = None
        self._last: str | None = None  # the last action
        self._expected: Cell | None = None  # where it should have led
        self._paused = self._earlier_pause = self._partner_still = 0

    def did(self, deed: str | None) -> None:
        if deed and self._scene:
            me = self._scene.me
            self._expected = me.cell if deed == USE else self._floor.after(me.pose, deed)[0]
            self._last, self._earlier_pause, self._paused = deed, self._paused, 0
        else:
            self._paused += 1

    def of(self, scene: Scene) -> tuple[list[float], list[list[float]]]:
        """The situation, and a row for each of `OPTIONS`."""
        moved = self._scene is None or self._scene.partner.cell != scene.partner.cell
        self._scene, self._partner_still = scene, 0 if moved else self._partner_still + 1
        places = self._places(scene)
        floor, pose = self._floor, scene.me.pose
        steps, nearer = zip(*[_bearing(floor, pose, targets, None) for targets in places], strict=True)
        around = [_bearing(floor, pose, targets, scene.partner.cell)[1] for targets in places[:3]]
        ready = (scene.waits.get(beside(*pose)) == 0, False, False, False, False)
        footings = (*_footing(floor, pose, scene.partner.pose), ready, ready)
        options: list[list[float]] = [
            [option == USE, not option, bool(option) and option == self._last, *footing, *leads]
            for option, footing, leads in zip(
                OPTIONS, footings, zip(*nearer, *around, strict=True), strict=True
            )
        ]
        return self._situation(scene, places, steps), options

    def _places(self, scene: Scene) -> Places:
        """The kinds of place. The first is those that take what the cook holds."""
        floor, pots = self._floor, scene.open_pots()
        onions, dishes, soups = map(scene.counters_with, HANDS[1:])
        most = max((scene.onions[pot] for pot in pots), default=0)
        soonest = min(scene.waits.values(), default=0)
        takers = {"onion": pots, "dish": list(scene.waits), "soup": floor.hatches}
        kinds = [
            takers.get(scene.me.holds or "", ()),
            floor.stores["onion"],
            floor.stores["dish"],
            onions,
            dishes,
            soups,
            [pot for pot in pots if scene.onions[pot] == most],
            [pot for pot, wait in scene.waits.items() if wait == soonest],
            [cell for cell in self._islands if cell not in scene.lying],
            [cell for cell in floor.counters if cell not in scene.lying] if scene.me.holds else (),
        ]
        return [tuple(kind) for kind in kinds]

    def _situation(self, scene: Scene, places: Places, steps: Sequence[int]) -> list[float]:
        me, partner, floor = scene.me, scene.partner, self._floor
        waits, onions = scene.waits.values(), [scene.onions[pot] for pot in scene.open_pots()]
        apart = abs(me.cell[0] - partner.cell[0]) + abs(me.cell[1] - partner.cell[1])
        theirs = [_bearing(floor, partner.pose, targets, None)[0] for targets in (*places[1:3], floor.pots)]
        return [
            *self._maps,
            *(me.holds == item for item in HANDS),
            *(partner.holds == item for item in HANDS),
            *(0 if each == FAR else 2 / (2 + each) for each in (*steps, *theirs)),
            *(len(lying) / 2 for lying in places[3:6]),
            *(count in onions for count in range(ONIONS)),
            len(waits),
            0 in waits,
            min(waits, default=0) / COOK_TICKS,
            apart == 1,
            apart == 2,
            beside(*partner.pose) == me.cell,
            min(self._partner_still, 10) / 10,
            self._last == USE,
            self._expected not in (None, me.cell),
            *(self._paused >= ticks for ticks in PAUSES),
            *(self._earlier_pause >= ticks for ticks in PAUSES[:3]),
        ]
