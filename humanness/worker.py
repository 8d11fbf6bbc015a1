"""A Celery worker, with a thread beside it that does the site's regular chores."""

import logging
import os
import signal
import sys
import threading
import warnings
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_shutting_down
from django.db import close_old_connections

from clips.builds import prove_sandbox
from clips.leases import stopping
from clips.models import Job
from humanness.celery import QUEUES, app
from humanness.workflows.chores import CHORES

log = logging.getLogger(__name__)
CHORE_INTERVAL = 1.0


def _do_chores() -> None:
    while not stopping.wait(CHORE_INTERVAL):
        for chore in CHORES:
            try:
                close_old_connections()
                chore()
            except Exception:
                log.exception("%s failed, and will be tried again", chore.__name__)


def _follow_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _give_back_jobs(**_: Any) -> None:
    stopping.set()


def run_worker(jobs: int, embedded: bool) -> int:
    """Work until stopped. An embedded worker also stops when its standard input ends, with its parent."""
    os.nice(10)  # people playing live come first
    # Celery warns root of pickled messages, and ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    worker_shutting_down.connect(_give_back_jobs)
    threading.Thread(target=_do_chores, daemon=True).start()
    if embedded:
        threading.Thread(target=_follow_parent, daemon=True).start()
    queues = list(QUEUES)
    if fault := prove_sandbox():
        log.warning("This worker will not run uploaded bots: %s", fault)
        queues.remove(Job.Queue.BUILDS)
    worker = app.Worker(
        queues=queues,
        concurrency=jobs,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return int(worker.exitcode or 0)
