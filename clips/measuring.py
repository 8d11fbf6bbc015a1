"""The job that measures how a finished match was played."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import TypeVar

from clips.cutting import followed, order_missing_clips
from clips.leases import Lease, enqueue
from clips.models import Job, Match, Measurement, Playstyle
from humanness.arena.games import get_game
from humanness.arena.replay import Replay

Result = TypeVar("Result")


def order_measurement(match: Match) -> None:
    """Play among more than two is another game, and is not compared. No judge waits, so clips come first."""
    if match.seats.count() == match.study.protocol.seats:
        order_measurements([match])


def order_measurements(matches: Sequence[Match]) -> None:
    enqueue(
        *Measurement.objects.bulk_create(Measurement(match=each, queue=Job.Queue.MATCHES) for each in matches)
    )


def measure(job: Measurement, lease: Lease) -> None:
    match, measured = job.match, []
    if match.origin == Match.Origin.IMPORTED:  # in case its import was killed before it came to that
        order_missing_clips([match.pk])
    if packed := match.read_replay():  # a withdrawal may have erased it since
        replay = Replay.from_bytes(packed)
        measured = _renewing(lease, lambda: get_game(match.game).measure(replay))
    with lease.finishing():
        # A withdrawal writes to its seats before it deletes, so it comes wholly before this or after.
        seats = list(match.seats.select_for_update())
        if measured and all(seat.entrant_id for seat in seats):
            Playstyle.objects.bulk_create(
                Playstyle(seat=seat, entrant_id=seat.entrant_id, measures=measured[seat.index])
                for seat in followed(seats)
            )


def _renewing(lease: Lease, work: Callable[[], Result]) -> Result:
    """A game may play its whole replay again, without a word. On a busy machine that can outlast a lease."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()  # an executor's thread would hold up a worker's exit
    while not wait([future], timeout=1).done:
        lease.renew()
    return future.result()
