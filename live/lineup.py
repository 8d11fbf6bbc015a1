"""Which bots take the seats of a live match that no person does."""

import random
from collections import Counter

from django.db.models import Count

from clips.models import Seat
from clips.scheduling import company_among
from live.models import Trial
from live.plans import live_bots, pick_matches
from studies.models import Entrant, Study

_dice = random.SystemRandom()


def _planned_bot(study: Study, trial: Trial) -> Entrant | None:
    return live_bots(study).filter(pk=trial.planned_id or 0).first()


def _stand_in(study: Study, trial: Trial) -> Entrant | None:
    """The bot for a match to which no person came: one that this participant has met least, then the least met."""
    own = trial.participant.trials.filter(opponents=1)
    mine = list(Entrant.objects.filter(seats__match__seats__trial__in=own).values_list("pk", flat=True))
    bots = live_bots(study).annotate(verdicts=Count("seats__guesses"))
    if study.protocol.live.order == "single":  # keep to one opponent
        return min(bots, key=lambda bot: (-mine.count(bot.pk), bot.verdicts, _dice.random()), default=None)
    mine += own.filter(state=Trial.State.PLANNED).values_list("planned", flat=True)
    return min(bots, key=lambda bot: (mine.count(bot.pk), bot.verdicts, _dice.random()), default=None)


def _among_several(study: Study, count: int) -> list[Entrant]:
    """Those that have been offered least. No bot takes two seats while another has none."""
    seats = Seat.objects.filter(match__in=pick_matches(study)).order_by()
    offered = Counter(dict(seats.values_list("entrant").annotate(Count("pk"))))
    bots = sorted(live_bots(study), key=lambda bot: (offered[bot.pk], _dice.random()))
    return (bots * count)[:count]


def bots_for(study: Study, trial: Trial, count: int) -> list[Entrant]:
    """Fewer than `count` only in a study without bots."""
    if trial.is_pick:
        return _among_several(study, count)
    if not trial.opponents:
        company = company_among(list(live_bots(study))) if count else []
        return [_dice.choice(company)] * count if company else []
    bot = (_planned_bot(study, trial) or _stand_in(study, trial)) if count else None
    return [bot] if bot else []
