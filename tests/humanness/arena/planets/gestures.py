"""What a new player does in the practice round of `planets-v1`."""

from humanness.arena.planets import layout
from humanness.arena.planets.maps import DESIGNS, chart

_MAP = next(iter(DESIGNS))
_PLACES = layout.places(layout.SCREEN, _MAP)
HOME, NEIGHBOUR = _PLACES[0], _PLACES[min(chart(_MAP).lanes[0])]


def drag(start, end, button="Mouse0"):
    return [("point", *start), ("key", button, True), ("point", *end), ("key", button, False), ("wait", 0.4)]


def click(*button):
    middle = layout.buttons(2, 0)[button].middle
    return drag(middle, middle)


GESTURES = [
    *click("research", "auto_deploy"),
    ("key", "Digit3", True),
    ("key", "Digit3", False),
    *drag(HOME, NEIGHBOUR),
    *click("upgrade", "military"),
    *click("rival", 1),
    # The research takes ten seconds. A route that comes too early is not given, so it is tried three times.
    ("wait", 8.4),
    *[gesture for _ in range(3) for gesture in (*drag(HOME, NEIGHBOUR, "Mouse2"), ("wait", 1))],
]
