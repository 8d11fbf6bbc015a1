"""Where each player was and what it held, tick by tick, so that a replay can be measured without the engine.

It comes from the engine's variables alone, which are the same for a person's seat as for a bot's.
"""

from typing import NamedTuple

from humanness.arena.errors import ReplayError
from humanness.arena.replay import Replay


class Step(NamedTuple):
    """One seat after one tick."""

    x: int
    y: int
    angle: int
    health: int  # 0 while dead
    armour: int
    weapons: int  # how many it has picked up in this life
    ammunition: int  # of every kind together
    damage: int  # dealt to the opponent so far


def note(me: dict[str, float]) -> list[int]:
    """A `Step`, as a replay holds it."""
    return [
        round(me["POSITION_X"]),
        round(me["POSITION_Y"]),
        round(me["ANGLE"]),
        0 if me["DEAD"] else int(me["HEALTH"]),
        int(me["ARMOR"]),
        int(me["WEAPON3"] + me["WEAPON4"] + me["WEAPON5"] + me["WEAPON6"]),
        int(me["AMMO2"] + me["AMMO3"] + me["AMMO5"] + me["AMMO6"]),
        int(me["DAMAGECOUNT"]),
    ]


def tracks(replay: Replay) -> list[list[Step]]:
    """By seat, then tick."""
    if "tracks" not in replay.data:
        raise ReplayError("the replay holds no tracks of its players")
    return [[Step(*step) for step in track] for track in replay.data["tracks"]]
