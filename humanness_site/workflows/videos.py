"""What a study's videos still lack, and the changes that cost a video its clips."""

from collections.abc import Collection, Sequence
from functools import partial

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.db.models.fields.json import KT

from clips.files import delete_on_commit
from clips.imports import as_source, must_be_comparable
from clips.models import Clip, Job, SourceVideo
from clips.originals import conversion, convert_lacking, prepare_again
from clips.source_files import give_up
from humanness.scoring.errors import InputError, quote
from humanness.scoring.report.result_tables import counted
from judging.clip_load import clips_of, lock
from judging.models import Ballot
from judging.standings import mark_stale
from studies.models import Study
from studies.protocol import Protocol
from studies.turns import write_soon

CUT_AGAIN, REMOVED = "Was cut again during the pilot", "Was removed during the pilot"
_FAILED = Q(state=Job.State.FAILED)


def unfinished(study: Study) -> list[str]:
    """A sentence for each sort of video that has no clips."""
    counts = study.videos.filter(clips=None).aggregate(
        failed=Count("pk", filter=_FAILED),
        unlabelled=Count("pk", filter=~_FAILED & Q(player1="")),
        waiting=Count("pk", filter=~_FAILED & ~Q(player1="")),
    )
    words = {
        "failed": ("video cannot be used", "videos cannot be used"),
        "unlabelled": ("video has no label", "videos have no label"),
        "waiting": ("video is being converted", "videos are being converted"),
    }
    return [f"{counted(count, *words[sort])}." for sort, count in counts.items() if count]


def lacking(study: Study) -> list[str]:
    """Empty if there are videos, and judges can be shown them all."""
    return unfinished(study) if study.videos.exists() else ["There are no videos yet."]


def must_be_finished(study: Study) -> None:
    if causes := unfinished(study):
        raise InputError(f"The study cannot open yet. {' '.join(causes)} See the console's Videos tab.")


def judged(clips: QuerySet[Clip]) -> QuerySet[Ballot]:
    """The ballots that show one of them to anyone but a member."""
    return Ballot.objects.showing(clips).filter(participant__preview=False)


def take_down(study: Study, videos: QuerySet[SourceVideo], reason: str) -> None:
    """Erases their clips. A judged one stays as an excluded row, with its votes. The study must be held."""

    def drop_unjudged(batch: Sequence[int]) -> None:
        ballots = judged(rows := Clip.objects.filter(pk__in=batch))
        rows.exclude(pk__in=clips_of(ballots)).delete()

    ids = lock(clips := Clip.objects.filter(source_video__in=videos))
    delete_on_commit(clips.values_list("video", flat=True))
    clips.update(source_video=None, source_key="", video="", on_show=False, exclusion=reason)
    write_soon(ids, drop_unjudged)
    mark_stale(study)


def known_otherwise(study: Study, names: Collection[str]) -> set[str]:
    """Those of these players whom an imported table names too."""
    found: set[str] = set()
    for cell in ("cells__player1", "cells__player2", "cells__opponent") if names else ():
        found.update(study.imported_rows.values_list(KT(cell), flat=True).distinct())
    return found.intersection(names)


def names_in(videos: QuerySet[SourceVideo]) -> set[str]:
    return {name for pair in videos.values_list("player1", "player2") for name in pair} - {""}


def drop_unseen(study: Study, names: Collection[str]) -> None:
    """Those of these players whom no video shows any more leave the study."""

    def drop(batch: Sequence[str]) -> None:
        leaving = Study.hold(study.pk).entrants.filter(name__in=batch, admitted=True)
        leaving.exclude(appearances__clip__video__gt="").delete()  # which an import under way may be writing
        mark_stale(study)

    if names:
        unseen = set(names) - names_in(study.videos.all())
        write_soon(sorted(unseen - known_otherwise(study, unseen)), drop)


@transaction.atomic
def remove_videos(study: Study, codes: Collection[str]) -> int:
    study = Study.hold(study.pk)
    videos = study.videos.filter(code__in=codes)
    if study.is_locked and (shown := videos.exclude(clips=None).first()):
        raise InputError(
            f"The study has opened, so {quote(shown.name)} cannot be removed. Exclude its clip on the Review tab."
        )
    count, names = videos.count(), names_in(videos)
    take_down(study, videos, REMOVED)
    give_up(videos)
    videos.delete()
    drop_unseen(study, names)
    return count


@transaction.atomic
def retry_videos(study: Study) -> None:
    prepare_again(Study.hold(study.pk).videos.filter(_FAILED))


def follow_settings(study: Study, new: Protocol) -> None:
    """Call it in the transaction that gives a study these settings. It converts every video again if need be."""
    if not study.videos.exists() or conversion(study.protocol) == conversion(new):
        return
    if not new.is_external:
        raise InputError("The game cannot change while the study has videos. Remove them on the Videos tab.")
    if bare := study.videos.filter(original="").first():
        raise InputError(
            f"That change needs every video to be converted again, and the original of {quote(bare.name)} was not "
            "kept. Remove such videos on the Videos tab, and add their files again."
        )
    if new.is_choice and not study.protocol.is_choice:
        must_be_comparable(map(as_source, study.videos.defer("thumbnail").order_by("pk")), ())
    idle = study.videos.filter(state__in=(Job.State.DONE, Job.State.FAILED))  # the rest see to it themselves
    take_down(study, study.videos.all(), CUT_AGAIN)
    transaction.on_commit(partial(convert_lacking, idle))


def forget_person(study: Study, name: str) -> None:
    """For a withdrawal, which erases the clips itself. An original goes even if other videos are cut from it."""
    if study.protocol.is_external:
        own = study.videos.filter(Q(player1=name) | Q(player2=name))
        sharing = study.videos.filter(original__in=own.exclude(original="").values("original"))
        give_up(study.videos.filter(pk__in=list(sharing.values_list("pk", flat=True))))
        own.delete()
        study.entrants.filter(name=name).delete()
        for correction in study.corrections.all():
            if correction.forget(name):
                correction.save()
