"""The list of one's studies, a new study, and a study's settings."""

import re
from collections.abc import Callable
from importlib.resources import files
from pathlib import PureWindowsPath

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.views import signed_in
from humanness.scoring.errors import InputError, quote
from humanness.scoring.questionnaires.instruments import Instrument, parse_instrument
from humanness_site.console.access import organisers
from humanness_site.workflows.lifecycle import create_study, revise_study
from studies.files import MAX_BYTES, Instruments, StudyFile, parse_study, parse_toml
from studies.models import Study


def templates() -> dict[str, str]:
    """Study files to start from. The first line of each says what it is for."""
    folder = files("humanness_site") / "study_templates"
    return {
        path.name.removesuffix(".toml"): path.read_text("utf-8") for path in sorted(folder.iterdir(), key=str)
    }


def _finder(request: HttpRequest, kept: Instruments) -> Callable[[str], Instrument]:
    """An instrument comes from this form's uploads or from the study's own copies, never from our disk."""
    uploads = {upload.name: upload for upload in request.FILES.getlist("instruments")}

    def find(reference: str) -> Instrument:
        if upload := uploads.get(PureWindowsPath(reference).name):
            return parse_instrument(parse_toml(upload.read(MAX_BYTES + 1), reference)[1], reference)
        if reference in kept:
            return parse_instrument(kept[reference])
        raise InputError(f"The study names the instrument {quote(reference)}. Attach that file too.")

    return find


def _edit(
    request: HttpRequest, study: Study | None, source: str, save: Callable[[StudyFile], Study], template: str
) -> HttpResponse:
    error = ""
    if request.method == "POST":
        upload, source = request.FILES.get("file"), request.POST.get("source", "")
        content, name = (upload.read(MAX_BYTES + 1), upload.name) if upload else (source.encode(), "")
        try:
            saved = save(
                parse_study(
                    content, name or "The study", _finder(request, study.instruments if study else {})
                )
            )
        except InputError as fault:
            error = str(fault)
        else:
            messages.success(request, "The settings are saved.")
            return redirect("overview", saved.slug)
    about = {name: re.sub(r"^# |\n.*", "", text, flags=re.S) for name, text in templates().items()}
    context = {"study": study, "source": source, "error": error, "templates": about, "tab": "settings"}
    return render(request, template, context, status=400 if error else 200)


@login_required
def studies(request: HttpRequest) -> HttpResponse:
    memberships = signed_in(request).memberships.select_related("study").order_by("-study__created_at")
    return render(request, "console/studies.html", {"memberships": memberships})


@login_required
def new(request: HttpRequest) -> HttpResponse:
    if not (user := signed_in(request)).organises:
        raise PermissionDenied
    source = templates().get(request.GET.get("template", ""), "")
    return _edit(request, None, source, lambda file: create_study(file, user), "console/new.html")


@organisers
def settings(request: HttpRequest, study: Study) -> HttpResponse:
    return _edit(
        request, study, study.source, lambda file: revise_study(study, file), "console/settings.html"
    )
