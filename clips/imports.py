"""Brings videos of another game into a study: all of a list, or none of it."""

import hashlib
import logging
import random
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError, InterfaceError, transaction
from django.utils import timezone

from accounts.models import User
from clips.arrivals import Stage, arriving
from clips.digests import digest_of
from clips.files import StorageError, delete_on_commit, discard, link, prolong, store
from clips.leases import Lease, enqueue, reconnect
from clips.models import Appearance, Clip, Job, SourceVideo, VideoImport
from humanness.scoring.errors import InputError, quote
from renderer.footage.convert import convert
from renderer.footage.limits import MAX_ROWS
from renderer.footage.listing import Source, read_video_list
from renderer.footage.source_differences import visible_differences
from studies.models import Study
from studies.roster import Placed, not_yet_entered
from studies.turns import in_turns, without_collections

log = logging.getLogger(__name__)

MAX_GROUP = 50  # as a clip's pool

Progress = Callable[[int, int], None]  # videos done, and in all
_CHANGED = "The study changed during the import. Nothing was added: import the list again."


@dataclass(frozen=True)
class Cut(Source):
    """A row of the list, for one of the study's cuts."""

    cut: str = ""
    video: str = ""  # the same for all cuts of the row, which the scores must take for one match
    key: str = ""  # of its clip


@dataclass(frozen=True)
class Imported:
    added: int
    warnings: list[str]


def must_take_videos(study: Study) -> None:
    if not study.protocol.is_external:
        raise InputError(
            f'Videos can be imported only into a study with game = "external", and {study.slug} is not.'
        )
    if study.is_closed:
        raise InputError(f"The study {study.slug} has closed, so nobody would judge new videos.")


def must_be_comparable(sources: Iterable[Source], other_groups: Iterable[str]) -> None:
    """For a forced choice. Groups that differ only in case would split a pool without anyone noticing."""
    groups = {name.casefold(): name for name in other_groups}
    for source in sources:
        if len(source.players) > 1:
            raise source.error("a forced choice compares videos of one player each, and this row names two.")
        if len(source.group) > MAX_GROUP:
            raise source.error(f"its group is longer than the limit of {MAX_GROUP} characters.")
        if (known := groups.setdefault(source.group.casefold(), source.group)) != source.group:
            raise source.error(f"its group {quote(source.group)} is spelt {quote(known)} elsewhere.")


def as_source(video: SourceVideo) -> Source:
    """Of no list, and with no file on disk."""
    return Source(0, video.name, Path(), video.players, video.match, video.start, video.group)


def _hash(source: Source, start: str = "") -> str:
    try:
        with source.path.open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.sha256(start.encode())).hexdigest()
    except OSError as error:
        raise source.error(f"the file cannot be read: {error.strerror}.") from error


def cuts_of(study: Study, source: Source) -> list[Cut]:
    video = _hash(source, f"{source.start:.3f}")
    keys = {cut: hashlib.sha256(f"{video} {cut}".encode()).hexdigest() for cut in study.protocol.cuts if cut}
    return [
        Cut(**vars(source), cut=cut, video=video, key=keys.get(cut, video)) for cut in study.protocol.cuts
    ]


def _players(clip: Clip) -> tuple[tuple[str, str], ...]:
    return tuple((each.entrant.name, each.entrant.kind) for each in clip.appearances.all() if each.entrant)


def _new_sources(study: Study, sources: Sequence[Source], tick: Callable[[], None]) -> dict[str, Cut]:
    known = {clip.source_key: _players(clip) for clip in study.clips.prefetch_related("appearances__entrant")}
    new = {}
    for source in sources:
        tick()
        for cut in cuts_of(study, source):
            if (key := cut.key) not in known:
                known[key], new[key] = tuple(source.players), cut
            elif known[key] != tuple(source.players):
                raise InputError(
                    f"Row {source.row}: {quote(source.name)} is a video that is already listed with other players."
                )
    return new


def _placed(new: Mapping[str, Source]) -> Placed:
    return [(f"Row {source.row}: ", source.players) for source in new.values()]


def new_clip(study: Study, of: SourceVideo, cut: Cut, **fields: Any) -> Clip:
    return Clip(
        study=study,
        source_video=of,
        cut=cut.cut,
        state=Job.State.DONE,
        lot=random.random(),
        start=of.start,
        source=of.name,
        source_key=cut.key,
        **of.clip_labels(study, cut.video[:20]),
        **fields,
    )


