"""Carries a new secret from the form that made it to the page that shows it, once.

If the form's own answer showed it, a reload would send the form again. It travels in a cookie, since a session would
put it in the database.
"""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User

_COOKIE, _SECONDS = "humanness_new_secret", 300


def send(user: User, page: str, secret: str) -> HttpResponse:
    response = redirect(page)
    response.set_signed_cookie(
        _COOKIE,
        secret,
        salt=f"{user.pk} {response.url}",
        max_age=_SECONDS,
        path=response.url,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def show(request: HttpRequest, template: str, context: dict[str, Any], name: str) -> HttpResponse:
    """Render a page, with any secret that was sent to it under `name`."""
    salt = f"{request.user.pk} {request.path}"
    secret = request.get_signed_cookie(_COOKIE, "", salt=salt, max_age=_SECONDS)
    response = render(request, template, {**context, name: secret})
    if secret:
        response.delete_cookie(_COOKIE, path=request.path, samesite="Lax")
    return response
