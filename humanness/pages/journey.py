"""A participant's pages around the task itself: instructions, the debrief, and withdrawal."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.credentials import as_typed, in_groups
from humanness.pages.entry import visible_study
from humanness.workflows import joining, withdrawal
from judging import views as judging
from judging.totals import totals
from live.debrief import reveals
from studies import recruits
from studies.models import Participant, Recruit
from studies.visitors import COOKIE, find_participant, may_go_on, speak_as, taking_part
from surveys.sheets import Sheet
from surveys.views import ask


@taking_part
def instructions(request: HttpRequest, participant: Participant) -> HttpResponse:
    if (intake := Sheet(participant, "intake")).is_due:
        return ask(request, participant, intake, "intake")
    if participant.ballots.exclude(started_at=None).exists():
        return redirect("judge", participant.study.slug)
    return render(
        request, "journey/instructions.html", {"study": participant.study, "participant": participant}
    )


@taking_part
def judge(request: HttpRequest, participant: Participant) -> HttpResponse:
    if Sheet(participant, "intake").is_due:
        return redirect("instructions", participant.study.slug)
    return judging.judge(request, participant)


def debrief(request: HttpRequest, slug: str) -> HttpResponse:
    if not (participant := find_participant(slug, request.COOKIES)):
        return redirect("front", slug)
    study, protocol = participant.study, participant.study.protocol
    speak_as(study)
    judged, can_go_on = totals(participant), may_go_on(participant)
    # Without live play, the last questions follow the last clip.
    last = Sheet(participant, "end")
    if can_go_on and judged.clips and not protocol.live.enabled and last.is_due:
        return ask(request, participant, last, "end")
    joining.settle(participant)
    panel_id = Recruit.objects.filter(participant=participant).values_list("panel_id", flat=True).first()
    task = protocol.recruitment.task if protocol.has_panel else "both"
    context = {
        "study": study,
        "participant": participant,
        "totals": judged,
        "reveals": reveals(participant),
        "way_back": participant.outcome and recruits.way_back(study, participant.outcome, panel_id or ""),
        "can_judge": can_go_on and task != "play" and not joining.has_judged_all(participant),
        "can_play": can_go_on and task != "judge" and protocol.live.enabled,
        "has_played": participant.trials.exists() and not participant.trials.filter(revealed=False).exists(),
        "withdrawal_code": in_groups(participant.withdrawal_code),
    }
    return render(request, "journey/debrief.html", context)


def withdraw(request: HttpRequest, slug: str) -> HttpResponse:
    study = visible_study(request, slug)
    here = find_participant(slug, request.COOKIES)
    typed = request.POST.get("code", in_groups(here.withdrawal_code) if here else "")[:100]
    leaving = (
        study.participants.filter(withdrawal_code=as_typed(typed)).first()
        if request.method == "POST"
        else None
    )
    if leaving is None:
        context = {"study": study, "code": typed, "unknown": request.method == "POST"}
        return render(request, "journey/withdraw.html", context)
    is_here = leaving == here
    withdrawal.withdraw(leaving)
    response = render(request, "journey/withdrawn.html", {"study": study})
    for cookie in (COOKIE, recruits.COOKIE) if is_here else ():
        response.delete_cookie(cookie, path=study.get_absolute_url())
    return response