def _new_video(study: Study, source: Source, **fields: Any) -> SourceVideo:
    for number, (name, kind) in enumerate(source.players, 1):
        fields |= {f"player{number}": name, f"player{number}_kind": kind}
    listed = {"name": source.name, "start": source.start, "match": source.match, "group": source.group}
    return SourceVideo(study=study, state=Job.State.DONE, prepared_at=timezone.now(), **listed, **fields)


def _keep(source: Source) -> dict[str, str]:
    checksum = _hash(source)
    with source.path.open("rb") as file:
        return {"checksum": checksum, "original": store("originals", "", File(file))}


def _write(
    stage: Stage,
    videos: Sequence[SourceVideo],
    clips: Sequence[Clip],
    new: Mapping[str, Source],
    tick: Callable[[], None],
) -> None:
    linked = {""}
    for rows in in_turns(videos):
        tick()
        with stage.turn([]):
            SourceVideo.objects.bulk_create(rows)
            link(originals := {str(video.original) for video in rows} - linked)
            linked |= originals
    for batch in in_turns(clips):
        tick()
        with stage.turn(_placed({clip.source_key: new[clip.source_key] for clip in batch})) as ids:
            Clip.objects.bulk_create(batch)
            Appearance.objects.bulk_create(
                Appearance(clip_id=clip.pk, position=n, entrant_id=ids[name])
                for clip in batch
                for n, (name, _) in enumerate(new[clip.source_key].players, 1)
            )
            link([str(clip.video) for clip in batch])


def differences(study: Study, coming: Sequence[tuple[Cut, dict[str, Any]]] = ()) -> list[str]:
    """How people's and bots' sources differ to the eye, over every import so far."""
    clips = study.clips.filter(on_show=True).exclude(source_key="").prefetch_related("appearances__entrant")
    videos = [(clip.cut, _players(clip), clip.source_facts) for clip in clips]
    videos += [(source.cut, source.players, facts) for source, facts in coming]
    warnings = []
    for cut, protocol in study.protocol.cuts.items():
        if entries := [
            ([kind for _, kind in players], facts) for own, players, facts in videos if own == cut
        ]:
            warnings += visible_differences(entries, protocol.clips.shape)
    return list(dict.fromkeys(warnings))


def _breaks(videos: Sequence[tuple[Source, dict[str, Any]]]) -> list[str]:
    """One warning for each file, however many rows name it."""
    broken = {source.name: (source, facts) for source, facts in reversed(videos) if facts["unfinished"]}
    return [
        f"Row {source.row}, {quote(name)}: the recording breaks off after {source.start + facts['seconds']:.1f} s, "
        "as when a recorder is stopped abruptly. It was read up to there. If it should be longer, copy it again."
        for name, (source, facts) in sorted(broken.items(), key=lambda each: each[1][0].row)
    ]


def _settings(study: Study) -> object:
    return {cut: protocol.clips.model_dump() for cut, protocol in study.protocol.cuts.items()}


def import_videos(
    study: Study,
    sources: Sequence[Source],
    progress: Progress,
    finishing: Callable[[], AbstractContextManager[Any]] = transaction.atomic,
    note: Callable[[Imported], object] = lambda result: None,
) -> Imported:
    """A video that the study has already, by its bytes and start, is passed over.

    `note` is given the result within the transaction that adds the clips.
    """
    must_take_videos(study)
    if len(sources) * (count := len(study.protocol.cuts)) > MAX_ROWS:
        raise InputError(
            f"The study's conditions make {count} clips of each video, and one import may make {MAX_ROWS:,}. "
            f"Split the list into parts of {MAX_ROWS // count:,} rows."
        )
    if study.protocol.is_choice:
        must_be_comparable(sources, study.videos.values_list("group", flat=True).distinct())
    new = _new_sources(study, sources, lambda: progress(0, len(sources)))
    not_yet_entered(study, _placed(new))  # so that a clash of names does not wait for the conversions
    cuts = _settings(study)
    converted: dict[str, dict[str, Any]] = {}
    videos: dict[str, SourceVideo] = {}
    kept: dict[Path, dict[str, str]] = {}
    stored: list[str] = []
    try:
        for key, source in new.items():
            settings = study.protocol.cuts[source.cut].clips
            video = convert(
                source, settings.shape, settings.encoding, lambda: progress(len(converted), len(new))
            )
            prolong(stored)
            stored.append(name := store("videos", ".mp4", ContentFile(video.mp4)))
            converted[key] = {
                "video": name,
                "digest": digest_of(video.mp4),
                "seconds": video.seconds,
                "source_facts": video.facts,
            }
            if not study.is_locked and source.path not in kept:
                kept[source.path] = _keep(source)
                stored.append(kept[source.path]["original"])
            videos[source.video] = _new_video(
                study, source, thumbnail=video.thumbnail, facts=video.facts, **kept.get(source.path, {})
            )
        facts = [(new[key], each["source_facts"]) for key, each in converted.items()]
        result = Imported(len(videos), [*_breaks(facts), *differences(study, facts)])
        with arriving(study, tick := lambda: progress(len(new), len(new))) as stage:
            if not new.keys().isdisjoint(study.clips.values_list("source_key", flat=True)):
                raise InputError(_CHANGED)
            clips = [
                new_clip(study, videos[each.video], each, token=stage.token, **converted[key])
                for key, each in new.items()
            ]
            for row in videos.values():
                row.token = stage.token
            _write(stage, list(videos.values()), clips, new, tick)
            with without_collections(), finishing():
                now = Study.hold(study.pk)
                must_take_videos(now)
                if _settings(now) != cuts:
                    raise InputError(_CHANGED)
                stage.show()
                note(result)
    except BaseException:
        with suppress(DatabaseError, InterfaceError):
            reconnect()
            discard(stored)
        raise
    return result


