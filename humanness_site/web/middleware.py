"""What holds for every request: protective headers, and limits on its size."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.credentials import bearer
from bots.builds import MAX_UPLOAD_BYTES
from humanness_site.api.errors import error
from studies.models import Member

View = Callable[[HttpRequest], HttpResponse]

ANONYMOUS_BYTES, RESEARCHER_BYTES, ORGANISER_BYTES = 2 * 10**6, 2 * MAX_UPLOAD_BYTES, 8 * 10**9
ASKING = "humanness.asking"  # in the scope of a request that only asks whether its body may be sent
POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def protective_headers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Ninja answers a wrong method in plain text.
        if response.status_code == 405 and request.path.startswith("/api/"):
            allowed, response = response["Allow"], error(405, f"This route takes {response['Allow']}.")
            response["Allow"] = allowed
        response.headers.setdefault("Content-Security-Policy", POLICY)
        # A page that Back brings out of a cache would offer a ballot that has been cast.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def _refuse_upload(request: HttpRequest, status: int, cause: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return error(status, cause)
    return render(request, "console/refused.html", {"cause": cause}, status=status)


def limit_uploads(get_response: View) -> View:
    """`whole_bodies` asks this before it stores a large body, or anyone could fill the disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        size = int(length) if length.isdecimal() else 0
        if size <= ANONYMOUS_BYTES:
            return get_response(request)
        if not (user := bearer(request) or request.user).is_authenticated:
            return _refuse_upload(request, 401, "Sign in, or send a valid API key, to upload.")
        organises = Member.objects.filter(user=user.pk, role=Member.Role.ORGANISER).exists()
        if size > (limit := ORGANISER_BYTES if organises else RESEARCHER_BYTES):
            return _refuse_upload(
                request,
                413,
                f"One upload may hold {limit // 10**6:,} MB, and this one has {size // 10**6:,}.",
            )
        if request.META.get("asgi.scope", {}).get(ASKING):
            return HttpResponse(status=HTTPStatus.CONTINUE)
        return get_response(request)

    return middleware
