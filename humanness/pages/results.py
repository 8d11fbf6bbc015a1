"""Pages of results. They show what is stored, and compute nothing."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from judging.board import lay_out
from judging.models import Standings


@require_safe
def standings(request: HttpRequest, slug: str) -> HttpResponse:
    stored = get_object_or_404(
        Standings.objects.select_related("study").exclude(results=None), study__slug=slug
    )
    study = stored.study
    if not study.protocol.standings.public:
        raise Http404
    context = {
        "study": study,
        "computed_at": stored.computed_at,
        **lay_out(stored.results, study.questionnaires),
    }
    return render(request, "judging/standings.html", context)
