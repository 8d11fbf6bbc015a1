"""Starting again: a copy of a study, and deleting one that never opened."""

from collections.abc import Iterator

from django.apps import apps
from django.db import transaction
from django.utils import timezone

from clips.files import delete_on_commit
from clips.models import Arrival
from humanness.scoring.errors import InputError
from humanness_site.upkeep.schema import file_fields
from humanness_site.workflows.lifecycle import create_study, file_with
from studies.erasure import scrub_on_commit
from studies.models import Build, Member, Study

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
def delete_study(study: Study) -> None:
    """With its pilot's participants and its files. Builds alone are shared with other studies."""
    require_deletable(study := Study.objects.select_for_update().get(pk=study.pk))
    if Arrival.objects.filter(study=study, due__gt=timezone.now()).exists():
        raise InputError(f"An import into {study.slug} is under way. Delete the study when that has ended.")
    builds = Build.objects.filter(pk__in=study.entrants.values("build")).select_for_update().order_by("pk")
    hashes, files = list(builds.values_list("pk", flat=True)), list(_own_files(study))
    study.delete()
    unused = Build.objects.filter(pk__in=hashes, entrants=None)
    delete_on_commit([*files, *unused.values_list("file", flat=True)])
    unused.delete()
    scrub_on_commit()
