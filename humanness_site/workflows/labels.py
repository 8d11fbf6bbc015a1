"""Changes who is in a study's videos, and where their clips start. Once it has opened, that is a correction."""

import re
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from clips.files import delete_on_commit
from clips.imports import as_source, base_name, must_be_comparable, must_take_videos, read_uploaded_list
from clips.models import Appearance, Clip, Correction, SourceVideo
from clips.originals import must_have_room, prepare_again
from humanness.scoring.errors import InputError, quote
from humanness_site.workflows.videos import CUT_AGAIN, drop_unseen, judged, known_otherwise, take_down
from judging.clip_load import clips_of, lock
from judging.models import Ballot
from judging.standings import mark_stale
from renderer.footage.limits import MAX_HOURS
from renderer.footage.listing import Source
from studies.models import Entrant, Study
from studies.roster import MAX_NAME, awaited, check_imported, enter_awaited
from studies.sql import run_for_each
from studies.turns import without_collections

Cells = dict[str, str]  # of one video, by the columns of a video list
COLUMNS = (*SourceVideo.LABELS, "start")
MAX_LISTED = 500  # rows, since they are saved in one transaction, for which every vote waits on SQLite
_REMOVED = "Nothing was saved, since a video that you changed has been removed. Save again."
_KINDS = Entrant.Kind.values
_TITLES = {
    "player1": "player",
    "player1_kind": "player's kind",
    "player2": "second player",
    "player2_kind": "second player's kind",
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Edit(NamedTuple):
    seen: Cells  # as its sender last saw them
    wanted: Cells  # only those that differ from these are changed


class Refused(InputError):
    def __init__(self, causes: Mapping[SourceVideo, str]) -> None:
        video, cause = next(iter(causes.items()))
        super().__init__(f"Nothing was saved. {quote(video.name)}: {cause}")
        self.causes = {video.code: cause for video, cause in causes.items()}


def _seconds(start: float) -> str:
    return f"{start:.3f}".rstrip("0").rstrip(".")


def cells_of(video: SourceVideo) -> Cells:
    return video.labels | {"start": _seconds(video.start)}


def _start(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (seconds := float(text or 0)) <= MAX_HOURS * 3600:
            return abs(round(seconds, 3))
    raise InputError(
        f"{quote(text)} is not a start. Give seconds from 0 to {MAX_HOURS * 3600}, such as 12.5."
    )


def _fill(video: SourceVideo, edit: Edit) -> None:
    """Every clash is named, and before any other fault, since the next save of a refused row replaces them all."""
    stored = cells_of(video)
    changes = {column: typed for column, typed in edit.wanted.items() if typed != edit.seen[column]}
    if clashes := [
        f"its {_TITLES.get(column, column)} was changed to {quote(stored[column])}"
        for column, typed in changes.items()
        if stored[column] not in (edit.seen[column], typed)
    ]:
        raise InputError(f"While you were editing, {', and '.join(clashes)}. Save again to replace that.")
    for column, typed in changes.items():
        text = unicodedata.normalize("NFC", " ".join(typed.split()))
        if len(text) > MAX_NAME or _CONTROL.search(text):
            raise InputError(f"{quote(text)} is not plain text of at most {MAX_NAME} characters.")
        setattr(video, column, _start(text) if column == "start" else text)


def _check_players(video: SourceVideo, kinds: dict[str, tuple[str, str]]) -> None:
    """`kinds` has each name's kind so far, and the video that gave it, unless a table did."""
    for number, name, kind in (
        (1, video.player1, video.player1_kind),
        (2, video.player2, video.player2_kind),
    ):
        if not name and (kind or (number == 1 and video.player2)):
            raise InputError(f"Player {number} has no name.")
        if name and kind not in _KINDS:
            raise InputError(f"Say whether {quote(name)} is a person, a bot or a control.")
    for name, kind in video.players:
        check_imported(name, kind, kind)
        if (known := kinds.setdefault(name, (kind, video.name)))[0] != kind:
            where = quote(known[1]) if known[1] else "the study's imported tables"
            raise InputError(
                f"{quote(name)} is a {kind} here, but a {known[0]} in {where}. One name has one kind, so "
                "change all its videos together, or give another name."
            )


def _needs_cutting(study: Study, video: SourceVideo, before: Cells, asked: Callable[[], set[int]]) -> bool:
    """Whether its clips must go, which is refused where they cannot be made again."""
    players = bool(before["player1"]) + bool(before["player2"])
    if before["start"] != _seconds(video.start):
        cause = "its start cannot change"
    elif players and not video.players:
        cause = "it cannot be left without a player"
    elif players and players != len(video.players) and video.pk in asked():
        cause = "its number of players cannot change after judges were asked about them"
    else:
        return not players
    if study.is_locked and video.clips.exists():
        raise InputError(f"The study has opened, so {cause}. You can exclude its clip on the Review tab.")
    if not video.original:
        raise InputError(f"Its original was not kept, so {cause}. Remove it, and add the file again.")
    return True


def _store(table: str, rows: Mapping[int, Mapping[str, object]]) -> None:
    """By their ids. All have the same columns."""
    if columns := ", ".join(f'"{column}" = %s' for column in next(iter(rows.values()), ())):
        run_for_each(
            f"UPDATE {table} SET {columns} WHERE id = %s", ((*row.values(), pk) for pk, row in rows.items())
        )


def _relabel_clips(study: Study, changed: Mapping[SourceVideo, Cells]) -> dict[SourceVideo, list[str]]:
    """Gives the codes of the clips of each video that has any."""
    videos, shown, labels, players, resized = (
        {each.pk: each for each in changed},
        defaultdict(list),
        {},
        {},
        [],
    )
    lock(clips := Clip.objects.filter(source_video__in=list(videos)))
    for pk, code, of, match in clips.order_by("code").values_list(
        "pk", "code", "source_video", "source_match"
    ):
        before = changed[video := videos[of]]
        shown[video].append(code)
        labels[pk] = video.clip_labels(study, match if before["match"] == video.match else video.code)
        players[pk] = video.players
        if bool(before["player2"]) != bool(video.player2):
            resized.append(pk)
    _store(Clip._meta.db_table, labels)
    Ballot.objects.showing(
        Clip.objects.filter(pk__in=resized)
    ).delete()  # previews, whose verdicts no longer fit
    kinds = {name: kind for video in shown for name, kind in video.players}
    ids = enter_awaited(study, [("", list(kinds.items()))])
    awaited(study).filter(name__in=kinds).update(admitted=True)
    Appearance.objects.filter(clip__in=clips).delete()
    run_for_each(
        "INSERT INTO clips_appearance (clip_id, position, entrant_id) VALUES (%s, %s, %s)",
        ((pk, n, ids[name]) for pk, own in players.items() for n, (name, _) in enumerate(own, 1)),
    )
    return shown


def _record(
    study: Study, video: SourceVideo, before: Cells, clips: list[str], **fields: object
) -> Correction:
    was = {column: before[column] for column in SourceVideo.LABELS}
    return Correction(study=study, clips=clips, before=was, after=video.labels, **fields)


def _names(cells: Iterable[Cells]) -> set[str]:
    return {each[column] for each in cells for column in ("player1", "player2")} - {""}


def _checked(study: Study, edits: Mapping[str, Edit]) -> tuple[dict[SourceVideo, Cells], set[SourceVideo]]:
    """The videos that change, each with its earlier cells, and those of them that must be cut. Nothing is saved."""
    own = SourceVideo.objects.filter(study=study)
    videos = {
        each.code: each
        for each in own.filter(code__in=edits).only("code", "name", "checksum", "original", *COLUMNS)
    }
    changed, causes, to_cut = {}, {}, set()
    for code, edit in edits.items():
        if not (video := videos.get(code)):
            raise InputError(_REMOVED)
        before = cells_of(video)
        try:
            _fill(video, edit)
        except InputError as error:
            causes[video] = str(error)
        if video not in causes and cells_of(video) != before:
            changed[video] = before
    touched = {video.pk for video in (*changed, *causes)}
    rows = own.values_list("id", "name", "checksum", *COLUMNS, named=True)
    others = [each for each in rows if each.id not in touched]
    kinds = {each.player1: (each.player1_kind, each.name) for each in others}
    kinds |= {each.player2: (each.player2_kind, each.name) for each in others}
    given = {name: kind for each in changed for name, kind in each.players}
    entered = dict(study.entrants.filter(name__in=given).values_list("name", "kind"))
    for name in known_otherwise(study, [name for name, kind in entered.items() if kind != given[name]]):
        kinds[name] = entered[name], ""
    starts = {(each.checksum, each.start) for each in others}

    @cache
    def asked() -> set[int]:
        """The videos that judges have been asked about."""
        ballots = judged(Clip.objects.filter(source_video__in=touched))
        return set(clips_of(ballots).values_list("source_video", flat=True))

    for video, before in changed.items():
        try:
            _check_players(video, kinds)
            if video.checksum and (video.checksum, video.start) in starts:
                raise InputError(f"Another clip of this file starts at {video.start:g} s.")
            starts.add((video.checksum, video.start))
            if _needs_cutting(study, video, before, asked):
                to_cut.add(video)
        except InputError as error:
            causes[video] = str(error)
    if causes:
        raise Refused(causes)
    if study.protocol.is_choice:
        must_be_comparable(map(as_source, changed), {each.group for each in others})
    return changed, to_cut


@without_collections()
@transaction.atomic
def edit_videos(study: Study, edits: Mapping[str, Edit], reason: str = "") -> int:
    """All of them or none. `edits` are by the videos' codes. Gives how many videos have changed."""
    changed, to_cut = _checked(study := Study.hold(study.pk), edits)
    run_for_each(
        "UPDATE studies_entrant SET kind = %s WHERE study_id = %s AND name = %s AND kind <> %s",
        sorted({(kind, study.pk, name, kind) for video in changed for name, kind in video.players}),
    )
    moved = [video.pk for video, before in changed.items() if before["start"] != _seconds(video.start)]
    delete_on_commit(study.videos.filter(pk__in=moved).values_list("frame", flat=True))
    study.videos.filter(pk__in=moved).update(frame="", thumbnail=b"", facts={})
    _store(SourceVideo._meta.db_table, {each.pk: each.labels | {"start": each.start} for each in changed})
    if to_cut:
        take_down(study, cut := study.videos.filter(pk__in=[video.pk for video in to_cut]), CUT_AGAIN)
        prepare_again(cut)
    if (shown := _relabel_clips(study, changed)) and study.is_locked:
        if not reason:
            raise InputError(
                "Nothing was saved. The study has opened, so a label is corrected only with a reason. "
                "Give one below the table, and save the labels there."
            )
        alike = {"reason": reason, "created_at": timezone.now()}
        Correction.objects.bulk_create(
            _record(study, video, changed[video], clips, **alike) for video, clips in shown.items()
        )
    drop_unseen(study, _names(changed.values()))
    mark_stale(study)
    return len(changed)


def _twins(study: Study, wanted: Sequence[tuple[int, float]]) -> list[SourceVideo]:
    """For each video's id and start, another video from the same file, as yet without labels."""
    if wanted:  # a list may still correct a study that has more than the console would add
        must_have_room(study, len(wanted))
    files = study.videos.only("study", "name", "checksum", "original").in_bulk({pk for pk, _ in wanted})
    twins = []
    for pk, start in wanted:
        if not (video := files.get(pk)):
            raise InputError(_REMOVED)
        if not video.original:
            raise InputError(
                f"The original of {quote(video.name)} is not kept, so no other clip can be cut from it."
            )
        same = {"name": video.name, "checksum": video.checksum, "original": video.original.name}
        twins.append(SourceVideo(study=study, start=start, **same))
    return SourceVideo.objects.bulk_create(twins)


@transaction.atomic
def cut_another(study: Study, codes: Collection[str]) -> int:
    """From each video's file, after the last so far. Both are of one match, so they do not count as independent."""
    study, edits, twins = Study.hold(study.pk), {}, []
    seconds = max(each.clips.seconds for each in study.protocol.cuts.values())
    for video in study.videos.filter(code__in=codes).order_by("pk"):
        last = study.videos.filter(checksum=video.checksum).latest("start")
        [twin] = _twins(study, [(video.pk, last.start + seconds)])
        twins.append(twin)
        match = {"match": video.match or video.name[:MAX_NAME]}
        edits[video.code] = Edit(cells_of(video), match)
        edits[twin.code] = Edit(cells_of(twin), video.labels | match)
    edit_videos(study, edits)
    prepare_again(study.videos.filter(pk__in=[twin.pk for twin in twins]))
    return len(twins)


def _listed(source: Source) -> Cells:
    players = [cell for player in (*source.players, ("", ""))[:2] for cell in player]
    return dict(zip(COLUMNS, (*players, source.match, source.group, _seconds(source.start)), strict=True))


def apply_list(study: Study, listing: Path) -> int:
    """A row labels the video of its file and start, or else one of that file that no row names, or else a new one."""
    must_take_videos(study)
    with (
        tempfile.TemporaryDirectory() as folder
    ):  # the list's reader wants files, and nothing is read from them
        names = {base_name(name) for name in study.videos.values_list("name", flat=True)}
        for path in (paths := {name: Path(folder, str(n)) for n, name in enumerate(names)}).values():
            path.touch()
        sources = read_uploaded_list(study, listing, paths)
    if len(sources) > MAX_LISTED:
        raise InputError(
            f"The list has {len(sources):,} rows, and the limit here is {MAX_LISTED:,}. Split it."
        )
    starts = {(base_name(source.name), _seconds(source.start)) for source in sources}
    edits, by_name, more = {}, defaultdict(list), []
    for video in study.videos.defer("thumbnail", "facts").order_by("pk"):
        by_name[base_name(video.name)].append(video)
    for source in sources:  # before the lock is taken: an edit notices what has changed since
        own = by_name[name := base_name(source.name)]
        if len({each.checksum for each in own}) != 1:
            raise source.error("the study has several files of that name, or none. Label them in the table.")
        same = [each for each in own if _seconds(each.start) == _seconds(source.start)]
        spare = [each for each in own if not each.players and (name, _seconds(each.start)) not in starts]
        if free := [each for each in same + spare if each.code not in edits]:
            edits[free[0].code] = Edit(cells_of(free[0]), _listed(source))
        else:
            more.append((own[0].pk, source))
    with without_collections(), transaction.atomic():
        twins = _twins(study := Study.hold(study.pk), [(pk, source.start) for pk, source in more])
        for twin, (_, source) in zip(twins, more, strict=True):
            edits[twin.code] = Edit(cells_of(twin), _listed(source))
        return edit_videos(study, edits)
