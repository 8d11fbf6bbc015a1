"""The verdicts that a judge can give."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from studies.questions import Judging


class Verdict(NamedTuple):
    value: str
    label: object
    humans: tuple[int, ...] | None  # the positions that it calls human; None if it abstains


BROKEN = Verdict("broken", _("Something is wrong with this clip"), None)
_ABSTENTIONS = (Verdict("unsure", _("Not sure"), None), BROKEN)
# By the number of players that the clip shows.
VERDICTS = {
    1: (Verdict("human", _("A human"), (1,)), Verdict("bot", _("A bot"), ()), *_ABSTENTIONS),
    2: (
        Verdict("player1", _("Player 1 is human"), (1,)),
        Verdict("player2", _("Player 2 is human"), (2,)),
        Verdict("both", _("Both are human"), (1, 2)),
        Verdict("neither", _("Neither is human"), ()),
        *_ABSTENTIONS,
    ),
}
# A forced choice calls the chosen player the more human, and no more than that.
CHOICES = (
    Verdict("first", _("Player 1 is more human"), (1,)),
    Verdict("second", _("Player 2 is more human"), (2,)),
    Verdict("tie", _("They seem equally human"), None),
)
RATED = Verdict("rated", _("Next"), None)  # a ballot that holds only ratings
CALLS_HUMAN = {each.value: each.humans for each in (*VERDICTS[1], *VERDICTS[2], *CHOICES, RATED)}


def offered(judging: Judging, players: int) -> tuple[Verdict, ...]:
    if judging.question == "verdict":
        return VERDICTS[players]
    if judging.question == "rating":
        return RATED, BROKEN
    return (*CHOICES[: 3 if judging.tie else 2], BROKEN)


def on_one_player(verdict: str, position: int) -> str:
    """What a verdict says of one player: human, bot, or else the verdict itself."""
    humans = CALLS_HUMAN[verdict]
    return verdict if humans is None else "human" if position in humans else "bot"
