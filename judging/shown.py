"""Who was shown on a ballot, whether it had one clip or two."""

from collections import Counter
from collections.abc import Iterable, Iterator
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
    said: str  # human or bot, which in a choice are the chosen player and the other. Else the verdict itself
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


def markable(players: Iterable[Judged], is_choice: bool) -> list[Judged]:
    """Those about whom a judge is right or wrong. Of a choice, the chosen one, if just one of the two is a person."""
    decided = [each for each in players if each.is_decided]
    if not is_choice:
        return decided
    people = Counter(each.ballot for each in decided if each.kind == Entrant.Kind.HUMAN)
    return [each for each in decided if each.said == "human" and people[each.ballot] == 1]
