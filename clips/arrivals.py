"""Writes imported clips or matches in turns, unseen until one short transaction shows them all.

Their rows carry the token of an `Arrival`, and the models' managers pass over them while that exists. The entrants
that they bring are not yet admitted.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, IntegrityError, InterfaceError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from clips.files import delete_on_commit
from clips.leases import reconnect
from clips.models import Arrival, Clip, Job, Match, Measurement, SourceVideo
from clips.source_files import give_up
from humanness.scoring.errors import InputError
from studies.models import Entrant, Study
from studies.roster import Placed, awaited, enter_awaited
from studies.turns import in_turns

LEASE = timedelta(seconds=60)
CHANGED = "The study changed during the import. Nothing was added: import the file again."
LOST = "The import stood still for so long that it was given up. Nothing was added: import the file again."


class Stage:
    def __init__(self, study: Study, row: Arrival) -> None:
        self.token, self._study = row.token, study
        self._mine = Arrival.objects.filter(pk=row.pk, due__isnull=False)
        self._withdrawn = set(study.withdrawals.values_list("code", flat=True))
        self._names: set[str] = set()

    @contextmanager
    def turn(self, placed: Placed) -> Iterator[dict[str, int]]:
        """A transaction in which to write some rows. It gives the ids of their players by name."""
        with transaction.atomic():
            Study.hold(self._study.pk)
            if not self._mine.update(due=timezone.now() + LEASE):
                raise InputError(LOST)
            self._names.update(ids := enter_awaited(self._study, placed))
            yield ids

    def show(self) -> None:
        """The study must be held."""
        gone = set(self._study.withdrawals.values_list("code", flat=True)) - self._withdrawn
        if any(Entrant.PERSON_PREFIX + code in self._names for code in gone):  # which could not see our rows
            raise InputError(CHANGED)
        if not self._mine.delete()[0]:
            raise InputError(LOST)
        awaited(self._study).update(admitted=True)
        self._study.clips.filter(token=self.token).update(on_show=True)
        Measurement.objects.filter(state=Job.State.QUEUED, token=self.token).update(
            due=timezone.now() + LEASE
        )


def _clear(arrivals: QuerySet[Arrival]) -> None:
    for each in arrivals.select_related("study"):
        this = arrivals.filter(pk=each.pk)
        if not this.update(due=None):  # after which it cannot be shown
            continue
        clips, videos, matches = (
            model._base_manager.filter(study=each.study, token=each.token)
            for model in (Clip, SourceVideo, Match)
        )
        for rows in (clips, videos, matches, awaited(each.study)):
            for batch in in_turns(list(rows.values_list("pk", flat=True))):
                with transaction.atomic():
                    Study.hold(each.study_id)
                    if not this.exists():  # the entrants may be the next import's by now
                        break
                    if rows is clips:
                        delete_on_commit(
                            Clip._base_manager.filter(pk__in=batch).values_list("video", flat=True)
                        )
                    if rows is videos:
                        give_up(SourceVideo._base_manager.filter(pk__in=batch))
                    rows.filter(pk__in=batch).delete()
        this.delete()


def clear_abandoned_arrivals() -> None:
    """What a killed import has left."""
    _clear(Arrival.objects.exclude(due__gte=timezone.now()))


def _begin(study: Study, waiting: Callable[[], object]) -> Arrival:
    while True:
        clear_abandoned_arrivals()
        with suppress(IntegrityError), transaction.atomic():
            return Arrival.objects.create(study=study, due=timezone.now() + LEASE)
        waiting()
        time.sleep(0.5)


@contextmanager
def arriving(study: Study, waiting: Callable[[], object]) -> Iterator[Stage]:
    """A study has one at a time, so that each is checked against all the others."""
    row = _begin(study, waiting)
    try:
        yield Stage(study, row)
    except BaseException:
        with suppress(DatabaseError, InterfaceError):  # a worker clears up after an outage
            reconnect()
            _clear(Arrival.objects.filter(pk=row.pk))
        raise
