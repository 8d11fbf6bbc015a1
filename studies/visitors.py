"""Recognises a participant by their cookie."""

import secrets
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, Concatenate

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import translation

from accounts.codes import digest
from accounts.models import User
from studies.models import Participant, Study
from studies.sql import Columns, Sql

COOKIE = "humanness_participant"
COOKIE_DAYS = 365

_PARTICIPANT, _STUDY = Columns(Participant, "p"), Columns(Study, "s")
_BY_TOKEN = f"""
    SELECT {_PARTICIPANT}, {_STUDY} FROM studies_participant p JOIN studies_study s ON s.id = p.study_id
    WHERE p.token_hash = %s"""


def member_of(slug: str, cookies: Mapping[str, str]) -> User | None:
    """Who is signed in, if this is a study of theirs. It goes by cookies, which a socket has too."""
    if not (key := cookies.get(settings.SESSION_COOKIE_NAME)):
        return None
    request = HttpRequest()
    request.session = SessionStore(key)
    user = get_user(request)
    return user if isinstance(user, User) and user.memberships.filter(study__slug=slug).exists() else None


def _by_token(token_hash: str) -> Participant | None:
    if not (rows := Sql().rows(_BY_TOKEN, token_hash)):
        return None
    participant = _PARTICIPANT.instance(rows[0])
    participant.study = _STUDY.instance(rows[0][len(_PARTICIPANT) :])
    return participant


def find_participant(slug: str, cookies: Mapping[str, str]) -> Participant | None:
    """A study's own members are never anything but their preview, whatever other cookie they hold."""
    if user := member_of(slug, cookies):
        return Participant.objects.select_related("study").filter(study__slug=slug, user=user).first()
    participant = _by_token(digest(cookies[COOKIE])) if cookies.get(COOKIE) else None
    return participant if participant and participant.study.slug == slug else None


def speak_as(study: Study) -> None:
    """A study that names its language shows it to everyone, whatever their browser prefers."""
    if language := study.protocol.language:
        translation.activate(language)


def may_go_on(participant: Participant) -> bool:
    study = participant.study
    is_running = study.is_open or (participant.preview and not study.is_closed)
    return is_running and participant.outcome != Participant.Outcome.FAILED_CHECKS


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


def send_to(request: HttpRequest, page: str, slug: str, query: dict[str, str] | None = None) -> HttpResponse:
    """Redirect a page, or tell a page's script where to go."""
    url = reverse(page, args=[slug], query=query)
    return JsonResponse({"go": url}) if request.headers.get("Accept") == "application/json" else redirect(url)


def taking_part(view: Callable[Concatenate[HttpRequest, Participant, ...], HttpResponse]) -> Any:
    """For views that need a participant of an open study. They take the participant in place of the slug."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        participant = find_participant(slug, request.COOKIES)
        if participant is None:
            return send_to(request, "front", slug)
        speak_as(participant.study)
        if not may_go_on(participant):
            return send_to(request, "debrief", slug)
        if participant.study.protocol.quality.playback_check and not participant.passed_playback:
            plays = request.path == reverse("play", args=[slug])
            return send_to(request, "playback", slug, {"to": "play"} if plays else None)
        return view(request, participant, **arguments)

    return guarded
