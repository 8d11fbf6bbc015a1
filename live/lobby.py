"""Finds opponents for waiting trials. Its state is in the database."""

import random
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from clips.leases import Lease, claim
from clips.models import Match
from clips.scheduling import new_match
from live import lineup, waits
from live.messages import Wish
from live.models import Trial
from live.plans import current_trial, live_bots
from renderer.live.think_time import Pause
from studies import games
from studies.models import Entrant, Participant, Study
from studies.roster import enter_person
from studies.visitors import may_go_on

PRESENCE = timedelta(seconds=3)  # a trial whose socket has not been seen for this long has left
PARTNER_PATIENCE = timedelta(minutes=5)  # for the other half of a pair, who may be filling in a form
_dice = random.SystemRandom()


@dataclass
class Start:
    """A match for this process to host. A practice round has no `match` and no `lease`."""

    study: Study
    map: str
    trials: dict[int, Trial]  # by seat
    bots: dict[int, Entrant] = field(default_factory=dict)  # with their builds fetched
    match: Match | None = None
    lease: Lease | None = None
    pauses: list[Pause] = field(default_factory=list)  # for the bots to take, in a game of turns


@dataclass
class Turn:
    starts: list[Start] = field(default_factory=list)
    queue: list[int] = field(default_factory=list)  # trials that wait only for room on the server, in order
    elsewhere: list[Trial] = field(default_factory=list)  # begun by the web process of their partner
    gone: set[int] = field(default_factory=set)  # trials that wait no more, for any other reason


def is_present(trial: Trial) -> bool:
    """Whether some web process holds the socket of this waiting trial, or did a moment ago."""
    return bool(trial.seen_at and trial.seen_at >= timezone.now() - PRESENCE)


def is_held(participant: Participant) -> bool:
    """Whether one of their pages is in the lobby."""
    return any(map(is_present, participant.trials.filter(state=Trial.State.WAITING)))


def why_not(participant: Participant, number: int | None) -> str:
    """The message for a page whose trial cannot be joined."""
    trial = participant.trials.filter(number=number or 0).first()
    if trial and trial.state == Trial.State.PLANNED and trial.cutoffs.exists():
        return "again" if may_go_on(participant) else "moved_on"
    return "void" if trial and trial.state == Trial.State.VOID else "moved_on"


@transaction.atomic
def join(participant: Participant, number: int | None = None, wish: Wish = "join") -> Trial | None:
    """The participant's trial that is waiting or being played. A short absence keeps their place.

    A page names the `number` that it shows, so that coming back to a match that is over starts no other.
    Only the wish to "join" puts a trial into the lobby.
    """
    study = Study.hold(participant.study_id)
    trial = current_trial(participant) if may_go_on(participant) else None
    if trial is None or trial.state not in Trial.UNPLAYED or number not in (None, trial.number):
        return None
    if trial.state == Trial.State.PLANNED and wish != "join":
        return None
    now = timezone.now()
    if trial.state != Trial.State.PLAYING:
        if trial.state == Trial.State.PLANNED or not is_present(trial):
            trial.joined_at, trial.partner, trial.human_available = now, None, False
            # The wait for a person is drawn too. If it were fixed, reaching its end would mean "a bot".
            wait = waits.for_bot(study, picks=trial.is_pick) if trial.planned_id else waits.from_range(study)
            trial.due_at = now if trial.is_practice or not trial.opponents else now + wait
        trial.state, trial.seen_at = Trial.State.WAITING, now
        trial.save()
    return trial


@transaction.atomic
def turn(trial_ids: Collection[int], room: int, host: str = "") -> Turn:
    """Pair whoever can be paired, and start at `host` up to `room` of the given trials whose wait is over."""
    studies = Study.objects.filter(pk__in=Trial.objects.filter(pk__in=trial_ids).values("participant__study"))
    by_id = {study.pk: study for study in studies.select_for_update(no_key=True).order_by("pk")}
    now = timezone.now()
    waiting = Trial.objects.filter(state=Trial.State.WAITING, participant__study__in=by_id)
    queued = set(waiting.filter(due_at__lt=F("seen_at")).values_list("pk", flat=True))
    waiting.filter(pk__in=trial_ids).update(seen_at=now)
    present = {
        trial.pk: trial
        for trial in waiting.filter(seen_at__gte=now - PRESENCE)
        .select_related("participant")
        .order_by("joined_at")
        if by_id[trial.participant.study_id].is_open or trial.participant.preview
    }
    lobbies: dict[tuple[int, str, int], list[Trial]] = defaultdict(list)
    for trial in present.values():
        if not trial.is_practice and trial.opponents and trial.participant.counts:
            lobbies[trial.participant.study_id, trial.pair, 0 if trial.pair else trial.opponents].append(
                trial
            )
    for (study_id, pair, _), trials in lobbies.items():
        _unpair_from_absent(trials)
        if pair:
            _keep_in_step(by_id[study_id], trials)
        else:
            _pair_strangers(by_id[study_id], trials, queued)

    absent = set(trial_ids) - set(present)
    elsewhere = list(Trial.objects.filter(pk__in=absent, state=Trial.State.PLAYING)) if absent else []
    result = Turn(elsewhere=elsewhere, gone=absent - {trial.pk for trial in elsewhere})
    for trial in sorted(present.values(), key=lambda trial: trial.due_at or now):
        if (
            trial.pk in trial_ids
            and trial.state == Trial.State.WAITING
            and trial.due_at
            and trial.due_at <= now
        ):
            if len(result.starts) >= room:
                result.queue.append(trial.pk)
            elif start := _start(
                by_id[trial.participant.study_id], trial, present.get(trial.partner_id or 0), host
            ):
                result.starts.append(start)
    return result


