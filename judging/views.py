"""The judging page, and the three calls that its script makes."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from clips.scheduling import recording
from judging import ballots, quality
from judging.forms import VoteForm
from judging.models import Tell
from judging.verdicts import CALLS_HUMAN, VERDICTS
from studies.models import Participant
from studies.visitors import taking_part


def _state(participant: Participant, hand: ballots.Hand) -> dict[str, Any]:
    """All that a judge's browser learns. Nothing in it depends on who is playing."""
    study = participant.study
    if quality.due_check(participant, hand.done):
        return {"go": reverse("check", args=[study.slug])}
    if not hand.ballots and (hand.done >= study.protocol.judging.clips or not recording(study).pending):
        return {"go": reverse("debrief", args=[study.slug])}
    return {
        "done": hand.done,
        "total": max(quality.task_length(study), hand.done + len(hand.ballots)),
        "sideBySide": not study.protocol.is_external,
        "ballots": [
            {
                "code": ballot.code,
                "video": ballot.clip.video_url,
                "seconds": ballot.clip.seconds,
                "players": ballot.clip.players,
            }
            for ballot in hand.ballots
        ],
    }


def judge(request: HttpRequest, participant: Participant) -> HttpResponse:
    state = _state(participant, ballots.deal(participant))
    if "go" in state:
        return redirect(state["go"])
    context = {
        "study": participant.study,
        "participant": participant,
        "state": state,
        "verdicts": VERDICTS,
        "calls_human": CALLS_HUMAN,
        "ask": participant.study.protocol.judging.ask,
        "max_words": Tell.MAX_WORDS,
    }
    return render(request, "judging/judge.html", context)


@require_POST
@taking_part
def deal(request: HttpRequest, participant: Participant) -> HttpResponse:
    return JsonResponse(_state(participant, ballots.deal(participant)))


@require_POST
@taking_part
def start(request: HttpRequest, participant: Participant, code: str) -> HttpResponse:
    try:
        return JsonResponse({"wait": ballots.seconds_to_wait(ballots.start(participant, code))})
    except ballots.Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=409)


@require_POST
@taking_part
def vote(request: HttpRequest, participant: Participant, code: str) -> HttpResponse:
    try:
        given = VoteForm(request.POST, participant.study.protocol.judging.ask).vote()
        return JsonResponse(_state(participant, ballots.cast(participant, code, given)))
    except ballots.TooEarly as refusal:
        return JsonResponse({"error": str(refusal), "wait": refusal.wait}, status=409)
    except ballots.Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=409)
    except ValueError as error:
        return JsonResponse({"error": str(error)}, status=400)


@taking_part
def check(request: HttpRequest, participant: Participant) -> HttpResponse:
    due = quality.due_check(participant, participant.ballots.exclude(cast_at=None).count())
    if due and request.POST.get("number") == str(due.number) and (given := request.POST.get("verdict")):
        quality.answer_check(participant, due, given)
    elif due:
        context = {"study": participant.study, "participant": participant, "check": due}
        return render(request, "judging/check.html", context)
    return redirect("judge", participant.study.slug)
