"""The numbers of `towers-v1`, and the limits of an action."""

from dataclasses import dataclass

from humanness.arena.cleaning import bounded
from humanness.arena.contract import Action
from humanness.arena.towers import board

ID = "towers-v1"
TURNS = 45  # of each side
MAX_UNITS = 5
# In a turn: five units walk and strike, three recruits are bought and do so too, and one move ends it.
MAX_MOVES = 20
TURN_SECONDS = 30
CLIP_SIZE, SCREEN_SIZE = (512, 416), (960, 600)

TOWER_HEALTH = 100
TOWER_DAMAGE = 2  # to whatever strikes it
FIRST_GOLD = 12  # before the first turn's income
INCOME, MINE_INCOME, MAX_GOLD = 2, 2, 20
NO_UNIT, MAX_ID = 0, 999


@dataclass(frozen=True)
class Kind:
    cost: int
    health: int
    speed: int
    range: int
    damage: dict[str, int]  # by the kind of its target


def _damage(*points: int) -> dict[str, int]:
    return dict(zip(("pikeman", "archer", "knight", "ram", "tower"), points, strict=True))


KINDS = {
    "pikeman": Kind(6, 12, 3, 1, _damage(4, 4, 8, 8, 5)),
    "archer": Kind(6, 10, 3, 2, _damage(6, 3, 3, 6, 4)),
    "knight": Kind(8, 14, 4, 1, _damage(4, 8, 4, 8, 5)),
    "ram": Kind(6, 24, 3, 1, _damage(2, 2, 2, 2, 20)),
}


def clean(action: object) -> Action:
    """Keys that say nothing are dropped, so that an action which fills in all five can make any move."""
    if not isinstance(action, dict):
        return {}
    limits = {"unit": (-1, MAX_ID), "x": (0, board.WIDTH - 1), "y": (0, board.HEIGHT - 1)}
    numbers = {key: bounded(action.get(key), *ends) for key, ends in limits.items()}
    cleaned: Action = {key: round(number) for key, number in numbers.items() if number is not None}
    if cleaned.get("unit") == NO_UNIT:
        cleaned = {}
    if isinstance(kind := action.get("recruit"), str) and kind in KINDS:
        cleaned["recruit"] = str(kind)
    if round(bounded(action.get("end"), 0, 1) or 0):
        cleaned["end"] = 1
    return cleaned
