"""A study's picks of the human among several opponents."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from humanness.scoring.votes.document import Picks
from humanness.scoring.votes.picks import Picked, score_picks
from judging.records import counted_participants
from live.debrief import player_name
from live.models import Pick
from live.plans import settled
from studies.models import Entrant, Study


def counted_picks(study: Study, *, hold_back: bool = False) -> QuerySet[Pick]:
    """`hold_back` leaves out players in mid-set, who could read their opponents off the standings."""
    picks = Pick.objects.filter(trial__participant__in=counted_participants(study))
    return (picks.filter(settled(study)) if hold_back else picks).order_by("pk")


def _whole(picks: QuerySet[Pick]) -> QuerySet[Pick]:
    return picks.select_related("trial__participant", "seat__entrant").prefetch_related(
        "trial__seat__match__seats__entrant"
    )


def pick_results(study: Study, *, hold_back: bool) -> Picks:
    picks = (
        Picked(
            pick.trial.participant.code,
            str(pick.seat.match_id),
            [player_name(seat) for seat in pick.trial.opponent_seats()],
            player_name(pick.seat),
            pick.confidence,
        )
        for pick in _whole(counted_picks(study, hold_back=hold_back))
    )
    return score_picks(picks, dict(study.entrants.values_list("name", "kind")) | {Entrant.PEOPLE: "human"})


def pick_rows(study: Study) -> Iterator[dict[str, Any]]:
    """A row for each opponent that was offered."""
    for pick in _whole(counted_picks(study)):
        for seat in pick.trial.opponent_seats():
            yield {
                "judge": pick.trial.participant.code,
                "trial": pick.trial.number,
                "match": seat.match.code,
                "seat": seat.index,
                "player": player_name(seat),
                "kind": seat.entrant.kind if seat.entrant else Entrant.Kind.HUMAN,
                "picked": int(seat.pk == pick.seat_id),
                "confidence": pick.confidence,
            }
