"""The numbers and names of `planets-v1`, and the limits on an action."""

from humanness.arena.cleaning import bounded
from humanness.arena.contract import Action

ID = "planets-v1"
TICK_RATE = 5
CLIP_SIZE, SCREEN_SIZE, BOT_SIZE = (512, 512), (960, 600), (256, 256)
FACTIONS = ("Circle", "Triangle", "Square", "Diamond", "Star", "Cross")
NOBODY = -1  # in place of a seat or a planet
ORDERS_A_MINUTE, ORDER_BURST = 180, 10

SMALL, MEDIUM, LARGE = 1, 2, 3
HOME_SHIPS = 30
HOME_SHIELD = 40  # so that nobody is out before they have played
NEUTRAL_SHIPS = {SMALL: 5, MEDIUM: 12, LARGE: 25}
SHIPS_A_MINUTE = {SMALL: 20, MEDIUM: 35, LARGE: 50}
SHIELD_A_LEVEL = {SMALL: 0, MEDIUM: 5, LARGE: 8}

UPGRADES = ("balanced", "military", "defence", "research")
UPGRADE_COST = 10
SHIPS_PERCENT = {"balanced": 100, "military": 150, "defence": 60, "research": 40}
SHIELD_A_MINUTE = {"balanced": 12, "military": 0, "defence": 60, "research": 0}
POINTS_A_SIZE = {"balanced": 1, "military": 0, "defence": 1, "research": 6}  # of research, each tick

TOP_LEVELS = {"ships": 5, "shields": 5, "warp": 5, "auto_deploy": 1}
FIRST_LEVEL_POINTS = {"ships": 1000, "shields": 1000, "warp": 1000, "auto_deploy": 500}
BASE_POINTS = 10  # a tick, whatever a faction holds
SHIPS_BONUS, WARP_BONUS = 15, 20  # per cent a level
SPEED = 10  # map units a tick
DEPLOY_TICKS = 2 * TICK_RATE
OFFER_TICKS = 15 * TICK_RATE
MAX_INDEX = 99  # no map has as many planets

# The keys that each order takes.
ORDERS = {
    "send": ("planet", "target", "percent"),
    "route": ("planet", "target"),
    "upgrade": ("planet", "upgrade"),
    "research": ("topic",),
    "rival": ("faction",),
    "ally": ("faction",),
    "refuse": ("faction",),
}
_NAMES = {"upgrade": UPGRADES, "topic": tuple(TOP_LEVELS)}


def travel_ticks(length: int, warp: int) -> int:
    return -(-length * 100 // (SPEED * (100 + WARP_BONUS * warp)))


def research_cost(topic: str, level: int) -> int:
    """The points that lead from `level` to the next."""
    return FIRST_LEVEL_POINTS[topic] * (level + 1)


def share_of(ships: int, percent: int) -> int:
    """Rounded up, so that any share of a garrison is a fleet."""
    return -(-ships * percent // 100)


def _cleaned(key: str, value: object) -> str | int | None:
    if key in _NAMES:
        return str(value) if isinstance(value, str) and value in _NAMES[key] else None
    # An index far below zero must not become NOBODY, which ends a route or a rivalry.
    low, high = (10, 100) if key == "percent" else (-MAX_INDEX, MAX_INDEX)
    if (number := bounded(value, low, high)) is None:
        return None
    return 10 * int(number / 10 + 0.5) if key == "percent" else round(number)


def clean(action: object) -> Action:
    """Keep one order, and of its keys those that are well formed."""
    if not isinstance(action, dict):
        return {}
    order = action.get("order")
    if not isinstance(order, str) or order not in ORDERS:
        return {}
    values = {key: _cleaned(key, action.get(key)) for key in ORDERS[order]}
    return {"order": str(order)} | {key: value for key, value in values.items() if value is not None}
