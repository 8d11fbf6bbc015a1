"""A Celery worker, with threads beside it that do the site's regular chores."""

import logging
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_shutting_down
from django.db import close_old_connections, connection

from clips.admission import prove_sandbox
from clips.files import StorageError
from clips.leases import LEASE, stopping
from clips.models import Job
from clips.outages import DATABASE_AWAY
from humanness_site.backends.celery import QUEUES, app
from humanness_site.backends.storage import keep_tidy
from humanness_site.environment import SiteError
from humanness_site.workflows.chores import ROUNDS

log = logging.getLogger(__name__)
CHORE_INTERVAL = 1.0
STORAGE_REST = 5.0


def _wait_for_database() -> None:
    began = time.monotonic()
    while not stopping.wait(CHORE_INTERVAL):
        with suppress(*DATABASE_AWAY):
            close_old_connections()
            connection.ensure_connection()
            break
    # Leases have run out meanwhile. Their holders get time to renew them, before a sweep takes them back.
    if time.monotonic() - began > LEASE.total_seconds() / 2:
        stopping.wait(LEASE.total_seconds() / 3)


def _do_chores(chores: Sequence[Callable[[], None]]) -> None:
    failing: set[object] = set()  # so that an outage is logged once, and not each second
    while not stopping.wait(CHORE_INTERVAL):
        for chore in chores:
            try:
                close_old_connections()
                chore()
                failing.discard(chore)
            except (*DATABASE_AWAY, StorageError) as error:
                service = "storage" if isinstance(error, StorageError) else "database"
                if not failing:
                    log.warning("Chores are waiting for the %s: %s", service, error)
                failing.add(chore)
                if isinstance(error, StorageError):
                    stopping.wait(STORAGE_REST)
                else:
                    _wait_for_database()
            except Exception:
                log.exception("%s failed, and will be tried again", chore.__name__)
    connection.close()


def start_chores() -> list[threading.Thread]:
    threads = [threading.Thread(target=_do_chores, args=(chores,), daemon=True) for chores in ROUNDS]
    for thread in threads:
        thread.start()
    return threads


def _follow_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _give_back_jobs(**_: Any) -> None:
    stopping.set()


def usable_queues(names: str) -> list[str]:
    """Those of a list with commas that this machine can take."""
    queues = list(dict.fromkeys(name.strip() for name in names.split(",")))
    if unknown := [name for name in queues if name not in QUEUES]:
        raise SiteError(f"there is no queue {unknown[0]!r}. The queues are {', '.join(QUEUES)}.")
    if Job.Queue.CLIPS in queues and Job.Queue.CONSOLE not in queues:  # no list for release 0.1.0 names it
        queues.append(Job.Queue.CONSOLE.value)
    if Job.Queue.BUILDS in queues and (fault := prove_sandbox()):
        queues.remove(Job.Queue.BUILDS)
        if not queues:
            raise SiteError(f"this machine cannot run uploaded bots: {fault}")
        log.warning("This worker will not run uploaded bots: %s", fault)
    return queues


def run_worker(jobs: int, queues: list[str], embedded: bool) -> int:
    """Work until stopped. An embedded worker also stops when its standard input ends, with its parent."""
    os.nice(10)  # people playing live come first
    # Celery warns root of pickled messages, and ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    worker_shutting_down.connect(_give_back_jobs)
    start_chores()
    keep_tidy()
    if embedded:
        threading.Thread(target=_follow_parent, daemon=True).start()
    worker = app.Worker(
        queues=queues,
        concurrency=jobs,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return 0 if stopping.is_set() else int(worker.exitcode or 0)  # Celery counts Ctrl-C as a failure
