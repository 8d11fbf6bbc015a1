"""Writes an import's rows in turns, unseen until one last statement shows them all."""

import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from django.db import DatabaseError, IntegrityError, InterfaceError, connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from clips.arrivals import LEASE, LOST, clear_abandoned_arrivals
from humanness.scoring.errors import InputError
from judging.models import ImportedRow, TableImport
from studies.models import Entrant, Study
from studies.roster import awaited
from studies.turns import in_turns

Progress = Callable[[str, float], None]  # the stage, and roughly the share of the work that is done
_RENEW_EVERY = 10.0
# It is told how many rows an import adds, within the transaction that shows them.
note_added: ContextVar[Callable[[int], object]] = ContextVar("note_added", default=lambda rows: None)


class Stage:
    def __init__(self, row: TableImport) -> None:
        self._row, self._added = row, 0
        self._mine = TableImport.objects.filter(pk=row.pk, due__isnull=False)

    def keep(self, over: threading.Event) -> None:
        while not over.wait(_RENEW_EVERY):
            with suppress(DatabaseError, InterfaceError):
                self._mine.update(due=timezone.now() + LEASE)
        connection.close()

    def write(
        self, table: str, rows: Mapping[str, Mapping[str, str]], progress: Callable[[float], None]
    ) -> None:
        """By their keys. A turn is one statement, during which the lock never waits for Python."""
        ours = (self._row.study_id, table, self._row.pk)
        for batch in in_turns(list(rows.items()), first=50):
            values = [value for key, cells in batch for value in (*ours, key, json.dumps(cells))]
            try:
                with connection.cursor() as cursor:
                    cursor.execute(
                        'INSERT INTO judging_importedrow (study_id, "table", origin_id, "key", cells) VALUES '
                        + ", ".join(["(%s, %s, %s, %s, %s)"] * len(batch)),
                        values,
                    )
            except IntegrityError as error:
                raise InputError(LOST) from error
            self._added += len(batch)
            progress(self._added / len(rows))

    def enter_people(self, names: Sequence[str]) -> None:
        """A file may name thousands. No page lists a person who has no votes."""
        if not self._mine.update(people=list(names)):
            raise InputError(LOST)
        for batch in in_turns(names):
            fields = {"study_id": self._row.study_id, "kind": Entrant.Kind.HUMAN, "catching_up": True}
            Entrant.objects.bulk_create(
                (Entrant(name=name, **fields) for name in batch), ignore_conflicts=True
            )
            awaited(self._row.study).filter(name__in=batch).update(admitted=True)

    def show(self) -> None:
        if not self._mine.update(shown=True, due=None, people=[]):
            raise InputError(LOST)
        note_added.get()(self._added)


def _clear(imports: QuerySet[TableImport]) -> None:
    for each in imports.filter(shown=False):
        if not imports.filter(pk=each.pk, shown=False).update(due=None):  # after which it cannot be shown
            continue
        rows = ImportedRow.written.filter(origin=each)
        for batch in in_turns(list(rows.values_list("pk", flat=True))):
            ImportedRow.written.filter(pk__in=batch).delete()
        unused = each.study.entrants.filter(
            kind=Entrant.Kind.HUMAN, participant=None, seats=None, appearances=None
        )
        for names in in_turns(each.people):
            with transaction.atomic():
                Study.hold(each.study_id)
                if imports.filter(pk=each.pk).exists():  # or the names may be the next import's by now
                    unused.filter(name__in=names).delete()
        each.delete()


def clear_abandoned() -> None:
    """What a killed import has left."""
    _clear(TableImport.objects.filter(Q(due=None) | Q(due__lt=timezone.now())))
    clear_abandoned_arrivals()


def _begin(study: Study, progress: Progress) -> TableImport:
    while True:
        clear_abandoned()
        with suppress(IntegrityError), transaction.atomic():
            return study.table_imports.create(due=timezone.now() + LEASE)
        progress("Waiting for another import to end", 0.1)
        time.sleep(0.5)


@contextmanager
def staging(study: Study, progress: Progress) -> Iterator[Stage]:
    """A study has one at a time, so that each is checked against all the others."""
    stage, over = Stage(row := _begin(study, progress)), threading.Event()
    threading.Thread(target=stage.keep, args=(over,), daemon=True).start()
    try:
        yield stage
    finally:
        over.set()
        with suppress(DatabaseError, InterfaceError):  # a worker clears up after an outage
            _clear(TableImport.objects.filter(pk=row.pk))
