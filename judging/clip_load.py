"""Each clip's `load` and `votes`, which spare the choice of a clip from counting ballots.

No two transactions can wait for each other, because each takes its locks in one order: the study,
participants, matches, clips, then pairings, each by id. A ballot changes only under its participant's lock.
"""

import random
from collections import Counter
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from clips.models import Clip
from judging.models import Ballot
from studies.sql import Sql
from studies.turns import in_turns

_QUICK_TO_COUNT = 5000  # ballots


def lock(rows: QuerySet[Any]) -> list[int]:
    """Until the transaction ends. Returns their ids."""
    return list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))


class LoadChanges:
    """Changes by clip, to be stored as the last step of a transaction."""

    def __init__(self) -> None:
        self.load: Counter[int] = Counter()
        self.votes: Counter[int] = Counter()

    def save(self, sql: Sql) -> None:
        """In one statement, however many clips have changed."""
        if not (
            clips := sorted(key for key in {*self.load, *self.votes} if self.load[key] or self.votes[key])
        ):
            return
        ids, case = ", ".join(["%s"] * len(clips)), "CASE id" + " WHEN %s THEN %s" * len(clips) + " END"
        moved = [clip for clip in clips if self.load[clip]]  # the rest keep their place in the index
        lot = "CASE id" + " WHEN %s THEN %s" * len(moved) + " ELSE lot END" if moved else "lot"
        which = f"IN ({ids})"
        if sql.locks_rows:  # an UPDATE would lock them in any order
            which = f"= ANY(ARRAY(SELECT id FROM clips_clip WHERE id {which} ORDER BY id FOR NO KEY UPDATE))"
        sql.run(
            f"UPDATE clips_clip SET load = load + {case}, votes = votes + {case}, lot = {lot} "
            f"WHERE id {which}",
            *(value for clip in clips for value in (clip, self.load[clip])),
            *(value for clip in clips for value in (clip, self.votes[clip])),
            *(value for clip in moved for value in (clip, random.random())),
            *clips,
        )


def count_ballots(side: str, condition: Q) -> Coalesce:
    """For a query of clips: the ballots that count, and have the clip as their `clip` or their `second`."""
    own = Ballot.objects.filter(condition, counts=True, **{side: OuterRef("pk")})
    return Coalesce(Subquery(own.values(side).annotate(n=Count("pk")).values("n")), 0)


def count_afresh(clips: QuerySet[Clip]) -> None:
    # Locked first, or a vote that is committed during the count would be in neither it nor the changes.
    lock(clips)
    cast = Q(cast_at__isnull=False)
    placed = cast | Q(held_until__isnull=False)
    clips.update(
        votes=count_ballots("clip", cast),
        load=count_ballots("clip", placed) + count_ballots("second", placed),
    )


def count_in_turns(clips: list[int]) -> None:
    for batch in in_turns(clips, first=1):
        with transaction.atomic():
            count_afresh(Clip.objects.filter(pk__in=batch))


def count_soon(clips: QuerySet[Clip]) -> None:
    """At once if that is quick, and otherwise just after this transaction. No score is taken from the tallies."""
    loads = dict(clips.values_list("pk", "load"))
    if sum(loads.values()) <= _QUICK_TO_COUNT:
        count_afresh(clips)
    else:
        transaction.on_commit(partial(count_in_turns, sorted(loads)))


def clips_of(ballots: QuerySet[Ballot]) -> QuerySet[Clip]:
    return Clip.objects.filter(Q(pk__in=ballots.values("clip")) | Q(pk__in=ballots.values("second")))
