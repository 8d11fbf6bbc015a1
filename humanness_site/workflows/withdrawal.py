"""Erases a participant, and sees to it that no restore brings them back."""

import json
import logging
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from clips.console_jobs import erase_results
from clips.files import delete_on_commit
from clips.models import Appearance, Clip, Job, Match, Seat
from humanness.scoring.errors import InputError
from humanness_site.workflows.videos import forget_person
from judging.clip_load import clips_of, lock
from judging.exclusions import exclude_judges
from judging.imports import erase_person, rows_about
from live.outcomes import WITHDREW
from studies.erasure import scrub_on_commit
from studies.models import Participant, Study, Withdrawal
from studies.recruits import discharge

log = logging.getLogger(__name__)
NOTES = "withdrawals"  # a folder among the stored files
_known_noted: set[str] = set()  # codes, so that a process asks the storage about each only once


class Withdrawn(NamedTuple):
    slug: str
    code: str
    at: str


def withdraw(participant: Participant) -> None:
    """Their votes, answers, replays and videos go. Match rows stay, and so do verdicts on the other player."""
    _erase(participant, rows_about(participant.study, participant.code))


@transaction.atomic
def _erase(participant: Participant, imported: Q) -> None:
    study, this = participant.study, Participant.objects.filter(pk=participant.pk)
    lock(Study.objects.filter(pk=study.pk))  # so that the lobby seats them in no further match
    if not lock(this):
        return
    seats = Seat.objects.filter(entrant__participant=participant)
    ids = lock(Match.objects.filter(pk__in=seats.values("match")))
    # An imported video has no match, and shows them if its list gave their name.
    named = Appearance.objects.filter(entrant__study=study, entrant__name=participant.name, clip__match=None)
    shown = list(named.values_list("clip", flat=True))
    matches, clips = Match.objects.filter(pk__in=ids), Clip.objects.filter(Q(match__in=ids) | Q(pk__in=shown))
    # Those that they judged and those that show them at one go, to keep to the order of `judging.clip_load`.
    judged = list(clips_of(participant.ballots.all()).values_list("pk", flat=True))
    lock(clips | Clip.objects.filter(pk__in=judged))
    # This takes their ballots out of the clips' tallies, and marks the standings as stale.
    exclude_judges(study, this, WITHDREW)
    # A job that is under way can no longer finish, and so throws away what it has made.
    for jobs in (matches, clips):
        jobs.exclude(state=Job.State.DONE).update(state=Job.State.FAILED, error=WITHDREW, due=None)
    delete_on_commit([*matches.values_list("replay", flat=True), *clips.values_list("video", flat=True)])
    matches.update(replay="", held_replay=None, no_clip=WITHDREW)
    clips.update(video="", on_show=False, source="")
    seats.update(latency_ms=None, dropped=None, idle=None)
    if not participant.preview:
        earlier = study.withdrawals.filter(code=participant.code).first()  # where a restore repeats this
        row = earlier or study.withdrawals.create(code=participant.code)
        withdrawn = Withdrawn(study.slug, row.code, row.created_at.isoformat())
        transaction.on_commit(lambda: _try_to_note(withdrawn), robust=True)
    discharge(participant)
    forget_person(study, participant.name)
    erase_person(study, participant.code, imported)
    if not participant.preview:
        erase_results(study)
    participant.delete()
    scrub_on_commit()


def note(withdrawn: Withdrawn) -> None:
    """Among the stored files too, since a backup is most often restored because the database was lost."""
    if not default_storage.exists(name := f"{NOTES}/{withdrawn.code}"):
        default_storage.save(name, ContentFile(json.dumps(withdrawn).encode()))


def _try_to_note(withdrawn: Withdrawn) -> None:
    try:
        note(withdrawn)
    except OSError as error:
        log.warning("Could not note a withdrawal in the storage, which a worker will try again: %s", error)


def note_missing() -> None:
    """Those that were made while the storage was away, or by a process that was killed just then."""
    settled = Withdrawal.objects.filter(created_at__lt=timezone.now() - timedelta(minutes=1))
    if unknown := set(settled.values_list("code", flat=True)) - _known_noted:
        for each in recorded():
            if each.code in unknown:
                note(each)
                _known_noted.add(each.code)


def _read_note(name: str) -> Withdrawn:
    with default_storage.open(name) as file:
        try:
            return Withdrawn(*json.load(file))
        except (ValueError, TypeError) as error:
            raise InputError(f"the stored file {name}, which records a withdrawal, is damaged.") from error


def noted() -> list[Withdrawn]:
    try:
        names = default_storage.listdir(NOTES)[1]
    except FileNotFoundError:
        return []
    return [_read_note(f"{NOTES}/{name}") for name in names if not name.startswith(".")]  # no drafts


def recorded() -> list[Withdrawn]:
    rows = Withdrawal.objects.values_list("study__slug", "code", "created_at")
    return [Withdrawn(slug, code, at.isoformat()) for slug, code, at in rows]


def repeat(withdrawals: Iterable[Withdrawn]) -> int:
    """Make these withdrawals in a database that is older than they are. Returns how many people it erased."""
    studies, erased = Study.objects.in_bulk(field_name="slug"), 0
    for slug, code, at in withdrawals:
        # By their code alone, since a pilot's slug may have changed.
        participant = Participant.objects.filter(study__in=studies.values(), code=code).first()
        study, when = participant.study if participant else studies.get(slug), datetime.fromisoformat(at)
        if study and (participant or study.created_at <= when):  # a later study may have a deleted one's slug
            if not (rows := study.withdrawals.filter(code=code)).exists():
                study.withdrawals.create(code=code)
            rows.update(created_at=when)
        if participant:
            withdraw(participant)
            erased += 1
    return erased
