"""Small positions for the tests of `bases-v1`."""

from bots.protocol import BotPlayer
from humanness.arena.bases.game import GAME
from humanness.arena.bases.grid import cell_at, place
from humanness.arena.contract import Setup
from humanness.arena.loop import run_match


def position(*units, ticks=300, seed=1):
    """On `lakes`, with these units, each (seat, kind, x, y), beside the two that stand on the home bases.

    The ground from (4, 36) to (17, 47) is open.
    """
    play = GAME.start(Setup(seed, "lakes", ticks))
    return play, *(play.battle.enlist(seat, kind, cell_at(x, y)) for seat, kind, x, y in units)


def order(units, x, y):
    return {"units": [unit.id for unit in units], "x": x, "y": y}


def send(play, unit, x, y):
    play.battle.send([unit], cell_at(x, y))


def wait(play, ticks=1):
    for _ in range(ticks):
        play.advance({})


def where(unit):
    return place(unit.cell)


def match(first, second, seed, map_name, ticks=300):
    """Gives the replay, and the match as it ended."""
    plays = []
    replay = run_match(
        GAME, Setup(seed, map_name, ticks), [BotPlayer(first), BotPlayer(second)], plays.append
    )
    return replay, plays[-1]
