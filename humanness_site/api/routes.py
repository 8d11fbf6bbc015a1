"""The routes. Only a key signs a request in, never a cookie, so none needs a CSRF token."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.csrf import csrf_exempt
from ninja import File, NinjaAPI, Status, UploadedFile
from ninja.errors import HttpError
from ninja.pagination import paginate
from ninja.security import HttpBearer

from accounts.credentials import bearer
from accounts.models import User
from bots.builds import MAX_UPLOAD_BYTES
from clips.admission import enter_build
from clips.imports import queue_upload
from clips.models import VideoImport
from humanness_site.api import errors, schemas
from humanness_site.api.paging import Paging
from humanness_site.pages.results import published, visible_standings
from judging.models import Leaderboard
from studies.models import Entrant, Member, Study


class Key(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return bearer(request)


def _no_key(request: HttpRequest) -> AnonymousUser | None:
    """A wrong key is an error even where none is needed, or its owner would just see less."""
    return None if "Authorization" in request.headers else AnonymousUser()


ANYONE = [Key(), _no_key]
FAILURES: dict[Any, Any] = {frozenset({400, 401, 403, 404, 409, 413}): schemas.Error}
api = NinjaAPI(title="Humanness", version="1", auth=Key(), docs_url=None, urls_namespace="api")
errors.install(api)


def _user(request: HttpRequest) -> Any:
    return request.auth  # type: ignore[attr-defined]


def _own_study(request: HttpRequest, slug: str, role: str = "") -> Study:
    study = get_object_or_404(Study, slug=slug, members__user=_user(request))
    if role and study.role_of(_user(request)) != role:
        raise HttpError(403, "Only an organiser of the study may do that.")
    return study


def _own_builds(request: HttpRequest) -> QuerySet[Entrant]:
    return Entrant.objects.filter(author=_user(request)).select_related("study", "build_check").order_by("pk")


@api.get("/studies", response={200: list[schemas.Study], **FAILURES}, auth=ANYONE)
@paginate(Paging)
def studies(request: HttpRequest) -> list[Study]:
    """The public studies, and those that the key's owner belongs to."""
    own = set(Member.objects.filter(user=_user(request).pk).values_list("study", flat=True))
    return [
        each
        for each in Study.objects.order_by("pk")
        if each.pk in own or (each.is_locked and each.protocol.public)
    ]


@api.get("/studies/{slug:slug}", response={200: schemas.Study, **FAILURES}, auth=ANYONE)
def study(request: HttpRequest, slug: str) -> Study:
    found = get_object_or_404(Study, slug=slug)
    if found.state == Study.State.DRAFT and not found.role_of(_user(request)):
        raise Http404
    return found


@api.get("/studies/{slug:slug}/standings", response={200: dict[str, Any], **FAILURES}, auth=ANYONE)
def standings(request: HttpRequest, slug: str) -> Any:
    """The running Results. Unless the study shows them in public, they need an organiser's key."""
    return visible_standings(slug, _user(request)).results


@api.get("/studies/{slug:slug}/leaderboard", response={200: dict[str, Any], **FAILURES}, auth=ANYONE)
def latest_leaderboard(request: HttpRequest, slug: str) -> HttpResponse:
    """The Results that were published last."""
    return HttpResponse(published(slug).document, "application/json")


@api.get(
    "/studies/{slug:slug}/leaderboards", response={200: list[schemas.Leaderboard], **FAILURES}, auth=ANYONE
)
@paginate(Paging)
def leaderboards(request: HttpRequest, slug: str) -> QuerySet[Leaderboard]:
    return study(request, slug).leaderboards.defer("document")


@api.get(
    "/studies/{slug:slug}/leaderboards/{int:number}", response={200: dict[str, Any], **FAILURES}, auth=ANYONE
)
def leaderboard(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    return HttpResponse(published(slug, number).document, "application/json")


@api.get("/studies/{slug:slug}/builds", response={200: list[schemas.Build], **FAILURES})
@paginate(Paging)
def builds(request: HttpRequest, slug: str) -> QuerySet[Entrant]:
    """The builds that the key's owner has entered."""
    return _own_builds(request).filter(study=_own_study(request, slug))


@api.post("/studies/{slug:slug}/builds", response={200: schemas.Build, 201: schemas.Build, **FAILURES})
def upload_build(request: HttpRequest, slug: str, file: File[UploadedFile]) -> Status[Entrant]:
    """Enter a zip. The answer is 200 if that very build has been entered before."""
    entrant, is_new = enter_build(_own_study(request, slug), _user(request), file.read(MAX_UPLOAD_BYTES + 1))
    return Status(201 if is_new else 200, entrant)


@api.get("/builds/{slug:id}", response={200: schemas.Build, **FAILURES})
def build(request: HttpRequest, id: str) -> Entrant:
    return get_object_or_404(_own_builds(request), code=id)


@api.get("/builds/{slug:id}/log", response={200: schemas.Log, **FAILURES})
def build_log(request: HttpRequest, id: str) -> dict[str, Any]:
    """What the build printed in its build check, and how it failed in its latest failed matches."""
    entrant = build(request, id)
    failures = entrant.seats.exclude(fault="").order_by("-pk").values_list("fault", flat=True)[:20]
    return {"log": entrant.build_check.log, "failures": list(failures)}


@api.post("/studies/{slug:slug}/imports", response={202: schemas.Import, **FAILURES})
def import_videos(
    request: HttpRequest, slug: str, listing: File[UploadedFile], videos: File[list[UploadedFile]]
) -> Status[VideoImport]:
    """Send a video list and its videos. A worker converts them."""
    return Status(
        202, queue_upload(_own_study(request, slug, Member.Role.ORGANISER), _user(request), listing, videos)
    )


@api.get("/imports/{slug:id}", response={200: schemas.Import, **FAILURES})
def video_import(request: HttpRequest, id: str) -> VideoImport:
    return get_object_or_404(VideoImport, code=id, user=_user(request))


@csrf_exempt
def unknown(request: HttpRequest, rest: str = "") -> HttpResponse:
    return errors.error(404, f"{errors.NOT_FOUND} The routes are listed at /api/v1/openapi.json.")
