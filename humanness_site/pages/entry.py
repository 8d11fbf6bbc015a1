"""The way into a study: its front page, consent or declining, and the playback check."""

import math

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Exists
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.throttle import network_of
from clips.files import video_url
from humanness_site.workflows import joining
from judging import quality
from live import plans, waits
from live.outcomes import PRACTICE_SECONDS
from studies import access, recruits
from studies.models import Participant, Study
from studies.visitors import COOKIE, find_participant, give_token, may_go_on, member_of, speak_as

SECONDS_A_VERDICT, SECONDS_A_RATING, SECONDS_BETWEEN_MATCHES = 6, 5, 60


def visible_study(request: HttpRequest, slug: str) -> Study:
    """A draft is its members' alone."""
    study = get_object_or_404(Study, slug=slug)
    if study.state == Study.State.DRAFT and not study.role_of(request.user):
        raise Http404
    speak_as(study)
    return study


def _take_panel_link(study: Study, entry: recruits.Entry) -> HttpResponse:
    """Move the ids from the address into cookies, where a shared link or a screenshot cannot spread them."""
    recruits.resume(study, entry)
    response = redirect(study)
    give_token(response, study, entry.token(study))
    recruits.remember(response, study, entry)
    return response


def _take_single_use_link(study: Study, link: str) -> HttpResponse:
    """This spends nothing, since mail scanners and link previews come this way too."""
    response = redirect(study)
    access.remember_link(response, study, link)
    return response


def _ending(request: HttpRequest, study: Study) -> HttpResponse | None:
    """The page with their code, for someone from a panel who comes back after the study has ended for them."""
    if not study.protocol.has_panel or study.role_of(request.user):
        return None
    if participant := find_participant(study.slug, request.COOKIES):
        joining.settle(participant)  # the last page may never have reached them
        has_ended = participant.is_settled or (participant.outcome and not may_go_on(participant))
        return redirect("debrief", study.slug) if has_ended else None
    entry = recruits.remembered(request, study)
    if left := recruits.former(study, entry.token(study) if entry else request.COOKIES.get(COOKIE, "")):
        context = {"study": study, "way_back": recruits.way_back_after_withdrawal(left, entry), "paid": True}
        return render(request, "journey/withdrawn.html", context)
    return None


def _seconds_a_ballot(study: Study, participant: Participant | None) -> int:
    """Before someone has a condition, that of the longest."""
    protocol, instrument = study.protocol, study.clip_instrument
    possible = [participant.protocol] if participant else protocol.cuts.values()
    ratings = len(instrument.items_at("match")) * protocol.clips.players if instrument else 0
    verdict = 0 if protocol.judging.question == "rating" else SECONDS_A_VERDICT
    return max(each.clips.seconds for each in possible) + verdict + ratings * SECONDS_A_RATING


@require_safe
def front(request: HttpRequest, slug: str) -> HttpResponse:
    study = visible_study(request, slug)
    if entry := recruits.from_link(request, study):
        return _take_panel_link(study, entry)
    if link := access.link_in_address(request, study):
        return _take_single_use_link(study, link)
    if ending := _ending(request, study):
        return ending
    protocol, matches, picks = study.protocol, plans.matches_each(study), study.protocol.live.pick.matches
    clips = quality.task_length(study) or protocol.judging.clips
    role, participant = study.role_of(request.user), find_participant(slug, request.COOKIES)
    task = protocol.recruitment.task if protocol.has_panel else "both"
    entry, link = recruits.remembered(request, study), access.remembered_link(request)
    barrier = None if role else access.barrier(study, link, entry)
    stored = Exists(study.leaderboards.all()), Exists(study.clips.all())
    published, has_clips = Study.objects.values_list(*stored).get(pk=study.pk)
    context = {
        "study": study,
        "participant": participant,
        "role": role,
        "is_running": study.is_open or (role and not study.is_closed),
        "needs_link": protocol.has_panel and not (role or participant or entry),
        "barrier": None if participant else barrier,
        "has_spare_link": participant and not (role or barrier) and protocol.recruitment.access == "links",
        "judges": task == "judge" or (task == "both" and (has_clips or not plans.play_comes_first(study))),
        "plays": task != "judge" and protocol.live.enabled,
        "clips": clips,
        "judge_minutes": math.ceil(clips * _seconds_a_ballot(study, participant) / 60),
        "matches": matches,
        "play_minutes": math.ceil(
            (PRACTICE_SECONDS + (matches + picks) * (waits.longest_match(study) + SECONDS_BETWEEN_MATCHES))
            / 60
        ),
        "latest": published,
    }
    return render(request, "journey/front.html", context)


