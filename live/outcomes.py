"""Stores how a live match ended."""

from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from clips.leases import Interrupted
from clips.models import Job, Match
from clips.recording import keep
from humanness.arena.replay import Replay
from live import plans
from live.lobby import Start
from live.models import Trial
from studies.models import Study

PRACTICE_SECONDS = 90  # of game time
LONGEST_PRACTICE = 150  # by the clock, since a game of turns waits
MAX_IDLE = 0.5  # of ticks, or of turns
MAX_DROPPED = 0.2  # of frames
MAX_RESTARTS = (
    3  # of one trial, so that a connection which never holds cannot spoil others' matches without end
)
WITHDREW = "a player withdrew"
UNSHARED = "a player did not agree to be shown"
BOT_FAILED = "a bot failed"
LAGGING = "a player was lagging"
IDLE = "a player was idle"
LOST = "a player's connection was lost"
SERVER_STOPPED = "its server stopped"
Report = Mapping[int, Mapping[str, Any]]  # by seat, the fields of its row that the match measured


def flaws(study: Study) -> dict[str, Q]:
    """What in one seat spoils a match, for clips and playstyle alike: play against the frozen says little."""
    return {
        WITHDREW: Q(entrant=None),
        "a player's answers do not count": Q(entrant__participant__exclusion__gt="")
        | Q(entrant__participant__preview=True),
        BOT_FAILED: Q(fault__gt=""),
        LAGGING: Q(dropped__gt=MAX_DROPPED) | Q(latency_ms__gt=study.protocol.live.max_latency_ms),
        IDLE: Q(idle__gt=MAX_IDLE),
    }


def why_no_clip(study: Study, match: Match) -> str:
    unshared = Q(entrant__participant__isnull=False) & ~Q(entrant__participant__shares_play=True)
    causes = {
        "it had more than two players": Q(index__gte=2)
        if study.protocol.seats == 2
        else Q(trial__opponents__gt=1),
        UNSHARED: unshared,
        **flaws(study),
    }
    return next((cause for cause, applies in causes.items() if match.seats.filter(applies).exists()), "")


def _end(start: Start, state: str) -> None:
    for trial in start.trials.values():
        playing = Trial.objects.filter(pk=trial.pk, state=Trial.State.PLAYING)
        playing.update(state=state, tags=trial.tags, pauses=trial.pauses, seen_at=timezone.now())


@transaction.atomic
def played(start: Start, replay: Replay | None = None, report: Report | None = None) -> None:
    """It needs only the database, and may be repeated. Of a practice round nothing is kept but that it was played."""
    if start.match and start.lease:
        assert replay and report
        # The match before its seats, as in a withdrawal, or the two could deadlock.
        now = Match.objects.select_for_update(no_key=True).filter(pk=start.match.pk).first()
        if now and now.state == Job.State.DONE:  # by a commit whose answer was lost
            return
        if start.match.seats.filter(entrant=None).exists():  # as it began, so that the withdrawal missed it
            raise Interrupted(WITHDREW)
        for index, measures in report.items():
            start.match.seats.filter(index=index).update(**measures)
        keep(start.match, start.lease, replay, why_no_clip(start.study, start.match))
    _end(start, Trial.State.PLAYED)


@transaction.atomic
def void(start: Start, cause: str) -> None:
    """The trial is used up, and a practice is offered again."""
    if start.lease:
        start.lease.fail(cause, retry=False)
    _end(start, Trial.State.VOID if start.match else Trial.State.PLANNED)


@transaction.atomic
def cut_off(start: Start, lost: Collection[int]) -> set[int]:
    """End a match in which the seats `lost` fell silent. Returns the seats whose trials can be played afresh."""
    Study.hold(start.study.pk)
    playing = Trial.objects.filter(state=Trial.State.PLAYING)
    again = set()
    for index, each in start.trials.items():
        # Not a practice, nor one whose player has stopped or withdrawn.
        if not each.seat or not (trial := playing.filter(pk=each.pk, seat=each.seat).first()):
            continue
        trial.cutoffs.create(seat=each.seat, own=index in lost)
        if trial.cutoffs.count() <= MAX_RESTARTS:
            again.add(index)
            fresh = {"seat": None, "partner": None, "waited": None, "host": "", "seen_at": timezone.now()}
            playing.filter(pk=trial.pk).update(state=Trial.State.PLANNED, **fresh)
            if index not in lost:
                plans.draw_again(start.study, trial)
    void(start, LOST)
    return again


@transaction.atomic
def void_abandoned() -> None:
    """End the matches of a web process that died."""
    now = timezone.now()
    running = Match.objects.filter(origin=Match.Origin.LIVE, state=Job.State.RUNNING)
    running.filter(due__lt=now).update(state=Job.State.FAILED, error=SERVER_STOPPED, due=None)
    playing = Trial.objects.filter(state=Trial.State.PLAYING)
    playing.filter(seat__match__state=Job.State.FAILED).update(state=Trial.State.VOID)
    stale = now - timedelta(seconds=LONGEST_PRACTICE + 30)
    playing.filter(number=0, seen_at__lt=stale).update(state=Trial.State.PLANNED)


@transaction.atomic
def void_orphan(trial: Trial) -> None:
    """End at once a match that its player has come back to, and that no server is hosting."""
    if trial.seat:
        Match.objects.filter(pk=trial.seat.match_id, state=Job.State.RUNNING).update(due=timezone.now())
    Trial.objects.filter(pk=trial.pk, number=0, state=Trial.State.PLAYING).update(state=Trial.State.PLANNED)
    void_abandoned()
