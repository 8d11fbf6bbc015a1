"""Keeps what the console's overview says of each study, since counting it reads every ballot, match and clip."""

import time
from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from clips.models import Job, Match, Measurement, Seat
from clips.scheduling import matches_by_pair, pairs_of, recording
from humanness_site.workflows import design
from humanness_site.workflows.reporting import votes_by_kind
from judging import records
from judging.models import Summary
from judging.picks import counted_picks
from live.models import Trial
from live.plans import study_trials
from studies.models import Entrant, Study

FORMAT = 2  # of the figures. Those that an earlier release stored in another are counted again
COUNTED_AT_ONCE = 10_000  # votes and clips. A larger study waits for a worker, so that no page grows with it
REST_FACTOR = 20  # counting takes at most a twentieth of a worker's time
SHORTEST_REST, REST_WHEN_OVER = timedelta(seconds=2), timedelta(minutes=10)
LONGEST_COUNT = timedelta(minutes=1)  # after this, another worker takes over from one that was killed


def failed_jobs(study: Study) -> list[QuerySet[Any]]:
    """Those that could be tried again."""
    jobs: list[QuerySet[Any]] = [
        study.matches.filter(origin=Match.Origin.SCHEDULED),
        study.clips.exclude(match__replay=""),
        Measurement.objects.filter(match__study=study).exclude(match__replay=""),
    ]
    return [each.filter(state=Job.State.FAILED) for each in jobs]


def _figures(study: Study) -> dict[str, Any]:
    trials = (study_trials(study) | study_trials(study, picks=True)).filter(state=Trial.State.PLAYED)
    failures = [row for jobs in failed_jobs(study) for row in jobs.values_list("error")[:20]]
    seats = Seat.objects.filter(entrant__in=study.entrants.exclude(kind=Entrant.Kind.HUMAN)).order_by()
    return {
        "warnings": [] if study.is_closed else list(design.warnings(study)),
        "recording": recording(study)._asdict(),
        "participants": records.counted_participants(study).count(),
        "votes": list(votes_by_kind(study).items()),  # PostgreSQL would not keep the order of keys
        "live": trials.aggregate(all=Count("pk"), with_people=Count("pk", filter=Q(partner__isnull=False))),
        "picks": counted_picks(study).count(),
        "failures": sorted({error for (error,) in failures}),
        "matches": list(seats.values_list("entrant").annotate(Count("match", distinct=True))),
        "has_pairs": not study.protocol.is_external and bool(pairs_of(study)),
        "is_previewed": study.participants.filter(preview=True).exists(),
        "fewest_per_pair": min(matches_by_pair(study).values(), default=0),
    }


def _basis(study: Study, summary: Summary) -> str:
    return f"{FORMAT} {study.state} {study.hash_protocol()} {summary.edits}"


def _count(study: Study, summary: Summary) -> None:
    summary.basis, summary.counted_at = _basis(study, summary), timezone.now()
    summary.figures = _figures(study)
    # A slow count must not undo one that began later.
    Summary.objects.filter(pk=summary.pk).exclude(counted_at__gt=summary.counted_at).update(
        figures=summary.figures, basis=summary.basis, counted_at=summary.counted_at
    )


def summary_of(study: Study) -> Summary:
    """As stored, unless there is none yet, or an organiser has changed a small study since."""
    summary = Summary.objects.get_or_create(study=study)[0]
    if is_behind(study, summary):
        if summary.basis.startswith(f"{FORMAT} ") and _size(summary) > COUNTED_AT_ONCE:
            Summary.objects.filter(pk=summary.pk, rest_until__gt=timezone.now() + LONGEST_COUNT).update(
                rest_until=timezone.now()
            )
        else:
            _count(study, summary)
    return summary


def is_behind(study: Study, summary: Summary) -> bool:
    return summary.basis != _basis(study, summary)


def _size(summary: Summary) -> int:
    return sum(count for _, count in summary.figures["votes"]) + sum(summary.figures["recording"].values())


def note_edit(study: Study) -> None:
    """Call it once an organiser's change is committed, so that they see its effect without waiting for a worker."""
    Summary.objects.filter(study=study).update(edits=F("edits") + 1, rest_until=timezone.now())


def refresh_summaries() -> None:
    """One worker takes a study's turn, and then all of them let it rest."""
    rested = Summary.objects.filter(rest_until__lte=timezone.now())
    for summary in rested.select_related("study"):
        if not rested.filter(pk=summary.pk).update(rest_until=timezone.now() + LONGEST_COUNT):
            continue
        began = time.monotonic()
        _count(summary.study, summary)
        is_over = summary.study.is_closed and not summary.figures["recording"]["pending"]
        rest = timedelta(seconds=REST_FACTOR * (time.monotonic() - began))
        Summary.objects.filter(pk=summary.pk).update(
            rest_until=timezone.now() + max(rest, REST_WHEN_OVER if is_over else SHORTEST_REST)
        )
