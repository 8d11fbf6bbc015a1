"""What the headlines of every kind of study are made of."""

from collections.abc import Sequence
from typing import NamedTuple

from humanness.scoring.choices.document import Ranked
from humanness.scoring.errors import listing
from humanness.scoring.votes.document import EntrantRow, PickOption, RatedPlayer

LEADS = "Which bot leads?"
CONTROL = "A control is a bot that is meant to be easy to spot."
Bots = Sequence[EntrantRow | PickOption | Ranked | RatedPlayer]


class Headline(NamedTuple):
    question: str
    answer: str
    grounds: str
    is_success: bool = False


def named(bots: Bots) -> str:
    return listing([f"“{bot['name']}”" + " (a control)" * (bot["kind"] == "control") for bot in bots], 4)


def with_verb(bots: Bots, one: str, several: str) -> str:
    return f"{named(bots)} {one if len(bots) == 1 else several}"
