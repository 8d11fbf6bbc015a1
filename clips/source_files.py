"""The stored files of imported videos. Several videos may be cut from one original."""

from django.db.models import QuerySet

from clips.files import delete_on_commit
from clips.models import SourceVideo


def give_up(videos: QuerySet[SourceVideo]) -> None:
    """Deletes their pictures, and each original that no other video has. The study must be held."""
    others = SourceVideo._base_manager.filter(study__in=videos.values("study")).exclude(pk__in=videos)
    shared = others.filter(original__in=videos.values("original")).values("original")
    originals = videos.exclude(original__in=shared).values_list("original", flat=True)
    delete_on_commit([*originals, *videos.values_list("frame", flat=True)])
    videos.update(original="", frame="")
