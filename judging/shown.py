"""Who was shown on a ballot, whether it had one clip or two."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import F, QuerySet, Value

from judging.models import Ballot
from judging.verdicts import on_one_player
from studies.models import Entrant


class Judged(NamedTuple):
    """One player of one ballot."""

    ballot: int
    clip: int
    position: int  # on the ballot
    said: str  # human, bot, unsure or broken
    kind: str

    @property
    def is_decided(self) -> bool:
        return self.said in ("human", "bot")

    @property
    def is_right(self) -> bool:
        return self.said == ("human" if self.kind == Entrant.Kind.HUMAN else "bot")


def judged(ballots: QuerySet[Ballot], only: Entrant | None = None) -> Iterator[Judged]:
    """`ballots` must have been cast."""
    for side, position in (("clip", F("clip__appearances__position")), ("second", Value(2))):
        shows = {f"{side}__appearances__entrant": only} if only else {f"{side}__appearances__isnull": False}
        rows = ballots.filter(**shows).values_list(
            "pk", side, position, "verdict", f"{side}__appearances__entrant__kind"
        )
        for ballot, clip, place, verdict, kind in rows:
            # Only a person can withdraw, which leaves their place empty.
            yield Judged(ballot, clip, place, on_one_player(verdict, place), kind or Entrant.Kind.HUMAN)
