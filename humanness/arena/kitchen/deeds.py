"""What came of each cook's action in a tick. Pictures, lessons and measures read it; the rules do not."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from humanness.arena.kitchen import rules
from humanness.arena.kitchen.kitchen import Cook, Kitchen

RECENT_TICKS = 4  # whose deeds a match keeps: a serve shows for this long


class Outcome(Enum):
    WAITED = auto()
    STEPPED = auto()
    TURNED = auto()  # to face something that is not floor
    PUSHED = auto()  # against what the cook faced already
    BUMPED = auto()  # into the partner
    WASTED = auto()  # a use that changed nothing
    FETCHED = auto()  # a new onion or dish
    PUT_DOWN = auto()
    PICKED_UP = auto()
    FILLED = auto()  # a pot, with one onion
    LADLED = auto()
    SERVED = auto()


_USES = {
    rules.ONION_CRATE: Outcome.FETCHED,
    rules.DISH_RACK: Outcome.FETCHED,
    rules.POT: Outcome.FILLED,
    rules.HATCH: Outcome.SERVED,
    rules.COUNTER: Outcome.PUT_DOWN,
}


class Deed(NamedTuple):
    outcome: Outcome
    before: Cook
    after: Cook


def play_tick(kitchen: Kitchen, orders: Sequence[str | None]) -> list[Deed]:
    """Steps the kitchen. Both lists are by seat."""
    cooks = [_copy(cook) for cook in kitchen.cooks]
    kitchen.step(orders)
    return [
        Deed(Outcome.WAITED, before, before)
        if order is None
        else Deed(_outcome(order, before, after, kitchen.cells[after.ahead]), before, _copy(after))
        for order, before, after in zip(orders, cooks, kitchen.cooks, strict=True)
    ]


def _copy(cook: Cook) -> Cook:
    return Cook(cook.cell, cook.facing, cook.holds)


def _outcome(order: str, before: Cook, after: Cook, ahead: str) -> Outcome:
    if order == rules.USE:
        if after.holds == before.holds:
            return Outcome.WASTED
        if after.holds and ahead in (rules.POT, rules.COUNTER):
            return Outcome.LADLED if ahead == rules.POT else Outcome.PICKED_UP
        return _USES[ahead]
    if after.cell != before.cell:
        return Outcome.STEPPED
    if ahead == rules.FLOOR:
        return Outcome.BUMPED
    return Outcome.PUSHED if after.facing == before.facing else Outcome.TURNED
