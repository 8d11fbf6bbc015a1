"""Whom a participant played."""

from dataclasses import dataclass

from django.db.models import QuerySet

from live.models import Trial
from studies.models import Entrant, Participant


@dataclass(frozen=True)
class Reveal:
    trial: Trial
    bot: str  # empty for a person
    verdict: str

    @property
    def right(self) -> bool:
        return self.verdict == ("bot" if self.bot else "human")


def _begun(participant: Participant) -> QuerySet[Trial]:
    return participant.trials.exclude(seat=None).prefetch_related("seat__match__seats__entrant", "guesses")


def opponent_name(trial: Trial) -> str:
    """With all people under one name. Only a person can withdraw, and leave a seat without an entrant."""
    seat = trial.opponent_seat()
    return seat.entrant.pooled_name if seat and seat.entrant else Entrant.PEOPLE


def code_names(participant: Participant) -> dict[str, str]:
    """For the last questions, once every verdict is in: each opponent's code names, and its real name."""
    names: dict[str, list[str]] = {}
    for trial in _begun(participant).filter(state=Trial.State.PLAYED, revealed=False):
        names.setdefault(opponent_name(trial), []).append(f"{trial.code_name} ({trial.number})")
    return {", ".join(codes): name for name, codes in names.items()}


def reveals(participant: Participant) -> list[Reveal]:
    """Nothing until the participant has finished or stopped, or the study has closed."""
    trials = _begun(participant)
    if not participant.study.is_closed:
        trials = trials.filter(revealed=True)
    return [
        Reveal(
            trial,
            "" if (name := opponent_name(trial)) == Entrant.PEOPLE else name,
            next((guess.verdict for guess in trial.guesses.all()), ""),
        )
        for trial in trials
    ]
