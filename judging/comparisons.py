"""A study's forced choices and its ratings of clips, as rows of their tables."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from clips.models import Appearance
from judging.models import Ballot, Rating
from judging.records import outside_baseline
from studies.models import Entrant, Study

Row = dict[str, Any]


class _Player(NamedTuple):
    name: str
    kind: str
    clip: str
    match: str
    map: str
    is_outside: bool  # a person's play that is kept out of the baseline


def _players(study: Study, everyone: bool) -> dict[tuple[int, int], _Player]:
    """By clip and position, without those who have withdrawn."""
    outside = outside_baseline(study)
    shown = Appearance.objects.filter(clip__study=study, entrant__isnull=False)
    of_clip = ("code", "match__code", "source_match", "match__map", "source_group")
    rows = shown.values_list(
        "clip", "position", "entrant__name", "entrant__kind", *(f"clip__{n}" for n in of_clip)
    )
    return {
        (clip, position): _Player(
            name, kind, code, match or listed or code, map_ or group, (match, name) in outside
        )
        for clip, position, name, kind, code, match, listed, map_, group in rows
        if everyone or (match, name) not in outside
    }


def choice_rows(
    study: Study, ballots: QuerySet[Ballot], *extra: str, everyone: bool = False
) -> Iterator[Row]:
    """A report on a clip is no choice, and a player's withdrawal leaves none.

    `extra` names more fields of a ballot. `everyone` takes in the play that the baseline leaves out, and
    choices between a bot and itself.
    """
    players = _players(study, everyone) if study.protocol.is_choice else {}
    fields = ("clip", "second", "verdict", "participant__code", "participant__condition", *extra)
    for clip, other, verdict, judge, condition, *more in (
        ballots.values_list(*fields).iterator() if players else ()
    ):
        first, second = players.get((clip, 1)), players.get((other, 1))
        if not (first and second) or verdict == "broken":
            continue
        # A corrected label can put one bot on both sides.
        is_alone = first.name == second.name and first.kind != Entrant.Kind.HUMAN
        if everyone or not is_alone:
            yield {
                "alone": "yes" * is_alone,
                "judge": judge,
                "first": first.name,
                "second": second.name,
                "winner": verdict,
                "first_kind": first.kind,
                "second_kind": second.kind,
                "first_clip": first.clip,
                "second_clip": second.clip,
                "first_match": first.match,
                "second_match": second.match,
                "map": first.map,
                "outside": "yes" * (first.is_outside or second.is_outside),
                "condition": condition,
                **dict(zip(extra, more, strict=True)),
            }


def rating_rows(
    study: Study, ballots: QuerySet[Ballot], *extra: str, everyone: bool = False
) -> Iterator[Row]:
    """A long answer table, in which a trial is one rating of one player."""
    if not (instrument := study.clip_instrument):
        return
    players = _players(study, everyone)
    trials: dict[str, dict[tuple[int, int], int]] = {}
    own = ("clip", "second", "participant__code", "participant__condition", *extra)
    ratings = Rating.objects.filter(ballot__in=ballots.values("pk")).order_by("ballot", "position", "pk")
    rows = ratings.values_list("ballot", "position", "item", "value", *(f"ballot__{name}" for name in own))
    for ballot, position, item, value, clip, second, judge, condition, *more in rows.iterator():
        if player := players.get(((clip, second)[position - 1], 1) if second else (clip, position)):
            rated = trials.setdefault(judge, {})
            yield {
                "judge": judge,
                "trial": str(rated.setdefault((ballot, position), len(rated) + 1)),
                "opponent": Entrant.PEOPLE if player.kind == Entrant.Kind.HUMAN else player.name,
                "opponent_kind": player.kind,
                "clip": player.clip,
                "match": player.match,
                "position": str(position),
                "instrument": instrument.name,
                "item": item,
                "value": value,
                "map": player.map,
                "outside": "yes" * player.is_outside,
                "condition": condition,
                **dict(zip(extra, more, strict=True)),
            }
