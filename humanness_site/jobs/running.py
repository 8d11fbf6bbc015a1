"""Takes a console job from its claim to its stored result.

The work is done in a child. In the worker's own process it would keep its memory, could not be stopped, and would
take Python's one lock from threads that hold the database's.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.utils import timezone

from clips.console_jobs import erase
from clips.leases import Lease
from clips.models import ConsoleJob, Job
from humanness.process.supervisor import Child, MatchFailed
from humanness.scoring.errors import InputError
from humanness_site.jobs.kinds import RESULT, basis_of

LONGEST = timedelta(hours=2)
MEMORY = max(2 * 10**9, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2)  # bytes
# It gives the result's HTML, and the folder that holds its file if it has one.
Computing = Callable[[ConsoleJob, Lease], AbstractContextManager[tuple[str, Path]]]


def _result(child: Child, lease: Lease) -> str:
    shown, deadline = None, timezone.now() + LONGEST
    try:
        for message, _ in child.messages():
            if message["type"] == "result":
                return str(message["html"])
            if message["type"] == "refused":
                raise InputError(message["cause"])
            if message != shown:
                lease.note(stage=message["stage"], share=message["share"])
                shown = message
            if timezone.now() > deadline:  # the child's signs of life do not show that its work goes on
                raise InputError("It was stopped after two hours. Try again, or use the command.")
            lease.renew()
    except MatchFailed as error:
        raise MatchFailed(str(error).replace("the game ", "the job ", 1)) from error
    raise MatchFailed("the job ended without a result")


@contextmanager
def _in_a_child(job: ConsoleJob, lease: Lease) -> Iterator[tuple[str, Path]]:
    environment = {**os.environ, "HUMANNESS_DATA": str(settings.DATA_FOLDER)}
    environment.pop("TMPDIR", None)  # the child's own is cleared up, however it ends
    environment.pop("HUMANNESS_MAIL_URL", None)
    order = {"pk": job.pk, "memory": MEMORY}
    with closing(Child("humanness_site.jobs.child", order, environment=environment, isolated=False)) as child:
        yield _result(child, lease), child.folder


def run(job: ConsoleJob, lease: Lease, computing: Computing = _in_a_child) -> None:
    lease.note(basis=basis_of(job.study, job.kind), stage="Starting", share=0, began_at=timezone.now())
    with computing(job, lease) as (html, folder):
        name, size = "", 0
        if (path := folder / RESULT).exists():
            lease.note(stage="Storing the file", share=1)
            with path.open("rb") as file, lease.kept():
                name, size = lease.store("results", "", File(file)), path.stat().st_size
    with lease.finishing(html=html, file=name, size=size):
        if job.basis:  # so that a study keeps one export, and not one for each time that it was asked for
            ended = (Job.State.DONE, Job.State.FAILED)
            erase(job.study.console_jobs.filter(key=job.key, pk__lt=job.pk, state__in=ended))
