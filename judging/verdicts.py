"""The verdicts that a judge can give."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _


class Verdict(NamedTuple):
    value: str
    label: object
    humans: tuple[int, ...] | None  # the positions that it calls human; None if it abstains


_ABSTENTIONS = (
    Verdict("unsure", _("Not sure"), None),
    Verdict("broken", _("Something is wrong with this clip"), None),
)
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
CALLS_HUMAN = {verdict.value: verdict.humans for verdicts in VERDICTS.values() for verdict in verdicts}


def on_one_player(verdict: str, position: int) -> str:
    """What a verdict says of one player: human, bot, unsure or broken."""
    humans = CALLS_HUMAN[verdict]
    return verdict if humans is None else "human" if position in humans else "bot"