def base_name(name: str) -> str:
    return PureWindowsPath(name).name.casefold()


def queue_upload(
    study: Study, user: User, listing: UploadedFile, videos: Sequence[UploadedFile]
) -> VideoImport:
    """Browsers send no folders, so an uploaded list finds its videos by their names alone."""
    must_take_videos(study)
    uploads = {base_name(file.name or ""): file for file in (listing, *videos)}
    if len(uploads) <= len(videos):
        raise InputError("Two of the files have the same name. Rename one, here and in the list.")
    files: dict[str, str] = {}
    try:
        for name, file in uploads.items():
            prolong(files.values())
            files[name] = store("uploads", "", file)
    except StorageError as error:
        log.warning("Could not store an upload: %s", error)
        discard(files.values())
        raise InputError("The site cannot store files just now. Try again in a few minutes.") from error
    with transaction.atomic():
        link(files.values())
        enqueue(job := study.imports.create(user=user, listing=base_name(listing.name or ""), files=files))
    return job


@contextmanager
def _fetched(job: VideoImport, lease: Lease) -> Iterator[dict[str, Path]]:
    with tempfile.TemporaryDirectory(prefix="humanness-import-") as folder:
        paths = {name: Path(folder, str(n)) for n, name in enumerate(job.files)}
        for name, path in paths.items():
            lease.renew()
            with default_storage.open(job.files[name]) as stored, path.open("wb") as copy:
                shutil.copyfileobj(stored, copy)
        yield paths


def read_uploaded_list(study: Study, listing: Path, paths: Mapping[str, Path]) -> list[Source]:
    """`paths` has every file that the list may name, by its `base_name`."""
    cells: dict[str, str] = {}

    def locate(name: str) -> Path:
        if cells.setdefault(base_name(name), name) != name:
            raise InputError(f"{quote(name)} and {quote(cells[base_name(name)])} have the same file name.")
        if base_name(name) not in paths:
            raise InputError(f"{quote(name)} is not among the uploaded files.")
        return paths[base_name(name)]

    return read_video_list(listing, locate=locate, pairs=study.protocol.is_choice)


def import_uploaded(job: VideoImport, lease: Lease) -> None:
    with _fetched(job, lease) as paths, lease.kept():
        try:
            sources = read_uploaded_list(job.study, paths[job.listing], paths)
        except InputError as error:
            raise InputError(str(error).replace(str(paths[job.listing]), job.listing)) from error

        def note(result: Imported) -> None:
            VideoImport.objects.filter(pk=job.pk).update(added=result.added, warnings=result.warnings)

        import_videos(job.study, sources, lease.renew, lease.finishing, note)


def discard_uploads() -> None:
    """An import keeps its own copy of each original that is still needed."""
    for job in VideoImport.objects.filter(state__in=(Job.State.DONE, Job.State.FAILED)).exclude(files={}):
        with transaction.atomic():
            VideoImport.objects.filter(pk=job.pk).update(files={})
            delete_on_commit(job.files.values())
