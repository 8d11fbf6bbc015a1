"""The child's side of `renderer.jobs.replay_plays`."""

import time

from humanness.arena.contract import Play
from humanness.arena.errors import PlaysError
from humanness.arena.games import receive
from humanness.arena.plays import RecordedPlay, play_again
from humanness.process import wire
from humanness.process.child import Link
from renderer.record import REPORT_EVERY
from renderer.viewer.journal import Journal, Onlooker, SeatJournal


def run(link: Link, job: wire.Header, body: bytes) -> None:
    receive(job)
    reported = time.monotonic()

    onlooker: Onlooker | None = None

    def between(play: Play) -> None:
        nonlocal reported
        if onlooker:
            onlooker.look(play)
        if time.monotonic() > reported + REPORT_EVERY:
            link.send({"type": "progress"})
            reported = time.monotonic()

    for line in body.splitlines():
        recorded = RecordedPlay.model_validate_json(line)
        journal = Journal(
            recorded.game, recorded.map, recorded.seed, [SeatJournal() for _ in recorded.players]
        )
        onlooker = Onlooker(journal) if job["journal"] else None
        try:
            journal.replay = replay = play_again(recorded, between)
        except PlaysError as error:
            link.send({"type": "refused", "cause": str(error)})
            return
        link.send({"type": "replay"}, (journal if onlooker else replay).to_bytes())
