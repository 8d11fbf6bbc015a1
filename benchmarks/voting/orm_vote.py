"""A vote's statements, by the ORM: the yardstick of `benchmarks.voting.ballot_sql`.

It takes the same locks. Whatever is the same for every vote is built once, on import.
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from unittest.mock import patch

from django.db.models import Exists, F, OuterRef, Q, TextField, Value
from django.db.models.functions import Cast, Coalesce, NullIf

from clips.models import Appearance, Clip, Seat
from judging import ballot_store, choice
from judging.ballot_store import BallotStore, OpenBallot
from judging.clip_load import LoadChanges
from judging.models import Ballot
from studies import visitors
from studies.models import Participant
from studies.sql import Sql


def _match_key(clip: str = "") -> Coalesce:
    named = NullIf(f"{clip}source_match", Value("", TextField()))
    return Coalesce(Cast(f"{clip}match", TextField()), named, f"{clip}code", output_field=TextField())


def _offer(clip: str = "") -> list[Any]:
    return [f"{clip}id", _match_key(clip), *(clip + name for name in choice.Offer._fields[2:])]


_WITH_STUDY = Participant.objects.select_related("study")
_LOCKED = Participant.objects.select_for_update(no_key=True).values_list("exclusion")
_OWN = ("participant__study__state", "id", "code", "counts", "held_until", "started_at", "verdict")
_BALLOTS = Ballot.objects.order_by("pk").values_list(*_OWN, *_offer("clip__"), *_offer("second__"))
_ON_SHOW = Clip.objects.filter(on_show=True).alias(key=_match_key(), played=Coalesce("match", 0))
_SHELF = _ON_SHOW.order_by("load", "lot").values_list(*_offer(), "load")
_SEATS = Seat.objects.order_by().values("match")
_CATCHING_UP = Appearance.objects.filter(entrant__catching_up=True).order_by().values("clip")
_SHOWS = {choice._SHOWS_BOT: "entrant", choice._SHOWS_KIND: "entrant__kind"}


def _by_token(token_hash: str) -> Participant | None:
    return next(iter(_WITH_STUDY.filter(token_hash=token_hash)), None)


def _lock_judge(sql: Sql, participant: Participant) -> list[Any]:
    return list(_LOCKED.filter(pk=participant.pk))


def _read(store: BallotStore) -> list[Any]:
    return [(*row[:4], bool(row[4]), *row[5:]) for row in _BALLOTS.filter(participant=store.participant.pk)]


def _insert(store: BallotStore, ballot: OpenBallot, held_until: datetime | None) -> int:
    clips = dict(zip(("clip_id", "second_id"), (clip.pk for clip in ballot.clips), strict=False))
    row = Ballot(code=ballot.code, participant_id=store.participant.pk, counts=ballot.counts, **clips)
    row.held_until = held_until
    return Ballot.objects.bulk_create([row])[0].pk


def _update(store: BallotStore, ballot: OpenBallot, **values: object) -> None:
    Ballot.objects.filter(pk=ballot.pk).update(**values)


def _candidates(shelf: Any, kind: str, pool: str, beside: str, condition: str, *values: object) -> list[Any]:
    judge = shelf._participant
    clips = _SHELF.filter(
        ~Q(played__in=_SEATS.filter(entrant__participant=judge.pk or 0)),
        ~Q(key__in=[beside, *shelf._seen]),
        study=judge.study_id,
        cut=shelf._cut,
        kind=kind,
        pool=pool,
    )
    if shelf._older:
        clips = clips.exclude(pk__in=_CATCHING_UP.filter(entrant__study=judge.study_id))
    if condition:
        shown = Appearance.objects.filter(clip=OuterRef("pk"), **{_SHOWS[condition]: values[0]})
        clips = clips.filter(Exists(shown))
    return list(clips[: choice._EQUALS if shelf._sql.locks_rows else 1])


def _tally(changes: LoadChanges, sql: Sql) -> None:
    """A statement for each clip, in the order of their locks, which costs the ORM less than one with `Case`."""
    for clip in sorted({*changes.load, *changes.votes}):
        values: dict[str, Any] = {"votes": F("votes") + changes.votes[clip]} if changes.votes[clip] else {}
        if changes.load[clip]:
            values |= {"load": F("load") + changes.load[clip], "lot": random.random()}
        if values:
            Clip.objects.filter(pk=clip).update(**values)


@contextmanager
def by_orm() -> Iterator[None]:
    with (
        patch.object(visitors, "_by_token", _by_token),
        patch.object(ballot_store, "_lock_judge", _lock_judge),
        patch.multiple(BallotStore, _read=_read, _insert=_insert, _update=_update),
        patch.object(choice._Shelf, "_candidates", _candidates),
        patch.object(LoadChanges, "save", _tally),
    ):
        yield
