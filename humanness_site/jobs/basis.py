"""Summaries of a study's data, which change whenever a result would. None reads the votes that count."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Max, Q, QuerySet, Sum

from clips.models import Playstyle
from judging.models import Ballot, Check, Standings
from live.models import Guess, Pick, Trial
from studies.models import Study
from surveys.models import Response


def _tally(rows: QuerySet[Any], *by: str, **more: Any) -> list[object]:
    if not by:
        return [rows.aggregate(Count("pk"), Max("pk"), **more)]
    return list(rows.order_by(*by).values_list(*by).annotate(Count("pk"), Max("pk"), **more))


def _any_result(study: Study) -> Iterable[object]:
    """Exclusions, decisions and imports of tables all count in `Standings.changes`."""
    yield from (study.state, study.source, study.settings, study.instruments, study.credits)
    yield Standings.objects.filter(study=study).values_list("changes", flat=True).first()
    yield _tally(study.entrants.all(), "admitted", "plays_live")
    yield _tally(Trial.objects.filter(participant__study=study), "state", "revealed", seated=Count("seat"))
    yield _tally(Response.objects.filter(participant__study=study))


def matches(study: Study) -> Iterable[object]:
    yield from _any_result(study)
    yield _tally(Playstyle.objects.filter(entrant__study=study))


def play(study: Study) -> Iterable[object]:
    """A bot's playstyle is shown beside the standings."""
    yield from matches(study)
    yield Standings.objects.filter(study=study).values_list("computed_at", flat=True).first()


def answers(study: Study) -> Iterable[object]:
    yield from _any_result(study)
    outcomes = {name: Count("pk", filter=Q(outcome=name)) for name in study.participants.model.Outcome.values}
    private = Count("pk", filter=Q(shares_play=False))
    yield _tally(study.participants.all(), ended=Max("ended_at"), private=private, **outcomes)


def everything(study: Study) -> Iterable[object]:
    yield from answers(study)
    shown = Count("pk", filter=Q(on_show=True))
    yield _tally(study.clips.all(), "state", cast=Sum("votes"), shown=shown)
    yield _tally(study.matches.all(), "state", stored=Count("pk", filter=~Q(replay="")))
    set_aside = study.participants.exclude(exclusion="")  # whose votes are in no tally
    yield _tally(Ballot.objects.filter(participant__in=set_aside, cast_at__isnull=False))
    yield _tally(Check.objects.filter(participant__study=study))
    yield _tally(Playstyle.objects.filter(entrant__study=study))
    for verdicts in (Guess, Pick):
        yield _tally(verdicts.objects.filter(trial__participant__study=study))
