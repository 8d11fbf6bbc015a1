"""Erases a participant."""

from django.db import transaction
from django.db.models import Q

from clips.files import delete_on_commit
from clips.models import Appearance, Clip, Job, Match, Seat
from judging.ballots import recount
from judging.imports import erase_person
from judging.standings import mark_stale
from studies.erasure import scrub_on_commit
from studies.models import Participant

REASON = "a player withdrew"


@transaction.atomic
def withdraw(participant: Participant) -> None:
    """Their votes, answers, replays and videos go. Match rows stay, and so do verdicts on the other player."""
    study = participant.study
    seats = Seat.objects.filter(entrant__participant=participant)
    ids = list(seats.values_list("match", flat=True))
    # An imported video has no match, and shows them if its list gave their name.
    shown = list(Appearance.objects.filter(entrant__participant=participant).values_list("clip", flat=True))
    matches, clips = Match.objects.filter(pk__in=ids), Clip.objects.filter(Q(match__in=ids) | Q(pk__in=shown))
    # A job that is under way can no longer finish, and so throws away what it has made.
    for jobs in (matches, clips):
        jobs.exclude(state=Job.State.DONE).update(state=Job.State.FAILED, error=REASON, due=None)
    delete_on_commit([*matches.values_list("replay", flat=True), *clips.values_list("video", flat=True)])
    matches.update(replay="", no_clip=REASON)
    clips.update(video="", on_show=False, source="")
    seats.update(latency_ms=None, dropped=None, idle=None)
    if not participant.preview:
        study.withdrawals.create(code=participant.code)
    erase_person(participant)
    participant.delete()
    recount(study)
    mark_stale(study)
    scrub_on_commit()
