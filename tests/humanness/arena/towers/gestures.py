"""A new player recruits a knight, and takes it by the top mine to the other tower."""

from humanness.arena.towers.layout import CARDS, SCREEN

WAIT = ("wait", 1.2)
SPACE = [("key", "Space", True), ("key", "Space", False), WAIT]


def click(x, y):
    return [("point", round(x), round(y)), ("key", "Mouse0", True), ("key", "Mouse0", False)]


def send(start, end):
    return [*click(*SCREEN.centre(*start)), *click(*SCREEN.centre(*end)), WAIT]


GESTURES = [
    *click(CARDS["knight"].x, CARDS["knight"].y),
    WAIT,
    *send((0, 4), (3, 3)),
    *SPACE,
    *send((3, 3), (5, 1)),
    *SPACE,
    *send((5, 1), (6, 1)),
    *SPACE,
    *send((6, 1), (9, 2)),
    *SPACE,
    *send((9, 2), (11, 4)),
]
