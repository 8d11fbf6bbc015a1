"""Runs each job once, whatever happens to workers, messages, the database and the storage.

A broker can lose a message or repeat it, so the row is the truth. A worker claims it with a token and a lease,
and only that token can finish it. `sweep` sends again what was lost.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from celery import current_app
from django.core.files.base import ContentFile, File
from django.db import close_old_connections, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.codes import new_code
from clips.files import discard, link, store
from clips.models import Job
from clips.outages import DATABASE_AWAY, OUTAGE_PATIENCE, Patience
from humanness.process.supervisor import PATIENCE
from humanness.scoring.errors import InputError

log = logging.getLogger(__name__)
Result = TypeVar("Result")

MAX_ATTEMPTS = 3
LEASE = timedelta(seconds=PATIENCE + 15)  # a hang is noticed by its supervisor first
RESEND_AFTER = timedelta(seconds=30)
RESEND_AT_ONCE = 200
_AT_ONCE = 500
_RENEW_EVERY = 5.0
_BROKER_REST = 5.0

stopping = threading.Event()  # set when the worker shuts down
_broker_rests_until = 0.0


class Interrupted(Exception):
    """The worker is stopping, or the job has passed to another."""


def _rows(model: type[Job]) -> QuerySet[Any]:
    return model._default_manager.all()


def _in(span: timedelta) -> datetime:
    return timezone.now() + span


def reconnect() -> None:
    """Drop this thread's connection if it has broken."""
    if not connection.in_atomic_block:
        close_old_connections()


def _ask_broker(call: Callable[[], Result]) -> Result | None:
    """None if it fails. It is then left alone for a while, or a study of 200 jobs would wait for it 200 times."""
    global _broker_rests_until
    if time.monotonic() < _broker_rests_until:
        return None
    try:
        return call()
    except Exception as error:
        _broker_rests_until = time.monotonic() + _BROKER_REST
        log.warning("The broker cannot be used, so jobs will be queued later: %s", error)
        return None


def _send(model: type[Job], pk: int) -> None:
    with suppress(*DATABASE_AWAY):
        for queue in _rows(model).filter(pk=pk).values_list("queue", flat=True):
            _ask_broker(partial(current_app.send_task, model.TASK, (pk,), queue=queue, retry=False))


def _messages_waiting(queue: str) -> int:
    with current_app.connection_for_write() as broker:
        return int(broker.ensure_connection(max_retries=0).default_channel.queue_declare(queue).message_count)


def leave_to_sweep(*jobs: Job) -> None:
    """They are sent soon even if `enqueue` never follows. They are all of one kind."""
    for start in range(0, len(jobs), _AT_ONCE):
        batch = [job.pk for job in jobs[start : start + _AT_ONCE]]
        _rows(type(jobs[0])).filter(pk__in=batch, state=Job.State.QUEUED).update(due=_in(RESEND_AFTER))


def enqueue(*jobs: Job) -> None:
    leave_to_sweep(*jobs)
    for job in jobs:
        transaction.on_commit(partial(_send, type(job), job.pk))


