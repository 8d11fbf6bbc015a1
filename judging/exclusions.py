"""Sets judges and clips aside, with a reason. Their data is kept, and they can be restored."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from clips.models import Clip, Match, put_on_show
from judging.ballots import recount, set_counting
from judging.clip_load import lock
from judging.models import Ballot
from judging.quality import broken_rule
from judging.records import counted_participants
from judging.standings import mark_stale
from live.outcomes import UNSHARED
from studies.models import Participant, Study
from studies.turns import in_turns


@transaction.atomic
def exclude_judges(study: Study, judges: QuerySet[Participant], reason: str) -> None:
    """An empty reason restores them."""
    # By id, since `judges` may select by the very field that changes.
    chosen = Participant.objects.filter(pk__in=lock(Participant.objects.filter(pk__in=judges)))
    if chosen.update(exclusion=reason):
        set_counting(chosen.filter(preview=False), not reason)
        mark_stale(study)


def exclude_in_turns(study: Study, judges: QuerySet[Participant], reason: str) -> None:
    """For any number of judges. Each turn takes only those of its batch who are still among `judges`."""
    for batch in in_turns(list(judges.order_by("pk").values_list("pk", flat=True)), first=1):
        exclude_judges(study, judges.filter(pk__in=batch), reason)


@transaction.atomic
def exclude_clip(clip: Clip, reason: str) -> None:
    """An empty reason restores it, unless one of its players has since asked that it be kept private."""
    match = Match.objects.select_for_update(no_key=True).filter(pk=clip.match_id or 0).first()
    reason = reason or (UNSHARED if match and match.no_clip == UNSHARED else "")
    this = Clip.objects.filter(pk=clip.pk)
    this.update(exclusion=reason, on_show=False)
    put_on_show(this)
    mark_stale(clip.study)


def apply_rules(participant: Participant) -> None:
    if participant.counts and (reason := broken_rule(participant)):
        exclude_judges(participant.study, Participant.objects.filter(pk=participant.pk), reason)


def apply_rules_to_leavers(study: Study) -> None:
    """At the close, for those who never reached their last page. The rest were looked at then."""
    rules = study.protocol.quality
    limits = (rules.max_hidden_tabs, rules.max_stalls, rules.max_controls_called_human)
    if rules.checks or rules.min_verdicts or any(limit is not None for limit in limits):
        judged = Exists(Ballot.objects.filter(participant=OuterRef("pk")))
        leavers, breakers = counted_participants(study).filter(judged, ended_at=None), defaultdict(list)
        for participant in leavers:
            breakers[broken_rule(participant)].append(participant.pk)
        for reason in filter(None, breakers):
            for batch in in_turns(breakers[reason], first=1):
                exclude_judges(study, leavers.filter(pk__in=batch), reason)
        recount(study)
