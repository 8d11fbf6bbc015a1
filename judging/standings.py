"""Keeps each study's stored standings fresh, a batch of votes at a time."""

import time
from datetime import timedelta

from django.db.models import F, Q, Sum
from django.utils import timezone

from accounts.codes import new_code
from clips.models import Job, Seat
from humanness.scoring.planning.allocation import ballot_shares
from humanness.scoring.votes.document import Results
from judging import catching_up, pairings, records, results
from judging.groups.findings import find_groups
from judging.models import Standings
from judging.picks import counted_picks
from studies.models import Study
from studies.roster import bots

LONGEST_JOB = timedelta(minutes=3)  # after this, another worker takes over from one that was killed
REST_FACTOR = 10  # looking and computing take at most a tenth of a worker's time


def basis_of(study: Study) -> str:
    """Changes when the standings would. Other changes, such as an exclusion, call `mark_stale`."""
    votes = study.clips.filter(exclusion="").aggregate(sum=Sum("votes", default=0))["sum"]
    guesses = records.counted_guesses(study, hold_back=True).count()
    picks = counted_picks(study, hold_back=True).count()
    played = Seat.objects.filter(
        entrant__study=study, entrant__build__isnull=False, match__state=Job.State.DONE
    )
    counts = (votes // study.protocol.standings.batch, guesses, picks, bots(study).count(), played.count())
    set_aside = study.clips.exclude(
        exclusion=""
    ).count()  # as when a player takes back their leave to be shown
    return " ".join(map(str, (study.state, *counts, set_aside)))


def _allocation(study: Study, latest: Results) -> dict[str, float]:
    if (strategy := study.protocol.judging.allocation) == "even":
        return {}
    ids = dict(bots(study).filter(retired_at=None).values_list("name", "pk"))
    return {str(ids[name]): share for name, share in ballot_shares(latest, strategy).items() if name in ids}


def mark_stale(study: Study) -> None:
    Standings.objects.filter(study=study).update(basis="", changes=F("changes") + 1)


def refresh(study: Study) -> Standings:
    standings = Standings.objects.get_or_create(study=study)[0]
    this = Standings.objects.filter(pk=standings.pk)
    # They stay stale if this process dies, or if anything marks them so during the work.
    mark = f"computing {new_code()}"
    this.update(basis=mark)
    began, basis = timezone.now(), basis_of(study)
    if study.protocol.is_choice:
        pairings.recount(study)
    else:
        catching_up.update(study)
    standings.results = results.compute(study, blind=not study.is_closed)
    standings.allocation, standings.computed_at = _allocation(study, standings.results), began
    # A slow refresh must not undo one that began later, as at the close.
    this.exclude(computed_at__gt=began).update(
        results=standings.results, allocation=standings.allocation, computed_at=began
    )
    this.filter(basis=mark).update(basis=basis)
    return standings


def refresh_due() -> list[Standings]:
    """Returns those that it recomputed. One worker takes a study's turn, and then all of them let it rest."""
    fresh = []
    rested = Standings.objects.filter(Q(rest_until=None) | Q(rest_until__lte=timezone.now()))
    rested = rested.filter(
        closing=False
    )  # or they would be taken for final before the rules have excluded anyone
    grouped = Standings.objects.filter(computed_at=F("study__findings__standings_at"))
    running = rested.exclude(pk__in=grouped.filter(basis__startswith=Study.State.CLOSED))
    for standings in running.select_related("study").defer("results"):
        if not rested.filter(pk=standings.pk).update(rest_until=timezone.now() + LONGEST_JOB):
            continue
        cpu, clock = time.thread_time(), time.monotonic()
        try:
            is_final = standings.basis.startswith(Study.State.CLOSED)
            if not is_final and standings.basis != basis_of(standings.study):
                fresh.append(refresh(standings.study))
            # Here and not in `refresh`, which a request may be waiting for.
            if not grouped.filter(pk=standings.pk).exists():
                find_groups(standings.study)
        finally:
            # The clock covers a database server's work, which is not in this thread's CPU time.
            rest = max(REST_FACTOR * (time.thread_time() - cpu), time.monotonic() - clock)
            Standings.objects.filter(pk=standings.pk).update(
                rest_until=timezone.now() + timedelta(seconds=rest)
            )
    return fresh
