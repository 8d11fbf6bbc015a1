"""People who come from a paid panel: their ids, their way back, and the erasing of those ids."""

import json
import re
from dataclasses import asdict, dataclass
from datetime import timedelta
from urllib.parse import quote

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.codes import digest, new_code
from studies.erasure import scrub_on_commit
from studies.models import FormerRecruit, ListedId, Participant, Recruit, Study

COOKIE = "humanness_entry"
MAX_ID = 200


@dataclass(frozen=True)
class Entry:
    """The ids in a panel's link. Until its bearer consents, they are kept in their browser only."""

    panel_id: str
    panel_study: str = ""
    panel_session: str = ""

    @property
    def is_placeholder(self) -> bool:
        """As in a link that was copied from the panel's form, such as {{%PROLIFIC_PID%}}."""
        return bool(re.search(r"[{}%]", self.panel_id))

    def token(self, study: Study) -> str:
        """The same id gives the same cookie, and so the same participant, in any browser."""
        if self.is_placeholder:
            return new_code(40)
        return salted_hmac(f"recruit {study.pk}", self.panel_id, algorithm="sha256").hexdigest()


def spelling(study: Study, panel_id: str) -> str:
    """Prolific's ids are hexadecimal, so the same one in capitals is no other person."""
    is_hex = study.protocol.recruitment.panel == "prolific" and re.fullmatch(r"[0-9A-Fa-f]{24}", panel_id)
    return panel_id.lower() if is_hex else panel_id


def from_link(request: HttpRequest, study: Study) -> Entry | None:
    given = {name.casefold(): value.strip() for name, value in request.GET.dict().items()}
    ids = [
        given.get(name, "")
        for name in (study.protocol.recruitment.id_parameter.casefold(), "study_id", "session_id")
    ]
    if (usual := spelling(study, ids[0])) != ids[0] and not study.recruits.filter(panel_id=ids[0]):
        ids[0] = usual
    sound = all(len(each) <= MAX_ID and each.isprintable() for each in ids)
    return Entry(*ids) if study.protocol.has_panel and ids[0] and sound else None


def remember(response: HttpResponse, study: Study, entry: Entry) -> None:
    response.set_signed_cookie(
        COOKIE,
        json.dumps(asdict(entry)),
        salt=study.slug,
        path=study.get_absolute_url(),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def remembered(request: HttpRequest, study: Study) -> Entry | None:
    text = request.get_signed_cookie(COOKIE, None, salt=study.slug)
    return Entry(**json.loads(text)) if text else None


def enlist(participant: Participant, entry: Entry) -> None:
    erase_at = timezone.now() + timedelta(days=participant.study.protocol.ethics.retention_days)
    Recruit.objects.create(
        participant=participant, study=participant.study, erase_at=erase_at, **asdict(entry)
    )


def resume(study: Study, entry: Entry) -> None:
    """Someone who comes back is known by their id, even if the site's secret has changed meanwhile.

    Until they have an outcome, the submission that they came through last is the one to be paid.
    """
    if recruit := study.recruits.select_related("participant").filter(panel_id=entry.panel_id).first():
        study.participants.filter(pk=recruit.participant_id).update(token_hash=digest(entry.token(study)))
        if entry.panel_study and not recruit.participant.is_settled:
            study.recruits.filter(pk=recruit.pk).update(**asdict(entry))


def discharge(participant: Participant) -> None:
    """For someone who is withdrawing: keep what it takes to give them the same code again, and no second try."""
    if recruit := Recruit.objects.select_related("participant").filter(participant=participant).first():
        FormerRecruit.objects.get_or_create(
            study_id=recruit.study_id,
            token_hash=recruit.participant.token_hash,
            defaults={
                "panel_study": recruit.panel_study,
                "outcome": recruit.participant.outcome,
                "erase_at": recruit.erase_at,
            },
        )


def former(study: Study, token: str) -> FormerRecruit | None:
    """What is left of the bearer of this cookie, if they came from the panel and withdrew."""
    kept = study.former_recruits.filter(token_hash=digest(token), erase_at__gt=timezone.now())
    return kept.first() if study.protocol.has_panel else None


@dataclass(frozen=True)
class WayBack:
    code: str
    url: str


def way_back(study: Study, outcome: str, panel_id: str) -> WayBack | None:
    recruitment = study.protocol.recruitment
    code: str = getattr(recruitment.codes, outcome)
    url = recruitment.return_url.replace("{code}", code or outcome).replace("{id}", quote(panel_id, safe=""))
    return WayBack(code, url) if code or url else None


def way_back_after_withdrawal(left: FormerRecruit, entry: Entry | None) -> WayBack | None:
    """Withdrawing costs nobody the code that they had earned. Only their link still knows their id."""
    is_invited_again = entry and entry.panel_study and left.panel_study not in ("", entry.panel_study)
    outcome = left.outcome if left.outcome and not is_invited_again else "no_consent"
    back = way_back(left.study, outcome, entry.panel_id if entry else "")
    if back and not entry and "{id}" in left.study.protocol.recruitment.return_url:
        return WayBack(back.code, "") if back.code else None
    return back


def is_repeat(participant: Participant, entry: Entry | None) -> bool:
    """Whether they ended under another of the panel's studies, such as the pilot, and would be paid twice."""
    if not (participant.is_settled and entry and entry.panel_study):
        return False
    return (
        Recruit.objects.filter(participant=participant)
        .exclude(panel_study__in=("", entry.panel_study))
        .exists()
    )


def entry_of(participant: Participant) -> Entry | None:
    ids = Recruit.objects.filter(participant=participant).values_list(
        "panel_id", "panel_study", "panel_session"
    )
    return next((Entry(*each) for each in ids), None)


def erase_expired_ids() -> None:
    for model in (FormerRecruit, ListedId):
        if (lapsed := model.objects.filter(erase_at__lte=timezone.now())).exists():
            lapsed.delete()
            scrub_on_commit()
    expired = Recruit.objects.filter(erase_at__lte=timezone.now())
    while batch := list(expired[:200]):
        with transaction.atomic():
            for recruit in batch:
                # The token was made from the id, so it would still link the two.
                Participant.objects.filter(pk=recruit.participant_id).update(token_hash=digest(new_code(40)))
                recruit.delete()
            scrub_on_commit()
