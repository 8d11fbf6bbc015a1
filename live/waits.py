"""How long a visitor waits for an opponent, and for its moves. The length must not say what the opponent is."""

import random
from datetime import datetime, timedelta

from django.db.models import QuerySet

from humanness.arena.games import get_game
from live.models import Trial
from live.plans import study_trials
from renderer.live.think_time import Pause
from studies.models import Study

ENOUGH = 20  # real waits, before they take the place of the study's range
RECENT = 200
RECENT_PLAYERS = 20
FEWEST_MATCHES = 5  # to tell how long one takes
_dice = random.SystemRandom()


def from_range(study: Study) -> timedelta:
    live = study.protocol.live
    return timedelta(seconds=_dice.uniform(live.min_wait, live.max_wait))


def for_bot(study: Study, *, picks: bool = False) -> timedelta:
    """One of the waits that people lately had for a person, before the same kind of match."""
    alike = study_trials(study, picks=picks)
    with_people = alike.filter(pair="", partner__isnull=False, waited__isnull=False)
    real = list(with_people.order_by("-joined_at").values_list("waited", flat=True)[:RECENT])
    return timedelta(seconds=_dice.choice(real) or 0) if len(real) >= ENOUGH else from_range(study)


def _recent_pauses(trials: QuerySet[Trial]) -> list[list[Pause]]:
    """In a game of turns, those of the latest players who made enough moves."""
    played = trials.filter(state=Trial.State.PLAYED).order_by("-joined_at")
    return [each for each in played.values_list("pauses", flat=True)[:RECENT_PLAYERS] if len(each) >= ENOUGH]


def for_moves(study: Study, trial: Trial) -> list[Pause]:
    """In a game of turns, the pauses of one other player, if there are any."""
    if not get_game(study.protocol.game).turn_seconds:
        return []
    return _dice.choice(_recent_pauses(study_trials(study).exclude(participant=trial.participant_id)) or [[]])


def longest_match(study: Study) -> float:
    """In seconds. The game time of a game of turns counts moves, so there it goes by the latest players."""
    protocol = study.protocol
    if protocol.is_external or not get_game(protocol.game).turn_seconds:
        return protocol.matches.seconds
    own = [sum(seconds for _, seconds in pauses) for pauses in _recent_pauses(study_trials(study))]
    return 2 * max(own) if len(own) >= FEWEST_MATCHES else protocol.matches.seconds


def start_together(study: Study, first: Trial, second: Trial) -> datetime:
    """A moment that leaves both waits within the study's range, where there is one. Nobody is let in at once."""
    assert first.joined_at and second.joined_at
    live = study.protocol.live
    soonest = max(first.joined_at, second.joined_at) + timedelta(seconds=live.min_wait)
    latest = min(first.joined_at, second.joined_at) + timedelta(seconds=live.max_wait)
    return soonest + max(latest - soonest, timedelta()) * _dice.random()
