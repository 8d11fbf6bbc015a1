"""The Videos tab: adding files, and saying who is in each."""

import json
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from clips.imports import differences
from clips.leases import RESEND_AFTER
from clips.models import Clip, Job, SourceVideo
from clips.originals import add_upload
from humanness.scoring.errors import InputError, quote
from humanness.scoring.report.result_tables import counted
from humanness.scoring.votes.table import lookalike_warnings
from humanness_site.console.access import Action, act, organisers, posted_file, posted_text
from humanness_site.console.jobs import USUAL_WAIT
from humanness_site.upkeep.work import is_served
from humanness_site.web.middleware import ORGANISER_BYTES
from humanness_site.workflows import labels
from humanness_site.workflows.labels import COLUMNS, Cells, Edit, Refused, cells_of
from humanness_site.workflows.videos import judged, names_in, remove_videos, retry_videos, unfinished
from judging.corrections import corrections, in_a_sentence
from studies.models import Study

PAGE = 100
MAX_REASON = 500
KINDS = {"human": "Person", "bot": "Bot", "control": "Control"}
_BUSY = (Job.State.QUEUED, Job.State.RUNNING)


def _upload(request: HttpRequest, study: Study) -> HttpResponse:
    """The page's script sends one file at a time. A form without it sends them all."""
    if not (files := request.FILES.getlist("videos")):
        raise InputError("Choose some videos first.")
    refused = []
    for file in files:
        try:
            add_upload(study, file)
        except InputError as error:
            refused.append((file.name or "", str(error)))
    if not request.accepts("text/html"):
        return JsonResponse(
            {"error": " ".join(cause for _, cause in refused)}, status=400 if refused else 201
        )
    for name, cause in refused:
        messages.error(request, f"{quote(name)}: {cause}")
    return redirect(request.get_full_path())


def _selected(request: HttpRequest) -> list[str]:
    if codes := request.POST.getlist("selected"):
        return [code for code in codes if code.isalnum()]
    raise InputError("Select some videos first.")


def _remove(request: HttpRequest, study: Study) -> str:
    return f"Removed {counted(remove_videos(study, _selected(request)), 'video')}."


def _another(request: HttpRequest, study: Study) -> str:
    count = labels.cut_another(study, _selected(request))
    return f"Added {counted(count, 'row')} at the end of the table. Set the start of each."


def _retry(request: HttpRequest, study: Study) -> str:
    retry_videos(study)
    return "Those that failed are being tried again."


def _list(request: HttpRequest, study: Study) -> str:
    with posted_file(request) as path:
        return f"The list changed {counted(labels.apply_list(study, path), 'video')}."


def _seen(text: str) -> Cells:
    try:
        cells = json.loads(text)
        return {column: str(cells[column]) for column in COLUMNS}
    except (ValueError, TypeError, KeyError):
        raise BadRequest from None


def _edits(request: HttpRequest, study: Study) -> dict[str, Edit]:
    """The rows that differ from how the page showed them, with what was given for all selected ones."""
    posted, edits = request.POST, {}
    common = {
        column: posted[f"all-{column}"] for column in COLUMNS if posted.get(f"all-{column}", "").strip()
    }
    selected = dict(
        study.videos.filter(code__in=_selected(request) if common else ()).values_list("code", "name")
    )
    for code in filter(str.isalnum, posted.getlist("row")):
        seen = _seen(posted.get(f"{code}-seen", ""))
        wanted = {column: posted.get(f"{code}-{column}", seen[column]) for column in COLUMNS}
        if code in selected:
            wanted |= common
            if wanted["player1_kind"] and not wanted["player1"].strip():
                wanted["player1"] = PureWindowsPath(selected[code]).stem
        if wanted != seen:
            edits[code] = Edit(seen, wanted)
    return edits


