"""Plans a participant's trials, and says which step of them comes next."""

import random
from collections import Counter
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.codes import new_code
from bots.sandbox import why_unavailable
from clips.models import Match
from humanness.arena.games import get_game
from live import orders
from live.models import Invitation, Trial
from studies.models import Entrant, Participant, Study
from studies.roster import playable

DEFAULT_MATCHES = 3
ABANDONED_AFTER = timedelta(hours=1)  # of silence in mid-set
MAX_TRIALS = 1000  # for one participant who keeps playing a practice study
_dice = random.SystemRandom()


def live_bots(study: Study) -> QuerySet[Entrant]:
    """A live match runs on the web server, so builds take part only if that may run them, and has a sandbox."""
    bots = playable(study).filter(plays_live=True).select_related("build")
    if not settings.LIVE_BUILDS or (bots.exclude(build=None).exists() and why_unavailable()):
        return bots.filter(build=None)
    return bots


def _bot_ids(study: Study) -> list[int]:
    return list(live_bots(study).values_list("pk", flat=True))


def matches_each(study: Study) -> int:
    """Against one opponent. Any against several follow them."""
    live = study.protocol.live
    if live.matches is None and live.order == "counterbalanced":
        return len(orders.roster(_bot_ids(study), live.human_share))
    return DEFAULT_MATCHES if live.matches is None else live.matches


def play_comes_first(study: Study) -> bool:
    """Whether the study plans no matches between bots, so that there may be nothing to judge."""
    return study.protocol.live.enabled and not study.protocol.matches.per_pair


def study_trials(study: Study, *, picks: bool = False) -> QuerySet[Trial]:
    """Those that count: against one opponent at most or, with `picks`, against several."""
    counted = Trial.objects.filter(
        participant__study=study, participant__preview=False, participant__exclusion=""
    )
    return counted.filter(Q(opponents__gt=1) if picks else Q(opponents__lte=1), number__gt=0)


def pick_matches(study: Study) -> QuerySet[Match]:
    if study.protocol.seats == 2:
        return study.matches.filter(seats__index=2)
    return study.matches.filter(pk__in=Trial.objects.filter(opponents__gt=1).values("seat__match"))


def settled(study: Study) -> Q:
    """Of verdicts and picks: those whose player is not in mid-set, and could not read opponents off the standings."""
    cutoff = timezone.now() - ABANDONED_AFTER
    about = Trial.objects.filter(participant__study=study, seen_at__gte=cutoff).values("participant")
    return Q(trial__revealed=True) | (Q(created_at__lt=cutoff) & ~Q(trial__participant__in=about))


def _next_row(study: Study) -> int:
    """The least used row of the square, over all its turns of the maps. Whoever has left gives theirs back."""
    live, trials, cutoff = study.protocol.live, study_trials(study), timezone.now() - ABANDONED_AFTER
    if live.order != "counterbalanced":
        return 0
    recent = Trial.objects.filter(participant__study=study, seen_at__gte=cutoff).values("participant")
    silent = trials.filter(state__in=Trial.UNPLAYED, participant__consented_at__lt=cutoff)
    left = silent.exclude(participant__in=recent) | trials.filter(state=Trial.State.SKIPPED)
    used = Counter(
        trials.filter(number=1)
        .exclude(participant__in=left.values("participant"))
        .values_list("row", flat=True)
    )
    square = orders.latin_square(len(orders.roster(_bot_ids(study), live.human_share)))
    return min(range(len(square) * len(study.protocol.matches.maps)), key=lambda row: used[row])


def _slots(study: Study, row: int) -> list[orders.Slot]:
    live, maps, bots = study.protocol.live, study.protocol.matches.maps, _bot_ids(study)
    if study.protocol.seats != 2:
        return [(None, _dice.choice(maps)) for _ in range(matches_each(study))]
    if live.order == "counterbalanced":
        return orders.counterbalanced(orders.roster(bots, live.human_share), maps, matches_each(study), row)
    used = Counter(dict(study_trials(study).order_by().values_list("planned").annotate(Count("pk"))))
    order = orders.single if live.order == "single" else orders.in_random_order
    return order(bots, maps, matches_each(study), live.human_share, used, _dice)


