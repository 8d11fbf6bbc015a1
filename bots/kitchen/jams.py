"""A cook whose hands and counters are all full can do nothing. That can end a match's cooking for good."""

from functools import lru_cache

from .floor import FAR, STEPS, USE, Cell, Floor, Pose, beside
from .scene import ONIONS, Cook, Scene


def _free(floor: Floor, scene: Scene, cook: Cook) -> list[Cell]:
    return [
        cell for cell in floor.counters if cell not in scene.lying and floor.distance(cook.pose, cell) < FAR
    ]


def _partner_is_burdened(floor: Floor, scene: Scene) -> bool:
    """Whether the partner, who alone can reach the pots, holds what none of them takes."""
    takers = {"onion": scene.open_pots(), "dish": list(scene.waits)}
    return takers.get(scene.partner.holds or "") == [] and floor.nearest(scene.me.pose, floor.pots) == FAR


@lru_cache(maxsize=2_000)
def _shelves(floor: Floor, pose: Pose) -> list[Cell]:
    """The counters in reach over which nothing can be passed."""
    return [
        cell for cell in floor.counters if len(floor.stands(cell)) == 1 and floor.distance(pose, cell) < FAR
    ]


def _is_needed(floor: Floor, scene: Scene, item: str) -> bool:
    passed = [each for cell, each in scene.lying.items() if len(floor.stands(cell)) > 1]
    room = len(scene.waits) if item == "dish" else sum(ONIONS - onions for onions in scene.onions.values())
    return room > [scene.partner.holds, *passed].count(item)


def would_jam(floor: Floor, scene: Scene, effect: str, is_advised: bool) -> bool:
    """Whether a use with that effect might leave a cook with nowhere to empty their hands."""
    ahead = beside(*scene.me.pose)
    if (
        effect == "put down"
        and _partner_is_burdened(floor, scene)
        and _free(floor, scene, scene.partner) == [ahead]
    ):
        return True
    if is_advised or effect not in ("fetch", "pick up", "put down"):
        return False
    shelves = _shelves(floor, scene.me.pose)
    if 2 * sum(cell in scene.lying for cell in shelves) < len(shelves):
        return False
    if effect == "put down":
        return ahead in shelves
    item = scene.lying.get(ahead) or ("dish" if ahead in floor.stores["dish"] else "onion")
    rest = {cell: each for cell, each in scene.lying.items() if cell != ahead}
    return item != "soup" and not _is_needed(floor, scene._replace(lying=rest), item)


def way_out(floor: Floor, scene: Scene) -> str | None:
    """If the partner is jammed, the next action towards clearing a counter for them."""
    me, partner = scene.me, scene.partner
    if not _partner_is_burdened(floor, scene) or _free(floor, scene, partner):
        return None
    spares = [
        cell for cell in scene.counters_with(partner.holds or "") if floor.distance(partner.pose, cell) < FAR
    ]
    targets = _free(floor, scene, me) if me.holds else spares
    if not (steps := floor.nearest(me.pose, targets)):
        return USE
    return next((way for way in STEPS if floor.nearest(floor.after(me.pose, way), targets) < steps), None)
