"""The numbers and maps of `kitchen-v1`. They are those of the game that Carroll and others recorded people in."""

from typing import Any

ID = "kitchen-v1"
TICK_SECONDS = 0.15
ONIONS = 3  # in a soup
COOK_TICKS = 20

Cell = tuple[int, int]  # x grows to the east, and y to the south
STEPS: dict[str, Cell] = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
USE = "use"
ONION, DISH, SOUP = ITEMS = ("onion", "dish", "soup")

FLOOR, COUNTER, ONION_CRATE, DISH_RACK, POT, HATCH = ".", "X", "O", "D", "P", "S"
# Rows from the north. Seat 0 starts on 1, and seat 1 on 2.
MAPS = {
    "cramped-room": ("XXPXX", "O..2O", "X1..X", "XDXSX"),
    "asymmetric-advantages": ("XXXXXXXXX", "O.XSXOX.S", "X...P.1.X", "X2..P...X", "XXXDXDXXX"),
    "coordination-ring": ("XXXPX", "X.1.P", "D2X.X", "O...X", "XOSXX"),
    "forced-coordination": ("XXXPX", "O.X1P", "O2X.X", "D.X.X", "XXXSX"),
    "counter-circuit": ("XXXPPXXX", "X......X", "D.XXXX.S", "X2....1X", "XXXOOXXX"),
}


def clean(action: object) -> dict[str, Any]:
    do = action.get("do") if isinstance(action, dict) else None
    return {"do": str(do)} if isinstance(do, str) and (do in STEPS or do == USE) else {}
