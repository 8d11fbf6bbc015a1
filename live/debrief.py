"""Whom a participant played."""

from dataclasses import dataclass

from django.db.models import QuerySet

from arena.games import get_game
from clips.models import Seat
from live.models import Pick, Trial
from studies.models import Entrant, Participant


@dataclass(frozen=True)
class Reveal:
    name: str  # as the player knew this opponent
    bot: str  # empty for a person
    verdict: str  # of several opponents, one is "picked", and the others are "passed"
    match: int = 0  # its number, where it had several opponents, whose names recur

    @property
    def right(self) -> bool:
        return self.verdict in (("bot",) if self.bot else ("human", "picked"))


def _begun(participant: Participant) -> QuerySet[Trial]:
    return participant.trials.exclude(seat=None).prefetch_related("seat__match__seats__entrant", "guesses")


def player_name(seat: Seat | None) -> str:
    """With all people under one name. Only a person can withdraw, and leave a seat without an entrant."""
    return seat.entrant.pooled_name if seat and seat.entrant else Entrant.PEOPLE


def opponent_name(trial: Trial) -> str:
    return " + ".join(map(player_name, trial.opponent_seats())) or Entrant.PEOPLE


def seat_name(seat: Seat) -> str:
    """What the screen called it, in a match of more than two."""
    return get_game(seat.match.game).seat_names[seat.index]


def code_names(participant: Participant) -> dict[str, str]:
    """For the last questions, once every verdict is in: each opponent's code names, and its real name."""
    names: dict[str, list[str]] = {}
    for trial in _begun(participant).filter(state=Trial.State.PLAYED, revealed=False, opponents=1):
        names.setdefault(opponent_name(trial), []).append(f"{trial.code_name} ({trial.number})")
    return {", ".join(codes): name for name, codes in names.items()}


def _reveal(trial: Trial, seat: Seat, picked: dict[int, int]) -> Reveal:
    bot = "" if (name := player_name(seat)) == Entrant.PEOPLE else name
    if not trial.is_pick:
        return Reveal(trial.code_name, bot, next((guess.verdict for guess in trial.guesses.all()), ""))
    verdict = "" if trial.pk not in picked else "picked" if picked[trial.pk] == seat.pk else "passed"
    return Reveal(seat_name(seat), bot, verdict, trial.number)


def reveals(participant: Participant) -> list[Reveal]:
    """Nothing until the participant has finished or stopped, or the study has closed."""
    trials = _begun(participant)
    if not participant.study.is_closed:
        trials = trials.filter(revealed=True)
    if not trials:
        return []
    picked = dict(Pick.objects.filter(trial__participant=participant).values_list("trial", "seat"))
    return [_reveal(trial, seat, picked) for trial in trials for seat in trial.opponent_seats()]
