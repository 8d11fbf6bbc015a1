"""The life of a ballot. Every change locks its participant's row, so that two tabs take turns."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from clips.models import Clip
from judging.choice import choose_clip
from judging.models import Ballot, Tell
from judging.records import counted_participants
from judging.verdicts import VERDICTS
from studies.models import Participant, Study

# A hold covers the clip on screen and the one after it, with time to think. Then the place goes to another.
THINKING_TIME = timedelta(seconds=90)
# The clock starts when word of playback reaches us, which is a little after playback began.
CLOCK_SLACK = 0.25


class Refused(Exception):
    """The ballot is not one that this participant can start or cast now."""


class TooEarly(Refused):
    def __init__(self, wait: float) -> None:
        super().__init__("The clip has not finished yet.")
        self.wait = wait


@dataclass(frozen=True)
class Hand:
    """A judge's open ballots: the one to watch, then the one to load meanwhile."""

    ballots: list[Ballot]
    done: int


@dataclass(frozen=True)
class Vote:
    verdict: str
    confidence: int | None = None
    tells: Sequence[Tell] = ()
    watching: Mapping[str, float | None] = field(default_factory=dict)


def _lock(participant: Participant) -> list[Ballot]:
    if transaction.get_connection().features.has_select_for_update:
        Participant.objects.select_for_update().get(pk=participant.pk)
    return list(participant.ballots.select_related("clip").order_by("pk"))


def _change_load(clip_id: int, by: int, votes: int = 0) -> None:
    Clip.objects.filter(pk=clip_id).update(load=F("load") + by, votes=F("votes") + votes, lot=random.random())


def _let_go(ballot: Ballot) -> bool:
    """End a ballot's hold. False if it had none, as when the sweep got there first."""
    return bool(Ballot.objects.filter(pk=ballot.pk, held_until__isnull=False).update(held_until=None))


def _hold(ballot: Ballot) -> None:
    if ballot.counts:
        until = timezone.now() + THINKING_TIME + timedelta(seconds=2 * ballot.clip.seconds)
        this = Ballot.objects.filter(pk=ballot.pk)
        if not this.filter(held_until__isnull=False).update(held_until=until):
            this.update(held_until=until)
            _change_load(ballot.clip_id, +1)


def _deal(participant: Participant, ballots: list[Ballot]) -> Hand:
    kept = []
    for ballot in ballots:
        lapsed = ballot.counts and not ballot.held_until and not ballot.started_at
        if not ballot.cast_at and (lapsed or not ballot.clip.on_show):
            if _let_go(ballot):
                _change_load(ballot.clip_id, -1)
            ballot.delete()
        else:
            kept.append(ballot)
    hand = [ballot for ballot in kept if not ballot.cast_at]
    done = len(kept) - len(hand)
    while len(hand) < min(2, participant.study.protocol.judging.clips - done):
        if not (clip := choose_clip(participant, [ballot.clip for ballot in kept])):
            break
        ballot = Ballot.objects.create(participant=participant, clip=clip, counts=participant.counts)
        _hold(ballot)
        kept.append(ballot)
        hand.append(ballot)
    return Hand(hand, done)


@transaction.atomic
def deal(participant: Participant) -> Hand:
    """The same hand, however often it is asked for, until a ballot is cast."""
    return _deal(participant, _lock(participant))


def has_more(participant: Participant) -> bool:
    """Whether a deal would give this judge a clip. It reserves none."""
    cast = participant.ballots.exclude(cast_at=None).select_related("clip")
    return choose_clip(participant, [ballot.clip for ballot in cast]) is not None


def _current(ballots: list[Ballot], code: str) -> Ballot:
    current = next((ballot for ballot in ballots if not ballot.cast_at), None)
    if current is None or current.code != code or not current.clip.on_show:
        raise Refused("That is not the clip to watch now.")
    return current


def seconds_to_wait(ballot: Ballot) -> float:
    if ballot.started_at is None:
        return ballot.clip.seconds
    return max(0.0, ballot.clip.seconds - CLOCK_SLACK - (timezone.now() - ballot.started_at).total_seconds())


@transaction.atomic
def start(participant: Participant, code: str) -> Ballot:
    """Start the clock. Starting again, after a reload or in another tab, leaves it running."""
    ballots = _lock(participant)
    current = _current(ballots, code)
    if current.started_at is None:
        current.started_at = timezone.now()
        current.save(update_fields=["started_at"])
    _hold(current)
    return current


@transaction.atomic
def cast(participant: Participant, code: str, vote: Vote) -> Hand:
    """Store the vote and deal on. The first vote on a ballot stands, and a repeat is no error."""
    ballots = _lock(participant)
    if not any(ballot.code == code and ballot.cast_at for ballot in ballots):
        ballot = _current(ballots, code)
        if vote.verdict not in (verdict.value for verdict in VERDICTS[ballot.clip.players]):
            raise ValueError("That is not one of this clip's verdicts.")
        for tell in vote.tells:
            if tell.position > ballot.clip.players or (tell.moment or 0) > ballot.clip.seconds + 1:
                raise ValueError("That player or moment is not in this clip.")
        if wait := seconds_to_wait(ballot):
            raise TooEarly(wait)
        if ballot.counts:
            _change_load(ballot.clip_id, 0 if _let_go(ballot) else +1, votes=1)
        ballot.cast_at = timezone.now()
        Ballot.objects.filter(pk=ballot.pk).update(
            verdict=vote.verdict, confidence=vote.confidence, cast_at=ballot.cast_at, **vote.watching
        )
        for tell in vote.tells:
            tell.ballot = ballot
        Tell.objects.bulk_create(vote.tells)
    return _deal(participant, ballots)


def expire_holds() -> None:
    """Give the places of judges who left to others. One who comes back can still cast a started ballot."""
    overdue = Ballot.objects.filter(held_until__lt=timezone.now())
    for pk, clip_id in list(overdue.values_list("pk", "clip")[:1000]):
        with transaction.atomic():
            if overdue.filter(pk=pk).update(held_until=None):
                _change_load(clip_id, -1)


def recount(study: Study) -> None:
    """Set every clip's load and votes anew, after judges have been excluded, restored or erased."""
    ballots = Ballot.objects.filter(clip__study=study)
    counting = counted_participants(study)
    ballots.filter(counts=True).exclude(participant__in=counting).update(counts=False, held_until=None)
    ballots.filter(counts=False, participant__in=counting).update(counts=True)

    def count(condition: Q) -> Coalesce:
        own = Ballot.objects.filter(condition, clip=OuterRef("pk"), counts=True)
        return Coalesce(Subquery(own.values("clip").annotate(n=Count("pk")).values("n")), 0)

    cast = Q(cast_at__isnull=False)
    study.clips.update(votes=count(cast), load=count(cast | Q(held_until__isnull=False)))
