"""The life of a ballot: dealt, started, and then cast or left to lapse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from judging.ballot_store import BallotStore, OpenBallot, ballots_of
from judging.choice import choose_clips
from judging.clip_load import LoadChanges, clips_of, count_in_turns, count_soon
from judging.models import Ballot, Rating, Tell
from judging.proof import is_proven
from judging.quality import due_check
from judging.ratings import checked_ratings
from judging.verdicts import offered
from studies.models import Participant, Study
from studies.sql import Sql
from studies.turns import in_turns

# The clock starts when word of playback reaches us, which is a little after playback began.
CLOCK_SLACK = 0.25
_SWEEP = 200  # holds in one transaction, which votes may have to wait for
_SWEEPS = 25  # transactions in one go


class Refused(Exception):
    """The ballot is not one that this participant can start or cast now."""


class Unproven(Exception):
    """The verdict lacks its proof."""

    def __init__(self) -> None:
        super().__init__(
            _("We could not confirm that the whole clip reached you. Reload this page: your verdict is kept.")
        )


class TooEarly(Refused):
    def __init__(self, wait: float) -> None:
        super().__init__("The clip has not finished yet.")
        self.wait = wait


@dataclass(frozen=True)
class Hand:
    """A judge's open ballots: the one to watch, then the one to load meanwhile."""

    ballots: list[OpenBallot]
    done: int
    check_is_due: bool
    wait: float | None = None  # what is left on the first one's clock, if the deal has started it
    was_repeat: bool = False  # whether it follows a vote on a ballot that had one already


@dataclass(frozen=True)
class Vote:
    verdict: str
    details: Mapping[str, float | None] = field(
        default_factory=dict
    )  # by the names in `ballot_store.DETAILS`
    tells: Sequence[Tell] = ()
    proof: str = ""
    delay: float = 0  # seconds for which its clock had run before the clip began to play
    ratings: Mapping[str, str] = field(default_factory=dict)  # as posted, by `ratings.field_name`


def _deal(store: BallotStore, to_start: str = "") -> Hand:
    participant, done = store.participant, len(store.cast)
    gap = False  # a ballot was chosen for its place, so it cannot move up into another
    for ballot in list(store.open):
        lapsed = ballot.counts and not ballot.is_held and not ballot.started_at
        if gap := gap or lapsed or not ballot.on_show:
            store.discard(ballot)
    while len(store.open) < min(2, participant.study.protocol.judging.clips - done):
        if not (
            clips := choose_clips(participant, done + len(store.open), store.seen, store.sql, store.paired)
        ):
            break
        store.add(clips)
    check_is_due = due_check(participant, done) is not None
    if check_is_due or not store.open or store.open[0].code != to_start:
        return Hand(store.open, done, check_is_due)
    store.start(store.open[0])
    return Hand(store.open, done, check_is_due, _seconds_to_wait(store.open[0]))


def deal(participant: Participant) -> Hand:
    """The same hand, however often it is asked for, until a ballot is cast."""
    with ballots_of(participant) as store:
        return _deal(store)


def has_more(participant: Participant) -> bool:
    """Whether a deal would give this judge a clip. It reserves none."""
    store = BallotStore(participant, Sql())
    return bool(choose_clips(participant, len(store.cast), store.spent, store.sql))


def _current(store: BallotStore, code: str) -> OpenBallot:
    if not store.open or store.open[0].code != code or not store.open[0].on_show:
        raise Refused("That is not the clip to watch now.")
    return store.open[0]


def _seconds_to_wait(ballot: OpenBallot, delay: float = 0) -> float:
    if ballot.started_at is None:
        return ballot.seconds
    played = (timezone.now() - ballot.started_at).total_seconds() - delay
    return max(0.0, ballot.seconds - CLOCK_SLACK - played)


def start(participant: Participant, code: str) -> float:
    """Start the clock, and say how long it has to run. Starting again, as after a reload, leaves it running."""
    with ballots_of(participant) as store:
        store.start(ballot := _current(store, code))
    return _seconds_to_wait(ballot)


def _check_proof(ballot: OpenBallot, vote: Vote) -> bool | None:
    proven = is_proven(vote.proof, ballot.code, [clip.digest for clip in ballot.clips])
    if vote.verdict == "broken":  # its video may never have arrived
        return proven if vote.proof else False
    if proven is False:
        raise Unproven
    return proven


def cast(participant: Participant, code: str, vote: Vote, to_start: str = "") -> Hand:
    """Store the vote and deal on. The first vote on a ballot stands, and a repeat is no error.

    If `to_start` is the code of the ballot that comes next, its clock starts, which saves the page a call. Any time
    that its video then takes to begin comes back as that vote's `delay`, and does not count as watching.
    """
    study = participant.study
    with ballots_of(participant) as store:
        if not (was_repeat := code in store.cast):
            ballot = _current(store, code)
            if vote.verdict not in (each.value for each in offered(study.protocol.judging, ballot.players)):
                raise ValueError("That is not one of this clip's verdicts.")
            for tell in vote.tells:
                if tell.position > ballot.players or (tell.moment or 0) > ballot.seconds + 1:
                    raise ValueError("That player or moment is not in this clip.")
                tell.ballot_id = ballot.pk
            if wait := _seconds_to_wait(ballot, vote.delay):
                raise TooEarly(wait)
            store.fill(ballot, vote.verdict, _check_proof(ballot, vote), vote.details)
            Tell.objects.bulk_create(vote.tells)
            if vote.verdict != "broken" and (instrument := study.clip_instrument):
                Rating.objects.bulk_create(
                    checked_ratings(instrument, ballot.pk, ballot.players, vote.ratings)
                )
        return replace(_deal(store, to_start), was_repeat=was_repeat)


def expire_holds() -> None:
    """Give the places of judges who left to others. One who comes back can still cast a started ballot."""
    overdue = Ballot.objects.filter(held_until__lt=timezone.now())
    for _sweep in range(_SWEEPS):
        if not (late := list(overdue.order_by("held_until").values_list("participant", flat=True)[:_SWEEP])):
            return
        with transaction.atomic():
            # A judge who is locked has come back, or is in another worker's sweep.
            idle = Participant.objects.filter(pk__in=late).select_for_update(no_key=True, skip_locked=True)
            lapsed = overdue.filter(participant__in=list(idle.values_list("pk", flat=True)))
            changes = LoadChanges()
            changes.load.subtract(
                clip for row in lapsed.values_list("clip", "second") for clip in row if clip
            )
            if not lapsed.update(held_until=None):
                return
            changes.save(Sql())


def set_counting(judges: QuerySet[Participant], counts: bool) -> None:
    """Give these judges' ballots their places in the tallies, or take them away. The judges must be locked."""
    ballots = Ballot.objects.filter(participant__in=judges)
    if ballots.exclude(counts=counts).update(counts=counts, held_until=None):
        count_soon(clips_of(ballots))


def recount(study: Study) -> None:
    """Set every clip's load and votes anew, in turns. It reads all of the study's ballots."""
    ballots = Ballot.objects.filter(participant__study=study)
    counting = {"participant__preview": False, "participant__exclusion": ""}
    for wrong, right in (
        (ballots.filter(counts=True).exclude(**counting), {"counts": False, "held_until": None}),
        (ballots.filter(counts=False, **counting), {"counts": True}),
    ):
        for batch in in_turns(list(wrong.values_list("pk", flat=True))):
            wrong.filter(pk__in=batch).update(**right)
    count_in_turns(list(study.clips.values_list("pk", flat=True)))