def _onward(request: HttpRequest, study: Study) -> HttpResponse:
    if (code := request.GET.get("pair", "")).isalnum() and code.isascii():
        return redirect("pair", study.slug, code)
    protocol = study.protocol
    plays = request.GET.get("to") == "play" or (protocol.has_panel and protocol.recruitment.task == "play")
    return redirect("play" if plays and protocol.live.enabled else "instructions", study.slug)


def _why_not(request: HttpRequest, study: Study, version: str) -> str:
    if not request.COOKIES.get(COOKIE):
        return _("This study needs a cookie to remember your place. Please allow cookies, and try again.")
    if request.POST.get("version", version) != version:
        return _("These terms have just changed. Please read them again.")
    if study.protocol.ethics.min_age and not request.POST.get("adult"):
        return _("Please confirm your age, or choose not to take part.")
    return ""


def consent(request: HttpRequest, slug: str) -> HttpResponse:
    """Nothing is stored before this form is sent. Its cookie comes first, so sending it twice makes one person."""
    study = visible_study(request, slug)
    if ending := _ending(request, study):
        return ending
    member, entry = member_of(slug, request.COOKIES), recruits.remembered(request, study)
    if find_participant(slug, request.COOKIES):
        return _onward(request, study)
    if study.is_closed or (study.protocol.has_panel and not (member or entry)):
        return redirect(study)
    link = access.remembered_link(request)
    if not member and not request.POST.get("agree") and access.barrier(study, link, entry):
        return redirect(study)
    token = entry.token(study) if entry and not entry.is_placeholder else request.COOKIES.get(COOKIE, "")
    words, version = joining.consent_words(study)
    error, status = "", 200
    if request.POST.get("agree") and not (error := _why_not(request, study, version)):
        chosen = request.session.get(joining.preview_key(study), "") if member else ""
        try:
            joining.admit(study, token, network_of(request), member, entry, link, chosen)
        except access.Barred:
            return redirect(study)
        except joining.Crowded:
            error, status = (
                _("Many people have just joined from your network. Please try again in an hour."),
                429,
            )
    if request.POST.get("agree") and not error:
        response = _onward(request, study)
    else:
        context = {"study": study, "words": words, "version": version, "error": error, "role": member}
        response = render(request, "journey/consent.html", context, status=status)
    give_token(response, study, token)
    return response


@require_safe
def decline(request: HttpRequest, slug: str) -> HttpResponse:
    study = visible_study(request, slug)
    if ending := _ending(request, study):
        return ending
    entry = recruits.remembered(request, study)
    way_back = recruits.way_back(study, "no_consent", entry.panel_id if entry else "")
    has_joined = find_participant(slug, request.COOKIES)
    return (
        redirect("withdraw", slug)
        if has_joined
        else render(request, "journey/declined.html", {"study": study, "way_back": way_back})
    )


@require_safe
def pair(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    study = visible_study(request, slug)
    if not study.invitations.filter(code=code).exists():
        raise Http404
    if not (participant := find_participant(slug, request.COOKIES)):
        return redirect(f"{reverse('consent', args=[slug])}?{urlencode({'to': 'play', 'pair': code})}")
    if participant.preview or not plans.accept(participant, code):
        return render(request, "journey/link_used.html", {"study": study}, status=409)
    return redirect("play", slug)


def _card(participant: Participant) -> tuple[int, str]:
    """The number that this participant must see, and the address of its video."""
    number = 10 + salted_hmac("playback", participant.code).digest()[0] % 90
    name = f"videos/{salted_hmac('card', str(number)).hexdigest()}.mp4"
    if not default_storage.exists(name):
        from renderer.video.number_card import number_video  # loads the encoder, which few web processes need

        name = default_storage.save(name, ContentFile(number_video(number)))
    return number, video_url(name)


def playback(request: HttpRequest, slug: str) -> HttpResponse:
    study = visible_study(request, slug)
    if not (participant := find_participant(slug, request.COOKIES)):
        return redirect(study)
    if not may_go_on(participant) or participant.outcome == Participant.Outcome.FINISHED:
        return redirect("debrief", slug)
    if request.POST.get("cannot"):
        joining.report_device(participant, suitable=False)
        return redirect("debrief", slug)
    number, video = _card(participant)
    given = request.POST.get("number", "").strip()
    if given.isdecimal() and len(given) < 9 and int(given) == number:
        joining.report_device(participant, suitable=True)
        return _onward(request, study)
    context = {"study": study, "participant": participant, "video": video, "wrong": request.method == "POST"}
    return render(request, "journey/playback.html", context)
