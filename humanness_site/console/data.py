"""Bringing material in, and taking data out."""

import io
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.views import signed_in
from clips.imports import queue_upload
from clips.models import Job
from humanness.scoring.errors import InputError
from humanness_site.console.access import Action, act, organisers, posted_file
from humanness_site.pages.downloads import download
from humanness_site.workflows import export
from humanness_site.workflows.joining import settle_recruits
from judging import imports
from studies.models import Study
from studies.reconcile import mismatches


def _import_videos(request: HttpRequest, study: Study) -> str:
    if not (listing := request.FILES.get("list")):
        raise InputError("Choose the list of videos too.")
    queue_upload(study, signed_in(request), listing, request.FILES.getlist("videos"))
    return "The videos have arrived, and are being converted."


def _importing(load: Callable[[Study, Path], imports.Imported], rows: str) -> Action:
    def action(request: HttpRequest, study: Study) -> str:
        with posted_file(request) as path:
            imported = load(study, path)
            for warning in imported.warnings:
                messages.warning(request, warning.replace(str(path), "The file"))
        return f"{imported.added:,} new {rows} were imported."

    return action


def _export(request: HttpRequest, study: Study) -> HttpResponse:
    media = bool(request.POST.get("media"))
    if media and not study.is_closed:
        raise InputError(
            "Videos and replays say who is in each clip, so they can be exported once the study has closed."
        )
    packed = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w") as archive:
        export.export(study, Path(folder), videos=media, replays=media)
        for path in sorted(Path(folder).rglob("*.*")):
            packing = zipfile.ZIP_DEFLATED if path.parent == Path(folder) else zipfile.ZIP_STORED
            archive.write(path, Path(study.slug, path.relative_to(folder)), packing)
    packed.seek(0)
    return FileResponse(packed, as_attachment=True, filename=f"{study.slug}.zip")  # type: ignore[return-value]


def _recruiter_ids(request: HttpRequest, study: Study) -> HttpResponse:
    export.write_recruiter_ids(study, text := io.StringIO())
    return download(text.getvalue(), f"{study.slug}-PRIVATE-ids.csv")


def _compare(request: HttpRequest, study: Study) -> HttpResponse:
    settle_recruits(study)
    with posted_file(request) as path:
        return _page(request, study, compared=True, mismatches=mismatches(study, path))


def _page(request: HttpRequest, study: Study, **more: object) -> HttpResponse:
    jobs = list(study.imports.order_by("-pk")[:5])
    context = {"study": study, "tab": "data", "imports": jobs, **more}
    context["converting"] = any(job.state in (Job.State.QUEUED, Job.State.RUNNING) for job in jobs)
    return render(
        request, "console/imports.html" if "imports" in request.GET else "console/data.html", context
    )


ACTIONS: dict[str, Action] = {
    "import_videos": _import_videos,
    "import_votes": _importing(imports.import_votes, "votes"),
    "import_answers": _importing(imports.import_answers, "answers"),
    "export": _export,
    "recruiter_ids": _recruiter_ids,
    "compare": _compare,
}


@organisers
def data(request: HttpRequest, study: Study) -> HttpResponse:
    return act(request, study, ACTIONS) if request.method == "POST" else _page(request, study)
