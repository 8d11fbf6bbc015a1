"""An organiser's decision on a group: to exclude it or to keep it, and to undo either."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.core import signing
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from accounts.codes import digest
from humanness.scoring.errors import InputError
from judging.clip_load import clips_of, count_in_turns, lock
from judging.groups.findings import Found
from judging.models import Ballot, Decision, Findings
from judging.quality import broken_rule
from judging.records import counted_participants
from judging.standings import mark_stale
from studies.models import Participant, Study
from studies.sql import Sql
from studies.turns import in_turns, without_collections

MAX_REASON = 450  # with the group's number, it must fit a participant's exclusion


def ticket(findings: Findings, found: Found) -> str:
    """A group as it was shown. The form brings it back, since the stored groups may have changed by then."""
    shown = [findings.computed_at.isoformat(), found["members"], found["signs"]]
    return signing.Signer(salt=f"group {findings.study_id}").sign_object(shown, compress=True)


def _listed(ids: Sequence[int]) -> RawSQL:
    """As one parameter. Django would spend longer on a list of thousands than the database does."""
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(ids)])
    return RawSQL("SELECT CAST(json_array_elements_text(CAST(%s AS json)) AS bigint)", [json.dumps(ids)])


def _mark_ballots(judges: QuerySet[Participant], counts: bool) -> list[int]:
    """In turns. Gives the judges' ids. A score takes only ballots that are marked, of judges who are not excluded."""
    wrong = Ballot.objects.filter(participant__in=judges).exclude(counts=counts)
    ids = list(wrong.order_by("participant").values_list("participant", flat=True).distinct())
    for batch in in_turns(ids, first=1):
        with transaction.atomic():
            still = lock(judges.filter(pk__in=batch))
            Ballot.objects.filter(participant__in=still).exclude(counts=counts).update(
                counts=counts, held_until=None
            )
    return ids


def _tally(study: Study, decision: Decision, marked: Sequence[int] = ()) -> None:
    """Bring the clips' tallies into line with a decision. No score is taken from them, so it is done afterwards."""
    members = decision.members.filter(preview=False)
    marked = [
        *marked,
        *_mark_ballots(members.exclude(exclusion=""), False),
        *_mark_ballots(members.filter(exclusion=""), True),
    ]
    clips = clips_of(Ballot.objects.filter(participant__in=_listed(marked)))
    count_in_turns(sorted(clips.values_list("pk", flat=True)))
    mark_stale(study)


def decide(study: Study, shown: str, reason: str, *, exclude: bool) -> Decision:
    try:
        _, ids, signs = signing.Signer(salt=f"group {study.pk}").unsign_object(shown)
    except signing.BadSignature as error:
        raise InputError("That is not a group of this study. Look at the groups again.") from error
    decision = _record(study, digest(shown), ids, signs=signs, excludes=exclude, reason=reason)
    if exclude:
        _tally(study, decision)
    return decision


@without_collections()
@transaction.atomic
def _record(study: Study, key: str, ids: list[int], **fields: Any) -> Decision:
    study = Study.hold(study.pk)
    if earlier := study.decisions.filter(ticket=key).first():
        if earlier.excludes == fields["excludes"] and not earlier.undone_at:
            return earlier
        raise InputError(f"That was already decided, as group {earlier.number}. Nothing has changed.")
    members = _listed(lock(study.participants.filter(pk__in=_listed(ids))))
    counted = counted_participants(study).filter(pk__in=members)
    if (ids or fields["excludes"]) and not counted.exists():
        raise InputError("Nobody in that group still counts as a participant. Nothing has changed.")
    decision = study.decisions.create(number=study.decisions.count() + 1, ticket=key, **fields)
    Sql().run(
        "INSERT INTO judging_decision_members (decision_id, participant_id) "
        f"SELECT %s, * FROM ({members.sql}) AS members",
        decision.pk,
        *members.params,
    )
    if decision.excludes:
        counted.update(exclusion=decision.exclusion)
    mark_stale(study)
    return decision


def _held(study: Study, decision: Decision) -> QuerySet[Participant]:
    """Those whom nothing but this decision keeps out, unless the study's rules do."""
    held = study.participants.filter(exclusion=decision.exclusion)
    return held.filter(pilot=False) if study.is_locked else held


def _apply_rules(study: Study, judges: QuerySet[Participant], since: datetime) -> None:
    """The study's rules have passed these judges over while they were excluded."""
    missed = Q(ended_at__gte=since)
    if study.closed_at and study.closed_at >= since:
        missed |= Q(Exists(Ballot.objects.filter(participant=OuterRef("pk"))), ended_at=None)
    for participant in list(judges.filter(missed).select_related("study")):
        if reason := broken_rule(participant):
            judges.filter(pk=participant.pk).update(exclusion=reason)


def undo(study: Study, number: int, reason: str) -> Decision:
    """It restores only those whom this decision keeps out. The group is then looked for afresh."""
    began, study = timezone.now(), Study.objects.get(pk=study.pk)
    if not (decision := study.decisions.filter(number=number).first()):
        raise InputError(f"There is no group {number}.")
    if decision.undone_at:
        return decision
    # What takes long comes first. It changes no score, since these judges are still excluded.
    others = study.decisions.filter(excludes=True, undone_at=None).exclude(pk=decision.pk)
    free = _held(study, decision).exclude(decisions__in=others)
    _apply_rules(study, free, decision.created_at)
    marked = _mark_ballots(free.filter(preview=False), True)
    with without_collections(), transaction.atomic():
        study = Study.hold(study.pk)
        if study.decisions.filter(pk=decision.pk, undone_at=None).update(
            undone_at=timezone.now(), why_undone=reason
        ):
            lock(held := study.participants.filter(exclusion=decision.exclusion))
            for other in others:
                held.filter(decisions=other).update(exclusion=other.exclusion)
            _apply_rules(study, _held(study, decision), began)
            _held(study, decision).update(exclusion="")
            mark_stale(study)
    _tally(study, decision, marked)
    decision.refresh_from_db()
    return decision
