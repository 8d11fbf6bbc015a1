"""Playback in our colours and in the engine's own. Run through `apart`."""

from unittest.mock import patch

import numpy as np
import vizdoom

from humanness.arena.duel import engine, playback, rules
from tests.humanness.arena.scenes import logged_match


def coloured_both_ways():
    """The number of colours in a frame, and the number of frames that differ."""
    replay = logged_match(rules.ID, ("scripted", "control"), 1, 4, "cloister").replay
    configure = engine.configure_playback

    def in_rgb(*arguments):
        player = configure(*arguments)
        player.set_screen_format(vizdoom.ScreenFormat.RGB24)
        return player

    def frames():
        return list(playback.frames(replay, 0, "first-person", range(1, replay.ticks, 5)))

    ours = frames()
    with patch.object(engine, "configure_playback", in_rgb), patch.object(playback, "colour", np.array):
        theirs = frames()
    differing = sum(not np.array_equal(a, b) for a, b in zip(ours, theirs, strict=True))
    return len(np.unique(ours[-1].reshape(-1, 3), axis=0)), differing
