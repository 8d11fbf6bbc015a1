"""A live match starts on time, whatever its opponent is doing."""

import time
from contextlib import closing

from humanness.arena.replay import Replay
from humanness.process.supervisor import Child
from renderer.seats import seat_bots
from tests.bots.sandbox.building import make_build, need_sandbox


def test_a_build_that_is_slow_to_start_does_not_lengthen_the_countdown(tmp_path):
    """Were it waited for, it would be found to hang before the match began."""
    need_sandbox()
    bots, body = seat_bots([make_build(tmp_path, top="time.sleep(600)"), None])
    job = {"game": "duel-v1", "map": None, "seed": 1, "seconds": 1, "people": []}
    with closing(
        Child("renderer.live.match", job | {"bots": bots, "ready_by": time.monotonic()}, body)
    ) as child:
        child.send({"type": "go"})
        header, replay = list(child.messages())[-1]
    assert header["seats"][0] == {"fault": ""}
    assert Replay.from_bytes(replay).actions == [[{}, {}]] * 35