def _unpair_from_absent(trials: list[Trial]) -> None:
    partners = {trial.pk: trial.partner_id for trial in trials}
    for trial in trials:
        if trial.partner_id and partners.get(trial.partner_id) != trial.pk:
            trial.partner = None
            trial.save(update_fields=["partner"])
    if len(trials) > 1 and (unaware := [trial.pk for trial in trials if not trial.human_available]):
        Trial.objects.filter(pk__in=unaware).update(human_available=True)


def _pair(first: Trial, second: Trial, due_at: datetime) -> None:
    first.partner, second.partner = second, first
    first.due_at = second.due_at = due_at
    Trial.objects.bulk_update([first, second], ["partner", "due_at"])


def _pair_strangers(study: Study, trials: list[Trial], queued: set[int]) -> None:
    # The opponent is settled when the wait ends. Being sent from the queue to wait again would mean "a person".
    if queued and live_bots(study).exists():
        trials = [trial for trial in trials if trial.pk not in queued]
    for seeker in trials:
        if seeker.planned_id is None and not seeker.partner_id:
            free = [trial for trial in trials if trial is not seeker and not trial.partner_id]
            free.sort(key=lambda trial: (trial.planned_id is not None, trial.map != seeker.map))
            if partner := next((trial for trial in free if _takes_a_person(study, trial)), None):
                _pair(seeker, partner, waits.start_together(study, seeker, partner))


def _takes_a_person(study: Study, trial: Trial) -> bool:
    """In a random order, a match planned against a person is brought forward when someone is there."""
    if trial.planned_id is not None and study.protocol.live.order == "random":
        to_come = Trial.objects.filter(participant=trial.participant_id, state=Trial.State.PLANNED)
        if later := to_come.filter(planned=None, opponents=trial.opponents).first():
            later.planned_id, trial.planned_id = trial.planned_id, None
            Trial.objects.bulk_update([later, trial], ["planned"])
    return trial.planned_id is None


def _keep_in_step(study: Study, trials: list[Trial]) -> None:
    """Two people who were paired wait for each other before every match, so that waiting says nothing."""
    now = timezone.now()
    for trial in trials:
        assert trial.joined_at and trial.due_at
        twins = Trial.objects.filter(pair=trial.pair, number=trial.number).exclude(pk=trial.pk)
        twin = next((other for other in trials if other is not trial and other.number == trial.number), None)
        if twin:
            _start_alike(study, trial, twin)
        elif now < trial.joined_at + PARTNER_PATIENCE or _partner_is_on_the_way(trial):
            is_ahead = twins.exclude(state__in=(Trial.State.PLANNED, Trial.State.WAITING)).exists()
            if not is_ahead:
                trial.due_at = now + PRESENCE + waits.from_range(study)
                trial.save(update_fields=["due_at"])


def _partner_is_on_the_way(trial: Trial) -> bool:
    """Whether they are in an earlier match, or just out of one. Two matches can differ in length by any amount."""
    theirs = Trial.objects.filter(pair=trial.pair).exclude(participant=trial.participant_id)
    lately = Q(state=Trial.State.PLAYING) | Q(seen_at__gt=timezone.now() - PARTNER_PATIENCE)
    return theirs.filter(lately, number__lt=trial.number).exists()


def _start_alike(study: Study, trial: Trial, twin: Trial) -> None:
    """One drawn wait after the later of the two came, whether they meet each other or a bot each."""
    assert trial.joined_at and twin.joined_at
    due_at = max(trial.joined_at, twin.joined_at) + waits.from_range(study)
    if trial.planned_id is None and not trial.partner_id:
        _pair(trial, twin, due_at)
    elif trial.due_at != twin.due_at:
        trial.due_at = twin.due_at = due_at
        Trial.objects.bulk_update([trial, twin], ["due_at"])


def _start(study: Study, trial: Trial, partner: Trial | None, host: str) -> Start | None:
    """None in a study without bots, where the wait goes on until a person comes."""
    games.refresh(study.protocol.game)
    if trial.is_practice:
        start = Start(study, trial.map, {0: trial})
    else:
        people = [trial, partner] if partner and partner.partner_id == trial.pk else [trial]
        size = max(trial.opponents + 1, study.protocol.seats)
        seats = _dice.sample(range(size), size)
        bots = lineup.bots_for(study, trial, len(seats) - len(people))
        if len(people) + len(bots) < len(seats):
            return None
        start = Start(
            study, trial.map, {seats.pop(): each for each in people}, dict(zip(seats, bots, strict=True))
        )
        seated = start.bots | {seat: enter_person(each.participant) for seat, each in start.trials.items()}
        start.match = new_match(
            study, [seated[seat] for seat in sorted(seated)], trial.map, Match.Origin.LIVE
        )
        start.lease = claim(Match, start.match.pk)
        start.pauses = waits.for_moves(study, trial)
    for index, each in start.trials.items():
        assert each.joined_at and each.due_at
        each.state, each.waited = Trial.State.PLAYING, (each.due_at - each.joined_at).total_seconds()
        each.seat, each.host = start.match.seats.get(index=index) if start.match else None, host
        each.save(update_fields=["state", "waited", "seat", "host"])
    return start
