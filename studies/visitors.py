"""Recognises a participant by their cookie."""

import secrets
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, Concatenate

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse

from studies.codes import digest
from studies.models import Participant, Study

COOKIE = "humanness_participant"
COOKIE_DAYS = 365


def find_participant(slug: str, cookies: Mapping[str, str]) -> Participant | None:
    if not (token := cookies.get(COOKIE)):
        return None
    found = Participant.objects.select_related("study").filter(token_hash=digest(token))[:1]
    return next((participant for participant in found if participant.study.slug == slug), None)


def give_token(response: HttpResponse, study: Study, token: str | None = None) -> None:
    response.set_cookie(
        COOKIE,
        token or secrets.token_urlsafe(32),
        max_age=COOKIE_DAYS * 86400,
        path=study.get_absolute_url(),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def send_to(request: HttpRequest, page: str, slug: str) -> HttpResponse:
    """Redirect a page, or tell a page's script where to go."""
    url = reverse(page, args=[slug])
    return JsonResponse({"go": url}) if request.headers.get("Accept") == "application/json" else redirect(url)


def taking_part(view: Callable[Concatenate[HttpRequest, Participant, ...], HttpResponse]) -> Any:
    """For views that need a participant of an open study. They take the participant in place of the slug."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        participant = find_participant(slug, request.COOKIES)
        if participant is None:
            return send_to(request, "front", slug)
        if not (participant.study.is_open or participant.preview):
            return send_to(request, "debrief", slug)
        return view(request, participant, **arguments)

    return guarded
