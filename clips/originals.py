"""Keeps the files that videos came in until the study opens, and makes each video's clips from its own."""

import hashlib
import logging
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage, default_storage, storages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils import timezone

from clips.digests import digest_of
from clips.files import StorageError, discard, link, store
from clips.imports import Cut, cuts_of, must_take_videos, new_clip
from clips.leases import Interrupted, Lease, enqueue
from clips.models import Appearance, Clip, Job, SourceVideo
from clips.source_files import give_up
from humanness.scoring.errors import InputError, quote
from renderer.footage.convert import convert
from renderer.footage.limits import MAX_ROWS
from renderer.footage.listing import Source
from renderer.footage.stills import look_at
from studies.models import Study
from studies.protocol import Protocol
from studies.roster import enter_imported
from studies.turns import in_turns

log = logging.getLogger(__name__)


class _Kept(Source):
    def error(self, cause: str) -> InputError:
        """It is shown beside the video, so it need not name that."""
        return InputError(cause[:1].upper() + cause[1:])


def must_have_room(study: Study, more: int) -> None:
    must_take_videos(study)
    if study.videos.count() + more > MAX_ROWS:
        raise InputError(f"The console adds videos to a study until it has {MAX_ROWS:,}.")


def _must_be_new(study: Study, checksum: str) -> None:
    must_have_room(study, 1)
    if known := study.videos.filter(checksum=checksum).values_list("name", flat=True).first():
        raise InputError(f"The study has this file already, as {quote(known)}.")


def add_upload(study: Study, upload: UploadedFile) -> SourceVideo:
    """Nothing of it is decoded here. Its job finds out whether it is a video."""
    if not upload.size:
        raise InputError("The file is empty.")
    checksum = hashlib.sha256()
    for chunk in upload.chunks():
        checksum.update(chunk)
    _must_be_new(study, checksum.hexdigest())
    try:
        stored = store("originals", "", upload)
    except StorageError as error:
        log.warning("Could not store an upload: %s", error)
        raise InputError("The site cannot store files just now. Try again in a few minutes.") from error
    try:
        with transaction.atomic():
            _must_be_new(Study.hold(study.pk), checksum.hexdigest())
            link([stored])
            video = study.videos.create(
                name=upload.name or "",
                checksum=checksum.hexdigest(),
                original=stored,
                queue=Job.Queue.CONSOLE,
            )
            enqueue(video)
    finally:
        discard([stored])
    return video


def prepare_again(videos: QuerySet[SourceVideo]) -> None:
    """A job that is under way can no longer finish. The study must be held."""
    jobs = list(videos.only("study"))  # without which a study's own manager would read each row again
    needs_picture = Q(player1="") | Q(Exists(Clip.objects.filter(source_video=OuterRef("pk"))))
    # Someone waits for a picture, which is quick.
    queue = Case(When(needs_picture, Value(Job.Queue.CONSOLE)), default=Value(Job.Queue.CLIPS))
    videos.update(queue=queue, state=Job.State.QUEUED, token="", attempts=0, error="")
    enqueue(*jobs)


def convert_lacking(videos: QuerySet[SourceVideo]) -> None:
    """Those of them that have a label and no clip."""
    lacking = videos.filter(clips=None).exclude(player1="")
    for batch in in_turns(sorted(lacking.values_list("study", "pk")), least=50):
        with transaction.atomic():
            prepare_again(lacking.filter(pk__in=_held(batch)))


def convert_forgotten() -> None:
    """What a process has left that was killed just after it had changed a study's settings."""
    convert_lacking(SourceVideo.objects.exclude(original="").filter(state=Job.State.DONE))


def _held(videos: Sequence[tuple[int, int]]) -> list[int]:
    """Holds the studies of these pairs of a study and a video, and gives the videos."""
    for study in sorted({study for study, _ in videos}):
        Study.hold(study)
    return [pk for _, pk in videos]


@contextmanager
def _on_disk(name: str) -> Iterator[Path]:
    if isinstance(storage := storages["default"], FileSystemStorage):
        yield Path(storage.path(name))
        return
    with tempfile.TemporaryDirectory(prefix="humanness-import-") as folder:
        with default_storage.open(name) as stored, (path := Path(folder, "video")).open("wb") as copy:
            shutil.copyfileobj(stored, copy)
        yield path


def _show(study: Study, video: SourceVideo, converted: list[tuple[Cut, dict[str, Any]]]) -> None:
    """With its labels as they are now, since they may have changed during the conversion."""
    entrants = [enter_imported(study, name, kind) for name, kind in video.players]
    for cut, fields in converted:
        if twin := Clip._base_manager.filter(study=study, source_key=cut.key).first():
            raise InputError(f"The study has this clip already, from {quote(twin.source)}.")
        (clip := new_clip(study, video, cut, on_show=True, **fields)).save()
        Appearance.objects.bulk_create(
            Appearance(clip=clip, position=n, entrant=entrant) for n, entrant in enumerate(entrants, 1)
        )


def conversion(protocol: Protocol) -> object:
    """The settings that a video's clips depend on."""
    cuts = {name: (each.clips.shape, each.clips.encoding) for name, each in protocol.cuts.items()}
    return protocol.game, protocol.is_choice, cuts


def prepare(video: SourceVideo, lease: Lease) -> None:
    """Converts a video that has labels and no clips. Of any other, it takes a picture."""
    must_take_videos(study := video.study)
    if not video.original:
        raise InputError("Its original file is no longer kept. Remove the video, and add the file again.")
    converted, made = [], dict[str, Any]()
    with lease.kept(), _on_disk(str(video.original.name)) as path:
        source = _Kept(0, video.name, path, video.players, start=video.start)
        if not (has_clips := video.clips.exists()) and video.players:
            for cut in cuts_of(study, source):
                settings = study.protocol.cuts[cut.cut].clips
                clip = convert(source, settings.shape, settings.encoding, lease.renew)
                fields = {"video": lease.store("videos", ".mp4", clip.mp4), "digest": digest_of(clip.mp4)}
                converted.append((cut, fields | {"seconds": clip.seconds, "source_facts": clip.facts}))
                made = {"thumbnail": clip.thumbnail, "facts": clip.facts}
        elif not video.frame:
            picture, thumbnail, facts = look_at(source, lease.renew)
            made = {"frame": lease.store("originals", ".jpg", picture)}
            made |= {} if has_clips else {"thumbnail": thumbnail, "facts": facts}
    with transaction.atomic():
        must_take_videos(study := Study.hold(study.pk))  # before the job's row, as whoever edits a video does
        if conversion(study.protocol) != conversion(video.study.protocol):
            raise Interrupted  # and so it begins again
        with lease.finishing(**made, prepared_at=timezone.now()):
            if converted:
                _show(study, study.videos.get(pk=video.pk), converted)


def discard_originals() -> None:
    """They may show names and faces, so they go once a study has opened and their clips are made."""
    kept = SourceVideo.objects.exclude(original="")
    spent = kept.filter(
        Q(study__state=Study.State.CLOSED) | Q(study__state=Study.State.OPEN, clips__isnull=False)
    )
    for batch in in_turns(sorted(set(spent.values_list("study", "pk")))):
        with transaction.atomic():
            give_up(videos := SourceVideo.objects.filter(pk__in=_held(batch)))
            videos.filter(clips=None).delete()
            videos.update(state=Job.State.DONE, token="", due=None, error="")
