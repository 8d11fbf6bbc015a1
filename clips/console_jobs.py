"""What the console hands to a worker: asking for it, and erasing what it leaves."""

import json
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.codes import digest
from accounts.models import User
from clips.files import StorageError, delete_on_commit, discard, link, store
from clips.leases import enqueue, restart
from clips.models import ConsoleJob, Job
from humanness.scoring.errors import InputError
from studies.models import Study

KEPT_FOR = timedelta(hours=24)
_UNFINISHED = (Job.State.QUEUED, Job.State.RUNNING)


def _store_upload(upload: "File[bytes]") -> str:
    try:
        return store("uploads", "", upload)
    except StorageError as error:
        raise InputError("The site cannot store files just now. Try again in a few minutes.") from error


def ask(
    study: Study,
    kind: str,
    options: Mapping[str, Any],
    basis: str = "",
    *,
    reader: User | None = None,
    upload: "File[bytes] | None" = None,
    retry: bool = False,
) -> ConsoleJob:
    """The job that is doing this already, or has done it on the same `basis`, or else a new one.

    Without a basis no finished job will do. With `retry`, neither will one that failed.
    """
    key = digest(json.dumps([kind, options, reader and reader.pk], sort_keys=True))
    ended = [Job.State.DONE] if retry else [Job.State.DONE, Job.State.FAILED]
    recent = Q(basis=basis, state__in=ended if basis else [], created_at__gt=timezone.now() - KEPT_FOR)
    fitting = study.console_jobs.filter(Q(state__in=_UNFINISHED) | recent, key=key).order_by("-pk")
    if job := fitting.first():
        return job
    names = [_store_upload(upload)] if upload else []
    with transaction.atomic():
        Study.hold(study.pk)  # against a second request for the same, and a withdrawal that would miss this
        if not (job := fitting.first()):
            link(names)
            job = study.console_jobs.create(
                kind=kind, options=options, key=key, basis=basis, reader=reader, upload="".join(names)
            )
            enqueue(job)
    discard(names)
    return job


def erase(jobs: QuerySet[ConsoleJob]) -> None:
    """Call this in a transaction."""
    found = list(jobs.select_for_update().order_by("pk").values_list("pk", "file", "upload"))
    delete_on_commit(name for _, *names in found for name in names)
    ConsoleJob.objects.filter(pk__in=[pk for pk, *_ in found]).delete()


def erase_results(study: Study) -> None:
    """When a participant takes something back. The study must be held.

    A job that is reading the study begins again. An import looks for withdrawals by itself.
    """
    # In this order, since a job may finish in between.
    restart(study.console_jobs.exclude(basis=""))
    erase(study.console_jobs.exclude(state__in=_UNFINISHED))


def erase_expired() -> None:
    """An uploaded table goes as soon as its import has ended."""
    old = ConsoleJob.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    used = ConsoleJob.objects.exclude(state__in=_UNFINISHED).exclude(upload="")
    if old.exists() or used.exists():
        with transaction.atomic():
            erase(old)
            names = list(used.values_list("upload", flat=True))
            used.filter(upload__in=names).update(upload="")
            delete_on_commit(names)
