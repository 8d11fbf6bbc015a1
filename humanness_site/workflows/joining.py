"""From consent to a participant, and from the last answer to an outcome."""

import secrets
from datetime import timedelta
from functools import lru_cache
from html import unescape

from django.db import transaction
from django.db.models import Count
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import strip_tags

from accounts.codes import digest, new_code
from accounts.models import User
from accounts.throttle import Limit
from clips.scheduling import recording
from judging import ballots, quality
from judging.clip_load import lock
from judging.exclusions import apply_rules
from studies import access, networks, recruits
from studies.models import Consent, Participant, Study
from studies.visitors import may_go_on
from surveys.forms import QuestionnaireForm


class Crowded(Exception):
    """Too many people have joined from one address."""


def consent_words(study: Study) -> tuple[str, str]:
    """What the consent page says, as HTML in the visitor's language, and its version."""
    html = render_to_string("journey/consent_text.html", {"study": study})
    return html, digest(_plain(html))[:12]


@lru_cache(maxsize=64)
def _plain(html: str) -> str:
    return "\n".join(
        filter(None, map(str.strip, unescape(strip_tags(html.replace("<br>", "\n"))).splitlines()))
    )


def preview_key(study: Study) -> str:
    """Where a member's session keeps the condition that they chose to preview."""
    return f"condition {study.pk}"


def _next_condition(study: Study, is_preview: bool, chosen: str) -> str:
    """The one with the fewest participants, or any of several such. The study must be held.

    Whoever is excluded keeps their place, or a condition that drives people to fail would be refilled with others.
    """
    if not (names := [each.name for each in study.protocol.conditions]):
        return ""
    if is_preview and chosen in names:
        return chosen
    alike = study.participants.filter(preview=False, pilot=study.state == Study.State.PILOT)
    counts = {} if is_preview else dict(alike.values_list("condition").annotate(Count("pk")))
    return min(names, key=lambda name: (counts.get(name, 0), secrets.randbits(32)))


@transaction.atomic
def admit(
    study: Study,
    token: str,
    network: str,
    member: User | None,
    entry: recruits.Entry | None,
    link: str = "",
    chosen: str = "",
) -> None:
    """Store someone who has just consented. The same token or member again changes nothing, even after withdrawing.

    `chosen` is the condition that a preview asks for.
    """
    html, version = consent_words(study)
    study = Study.hold(study.pk)  # its pilot may just have ended
    token_hash = digest(new_code(40) if member else token)
    same = (
        study.participants.filter(user=member)
        if member
        else Participant.objects.filter(token_hash=token_hash)
    )
    if same.exists() or (not member and recruits.former(study, token)):
        return
    if not member:
        access.take_place(study, link, entry)
    limit = Limit(f"joining {study.pk}", study.protocol.recruitment.new_per_address, timedelta(hours=1))
    if not member and not limit.take(network):
        raise Crowded
    preview = bool(member or (entry and entry.is_placeholder))
    consent, _ = Consent.objects.get_or_create(study=study, version=version, defaults={"words": _plain(html)})
    participant = study.participants.create(
        token_hash=token_hash,
        consent=consent,
        preview=preview,
        user=member,
        pilot=study.state == Study.State.PILOT,
        condition=_next_condition(study, preview, chosen),
    )
    if not preview:
        networks.note(participant, network)
    if entry and not preview:
        recruits.enlist(participant, entry)


def has_judged_all(participant: Participant) -> bool:
    """Every clip that the study asks for or has to offer, and every check that fell among them."""
    done = participant.ballots.exclude(cast_at=None).count()
    if not done or quality.due_check(participant, done):
        return False
    if done >= participant.study.protocol.judging.clips:
        return True
    return not ballots.has_more(participant) and not recording(participant.study).pending


def has_played_all(participant: Participant) -> bool:
    trials = participant.trials.filter(number__gt=0)
    return (
        trials.exists()
        and not trials.filter(revealed=False).exists()
        and not trials.filter(state="skipped").exists()
    )


def last_questions(participant: Participant) -> QuestionnaireForm | None:
    """Those still to be answered. Without live play, they follow the last clip."""
    protocol = participant.study.protocol
    if (
        protocol.live.enabled
        or not may_go_on(participant)
        or not (questionnaire := QuestionnaireForm(participant, "end")).is_due
    ):
        return None
    # A volunteer may stop at any clip, while a paid judge who looks in early has the rest still to come.
    stops = (
        has_judged_all(participant)
        if protocol.has_panel
        else participant.ballots.exclude(cast_at=None).exists()
    )
    return questionnaire if stops else None


def report_device(participant: Participant, *, suitable: bool) -> None:
    this = Participant.objects.filter(pk=participant.pk)
    unsuitable = Participant.Outcome.UNSUITABLE_DEVICE
    if suitable:
        this.update(passed_playback=True)
        this.filter(outcome=unsuitable).update(outcome="")
    else:
        this.filter(outcome="").update(outcome=unsuitable)


def _has_done_the_task(participant: Participant) -> bool:
    task = participant.study.protocol.recruitment.task
    return (
        (task == "play" or has_judged_all(participant))
        and (task == "judge" or has_played_all(participant))
        and not last_questions(participant)
    )


@transaction.atomic
def settle(participant: Participant) -> None:
    """Mark someone as finished once all that earns it is stored. Only then may they be shown their code.

    The rules are applied once, so that a judge whom an organiser restores stays restored.
    """
    if not lock(Participant.objects.filter(pk=participant.pk)):  # they have just withdrawn
        return
    participant.refresh_from_db(fields=["outcome", "ended_at", "exclusion"])
    if participant.ended_at or not (participant.is_settled or _has_done_the_task(participant)):
        return
    if not participant.is_settled:
        participant.outcome = Participant.Outcome.FINISHED
    participant.ended_at = timezone.now()
    participant.save(update_fields=["outcome", "ended_at"])
    apply_rules(participant)


def settle_recruits(study: Study) -> None:
    """Before anyone is paid: the last page may never have reached someone who did all the work."""
    recruits.erase_expired_ids()
    for participant in study.participants.filter(recruit__isnull=False, ended_at=None):
        settle(participant)
