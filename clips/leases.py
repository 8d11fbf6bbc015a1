"""Runs each job once, whatever happens to workers and messages.

A broker can lose a message or repeat it, so the row is the truth. A worker claims it with a token and a lease,
and only that token can finish it. `sweep` sends again what was lost.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from celery import current_app
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import close_old_connections, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.codes import new_code
from clips.files import store
from clips.models import Job
from renderer.supervisor import PATIENCE
from scoring.errors import InputError

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
LEASE = timedelta(seconds=PATIENCE + 15)  # a hang is noticed by its supervisor first
RESEND_AFTER = timedelta(seconds=30)
RESEND_AT_ONCE = 20
_RENEW_EVERY = 5.0

stopping = threading.Event()  # set when the worker shuts down


class Interrupted(Exception):
    """The worker is stopping, or the job has passed to another."""


def _rows(model: type[Job]) -> QuerySet[Any]:
    return model._default_manager.all()


def _in(span: timedelta) -> datetime:
    return timezone.now() + span


def _send(model: type[Job], pk: int) -> None:
    try:
        for queue in _rows(model).filter(pk=pk).values_list("queue", flat=True):
            current_app.send_task(model.TASK, (pk,), queue=queue, retry=False)
    except Exception as error:
        log.warning("Could not queue %s %s, which will be sent again: %s", model.__name__, pk, error)


def enqueue(job: Job) -> None:
    _rows(type(job)).filter(pk=job.pk).update(due=_in(RESEND_AFTER))
    transaction.on_commit(partial(_send, type(job), job.pk))


class Lease:
    def __init__(self, model: type[Job], pk: int, token: str) -> None:
        self._model, self._pk = model, pk
        self._mine = _rows(model).filter(pk=pk, token=token, state=Job.State.RUNNING)
        self._renewed = time.monotonic()
        self._files: list[str] = []

    def renew(self, *_: object) -> None:
        """Call this often while working. It raises `Interrupted` when the work should end."""
        if stopping.is_set():
            raise Interrupted
        if time.monotonic() - self._renewed > _RENEW_EVERY:
            self._renewed = time.monotonic()
            if not self._mine.update(due=_in(LEASE)):
                raise Interrupted

    def store(self, folder: str, suffix: str, content: bytes) -> str:
        """Save a file under a random name. It is removed again unless the job finishes."""
        self._files.append(store(folder, suffix, ContentFile(content)))
        return self._files[-1]

    @contextmanager
    def finishing(self, **fields: Any) -> Iterator[None]:
        """Mark the job done, in one transaction with whatever the block writes."""
        with transaction.atomic():
            if not self._mine.update(state=Job.State.DONE, error="", due=None, **fields):
                raise Interrupted
            yield
        self._files.clear()

    def fail(self, cause: str, *, retry: bool = True) -> None:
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
        while self._files:
            default_storage.delete(self._files.pop())


def claim(model: type[Job], pk: int) -> Lease | None:
    token = new_code()
    queued = _rows(model).filter(pk=pk, state=Job.State.QUEUED)
    won = queued.update(state=Job.State.RUNNING, token=token, due=_in(LEASE), attempts=F("attempts") + 1)
    return Lease(model, pk, token) if won else None


def run_job(model: type[Job], pk: int, work: Callable[[Any, Lease], None]) -> None:
    if not transaction.get_connection().in_atomic_block:
        close_old_connections()
    if not (lease := claim(model, pk)):
        return
    try:
        work(_rows(model).get(pk=pk), lease)
    except Interrupted:
        lease.release()
    except InputError as error:
        lease.fail(str(error), retry=False)
    except Exception as error:
        lease.fail(str(error) or type(error).__name__)


def sweep(rows: QuerySet[Any]) -> None:
    """Take back the jobs of workers that died, and send again those whose message was lost."""
    model, now = rows.model, timezone.now()
    running = rows.filter(state=Job.State.RUNNING)
    for pk, token in running.filter(due__lt=now).values_list("pk", "token"):
        Lease(model, pk, token).fail("its worker stopped answering")
    # While jobs run, an old one is most likely waiting its turn, and a second message would only pile up.
    for queue in set(Job.Queue.values) - set(running.values_list("queue", flat=True)):
        for job in rows.filter(state=Job.State.QUEUED, queue=queue, due__lt=now).order_by("due")[
            :RESEND_AT_ONCE
        ]:
            enqueue(job)
