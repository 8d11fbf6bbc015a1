"""From consent to a participant, and from the last answer to an outcome."""

from datetime import timedelta
from html import unescape

from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import strip_tags

from accounts.codes import digest, new_code
from accounts.models import User
from accounts.throttle import Limit
from clips.scheduling import recording
from judging import ballots, quality
from judging.exclusions import apply_rules
from studies import recruits
from studies.models import Consent, Participant, Study


class Crowded(Exception):
    """Too many people have joined from one address."""


def consent_words(study: Study) -> tuple[str, str]:
    """What the consent page says, as HTML in the visitor's language, and its version."""
    html = render_to_string("journey/consent_text.html", {"study": study})
    return html, digest(_plain(html))[:12]


def _plain(html: str) -> str:
    return "\n".join(
        filter(None, map(str.strip, unescape(strip_tags(html.replace("<br>", "\n"))).splitlines()))
    )


@transaction.atomic
def admit(study: Study, token: str, network: str, member: User | None, entry: recruits.Entry | None) -> None:
    """Store someone who has just consented. The same token or member again changes nothing."""
    Study.objects.select_for_update().get(pk=study.pk)
    token_hash = digest(new_code(40) if member else token)
    if (
        Participant.objects.filter(token_hash=token_hash).exists()
        or study.participants.filter(user=member, user__isnull=False).exists()
    ):
        return
    limit = Limit(f"joining {study.pk}", study.protocol.recruitment.new_per_address, timedelta(hours=1))
    if not member and not limit.take(network):
        raise Crowded
    html, version = consent_words(study)
    preview = bool(member or (entry and entry.is_placeholder))
    participant = study.participants.create(
        token_hash=token_hash,
        consent=Consent.objects.get_or_create(study=study, version=version, defaults={"words": _plain(html)})[
            0
        ],
        preview=preview,
        user=member,
        pilot=study.state == Study.State.PILOT,
    )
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


def end(participant: Participant, outcome: str) -> None:
    participant.outcome, participant.ended_at = outcome, timezone.now() if outcome else None
    participant.save(update_fields=["outcome", "ended_at"])


@transaction.atomic
def settle(participant: Participant) -> None:
    """Mark someone as finished once all that earns it is stored. Only then may they be shown their code."""
    task = participant.study.protocol.recruitment.task
    if not participant.outcome:
        judged, played = (
            task == "play" or has_judged_all(participant),
            task == "judge" or has_played_all(participant),
        )
        if judged and played:
            end(participant, Participant.Outcome.FINISHED)
            apply_rules(participant)
    elif participant.outcome == Participant.Outcome.FAILED_CHECKS:
        apply_rules(participant)
