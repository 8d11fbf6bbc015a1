"""Pages of results. They show what is stored, and compute nothing."""

import io
import zipfile

from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from accounts.models import User
from humanness_site.pages.downloads import download
from humanness_site.pages.entry import visible_study
from judging import publishing
from judging.groups.public import for_the_public
from judging.models import Leaderboard, Standings
from judging.presentation import lay_out
from studies.models import Member, Study


def visible_standings(slug: str, user: object) -> Standings:
    found = Standings.objects.annotate(
        favoured=F("study__findings__favoured"), decided=F("study__findings__decided")
    )
    stored = get_object_or_404(found.select_related("study").exclude(results=None), study__slug=slug)
    study = stored.study
    if study.is_sealed:
        raise Http404
    if study.role_of(user if isinstance(user, User) else None) != Member.Role.ORGANISER:
        if not study.shows_standings:
            raise Http404
        has_groups = any(getattr(stored, name) for name in ("favoured", "decided"))
        stored.results = for_the_public(stored.results, study, has_groups=has_groups)
    return stored


def published(slug: str, number: int | None = None) -> Leaderboard:
    """The latest, without a number."""
    boards = Leaderboard.objects.filter(study__slug=slug).select_related("study")
    if board := (boards if number is None else boards.filter(number=number)).last():
        return board
    raise Http404


@require_safe
def standings(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        stored = visible_standings(slug, request.user)
    except Http404:
        study = visible_study(request, slug)
        if not study.is_sealed:
            raise
        return render(request, "journey/sealed.html", {"study": study}, status=404)
    assert stored.results
    context = {
        "study": stored.study,
        "computed_at": stored.computed_at,
        "is_final": stored.basis.startswith(Study.State.CLOSED),
        "is_member": bool(stored.study.role_of(request.user)),
        "published": stored.study.leaderboards.exists(),
    }
    return render(
        request, "judging/standings.html", context | lay_out(stored.results, stored.study.questionnaires)
    )


@require_safe
def leaderboard(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    if number is None and not Leaderboard.objects.filter(study__slug=slug).exists():
        study = get_object_or_404(Study, slug=slug)
        if Leaderboard.objects.filter(study__qualifier=study).exists():
            return redirect("latest", study.final.slug)
        if study.shows_standings:
            return redirect("standings", slug)
    return HttpResponse(publishing.page(published(slug, number)))


@require_safe
def leaderboard_file(request: HttpRequest, slug: str, name: str, number: int | None = None) -> HttpResponse:
    board = published(slug, number)
    results = publishing.shown(board)
    stem = f"{slug}-leaderboard-{board.number}"
    badges = {f"badges/{badge}.svg": entrant for badge, entrant in publishing.badge_names(results).items()}
    if name == "leaderboard.json":
        response = HttpResponse(board.document, "application/json")
    elif name == "leaderboard.csv":
        response = download(publishing.as_csv(board.results), f"{stem}.csv")
    elif name in badges:
        response = HttpResponse(publishing.badge(badges[name], results), "image/svg+xml; charset=utf-8")
    elif name == "site.zip":
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for path, text in publishing.as_folder(board).items():
                archive.writestr(f"{stem}/{path}", text)
        response = download(packed.getvalue(), f"{stem}.zip")
    else:
        raise Http404
    response["Cache-Control"] = f"public, max-age={300 if number is None else 86400}"
    response["Access-Control-Allow-Origin"] = "*"
    return response
