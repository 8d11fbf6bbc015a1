"""One address takes a player through their steps. The server knows which is next."""

import re
from dataclasses import asdict
from datetime import timedelta

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from humanness.arena.games import get_game
from live import buttons, debrief, plans, sharing
from live.models import Guess, Pick, Trial
from studies.models import Participant
from studies.visitors import taking_part
from surveys.forms import QuestionnaireForm
from surveys.views import ask

BACK_WITHIN = timedelta(minutes=1)  # a page that is opened so soon after leaving the lobby goes back into it
TAG_KEYS = ("EQ", "HB", "YN", "PO")


class GuessForm(forms.Form):
    VERDICTS = [("human", _("A human")), ("bot", _("A bot")), ("unsure", _("Not sure"))]

    verdict = forms.ChoiceField(choices=VERDICTS)
    confidence = forms.IntegerField(min_value=1, max_value=5)


class PickForm(forms.Form):
    seat = forms.IntegerField()
    confidence = forms.IntegerField(min_value=1, max_value=5)


def _context(participant: Participant, trial: Trial) -> dict[str, object]:
    numbers = list(participant.trials.filter(revealed=False, number__gt=0).values_list("number", flat=True))
    return {
        "study": participant.study,
        "participant": participant,
        "game": get_game(participant.study.protocol.game),
        "practice": trial.is_practice,
        "code_name": trial.code_name,
        "alone": not trial.opponents,
        "several": trial.opponents if trial.is_pick else 0,
        "place": sum(number <= trial.number for number in numbers),
        "total": len(numbers),
    }


def _ask_to_share(request: HttpRequest, participant: Participant) -> HttpResponse:
    if (answer := request.POST.get("share")) in ("yes", "no"):
        sharing.answer(participant, shares=answer == "yes")
        return redirect(request.path)
    context = {
        "study": participant.study,
        "participant": participant,
        "is_unbegun": not plans.has_begun(participant),
    }
    return render(request, "live/share.html", context)


def _tag_keys(taken: set[str]) -> dict[str, str] | None:
    """By verdict, the first pair of letters that the game leaves free."""
    free = (pair for pair in TAG_KEYS if taken.isdisjoint(f"Key{letter}" for letter in pair))
    return next(({"human": pair[0], "bot": pair[1]} for pair in free), None)


def _match(request: HttpRequest, participant: Participant, trial: Trial) -> HttpResponse:
    study, protocol = participant.study, participant.study.protocol
    game = get_game(protocol.game)
    lately = trial.seen_at is not None and trial.seen_at > timezone.now() - BACK_WITHIN
    keys = {code for lesson in game.lessons for code in lesson.inputs}
    setup = {
        "trial": trial.number,
        "practice": trial.is_practice,
        "underWay": trial.state == Trial.State.PLAYING or (trial.state == Trial.State.WAITING and lately),
        "touch": game.touch,
        "size": game.screen_size,
        "tickRate": game.tick_rate,
        "fieldOfView": game.field_of_view,
        "hasClock": not game.turn_seconds,
        "tags": _tag_keys(keys) if protocol.live.gives_fpa and not trial.is_pick else None,
        "lessons": [asdict(lesson) for lesson in game.lessons],
    }
    has_clips = not plans.play_comes_first(study) or study.clips.exists()
    context = {
        "setup": setup,
        "pads": buttons.pads(game),
        "has_clips": has_clips,
        "was_cut_off": trial.cutoffs.exists(),
    }
    return render(request, "live/play.html", _context(participant, trial) | context)


def _verdict(request: HttpRequest, participant: Participant, trial: Trial) -> HttpResponse:
    step = f"verdict-{trial.number}"
    questionnaire = QuestionnaireForm(participant, "match", trial.number, debrief.opponent_name(trial))
    form = GuessForm(initial={"verdict": trial.tags[-1][1] if trial.tags else ""})
    # A form from an earlier step, sent again by Back or another tab, is about another opponent.
    if request.POST.get("step") == step:
        form = GuessForm(request.POST)
        if questionnaire.fill(request.POST) and form.is_valid():
            with transaction.atomic():
                Guess.objects.get_or_create(
                    trial=trial, seat=trial.opponent_seat(), defaults=form.cleaned_data
                )
                questionnaire.save()
            return redirect(request.path)
    scores = {"own": trial.seat, "other": trial.opponent_seat()}
    context = {
        "form": form,
        "questionnaire": questionnaire,
        "step": step,
        "tagged": bool(trial.tags),
        "scores": scores,
    }
    return render(request, "live/verdict.html", _context(participant, trial) | context)


def _pick(request: HttpRequest, participant: Participant, trial: Trial) -> HttpResponse:
    step, form = f"pick-{trial.number}", PickForm()
    seats = {seat.index: seat for seat in trial.opponent_seats()}
    if request.POST.get("step") == step:
        form = PickForm(request.POST)
        if form.is_valid() and (seat := seats.get(form.cleaned_data["seat"])):
            Pick.objects.get_or_create(trial=trial, defaults=form.cleaned_data | {"seat": seat})
            return redirect(request.path)
    choices = [
        (str(index), debrief.seat_name(seat), debrief.seat_colour(seat), seat.score)
        for index, seat in seats.items()
    ]
    context = {"form": form, "step": step, "choices": choices}
    return render(request, "live/pick.html", _context(participant, trial) | context)


def _is_answered(participant: Participant, step: str) -> bool:
    """Whether a form that was sent, by Back or from another tab, has been stored before."""
    kind, _, number = step.partition("-")
    if kind in ("verdict", "pick") and re.fullmatch(r"[0-9]{1,4}", number):
        answers = Guess.objects if kind == "verdict" else Pick.objects
        return answers.filter(trial__participant=participant, trial__number=int(number)).exists()
    return step in ("intake", "end") and participant.responses.filter(moment=step).exists()


@taking_part
def play(request: HttpRequest, participant: Participant) -> HttpResponse:
    study = participant.study
    if not study.protocol.live.enabled:
        raise Http404
    if _is_answered(participant, request.POST.get("step", "")):
        messages.info(request, _("You had already answered that page, and your first answers stand."))
        return redirect(request.path)
    if (intake := QuestionnaireForm(participant, "intake")).is_due:
        return ask(request, participant, intake, "intake", "live/questions.html")
    is_open = participant.shares_play is None or "share" in request.GET or "share" in request.POST
    if is_open and study.protocol.live.makes_clips:  # no other match makes a clip
        return _ask_to_share(request, participant)
    if not participant.trials.exists():
        plans.plan(participant)
    if trial := plans.current_trial(participant):
        step = _match if trial.state != Trial.State.PLAYED else _pick if trial.is_pick else _verdict
        return step(request, participant, trial)
    played = participant.trials.filter(state=Trial.State.PLAYED, revealed=False, number__gt=0)
    last = QuestionnaireForm(participant, "end", opponents=debrief.code_names(participant))
    if played.exists() and last.is_due:
        return ask(request, participant, last, "end", "live/questions.html")
    plans.reveal(participant)
    return redirect("debrief", study.slug)


@require_POST
@taking_part
def stop(request: HttpRequest, participant: Participant) -> HttpResponse:
    plans.stop(participant)
    return redirect("debrief", participant.study.slug)


@require_POST
@taking_part
def again(request: HttpRequest, participant: Participant) -> HttpResponse:
    """In a real study, someone who has been debriefed is no longer blind."""
    protocol = participant.study.protocol
    if protocol.live.enabled and (protocol.practice or participant.preview):
        plans.plan(participant)
    return redirect("play", participant.study.slug)
