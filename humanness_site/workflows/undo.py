"""Starting again: a copy of a study, and deleting one that never opened."""

import math
import time
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.codes import new_code
from clips.files import delete_on_commit
from clips.models import Arrival, Clip
from humanness.scoring.errors import InputError
from humanness_site.upkeep.schema import file_fields
from humanness_site.workflows.lifecycle import create_study, file_with
from judging.clip_load import lock
from studies.erasure import scrub_on_commit
from studies.models import Build, Member, Study
from studies.turns import in_turns

_DELETED = "_deleted-"  # begins a slug that no study file can give
_WAYS_TO_STUDY = {"study": "study", "entrant": "entrant__study"}  # by the field that a model has


@transaction.atomic
def copy_study(study: Study, slug: str, title: str = "", *, operator: bool = False) -> Study:
    """A draft with the same settings, instruments and organisers, and none of the data."""
    copy = create_study(
        file_with(study, {"slug": slug} | ({"title": title} if title else {})), operator=operator
    )
    for member in study.members.filter(role=Member.Role.ORGANISER):
        copy.members.create(user_id=member.user_id, role=member.role)
    return copy


def require_deletable(study: Study) -> None:
    if study.is_locked:
        raise InputError(f"The study {study.slug} has been opened, so it cannot be deleted.")


def _own_files(study: Study) -> Iterator[str]:
    """Their rows are locked, so that a job which is ending has named its files by now, or can no longer finish."""
    for model in apps.get_models():
        ways = [_WAYS_TO_STUDY[field.name] for field in model._meta.fields if field.name in _WAYS_TO_STUDY]
        for field in file_fields(model) if ways else ():
            rows = model._base_manager.filter(**{ways[0]: study}).select_for_update().order_by("pk")
            yield from rows.values_list(field.name, flat=True)
    for files in study.imports.values_list("files", flat=True):
        yield from files.values()


@transaction.atomic
def _erase_rows(study: Study, rows: QuerySet[Any]) -> None:
    """They must take no other rows with them that have files."""
    lock(Study.objects.filter(pk=study.pk))
    gone = rows.model._base_manager.filter(pk__in=lock(rows))
    for field in file_fields(rows.model):
        delete_on_commit(gone.values_list(field.name, flat=True))
    gone.delete()


def _erase(study: Study, deadline: float = math.inf) -> None:
    """Several processes may at once. Builds alone are shared with other studies."""
    for rows in (
        study.participants.all(),
        study.imported_rows.all(),
        study.videos.all(),  # before their clips, which a worker would otherwise make again
        study.clips.all(),
        study.matches.filter(~Exists(Clip._base_manager.filter(match=OuterRef("pk")))),
        study.entrants.filter(build=None),
    ):
        for batch in in_turns(list(rows.values_list("pk", flat=True)), first=100, least=100):
            if time.monotonic() > deadline:
                return
            _erase_rows(study, rows.filter(pk__in=batch))
    with transaction.atomic():  # the few rows that are left, and whatever jobs have added meanwhile
        if not (own := Study.objects.filter(pk=study.pk)).select_for_update().first():
            return
        builds = Build.objects.filter(pk__in=study.entrants.values("build")).select_for_update()
        hashes, files = list(builds.order_by("pk").values_list("pk", flat=True)), list(_own_files(study))
        own.delete()
        unused = Build.objects.filter(pk__in=hashes, entrants=None)
        delete_on_commit([*files, *unused.values_list("file", flat=True)])
        unused.delete()
        scrub_on_commit()


def delete_study(study: Study, patience: float = math.inf) -> bool:
    """With its pilot's participants and its files. One short write puts it out of everyone's reach first.

    After `patience` seconds, the rest is left to a worker. Gives whether all of it has been erased.
    """
    with transaction.atomic():
        require_deletable(study := Study.objects.select_for_update().get(pk=study.pk))
        if Arrival.objects.filter(study=study, due__gt=timezone.now()).exists():
            raise InputError(
                f"An import into {study.slug} is under way. Delete the study when that has ended."
            )
        study.members.all().delete()
        study.slug, study.invitation = _DELETED + new_code(), new_code()
        study.state, study.qualifier = Study.State.DRAFT, None
        study.save()
    _erase(study, time.monotonic() + patience)
    return not Study.objects.filter(pk=study.pk).exists()


def finish_erasing() -> None:
    """What is left of deleted studies that were large, or whose process was killed."""
    for study in Study.objects.filter(slug__startswith=_DELETED):
        _erase(study)
