"""Groups that look alike, clips that judges reported, and the judges themselves. No list says who is in a clip."""

from django.core.paginator import Paginator
from django.db.models import Count, F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from clips.models import Clip
from humanness.scoring.errors import InputError
from humanness_site.console.access import Action, act, organisers, posted_number, posted_text
from humanness_site.console.groups import GROUP_ACTIONS, groups_of, posted_reason
from humanness_site.workflows.lifecycle import PILOT_REASON
from judging.clip_load import count_ballots
from judging.exclusions import exclude_clip, exclude_judges
from judging.models import Rating
from live.outcomes import UNSHARED
from studies.models import Study

MAX_REASON = 500
PAGE = 50
# A report on a ballot of two clips does not say which was wrong, so it counts for both.
_REPORTS = count_ballots("clip", Q(verdict="broken")) + count_ballots("second", Q(verdict="broken"))


def _clip(request: HttpRequest, study: Study) -> Clip:
    return get_object_or_404(study.clips, pk=posted_number(request, "clip", 1, 2**62))


def _exclude_clip(request: HttpRequest, study: Study) -> str:
    exclude_clip(_clip(request, study), posted_reason(request, MAX_REASON))
    return "The clip is no longer shown, and its verdicts do not count."


def _keep_clip(request: HttpRequest, study: Study) -> str:
    exclude_clip(clip := _clip(request, study), "")
    study.clips.filter(pk=clip.pk).update(reports_seen=_REPORTS)
    return "The clip stays in the study."


def _set_judge(request: HttpRequest, study: Study, reason: str) -> None:
    judges = study.participants.filter(code=posted_text(request, "judge", 50), preview=False)
    if not (judge := judges.first()):
        raise InputError("There is no such participant. They may have withdrawn.")
    if judge.pilot and (study.is_locked or judge.exclusion == PILOT_REASON):
        raise InputError("That participant was in the pilot, whose answers never count.")
    exclude_judges(study, judges, reason)


def _exclude_judge(request: HttpRequest, study: Study) -> str:
    _set_judge(request, study, posted_reason(request, MAX_REASON))
    return "That participant's answers no longer count. They are kept."


def _restore_judge(request: HttpRequest, study: Study) -> str:
    _set_judge(request, study, "")
    return "That participant's answers count again."


ACTIONS: dict[str, Action] = {
    "exclude_clip": _exclude_clip,
    "keep_clip": _keep_clip,
    "exclude_judge": _exclude_judge,
    "restore_judge": _restore_judge,
    **GROUP_ACTIONS,
}


def _different_answers(study: Study) -> Count | Coalesce:
    if study.protocol.judging.question != "rating":
        return Count("ballots__verdict", filter=Q(ballots__cast_at__isnull=False), distinct=True)
    own = Rating.objects.filter(ballot__participant=OuterRef("pk")).values("ballot__participant")
    return Coalesce(Subquery(own.annotate(n=Count("value", distinct=True)).values("n")), 0)


@organisers
def review(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        return act(request, study, ACTIONS)
    clips = study.clips.exclude(video="").exclude(match__no_clip=UNSHARED).annotate(reports=_REPORTS)
    shown = {
        "reported": clips.filter(reports__gt=F("reports_seen"), exclusion="").order_by("-reports", "lot"),
        "excluded": clips.exclude(exclusion="").order_by("lot"),
        "all": clips.order_by("video"),
    }
    which = request.GET.get("clips", "reported")
    judges = study.participants.filter(preview=False).order_by("-pk")
    judges = judges.annotate(
        verdicts=Count("ballots", filter=Q(ballots__cast_at__isnull=False)),
        kinds=_different_answers(study),
        hidden=Sum("ballots__hidden", default=0),
        stalls=Sum("ballots__stalls", default=0),
    )
    context = {
        "study": study,
        "tab": "review",
        "groups": groups_of(study),
        "which": which if which in shown else "reported",
        "lists": list(shown),
        "clips": Paginator(shown.get(which, shown["reported"]), 12).get_page(request.GET.get("clip_page")),
        "judges": Paginator(judges, PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "console/review.html", context)
