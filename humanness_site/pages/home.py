"""The site's own pages."""

from django.db import DatabaseError, InterfaceError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from humanness_site.templatetags.showcase import example_clip
from studies.models import Study


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    studies = (
        Study.objects.exclude(opened_at=None)
        .annotate(published=Count("leaderboards"))
        .order_by("-state", "-opened_at")
    )
    public = [each for each in studies if each.protocol.public]
    # A site that has only practice studies, as the demo does, opens with a clip.
    leading = (
        next(filter(example_clip, public), None) if all(each.protocol.practice for each in public) else None
    )
    context = {"studies": public, "leading": leading, "example": leading and example_clip(leading)}
    return render(request, "home.html", context)


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Only the database counts: votes are taken without the broker, so its loss must not take this process out."""
    try:
        Study.objects.exists()
    except (DatabaseError, InterfaceError):
        return JsonResponse({"ok": False, "cause": "the database does not answer"}, status=503)
    return JsonResponse({"ok": True})
