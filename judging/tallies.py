"""Each clip's `load` and `votes`, which spare the choice of a clip from counting ballots.

No two transactions can wait for each other, because each takes its locks in one order: the study,
participants, matches, then clips, each by id. A ballot changes only under its participant's lock.
"""

import random
from collections import Counter
from typing import Any

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from clips.models import Clip
from judging.models import Ballot
from studies.sql import Sql


def lock(rows: QuerySet[Any]) -> list[int]:
    """Until the transaction ends. Returns their ids."""
    return list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))


class Tally:
    """Changes by clip, to be stored as the last step of a transaction."""

    def __init__(self) -> None:
        self.load: Counter[int] = Counter()
        self.votes: Counter[int] = Counter()

    def store(self, sql: Sql) -> None:
        for clip in sorted(self.load.keys() | self.votes.keys()):
            if self.load[clip]:
                sql.run(
                    "UPDATE clips_clip SET load = load + %s, votes = votes + %s, lot = %s WHERE id = %s",
                    self.load[clip],
                    self.votes[clip],
                    random.random(),
                    clip,
                )
            elif self.votes[clip]:  # which touches no index
                sql.run("UPDATE clips_clip SET votes = votes + %s WHERE id = %s", self.votes[clip], clip)


def count_afresh(clips: QuerySet[Clip]) -> None:
    def count(condition: Q) -> Coalesce:
        own = Ballot.objects.filter(condition, clip=OuterRef("pk"), counts=True)
        return Coalesce(Subquery(own.values("clip").annotate(n=Count("pk")).values("n")), 0)

    # Locked first, or a vote that is committed during the count would be in neither it nor the tally.
    lock(clips)
    cast = Q(cast_at__isnull=False)
    clips.update(votes=count(cast), load=count(cast | Q(held_until__isnull=False)))
