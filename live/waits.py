"""How long a visitor waits for an opponent. The length must not say what the opponent is."""

import random
from datetime import datetime, timedelta

from live.models import Trial
from live.plans import study_trials
from studies.models import Study

ENOUGH = 20  # real waits, before they take the place of the study's range
RECENT = 200
_dice = random.SystemRandom()


def from_range(study: Study) -> timedelta:
    live = study.protocol.live
    return timedelta(seconds=_dice.uniform(live.min_wait, live.max_wait))


def for_bot(study: Study) -> timedelta:
    """One of the waits that people lately had for a person."""
    with_people = study_trials(study).filter(pair="", partner__isnull=False, waited__isnull=False)
    real = list(with_people.order_by("-joined_at").values_list("waited", flat=True)[:RECENT])
    return timedelta(seconds=_dice.choice(real) or 0) if len(real) >= ENOUGH else from_range(study)


def start_together(study: Study, first: Trial, second: Trial) -> datetime:
    """A moment that leaves both waits within the study's range, where there is one. Nobody is let in at once."""
    assert first.joined_at and second.joined_at
    live = study.protocol.live
    soonest = max(first.joined_at, second.joined_at) + timedelta(seconds=live.min_wait)
    latest = min(first.joined_at, second.joined_at) + timedelta(seconds=live.max_wait)
    return soonest + max(latest - soonest, timedelta()) * _dice.random()
