"""Keeps each study's stored standings fresh, a batch of votes at a time."""

import time
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from clips.models import Job, Seat
from judging import records, results
from judging.models import Standings
from scoring.allocation import ballot_shares
from studies.models import Study
from studies.roster import bots

LONGEST_JOB = timedelta(minutes=10)
REST_FACTOR = 10  # looking and computing take at most a tenth of a worker's time


def _basis(study: Study) -> str:
    """Changes when the standings would. Other changes, such as an exclusion, call `mark_stale`."""
    guesses = records.counted_guesses(study, hold_back=True).count()
    played = Seat.objects.filter(
        entrant__study=study, entrant__build__isnull=False, match__state=Job.State.DONE
    )
    counts = (results.ballots_in_whole_batches(study), guesses, bots(study).count(), played.count())
    return " ".join(map(str, (study.state, *counts)))


def _allocation(study: Study, latest: results.Json) -> dict[str, float]:
    if (strategy := study.protocol.judging.allocation) == "even":
        return {}
    ids = dict(bots(study).values_list("name", "pk"))
    return {str(ids[name]): share for name, share in ballot_shares(latest, strategy).items()}


def mark_stale(study: Study) -> None:
    Standings.objects.filter(study=study).update(basis="")


def refresh(study: Study) -> Standings:
    standings = Standings.objects.get_or_create(study=study)[0]
    this = Standings.objects.filter(pk=standings.pk)
    # The basis is noted first, so that a change during the work leaves the result marked as stale.
    this.update(basis=_basis(study))
    try:
        standings.results = results.compute(study, blind=not study.is_closed)
        standings.allocation = _allocation(study, standings.results)
        standings.computed_at = timezone.now()
        standings.save(update_fields=["results", "allocation", "computed_at"])
    except BaseException:
        mark_stale(study)
        raise
    return standings


def refresh_due() -> list[Standings]:
    """Returns those that it recomputed."""
    now, fresh = timezone.now(), []
    rested = Standings.objects.filter(Q(rest_until=None) | Q(rest_until__lte=now))
    for standings in rested.exclude(basis__startswith=Study.State.CLOSED).select_related("study"):
        if not rested.filter(pk=standings.pk).update(rest_until=now + LONGEST_JOB):
            continue
        began = time.thread_time()
        try:
            if standings.basis != _basis(standings.study):
                fresh.append(refresh(standings.study))
        finally:
            rest = timedelta(seconds=REST_FACTOR * (time.thread_time() - began))
            Standings.objects.filter(pk=standings.pk).update(rest_until=timezone.now() + rest)
    return fresh
