"""Whom a participant played."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from clips.models import Seat
from humanness.arena.games import get_game
from live import outcomes
from live.models import Pick, Trial
from studies.models import Entrant, Participant


@dataclass(frozen=True)
class Reveal:
    name: str  # as the player knew this opponent
    bot: str  # empty for a person
    verdict: str  # of several opponents, one is "picked", and the others are "passed"
    match: int = 0  # its number, where it had several opponents, whose names recur
    colour: str = ""  # likewise
    note: str = ""  # why the match did not count, or made no clip

    @property
    def right(self) -> bool:
        return self.verdict in (("bot",) if self.bot else ("human", "picked"))


def player_name(seat: Seat | None) -> str:
    """With all people under one name. Only a person can withdraw, and leave a seat without an entrant."""
    return seat.entrant.pooled_name if seat and seat.entrant else Entrant.PEOPLE


def opponent_name(trial: Trial) -> str:
    return " + ".join(map(player_name, trial.opponent_seats())) or Entrant.PEOPLE


def seat_name(seat: Seat) -> str:
    """What the screen called it, in a match of more than two."""
    return get_game(seat.match.game).seat_names[seat.index]


def seat_colour(seat: Seat) -> str:
    """Likewise, as a page writes it."""
    colour = get_game(seat.match.game).seat_colour(seat.index)
    return f"#{bytes(colour).hex()}" if colour else ""


def code_names(participant: Participant) -> dict[str, str]:
    """For the last questions, once every verdict is in: each opponent's code names, and its real name."""
    names: dict[str, list[str]] = {}
    played = participant.trials.filter(state=Trial.State.PLAYED, revealed=False, opponents=1)
    for trial in played.exclude(seat=None).prefetch_related("seat__match__seats__entrant"):
        names.setdefault(opponent_name(trial), []).append(f"{trial.code_name} ({trial.number})")
    return {", ".join(codes): name for name, codes in names.items()}


def _why_void(seat: Seat) -> str:
    if cutoff := getattr(seat, "cutoff", None):
        if cutoff.own:
            return _("This match did not count, because your connection was lost.")
        return _("This match did not count, because another player left or lost their connection.")
    return {
        outcomes.LOST: _("This match did not count, because a player's connection was lost."),
        outcomes.WITHDREW: _("This match did not count, because another player withdrew from the study."),
    }.get(seat.match.error, _("This match did not count, because of a fault on our side."))


def _why_unshown(trial: Trial, seat: Seat) -> str:
    """For a player who agreed to be shown."""
    match, cause = seat.match, seat.match.no_clip
    if not cause or trial.is_pick or not trial.participant.shares_play or not trial.participant.counts:
        return ""
    flaw = outcomes.flaws(trial.participant.study).get(cause)
    own = {
        outcomes.LAGGING: _("Your verdict counts. The match made no clip, because your connection was slow."),
        outcomes.IDLE: _(
            "Your verdict counts. The match made no clip, because you were idle for most of it."
        ),
    }
    if cause in own and flaw and match.seats.filter(flaw, pk=seat.pk).exists():
        return own[cause]
    if cause == outcomes.BOT_FAILED:
        return _("Your verdict counts. The match made no clip, because the bot broke down.")
    return _("Your verdict counts. The match made no clip, because the other player's play cannot be shown.")


def _note(trial: Trial, seat: Seat) -> str:
    if seat != trial.seat or trial.state == Trial.State.VOID:
        return _why_void(seat)
    if trial.state == Trial.State.SKIPPED:
        return _("This match did not count, because you stopped before giving your answer.")
    if not (trial.guesses.all() or hasattr(trial, "pick")):
        return _("This match did not count, because the study closed before you gave your answer.")
    if not trial.is_pick and not all(other.entrant for other in trial.opponent_seats()):
        return _("This match did not count, because another player withdrew from the study.")
    return _why_unshown(trial, seat)


def _verdict(trial: Trial, other: Seat) -> str:
    if not trial.is_pick:
        return next((guess.verdict for guess in trial.guesses.all() if guess.seat_id == other.pk), "")
    pick: Pick | None = getattr(trial, "pick", None)
    if not pick or pick.seat.match_id != other.match_id:
        return ""
    return "picked" if pick.seat_id == other.pk else "passed"


def _reveal(trial: Trial, seat: Seat) -> Iterator[Reveal]:
    """Everyone else in the match of the player's `seat`. The note stands with the last."""
    others = [other for other in seat.match.seats.all() if other != seat]
    for other in others:
        bot = "" if (name := player_name(other)) == Entrant.PEOPLE else name
        verdict, note = _verdict(trial, other), _note(trial, seat) if other is others[-1] else ""
        if trial.is_pick:
            yield Reveal(seat_name(other), bot, verdict, trial.number, seat_colour(other), note)
        else:
            yield Reveal(trial.code_name, bot, verdict, note=note)


def _seats_taken(trial: Trial) -> list[Seat]:
    earlier = [cutoff.seat for cutoff in trial.cutoffs.all() if cutoff.seat_id != trial.seat_id]
    return [*earlier, trial.seat] if trial.seat else earlier


def _why_unrecorded(trial: Trial, seat: Seat) -> str:
    if trial.state == Trial.State.VOID:
        return _why_void(seat)
    if seat.score is None:
        return _("This match did not count, because you stopped before its end.")
    return {
        outcomes.LAGGING: _("The match made no clip, because it did not run smoothly."),
        outcomes.IDLE: _("The match made no clip, because you were idle for most of it."),
        outcomes.BOT_FAILED: _("The match made no clip, because a bot broke down."),
    }.get(seat.match.no_clip, "")


def recorded(participant: Participant) -> list[tuple[int, float | None, str]]:
    """Their matches without a hidden opponent: each one's number and score, and why it made no clip."""
    ended = participant.trials.filter(opponents=0).exclude(state__in=Trial.UNPLAYED)
    return [
        (trial.number, trial.seat.score, _why_unrecorded(trial, trial.seat))
        for trial in ended.select_related("seat__match")
        if trial.seat
    ]


def reveals(participant: Participant) -> list[Reveal]:
    """Nothing until the participant has finished or stopped, or the study has closed."""
    trials = participant.trials.exclude(opponents=0)
    trials = trials.prefetch_related("seat__match__seats__entrant", "guesses", "cutoffs")
    if not participant.study.is_closed:
        trials = trials.filter(revealed=True)
    return [each for trial in trials for seat in _seats_taken(trial) for each in _reveal(trial, seat)]
