"""What a new player does in the practice round of `bases-v1`."""

from humanness.arena.bases.layout import BUTTONS, SCREEN
from humanness.arena.bases.maps import MAPS


def click(button, x, y):
    return [("point", round(x), round(y)), ("key", button, True), ("key", button, False)]


HOME, ENEMY, NEUTRAL = map(SCREEN.centre, MAPS["lakes"].bases[:3])

# The player's one unit and the enemy's each stand on their home base, until they are sent away.
GESTURES = [
    ("key", "ShiftLeft", True),
    *click("Mouse0", *HOME),
    ("key", "ShiftLeft", False),
    ("point", 30, 400),
    ("key", "Mouse0", True),
    ("point", 200, 570),
    ("wait", 0.2),
    ("key", "Mouse0", False),
    *click("Mouse2", *NEUTRAL),
    ("wait", 1.2),
    *click("Mouse2", *ENEMY),
    *click("Mouse0", BUTTONS["defender"][0] + 60, BUTTONS["defender"][1] + 60),
    ("wait", 1.2),
]
