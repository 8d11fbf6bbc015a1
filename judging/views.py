"""The judging page, and the three calls that its script makes."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from clips.files import video_url
from clips.scheduling import recording
from judging import ballots, quality, ratings
from judging.ballot_store import Over
from judging.forms import WATCHING, read_vote
from judging.models import Tell
from judging.reveal import reveal
from judging.verdicts import CALLS_HUMAN, offered
from studies.models import Participant, Study
from studies.visitors import send_to, taking_part


def _state(participant: Participant, hand: ballots.Hand) -> dict[str, Any]:
    """All that a judge's browser learns. Nothing in it depends on who is playing."""
    study = participant.study
    if hand.check_is_due:
        return {"go": reverse("check", args=[study.slug])}
    if not hand.ballots and (hand.done >= study.protocol.judging.clips or not recording(study).pending):
        return {"go": reverse("debrief", args=[study.slug])}
    state: dict[str, Any] = {
        "done": hand.done,
        "total": max(quality.task_length(study), hand.done + len(hand.ballots)),
        "ballots": [
            {
                "code": ballot.code,
                "video": video_url(ballot.clips[0].video),
                "second": video_url(ballot.clips[1].video) if ballot.clips[1:] else None,
                "seconds": ballot.seconds,
                "players": ballot.players,
            }
            for ballot in hand.ballots
        ],
    }
    if hand.wait is not None:
        state["ballots"][0]["wait"] = hand.wait
    return state


def _ratings(study: Study) -> dict[str, Any]:
    """An imported video may show one player or two, whatever the study says."""
    if not (instrument := study.clip_instrument):
        return {}
    protocol = study.protocol
    asked = ratings.questions(instrument, 2 if protocol.is_external else protocol.clips.players)
    return {
        "questions": asked,
        "sole": ratings.sole_question(instrument) if protocol.judging.question == "rating" else None,
        "says_opponent": any("opponent" in each.item.text.lower() for each in asked),
        "adapted_from": instrument.adapted_from,
    }


def judge(request: HttpRequest, participant: Participant) -> HttpResponse:
    try:
        state = _state(participant, ballots.deal(participant))
    except Over:
        return redirect("debrief", participant.study.slug)
    if "go" in state:
        return redirect(state["go"])
    settings = participant.study.protocol.judging
    context = {
        "study": participant.study,
        "participant": participant,
        "state": state,
        "question": settings.question,
        "verdicts": {players: offered(settings, players) for players in (1, 2)},
        "calls_human": CALLS_HUMAN,
        "ask": settings.ask,
        "max_words": Tell.MAX_WORDS,
        **_ratings(participant.study),
    }
    return render(request, "judging/judge.html", context)


def _reload(request: HttpRequest, participant: Participant, code: str) -> str:
    """For a tab from before the upgrade, which shows no refusal and keeps no verdict, but goes where it is told.

    Today's page takes the verdict from the address's fragment, which reaches no log, and sends it with its proof.
    """
    given = read_vote(request.POST, ())
    answers = {name: value for name, value in request.POST.items() if name != "csrfmiddlewaretoken"}
    watching = {name: given.details[name] or 0 for name in WATCHING}
    kept = {"code": code, "verdict": given.verdict, "answers": answers, "watching": watching}
    return f"{reverse('judge', args=[participant.study.slug])}?kept#{quote(json.dumps(kept))}"


def _call(answer: Callable[Concatenate[HttpRequest, Participant, ...], dict[str, Any]]) -> Any:
    """A view for the page's script, which gets a refusal as JSON too."""

    @wraps(answer)
    def view(request: HttpRequest, participant: Participant, **arguments: str) -> HttpResponse:
        try:
            return JsonResponse(answer(request, participant, **arguments))
        except Over:
            return send_to(request, "debrief", participant.study.slug)
        except ballots.TooEarly as refusal:
            return JsonResponse({"error": str(refusal), "wait": refusal.wait}, status=409)
        except ballots.Refused as refusal:
            return JsonResponse({"error": str(refusal)}, status=409)
        except ballots.Unproven as refusal:
            if "next" in request.POST and "proof" not in request.POST:  # as release 0.1.0's page sends it
                return JsonResponse({"go": _reload(request, participant, arguments["code"])}, status=400)
            return JsonResponse({"error": str(refusal), "unproven": True}, status=400)
        except ValueError as error:
            return JsonResponse({"error": str(error)}, status=400)

    return require_POST(taking_part(view))


@_call
def deal(request: HttpRequest, participant: Participant) -> dict[str, Any]:
    return _state(participant, ballots.deal(participant))


@_call
def start(request: HttpRequest, participant: Participant, code: str) -> dict[str, Any]:
    return {"wait": ballots.start(participant, code)}


@_call
def vote(request: HttpRequest, participant: Participant, code: str) -> dict[str, Any]:
    settings = participant.study.protocol.judging
    given = read_vote(request.POST, settings.ask)
    hand = ballots.cast(participant, code, given, "" if settings.reveal else request.POST.get("next", ""))
    state = _state(participant, hand) | {"saved": "earlier" if hand.was_repeat else "now"}
    return state | {"reveal": reveal(participant, code)} if settings.reveal else state


@taking_part
def check(request: HttpRequest, participant: Participant) -> HttpResponse:
    due = quality.due_check(participant, participant.ballots.exclude(cast_at=None).count())
    if due and request.POST.get("number") == str(due.number) and (given := request.POST.get("verdict")):
        quality.answer_check(participant, due, given)
    elif due:
        context = {"study": participant.study, "participant": participant, "check": due}
        return render(request, "judging/check.html", context)
    return redirect("judge", participant.study.slug)
