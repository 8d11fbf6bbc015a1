"""The numbers of `bases-v1`, and what an action may hold."""

from typing import Any

from humanness.arena.cleaning import bounded
from humanness.arena.contract import Action

ID = "bases-v1"
TICK_RATE = 1
SIZE = 64
ATTACKER, DEFENDER = KINDS = ("attacker", "defender")
HEALTH = 10
HEALING = 1
SPAWN_TICKS = 24
MAX_UNITS = 100
# By striker, then victim.
DAMAGE = {ATTACKER: {ATTACKER: 3, DEFENDER: 2}, DEFENDER: {ATTACKER: 2, DEFENDER: 1}}
# A unit whose way is barred by idle friends stops: within CROWD steps of a goal that is taken, or after PATIENCE ticks.
CROWD, PATIENCE = 5, 10
ORDERS_A_MINUTE, BURST = 120, 6
MAX_ORDERS = 20  # read from one action
MAX_ID = 10**6
CLIP_SIZE = (512, 512)
SCREEN_SIZE = (960, 600)


def _whole(value: object, low: int, high: int) -> int | None:
    return None if (number := bounded(value, low, high)) is None else round(number)


def _order(order: object) -> dict[str, Any] | None:
    if not isinstance(order, dict) or not isinstance(named := order.get("units"), list | tuple):
        return None
    # A negative id must not become 0, which is a unit's.
    units = sorted({number for each in named[:MAX_UNITS] if (number := _whole(each, -1, MAX_ID)) is not None})
    x, y = (_whole(order.get(axis), 0, SIZE - 1) for axis in "xy")
    return {"units": units, "x": x, "y": y} if units and x is not None and y is not None else None


def clean(action: object) -> Action:
    """Bound an action's shape and size. Whether its orders are legal is for the match to say."""
    if not isinstance(action, dict):
        return {}
    cleaned: Action = {}
    spawn, orders = action.get("spawn"), action.get("orders")
    if isinstance(spawn, str) and spawn in KINDS:
        cleaned["spawn"] = str(spawn)
    if isinstance(orders, list | tuple) and (kept := list(filter(None, map(_order, orders[:MAX_ORDERS])))):
        cleaned["orders"] = kept
    return cleaned
