"""The child's side of `renderer.jobs.replay_plays`."""

import time

from humanness.arena.errors import PlaysError
from humanness.arena.plays import RecordedPlay, play_again
from humanness.process import wire
from humanness.process.child import Link
from renderer.record import REPORT_EVERY


def run(link: Link, job: wire.Header, body: bytes) -> None:
    reported = time.monotonic()

    def between() -> None:
        nonlocal reported
        if time.monotonic() > reported + REPORT_EVERY:
            link.send({"type": "progress"})
            reported = time.monotonic()

    for line in body.splitlines():
        try:
            replay = play_again(RecordedPlay.model_validate_json(line), between)
        except PlaysError as error:
            link.send({"type": "refused", "cause": str(error)})
            return
        link.send({"type": "replay"}, replay.to_bytes())