class Lease:
    def __init__(self, model: type[Job], pk: int, token: str, patience: float = 0) -> None:
        self._model, self._pk = model, pk
        self._mine = _rows(model).filter(pk=pk, token=token, state=Job.State.RUNNING)
        self._renewed = time.monotonic()
        self._patience = Patience(f"{model.__name__} {pk}", patience)
        self._files: list[str] = []

    def renew(self, *_: object) -> None:
        """Call this often while working. It raises `Interrupted` when the work should end."""
        if stopping.is_set():
            raise Interrupted
        if time.monotonic() - self._renewed > _RENEW_EVERY:
            self._renewed = time.monotonic()
            with suppress(*DATABASE_AWAY):  # the work needs no database until it is done
                reconnect()
                if not self._mine.update(due=_in(LEASE)):
                    raise Interrupted

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Renew from another thread, round one long call that cannot."""
        over = threading.Event()

        def keep() -> None:
            with suppress(Interrupted):  # which the job learns when it finishes
                while not over.wait(1):
                    self.renew()
            connection.close()

        threading.Thread(target=keep, daemon=True).start()
        try:
            yield
        finally:
            over.set()

    def note(self, **fields: Any) -> None:
        """Write to the job's row while it runs."""
        if not self._mine.update(due=_in(LEASE), **fields):
            raise Interrupted

    def persist(self, step: Callable[[], Result]) -> Result:
        """Repeat a step that an outage cuts short, for as long as this lease's patience lasts."""
        while True:
            with self._patience.attempt():
                return step()
            stopping.wait(self._patience.pause)
            reconnect()
            self.renew()

    def afresh(self) -> Any:
        """The job's row, to start the work or to start it again."""
        self.note()
        self._discard()
        return _rows(self._model).get(pk=self._pk)

    def store(self, folder: str, suffix: str, content: "bytes | File[bytes]") -> str:
        """Save a file under a random name. It is removed again unless the job finishes."""
        file = ContentFile(content) if isinstance(content, bytes) else content
        self._files.append(self.persist(lambda: store(folder, suffix, file)))
        return self._files[-1]

    @contextmanager
    def finishing(self, **fields: Any) -> Iterator[None]:
        """Mark the job done, in one transaction with whatever the block writes."""
        self.persist(self._reach_database)  # the last moment at which waiting saves the work
        with transaction.atomic():
            if not self._mine.update(state=Job.State.DONE, error="", due=None, **fields):
                raise Interrupted
            link(self._files)
            yield
        self._files.clear()

    def _reach_database(self) -> None:
        reconnect()
        self._mine.update(due=_in(LEASE))

    def fail(self, cause: str, *, retry: bool = True) -> None:
        cause = cause.replace("\x00", "").encode(errors="replace").decode()
        if retry and self._requeue(self._mine.filter(attempts__lt=MAX_ATTEMPTS), error=cause):
            log.warning("%s %s will be tried again: %s", self._model.__name__, self._pk, cause)
        elif self._mine.update(state=Job.State.FAILED, error=cause, due=None):
            log.warning("%s %s has failed: %s", self._model.__name__, self._pk, cause)
        self._discard()

    def release(self) -> None:
        """Hand the job back, without counting the attempt."""
        self._requeue(self._mine, attempts=F("attempts") - 1)
        self._discard()

    def _requeue(self, rows: QuerySet[Any], **fields: Any) -> bool:
        if changed := rows.update(state=Job.State.QUEUED, token="", due=_in(RESEND_AFTER), **fields):
            transaction.on_commit(partial(_send, self._model, self._pk))
        return bool(changed)

    def _discard(self) -> None:
        discard(self._files)
        self._files.clear()


def restart(rows: QuerySet[Any]) -> None:
    """Those that are running can no longer finish, and begin again. The rest cannot start until this commits."""
    unfinished = rows.filter(state__in=(Job.State.QUEUED, Job.State.RUNNING)).select_for_update()
    for pk, token in unfinished.order_by("pk").values_list("pk", "token"):
        Lease(rows.model, pk, token).release()


def claim(model: type[Job], pk: int, patience: float = 0) -> Lease | None:
    token = new_code()
    queued = _rows(model).filter(pk=pk, state=Job.State.QUEUED)
    won = queued.update(state=Job.State.RUNNING, token=token, due=_in(LEASE), attempts=F("attempts") + 1)
    return Lease(model, pk, token, patience) if won else None


def _attempt(lease: Lease, work: Callable[[Any, Lease], None]) -> None:
    try:
        lease.persist(lambda: work(lease.afresh(), lease))
    except Interrupted:
        lease.release()
    except InputError as error:
        lease.fail(str(error), retry=False)
    except Exception as error:
        reconnect()
        lease.fail(str(error) or type(error).__name__)


def run_job(model: type[Job], pk: int, work: Callable[[Any, Lease], None]) -> None:
    try:
        reconnect()
        if lease := claim(model, pk, OUTAGE_PATIENCE):
            _attempt(lease, work)
    except DATABASE_AWAY as error:
        log.warning("%s %s is left for the sweep, without a database: %s", model.__name__, pk, error)
        stopping.wait(1)  # or every message in the queue would go the same way at once


def sweep(rows: QuerySet[Any]) -> None:
    """Take back the jobs of workers that died, and send again those whose message was lost."""
    model, overdue = rows.model, rows.filter(due__lt=timezone.now())
    for pk, token in overdue.filter(state=Job.State.RUNNING).values_list("pk", "token"):
        Lease(model, pk, token).fail("its worker stopped answering")
    waiting = overdue.filter(state=Job.State.QUEUED)
    for queue in waiting.values_list("queue", flat=True).distinct():
        # While the queue holds messages, an old job is most likely among them, and more would only pile up.
        if _ask_broker(partial(_messages_waiting, queue)) == 0:
            for pk in (
                waiting.filter(queue=queue).order_by("due").values_list("pk", flat=True)[:RESEND_AT_ONCE]
            ):
                if waiting.filter(pk=pk).update(due=_in(RESEND_AFTER)):  # unless another sweep came first
                    transaction.on_commit(partial(_send, model, pk))
