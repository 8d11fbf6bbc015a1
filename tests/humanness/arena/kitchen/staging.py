"""Kitchens set up for a test, and played from strings of letters."""

from itertools import zip_longest

from humanness.arena.contract import Setup
from humanness.arena.kitchen.game import GAME
from humanness.arena.kitchen.kitchen import Cook

ORDERS = {"n": "north", "s": "south", "e": "east", "w": "west", "u": "use"}
ONE_SOUP = "n" + "wuenu" * 3 + "wsunen" + "." * 13 + "usesu"  # by seat 0 alone, in the cramped room


def staged(*cooks, map_name="cramped-room"):
    """Each cook is its cell, and then where it faces and what it holds."""
    play = GAME.start(Setup(0, map_name, 10_000))
    play.kitchen.cooks[: len(cooks)] = [Cook(*cook) for cook in cooks]
    return play


def run(play, first, second=""):
    """A letter a tick for each seat. A full stop does nothing."""
    for letters in zip_longest(first, second):
        play.advance({seat: GAME.clean({"do": ORDERS.get(letter)}) for seat, letter in enumerate(letters)})
    return play
