"""The list of one's studies, a new study, and a study's settings as a form or as a file."""

import difflib
from collections.abc import Callable
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from accounts.views import signed_in
from humanness.scoring.errors import InputError, quote
from humanness.scoring.questionnaires.instruments import Instrument, parse_instrument
from humanness_site.console.access import organisers
from humanness_site.console.forms.aims import AIMS, AIMS_OF_OLD_LINKS
from humanness_site.console.forms.form import SettingsForm
from humanness_site.workflows.lifecycle import create_study, revise_study
from studies.files import MAX_BYTES, Instruments, StudyFile, parse_study, parse_toml
from studies.models import Study
from studies.rewriting import as_toml

Store = Callable[[StudyFile], Study]
SAVED = "The settings are saved."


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


def _done(request: HttpRequest, study: Study, message: str) -> HttpResponse:
    messages.success(request, message, extra_tags="saved")  # the tag lets the browser forget what was typed
    return redirect("overview", study.slug)


def _wants_file(request: HttpRequest) -> bool:
    return "shown" not in request.POST if request.method == "POST" else request.GET.get("as") == "file"


def _as_file(request: HttpRequest, study: Study | None, store: Store, template: str) -> HttpResponse:
    context: dict[str, Any] = {"study": study, "source": study.source if study else "", "tab": "settings"}
    context["own_files"] = (
        [name for name in study.instruments if name.lower().endswith(".toml")] if study else []
    )
    if request.method != "POST":
        return render(request, template, context)
    upload, context["source"] = request.FILES.get("file"), request.POST.get("source", "")
    content, name = (upload.read(MAX_BYTES + 1), upload.name) if upload else (context["source"].encode(), "")
    try:
        file = parse_study(content, name or "The study", _finder(request, study.instruments if study else {}))
        if not study or request.POST.get("version", study.version) == study.version:
            return _done(request, store(replace(file, replaces=study.version if study else "")), SAVED)
    except InputError as fault:
        # Whoever has yet to be told of another's save will be at their next try.
        context |= {"error": str(fault), "version": request.POST.get("version")}
        return render(request, template, context, status=400)
    lines = difflib.unified_diff(study.source.splitlines(), file.source.splitlines(), n=1, lineterm="")
    context |= {
        "source": file.source,
        "clashes": True,
        "difference": [x for x in list(lines)[2:] if x[0] != "@"],
    }
    return render(request, template, context, status=409)


def _download(study: Study, name: str) -> HttpResponse:
    """The study file, or the instrument of that name."""
    if name and name not in study.instruments:
        raise Http404
    response = HttpResponse(as_toml(study.instruments[name]) if name else study.source, "application/toml")
    saved_as = PureWindowsPath(name or f"{study.slug}.toml").name
    response["Content-Disposition"] = content_disposition_header(True, saved_as) or ""
    return response


def _status(form: SettingsForm) -> int:
    return 409 if form.clashes else 400 if form.errors else 200


@login_required
def studies(request: HttpRequest) -> HttpResponse:
    memberships = signed_in(request).memberships.select_related("study").order_by("-study__created_at")
    return render(request, "console/studies.html", {"memberships": memberships})


@login_required
def new(request: HttpRequest) -> HttpResponse:
    if not (user := signed_in(request)).organises:
        raise PermissionDenied
    if _wants_file(request):
        return _as_file(request, None, lambda file: create_study(file, user), "console/new_file.html")
    name, game = request.GET.get("template", ""), request.GET.get("game", "")
    if not (aim := AIMS.get(AIMS_OF_OLD_LINKS.get(name, name))):
        return render(request, "console/new.html", {"aims": AIMS})
    if aim.needs_game and game not in (games := aim.games()):
        return render(request, "console/new.html", {"aim": aim, "name": name, "games": games})
    form = aim.form(game)
    if request.method == "POST":
        form.fill(request.POST)
        form.typed["slug"] = (given := form.typed["slug"]) or slugify(form.typed["title"])[:50].strip("-_")
        if study := form.save(lambda file: create_study(file, user)):
            return _done(request, study, "The draft is made. Only its members can see it so far.")
        if not given and ("slug" not in form.errors or "title" in form.errors):  # it still follows the title
            form.typed["slug"] = ""
            form.errors.pop("slug", None)
    context = {"aim": aim, "name": name, "game": game if aim.needs_game else "", "form": form}
    return render(request, "console/new.html", context, status=_status(form))


def _save(request: HttpRequest, study: Study, form: SettingsForm) -> HttpResponse | None:
    form.fill(request.POST)
    message = SAVED if form.has_changes else "You changed nothing."
    if not (saved := form.save(lambda file: revise_study(study, file)) if form.has_changes else study):
        return None
    if form.theirs:
        message += f" Someone else saved meanwhile, and their changes are kept: {'; '.join(form.theirs)}."
    if form.cleared:
        message += f" These no longer apply, and are back at their defaults: {'; '.join(form.cleared)}."
    return _done(request, saved, message)


@organisers
def settings(request: HttpRequest, study: Study) -> HttpResponse:
    if "since" in request.GET:
        return render(
            request, "console/forms/since.html", {"is_stale": request.GET["since"] != study.version}
        )
    if "download" in request.GET:
        return _download(study, request.GET["download"])
    if _wants_file(request):
        return _as_file(request, study, lambda file: revise_study(study, file), "console/settings_file.html")
    is_frozen = study.is_locked and request.method != "POST"
    file = StudyFile(study.source, study.protocol, study.instruments, study.version)
    form = SettingsForm(file, in_force=is_frozen)
    if request.method == "POST" and (response := _save(request, study, form)):
        return response
    context = {"study": study, "form": form, "is_frozen": is_frozen, "tab": "settings"}
    return render(request, "console/settings.html", context, status=_status(form))
