"""Bringing material in, and taking data out."""

import hashlib
import io

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from humanness.scoring.errors import InputError
from humanness_site.console.access import Action, act, organisers, posted_file
from humanness_site.console.jobs import ask
from humanness_site.jobs.kinds import KINDS
from humanness_site.pages.downloads import download
from humanness_site.workflows import export
from humanness_site.workflows.joining import settle_recruits
from studies.models import Study
from studies.reconcile import mismatches


def _import_table(request: HttpRequest, study: Study) -> HttpResponse:
    if not (upload := request.FILES.get("file")):
        raise InputError("Choose a file first.")
    checksum = hashlib.sha256()
    for chunk in upload.chunks():
        checksum.update(chunk)
    options = {"name": upload.name, "sha256": checksum.hexdigest()}
    return redirect(ask(study, request.POST["do"], options, upload=upload))


def _export(request: HttpRequest, study: Study) -> HttpResponse:
    media = bool(request.POST.get("media"))
    if media and not study.is_closed:
        raise InputError(
            "Videos and replays say who is in each clip, so they can be exported once the study has closed."
        )
    return redirect(ask(study, "export", {"media": media}, retry=True))


def _recruiter_ids(request: HttpRequest, study: Study) -> HttpResponse:
    export.write_recruiter_ids(study, text := io.StringIO())
    return download(text.getvalue(), f"{study.slug}-PRIVATE-ids.csv")


def _compare(request: HttpRequest, study: Study) -> HttpResponse:
    settle_recruits(study)
    with posted_file(request) as path:
        return _page(request, study, compared=True, mismatches=mismatches(study, path))


def _page(request: HttpRequest, study: Study, **more: object) -> HttpResponse:
    context = {"study": study, "tab": "data", **more}
    listed = study.console_jobs.filter(kind__in=("export", "report", "import_votes", "import_answers"))
    context["recent"] = [(KINDS[job.kind].title, job) for job in listed.defer("html").order_by("-pk")[:10]]
    return render(request, "console/data.html", context)


ACTIONS: dict[str, Action] = {
    "import_votes": _import_table,
    "import_answers": _import_table,
    "export": _export,
    "recruiter_ids": _recruiter_ids,
    "compare": _compare,
}


@organisers
def data(request: HttpRequest, study: Study) -> HttpResponse:
    return act(request, study, ACTIONS) if request.method == "POST" else _page(request, study)
