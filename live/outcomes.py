"""Stores how a live match ended."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from arena.replay import Replay
from clips.models import Job, Match
from clips.recording import keep
from live.lobby import Start
from live.models import Trial
from studies.models import Participant

PRACTICE_SECONDS = 90
MAX_IDLE = 0.5  # of ticks
MAX_DROPPED = 0.2  # of frames
Report = Mapping[int, Mapping[str, Any]]  # by seat, the fields of its row that the match measured


def _why_no_clip(start: Start, report: Report) -> str:
    people = [report[seat] for seat in start.trials]
    ids = [trial.participant_id for trial in start.trials.values()]
    players = list(Participant.objects.filter(pk__in=ids))
    slowest = start.study.protocol.live.max_latency_ms
    causes = {
        "a player's answers do not count": not all(player.counts for player in players),
        "a player did not agree to be shown": sum(bool(player.shares_play) for player in players) < len(ids),
        "a bot failed": any(seat.get("fault") for seat in report.values()),
        "a player was lagging": any(
            seat["dropped"] > MAX_DROPPED or (seat["latency_ms"] or 0) > slowest for seat in people
        ),
        "a player was idle": any(seat["idle"] > MAX_IDLE for seat in people),
    }
    return next((cause for cause, applies in causes.items() if applies), "")


def _end(start: Start, state: str) -> None:
    for trial in start.trials.values():
        Trial.objects.filter(pk=trial.pk, state=Trial.State.PLAYING).update(state=state, tags=trial.tags)


@transaction.atomic
def played(start: Start, replay: Replay | None = None, report: Report | None = None) -> None:
    """Of a practice round nothing is kept but that it was played."""
    if start.match and start.lease:
        assert replay and report
        for index, measures in report.items():
            start.match.seats.filter(index=index).update(**measures)
        keep(start.match, start.lease, replay, _why_no_clip(start, report))
    _end(start, Trial.State.PLAYED)


@transaction.atomic
def void(start: Start, cause: str) -> None:
    """A void trial is used up, since playing it again would hint at what it was. A practice is offered again."""
    if start.lease:
        start.lease.fail(cause, retry=False)
    _end(start, Trial.State.VOID if start.match else Trial.State.PLANNED)


@transaction.atomic
def void_abandoned() -> None:
    """End the matches of a web process that died."""
    now = timezone.now()
    running = Match.objects.filter(origin=Match.Origin.LIVE, state=Job.State.RUNNING)
    running.filter(due__lt=now).update(state=Job.State.FAILED, error="its server stopped", due=None)
    playing = Trial.objects.filter(state=Trial.State.PLAYING)
    playing.filter(seat__match__state=Job.State.FAILED).update(state=Trial.State.VOID)
    stale = now - timedelta(seconds=2 * PRACTICE_SECONDS)
    playing.filter(number=0, seen_at__lt=stale).update(state=Trial.State.PLANNED)


def void_orphan(trial: Trial) -> None:
    """End at once a match that its player has come back to, and that no server is hosting."""
    if trial.seat:
        Match.objects.filter(pk=trial.seat.match_id, state=Job.State.RUNNING).update(due=timezone.now())
    Trial.objects.filter(pk=trial.pk, number=0, state=Trial.State.PLAYING).update(state=Trial.State.PLANNED)
    void_abandoned()
