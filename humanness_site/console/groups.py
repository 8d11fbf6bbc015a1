"""The part of the Review tab that shows participants who look alike, and its buttons."""

from datetime import datetime

from django.db.models import Count, F
from django.http import HttpRequest

from accounts.codes import digest
from humanness.scoring.errors import InputError
from humanness_site.console.access import Action, posted_number, posted_text
from judging.groups.decisions import MAX_REASON, decide, ticket, undo
from judging.groups.findings import MOST_GROUPS, Effect
from judging.groups.likeness import CROWD, Sign
from judging.models import Findings, Standings
from judging.presentation import HEADINGS
from studies.models import Study

MOST_CODES = 200  # that are listed for a group


def posted_reason(request: HttpRequest, limit: int = MAX_REASON) -> str:
    if not (reason := posted_text(request, "reason", limit)):
        raise InputError("Give a reason. It is kept on record.")
    return reason


def _exclude(request: HttpRequest, study: Study) -> str:
    decision = decide(study, request.POST.get("group", ""), posted_reason(request), exclude=True)
    return f"The answers of group {decision.number} no longer count. They are kept, and nobody's pay changes."


def _keep(request: HttpRequest, study: Study) -> str:
    decision = decide(study, request.POST.get("group", ""), posted_reason(request), exclude=False)
    return f"Group {decision.number} is marked as looked at, and its answers still count."


def _undo(request: HttpRequest, study: Study) -> str:
    decision = undo(study, posted_number(request, "number", 1, 2**31 - 1), posted_reason(request))
    if decision.excludes:
        return f"Group {decision.number} is restored, but for anyone who is excluded for another reason."
    return f"Group {decision.number} is open for review again."


GROUP_ACTIONS: dict[str, Action] = {"exclude_group": _exclude, "keep_group": _keep, "undo_group": _undo}


def _card(signs: list[Sign], effects: list[Effect] | None) -> dict[str, object]:
    return {
        "signs": [
            {**sign, "at": "began" in sign and datetime.fromisoformat(sign["began"])} for sign in signs
        ],
        "is_scored": effects is not None,
        "effects": [
            (name, with_them, without, None if without is None else without - with_them)
            for name, with_them, without in effects or ()
            if with_them is not None
        ],
    }


def groups_of(study: Study) -> dict[str, object]:
    """From what is stored."""
    findings = Findings.objects.filter(study=study).first()
    decisions = list(study.decisions.annotate(size=Count("members")).order_by("-number"))
    excluded = study.participants.filter(decisions__excludes=True).order_by().values_list("exclusion")
    held = dict(excluded.annotate(Count("pk", distinct=True)))
    used, waiting = {each.ticket for each in decisions}, []
    for found in findings.groups if findings else ():
        if findings and digest(shown := ticket(findings, found)) not in used:
            listed = study.participants.filter(pk__in=found["members"][:MOST_CODES]).order_by("code")
            about = {
                "ticket": shown,
                "size": len(found["members"]),
                "codes": listed.values_list("code", flat=True),
            }
            waiting.append(_card(found["signs"], found["effects"]) | about)
    scored = findings.decided if findings else {}
    heading = HEADINGS[findings.score] if findings else ""  # type: ignore[index]
    current = Standings.objects.filter(study=study, computed_at=F("study__findings__standings_at"))
    return {
        "findings": findings,
        "is_behind": not current.exclude(basis="").exclude(basis__startswith="computing").exists(),
        "heading": "Chosen over a person" if study.protocol.is_choice else heading,
        "waiting": waiting,
        "decided": [
            _card(each.signs, scored.get(str(each.number)))
            | {"decision": each, "held": held.get(each.exclusion, 0)}
            for each in decisions
        ],
        "crowd": CROWD,
        "most": MOST_GROUPS,
        "max_reason": MAX_REASON,
    }