def _pick_slots(study: Study) -> list[orders.Slot]:
    """None without bots: two people are too few, and would wait for ever."""
    live = study.protocol.live
    if not live.pick.matches or not (bots := _bot_ids(study)):
        return []
    maps = study.protocol.pick_maps
    return orders.in_random_order(bots, maps, live.pick.matches, live.human_share, Counter(), _dice)


def _practice_map(study: Study) -> str:
    """Nobody helps in a practice round, and some maps of a cooperative game need two."""
    game = get_game(study.protocol.game)
    return game.maps[0] if game.cooperative else study.protocol.matches.maps[0]


@transaction.atomic
def plan(participant: Participant) -> None:
    """Plan a set of trials, unless one is under way. Two people who were paired get the same set."""
    study = Study.hold(participant.study_id)
    last = participant.trials.last()
    if last and (not last.revealed or last.number >= MAX_TRIALS):
        return
    hidden = int(study.protocol.seats == 2)
    if not last:
        participant.trials.create(number=0, map=_practice_map(study), opponents=hidden)
    invitation = None if last else Invitation.objects.filter(participant=participant).first()
    pair = invitation.pair if invitation else ""
    partners = list(Trial.objects.filter(pair=pair)) if pair else []
    if partners:
        row, slots = (
            partners[0].row or 0,
            [(trial.planned_id, trial.map, trial.opponents) for trial in partners],
        )
    else:
        row = _next_row(study)
        slots = [(*slot, hidden) for slot in _slots(study, row)]
        slots += [(*slot, study.protocol.live.pick.opponents) for slot in _pick_slots(study)]
    Trial.objects.bulk_create(
        Trial(
            participant=participant,
            number=number,
            planned_id=bot,
            opponents=count,
            map=name,
            row=row,
            pair=pair,
        )
        for number, (bot, name, count) in enumerate(slots, last.number + 1 if last else 1)
    )


def draw_again(study: Study, trial: Trial) -> None:
    """For someone whose opponent dropped out, and so was a person: what comes in its place must be open again."""
    live = study.protocol.live
    if not trial.pair and (live.order == "random" or trial.is_pick):
        slots = orders.in_random_order(_bot_ids(study), [trial.map], 1, live.human_share, Counter(), _dice)
        Trial.objects.filter(pk=trial.pk).update(planned=slots[0][0])


def current_trial(participant: Participant) -> Trial | None:
    """The first trial that is still to be played, or to be given a verdict."""
    unrevealed = participant.trials.filter(revealed=False).order_by("number")
    for trial in unrevealed.annotate(verdicts=Count("guesses") + Count("pick")):
        owes_verdict = trial.state == Trial.State.PLAYED and not trial.is_practice and not trial.verdicts
        if trial.state in Trial.UNPLAYED or (owes_verdict and trial.opponents):
            return trial
    return None


def has_begun(participant: Participant) -> bool:
    """Whether they have met an opponent in this set."""
    met = Q(seat__isnull=False) | Q(cutoffs__isnull=False)
    return participant.trials.filter(met, revealed=False).exists()


@transaction.atomic
def stop(participant: Participant) -> None:
    """Give up all that is left of the set. Before the first opponent nothing is given up: it can be taken up again."""
    study = Study.hold(participant.study_id)
    trials = participant.trials.filter(revealed=False)
    if not has_begun(participant):
        trials.filter(state=Trial.State.WAITING).update(state=Trial.State.PLANNED, seen_at=None)
    elif current := current_trial(participant):
        left = trials.filter(Q(pk=current.pk) | Q(state__in=Trial.UNPLAYED))
        left.update(state=Trial.State.SKIPPED, seen_at=None)
        reveal(participant)
    elif not study.protocol.has_panel:  # where the last questions earn the pay, they stay open
        reveal(participant)


def reveal(participant: Participant) -> None:
    """End the set. From now on its opponents may be named, and it takes no more answers."""
    participant.trials.filter(revealed=False).update(revealed=True)


def invite_pair(study: Study) -> list[Invitation]:
    pair = new_code()
    return Invitation.objects.bulk_create(Invitation(study=study, pair=pair) for _ in range(2))


def accept(participant: Participant, code: str) -> bool:
    """False if the link is someone else's, or this participant has already begun to play unpaired."""
    link = Invitation.objects.filter(study=participant.study_id, code=code)
    if not (participant.trials.exists() or Invitation.objects.filter(participant=participant).exists()):
        link.filter(participant=None).update(participant=participant)
    return link.filter(participant=participant).exists()
