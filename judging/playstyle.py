"""Which of a study's measured seats count, and what each reader may see of them."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from django.db.models import Count

from clips.models import Playstyle, Seat
from humanness.arena.contract import Measure
from humanness.arena.games import get_game
from humanness.scoring.playstyle.comparison import Comparison, Played, compare
from humanness.scoring.votes.shares import ENOUGH
from judging.records import outside_baseline
from live.outcomes import flaws
from studies.models import Entrant, Study

TWIN = "its copy in the other seat stands for this match"


class Measured(NamedTuple):
    match: str
    seat: int
    played: Played
    left_out: str  # why it does not count


def measures_of(study: Study) -> tuple[Measure, ...]:
    return () if study.protocol.is_external else get_game(study.protocol.game).measures


def _spoilt(study: Study) -> dict[str, str]:
    """By match, why neither seat counts."""
    seats = Seat.objects.filter(match__study=study)
    return {
        match: cause
        for cause, applies in reversed(flaws(study).items())
        for match in seats.filter(applies).values_list("match__code", flat=True)
    }


def _twins(study: Study) -> set[str]:
    """The matches of a bot with a copy of itself. Their two seats are not two draws of its play."""
    seats = Seat.objects.filter(
        match__study=study, entrant__kind__in=(Entrant.Kind.BOT, Entrant.Kind.CONTROL)
    )
    twice = seats.order_by().values("match__code", "entrant").annotate(seats=Count("pk")).filter(seats=2)
    return {row["match__code"] for row in twice}


def measured_seats(study: Study) -> Iterator[Measured]:
    """In the order in which their matches were measured, and without previews."""
    spoilt, outside = _spoilt(study), outside_baseline(study)
    previews = Seat.objects.filter(match__study=study, entrant__participant__preview=True).values("match")
    rows = Playstyle.objects.filter(entrant__study=study).exclude(seat__match__in=previews).order_by("pk")
    fields = ("seat__match__code", "seat__index", "entrant__name", "entrant__kind", "measures")
    twins = _twins(study) if study.protocol.seats == 2 else set()
    for match, index, name, kind, measures in rows.values_list(*fields).iterator():
        cause = spoilt.get(match, "outside the baseline" if (match, name) in outside else "")
        if match in twins and index != int(match, 36) % 2:  # a random code picks the seat
            cause = cause or TWIN
        yield Measured(match, index, Played(name, kind, measures), cause)


def in_whole_batches(seats: list[Measured]) -> Iterator[Measured]:
    """Matches with people are let through once they are of enough of them.

    Otherwise the change in a mean between two looks would give away one person's play.
    """
    waiting: list[Measured] = []
    people: set[str] = set()
    for _, group in groupby(seats, lambda seat: seat.match):
        match = list(group)
        if not any(seat.played.kind == Entrant.Kind.HUMAN for seat in match):
            yield from match
            continue
        waiting += match
        people |= {s.played.player for s in match if s.played.kind == Entrant.Kind.HUMAN and not s.left_out}
        if len(people) >= ENOUGH:
            yield from waiting
            waiting, people = [], set()


def comparison_of(study: Study, *, blind: bool = False) -> Comparison:
    """`blind` is for a bot's author, who sees people pooled, and added in batches."""
    seats = list(measured_seats(study))
    shown = in_whole_batches(seats) if blind else seats
    played = (seat.played for seat in shown if not seat.left_out)
    comparison = compare(measures_of(study), played, study.protocol.scoring.method)
    return comparison.pooled() if blind else comparison
