"""A participant's way through a study: front page, consent, instructions, and the debrief."""

import math

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from judging import views as judging
from judging.totals import totals
from live import plans
from live.debrief import reveals
from studies.codes import digest
from studies.models import Participant, Study
from studies.visitors import COOKIE, find_participant, give_token, taking_part
from surveys.sheets import Sheet
from surveys.views import ask

SECONDS_A_VERDICT, SECONDS_BETWEEN_MATCHES = 6, 60


def _visible_study(slug: str) -> Study:
    return get_object_or_404(Study.objects.exclude(state=Study.State.DRAFT), slug=slug)


@require_safe
def front(request: HttpRequest, slug: str) -> HttpResponse:
    study = _visible_study(slug)
    protocol, matches = study.protocol, plans.matches_each(study)
    context = {
        "study": study,
        "participant": find_participant(slug, request.COOKIES),
        "judge_minutes": math.ceil(
            protocol.judging.clips * (protocol.clips.seconds + SECONDS_A_VERDICT) / 60
        ),
        "matches": matches,
        "play_minutes": math.ceil((matches + 1) * (protocol.matches.seconds + SECONDS_BETWEEN_MATCHES) / 60),
    }
    return render(request, "journey/front.html", context)


def _onward(request: HttpRequest, study: Study) -> HttpResponse:
    if (code := request.GET.get("pair", "")).isalnum() and code.isascii():
        return redirect("pair", study.slug, code)
    plays = request.GET.get("to") == "play" and study.protocol.live.enabled
    return redirect("play" if plays else "instructions", study.slug)


def consent(request: HttpRequest, slug: str) -> HttpResponse:
    """Nothing is stored before this form is sent. Its cookie comes first, so sending it twice makes one person."""
    study = _visible_study(slug)
    if not study.is_open:
        return redirect(study)
    if find_participant(slug, request.COOKIES):
        return _onward(request, study)
    words = render_to_string("journey/consent_text.html", {"study": study})
    token = request.COOKIES.get(COOKIE, "")
    if request.method == "POST" and token and request.POST.get("agree"):
        defaults = {"consent_hash": digest(words)}
        if not Participant.objects.filter(token_hash=digest(token)).exclude(study=study).exists():
            Participant.objects.get_or_create(study=study, token_hash=digest(token), defaults=defaults)
            return _onward(request, study)
        token = ""
    response = render(request, "journey/consent.html", {"study": study, "words": words})
    if not token:
        give_token(response, study)
    return response


@require_safe
def pair(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    study = _visible_study(slug)
    if not study.invitations.filter(code=code).exists():
        raise Http404
    if not (participant := find_participant(slug, request.COOKIES)):
        return redirect(f"{reverse('consent', args=[slug])}?{urlencode({'to': 'play', 'pair': code})}")
    if not plans.accept(participant, code):
        return render(request, "journey/link_used.html", {"study": study}, status=409)
    return redirect("play", slug)


@taking_part
def instructions(request: HttpRequest, participant: Participant) -> HttpResponse:
    if (intake := Sheet(participant, "intake")).is_due:
        return ask(request, participant, intake, "intake")
    if participant.ballots.exclude(started_at=None).exists():
        return redirect("judge", participant.study.slug)
    context = {"study": participant.study, "participant": participant}
    return render(request, "journey/instructions.html", context)


@taking_part
def judge(request: HttpRequest, participant: Participant) -> HttpResponse:
    if Sheet(participant, "intake").is_due:
        return redirect("instructions", participant.study.slug)
    return judging.judge(request, participant)


def debrief(request: HttpRequest, slug: str) -> HttpResponse:
    if not (participant := find_participant(slug, request.COOKIES)):
        return redirect("front", slug)
    study = participant.study
    judged = totals(participant)
    can_go_on = study.is_open or participant.preview
    # Without live play, the last questions follow the last clip.
    last = Sheet(participant, "end")
    if can_go_on and judged.clips and not study.protocol.live.enabled and last.is_due:
        return ask(request, participant, last, "end")
    context = {
        "study": study,
        "participant": participant,
        "totals": judged,
        "reveals": reveals(participant),
        "can_judge": can_go_on and judged.clips < study.protocol.judging.clips,
        "can_play": can_go_on and study.protocol.live.enabled,
        "has_played": participant.trials.exists() and not participant.trials.filter(revealed=False).exists(),
    }
    return render(request, "journey/debrief.html", context)
