"""A participant's pages around the task itself: instructions, the debrief, and withdrawal."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.credentials import as_typed, in_groups
from humanness_site.pages.entry import visible_study
from humanness_site.workflows import joining, withdrawal
from judging import ballots
from judging import views as judging
from judging.totals import totals
from live.debrief import recorded, reveals
from live.plans import play_comes_first
from studies import recruits
from studies.models import Participant
from studies.visitors import COOKIE, find_participant, may_go_on, speak_as, taking_part
from surveys.forms import QuestionnaireForm
from surveys.views import ask


@taking_part
def instructions(request: HttpRequest, participant: Participant) -> HttpResponse:
    if (intake := QuestionnaireForm(participant, "intake")).is_due:
        return ask(request, participant, intake, "intake")
    if participant.ballots.exclude(started_at=None).exists():
        return redirect("judge", participant.study.slug)
    instrument = participant.study.clip_instrument
    context = {
        "study": participant.study,
        "participant": participant,
        "asked": instrument.items_at("match") if instrument else [],
        "withdrawal_code": in_groups(participant.withdrawal_code),
    }
    return render(request, "journey/instructions.html", context)


@taking_part
def judge(request: HttpRequest, participant: Participant) -> HttpResponse:
    if QuestionnaireForm(participant, "intake").is_due:
        return redirect("instructions", participant.study.slug)
    return judging.judge(request, participant)


def _way_back(request: HttpRequest, participant: Participant, otherwise: str = "") -> recruits.WayBack | None:
    """`otherwise` names the code for someone without an outcome."""
    study = participant.study
    is_repeat = recruits.is_repeat(participant, recruits.remembered(request, study))
    outcome = "no_consent" if is_repeat else participant.outcome or otherwise
    entry = recruits.entry_of(participant) if outcome else None
    return recruits.way_back(study, outcome, entry.panel_id if entry else "") if outcome else None


def debrief(request: HttpRequest, slug: str) -> HttpResponse:
    if not (participant := find_participant(slug, request.COOKIES)):
        return redirect("front", slug)
    study, protocol = participant.study, participant.study.protocol
    speak_as(study)
    if last := joining.last_questions(participant):
        return ask(request, participant, last, "end")
    joining.settle(participant)
    can_go_on, met = may_go_on(participant), reveals(participant)
    task = protocol.recruitment.task if protocol.has_panel else "both"
    # Where only live matches make clips, there may be none, or none but this player's own.
    has_clips = protocol.has_panel or not play_comes_first(study) or ballots.has_more(participant)
    can_judge = can_go_on and task != "play" and has_clips and not joining.has_judged_all(participant)
    so_far = totals(participant)
    # A volunteer may stop at any clip, while a paid judge who looks in early has the rest still to come.
    is_done = not can_judge or (so_far.clips and not protocol.has_panel)
    context = {
        "study": study,
        "participant": participant,
        "question": protocol.judging.question,
        "totals": so_far,
        "tells_of_versions": protocol.conditions and is_done,
        "reveals": met,
        "recorded": recorded(participant) if protocol.live.only_records else [],
        "met_only_bots": met and all(each.bot for each in met),
        "way_back": _way_back(request, participant),
        "is_repeat": recruits.is_repeat(participant, recruits.remembered(request, study)),
        "can_go_on": can_go_on,
        "can_judge": can_judge,
        "can_play": can_go_on and task != "judge" and protocol.live.enabled,
        "has_played": participant.trials.exists() and not participant.trials.filter(revealed=False).exists(),
        "withdrawal_code": in_groups(participant.withdrawal_code),
    }
    return render(request, "journey/debrief.html", context)


def withdraw(request: HttpRequest, slug: str) -> HttpResponse:
    study = visible_study(request, slug)
    here = find_participant(slug, request.COOKIES)
    typed = request.POST.get("code", in_groups(here.withdrawal_code) if here else "")[:100]
    rounds = Q(study=study) | Q(study__final=study) | Q(study__qualifier=study)  # a visitor may mix them up
    leaving = (
        Participant.objects.filter(rounds, withdrawal_code=as_typed(typed)).first()
        if request.method == "POST"
        else None
    )
    if leaving is None:
        form = {"study": study, "code": typed, "unknown": request.method == "POST"}
        return render(request, "journey/withdraw.html", form)
    is_here, entry = leaving == here, recruits.entry_of(leaving)
    joining.settle(leaving)  # withdrawing costs nobody the code that they have earned
    way_back = _way_back(request, leaving, "no_consent") if is_here else None
    withdrawal.withdraw(leaving)
    if is_here and entry and recruits.former(study, entry.token(study)):
        # The front page now shows their code, and goes on doing so after a reload.
        response: HttpResponse = redirect(study)
        recruits.remember(response, study, recruits.remembered(request, study) or entry)
        return response
    context = {"study": study, "way_back": way_back, "paid": bool(entry)}
    response = render(request, "journey/withdrawn.html", context)
    for cookie in (COOKIE, recruits.COOKIE) if is_here else ():
        response.delete_cookie(cookie, path=study.get_absolute_url())
    return response