def _save(request: HttpRequest, study: Study) -> HttpResponse:
    edits = _edits(request, study)
    try:
        count = labels.edit_videos(study, edits, posted_text(request, "reason", MAX_REASON))
    except InputError as error:
        messages.error(request, str(error))
        return _page(request, study, edits, error.causes if isinstance(error, Refused) else {})
    outcome = f"Saved {counted(count, 'video')}." if count else "Nothing has changed."
    messages.success(
        request, outcome, extra_tags="labelled"
    )  # the tag lets the browser forget what was typed
    return redirect(request.get_full_path())


def _row(study: Study, video: SourceVideo, edit: Edit | None, cause: str) -> dict[str, Any]:
    saved, clips = cells_of(video), list(video.clips.all())
    typed = (
        {column: text for column, text in edit.wanted.items() if text != edit.seen[column]} if edit else {}
    )
    # What has not been refused keeps the value that its sender saw, so that a later clash is still noticed.
    seen = saved | ({column: edit.seen[column] for column in typed} if edit and not cause else {})
    return {
        "video": video,
        "cells": saved | typed,
        "seen": json.dumps(seen),
        "cause": cause,
        "clip": clips[0] if clips else None,
        "is_excluded": any(clip.exclusion for clip in clips),
        "length": video.start + video.facts.get("seconds", 0),
        "start_is_fixed": not video.original or (study.is_locked and clips),
    }


def _page(
    request: HttpRequest, study: Study, edits: Mapping[str, Edit] = {}, causes: Mapping[str, str] = {}
) -> HttpResponse:
    clips = Prefetch("clips", Clip.objects.only("source_video", "video", "exclusion").order_by("pk"))
    page = Paginator(study.videos.order_by("pk").prefetch_related(clips), PAGE).get_page(
        request.GET.get("page")
    )
    rows = [_row(study, each, edits.get(each.code), causes.get(each.code, "")) for each in page]
    busy = study.videos.filter(state__in=_BUSY)
    names = sorted(names_in(study.videos.all()))
    context = {
        "study": study,
        "tab": "videos",
        "page": page,
        "rows": rows,
        "kinds": KINDS,
        "names": names,
        "is_busy": (is_busy := busy.exists()),
        "no_worker": is_busy and is_waiting_in_vain(study),
        "unfinished": unfinished(study),
        "has_failures": study.videos.filter(state=Job.State.FAILED, clips=None).exists(),
        "warnings": lookalike_warnings(names) + ([] if is_busy or study.is_closed else differences(study)),
        "has_more": any(row["cells"][column] not in ("", "0") for row in rows for column in COLUMNS[2:]),
        "pilot_votes": not study.is_locked and judged(study.clips.exclude(video="")).exists(),
        "corrections": [(each, in_a_sentence(each)) for each in corrections(study)],
        "largest": ORGANISER_BYTES - 10**6,  # which leaves room for the rest of the form
    }
    template = "console/video_rows.html" if "rows" in request.GET else "console/videos.html"
    return render(request, template, context, status=400 if request.method == "POST" else 200)


def is_waiting_in_vain(study: Study) -> bool:
    """A queued job is due `RESEND_AFTER` from when it was sent."""
    late = study.videos.filter(state__in=_BUSY, due__lt=timezone.now() + RESEND_AFTER - USUAL_WAIT)
    return late.exists() and not is_served()


ACTIONS: dict[str, Action] = {
    "upload": _upload,
    "save": _save,
    "remove": _remove,
    "another": _another,
    "retry": _retry,
    "list": _list,
}


@organisers
def videos(request: HttpRequest, study: Study) -> HttpResponse:
    if not study.protocol.is_external:
        raise Http404
    return act(request, study, ACTIONS) if request.method == "POST" else _page(request, study)


@organisers
def thumbnail(request: HttpRequest, study: Study, code: str) -> HttpResponse:
    """Its address changes with the picture."""
    jpeg = bytes(get_object_or_404(study.videos.exclude(thumbnail=b""), code=code).thumbnail)
    return HttpResponse(jpeg, content_type="image/jpeg", headers={"Cache-Control": "private, max-age=600"})
