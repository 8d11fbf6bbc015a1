"""Who may see which console page, and how a page's buttons are dispatched."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from humanness.arena.errors import SetupError
from humanness.scoring.errors import InputError
from humanness_site.workflows.summaries import note_edit
from studies.models import Member, Study

StudyView = Callable[Concatenate[HttpRequest, Study, ...], HttpResponse]
# An action returns the message to show, or a response of its own.
Action = Callable[[HttpRequest, Study], str | HttpResponse]


def _meant(request: HttpRequest, slug: str) -> Study:
    """A form that is long in the filling names its study by id, since someone may rename the draft meanwhile."""
    number = request.POST.get("study_id") or request.GET.get("study_id", "")
    if number.isdecimal() and len(number) < 19:
        return get_object_or_404(Study, pk=int(number))
    return get_object_or_404(Study, slug=slug)


def _for_roles(view: StudyView, *roles: str) -> Any:
    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        study = _meant(request, slug)
        if not (role := study.role_of(request.user)):
            raise Http404  # to an outsider, a private study does not exist
        if role not in roles:
            raise PermissionDenied
        if study.slug != slug and request.method == "POST":
            address = request.get_full_path().replace(f"/s/{slug}/", f"/s/{study.slug}/", 1)
            return redirect(address, preserve_request=True)
        response = view(request, study, **arguments)
        if request.method == "POST" and role == Member.Role.ORGANISER:
            note_edit(study)
        return response

    return guarded


def organisers(view: StudyView) -> Any:
    return _for_roles(view, Member.Role.ORGANISER)


def members(view: StudyView) -> Any:
    return _for_roles(view, *Member.Role.values)


def act(request: HttpRequest, study: Study, actions: Mapping[str, Action]) -> HttpResponse:
    """Do what the pressed button names, and come back to the page with the outcome."""
    if not (action := actions.get(request.POST.get("do", ""))):
        raise BadRequest
    try:
        outcome = action(request, study)
    except (InputError, SetupError) as error:
        messages.error(request, str(error))
    else:
        if not isinstance(outcome, str):
            return outcome
        messages.success(request, outcome)
    return redirect(request.get_full_path())


def posted_text(request: HttpRequest, name: str, limit: int) -> str:
    text = request.POST.get(name, "").replace("\x00", "").replace("\r\n", "\n").strip()
    if len(text) > limit:
        raise InputError(f"The {name} has {len(text):,} characters, and the limit is {limit:,}.")
    return text


def posted_number(request: HttpRequest, name: str, low: int, high: int) -> int:
    text = request.POST.get(name, "").strip()
    if not (text.isdecimal() and len(text) < 19 and low <= int(text) <= high):
        raise InputError(f"Give a whole number from {low} to {high}.")
    return int(text)


@contextmanager
def posted_file(request: HttpRequest, name: str = "file") -> Iterator[Path]:
    """An upload as a file on disk. Errors name it as its sender does, and not by our path."""
    if not (upload := request.FILES.get(name)):
        raise InputError("Choose a file first.")
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "upload")).open("wb") as file:
            file.writelines(upload.chunks())
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), upload.name or "The file")) from error
