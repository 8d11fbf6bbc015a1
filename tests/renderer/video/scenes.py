"""Recordings for tests to look at. Each function is run through `apart`."""

import base64
from dataclasses import replace

import numpy as np

from humanness.arena.duel import rules
from humanness.arena.games import get_game
from renderer.video.film import Film
from tests.humanness.arena.scenes import logged_match


def death_under_two_names():
    """Draws a death as recorded, and again with the players renamed inside the engine's recording.

    Gives the number of frames in which the player is dead, and the number of frames that the names changed.
    """
    match = logged_match(rules.ID, ("control", "control"), 1, 12, "cloister")
    seat = int(match.replay.scores[0] > 0)
    dead = [seen["tick"] for seen in match.seats[seat].observations if not seen["alive"]]
    ticks = range(dead[0] - 5, min(dead[0] + 50, match.replay.ticks))
    recording = base64.b64decode(match.replay.data["recording"])
    assert recording.count(b"Name\\Player") == 2
    other = base64.b64encode(recording.replace(b"Name\\Player", b"Name\\WWWWWW")).decode()
    renamed = replace(match.replay, data=match.replay.data | {"recording": other})
    first, second = (
        list(get_game(rules.ID).frames(replay, seat, "first-person", [tick + 1 for tick in ticks]))
        for replay in (match.replay, renamed)
    )
    return len(set(dead) & set(ticks)), sum(
        not np.array_equal(a, b) for a, b in zip(first, second, strict=True)
    )


def original_frames(replay, seats, seconds):
    return [frame.copy() for frame in Film(replay, seats, seconds).frames()]
