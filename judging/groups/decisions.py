"""An organiser's decision on a group: to exclude it or to keep it, and to undo either."""

from django.core import signing
from django.db import transaction
from django.utils import timezone

from accounts.codes import digest
from humanness.scoring.errors import InputError
from judging.clip_load import clips_of, lock
from judging.exclusions import exclude_judges, restore_judges
from judging.groups.findings import Found
from judging.models import Ballot, Decision, Findings
from judging.records import counted_participants
from judging.standings import mark_stale
from studies.models import Study

MAX_REASON = 450  # with the group's number, it must fit a participant's exclusion


def ticket(findings: Findings, found: Found) -> str:
    """A group as it was shown. The form brings it back, since the stored groups may have changed by then."""
    shown = [findings.computed_at.isoformat(), found["members"], found["signs"]]
    return signing.Signer(salt=f"group {findings.study_id}").sign_object(shown, compress=True)


@transaction.atomic
def decide(study: Study, shown: str, reason: str, *, exclude: bool) -> Decision:
    try:
        _, ids, signs = signing.Signer(salt=f"group {study.pk}").unsign_object(shown)
    except signing.BadSignature as error:
        raise InputError("That is not a group of this study. Look at the groups again.") from error
    study = Study.hold(study.pk)
    if earlier := study.decisions.filter(ticket=digest(shown)).first():
        if earlier.excludes == exclude and not earlier.undone_at:
            return earlier
        raise InputError(f"That was already decided, as group {earlier.number}. Nothing has changed.")
    members = lock(study.participants.filter(pk__in=ids))
    counted = counted_participants(study).filter(pk__in=members)
    if (ids or exclude) and not counted.exists():
        raise InputError("Nobody in that group still counts as a participant. Nothing has changed.")
    decision = study.decisions.create(
        number=study.decisions.count() + 1, ticket=digest(shown), signs=signs, excludes=exclude, reason=reason
    )
    decision.members.set(members)
    if exclude:
        exclude_judges(study, counted, decision.exclusion)
    mark_stale(study)
    return decision


@transaction.atomic
def undo(study: Study, number: int, reason: str) -> Decision:
    """It restores only those whom this decision keeps out. The group is then looked for afresh."""
    study = Study.hold(study.pk)
    if not (decision := study.decisions.filter(number=number).first()):
        raise InputError(f"There is no group {number}.")
    if decision.undone_at:
        return decision
    decision.undone_at, decision.why_undone = timezone.now(), reason
    decision.save()
    members = lock(study.participants.filter(decisions=decision))
    lock(
        clips_of(Ballot.objects.filter(participant__in=members))
    )  # before the standings, as everyone else does
    held = study.participants.filter(exclusion=decision.exclusion)
    for other in study.decisions.filter(excludes=True, undone_at=None):
        exclude_judges(study, held.filter(decisions=other), other.exclusion)
    restore_judges(study, decision.exclusion, since=decision.created_at)
    mark_stale(study)
    return decision
