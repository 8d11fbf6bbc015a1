"""Made-up play. Nobody played any of it."""

import random

from clips.models import Match, Playstyle
from humanness.arena.duel.measures import MEASURES
from tests import making

_USUAL = (0.55, 0.35, 380, 0.2, 0.15, 3, 0.35, 50, 12, 480, 0.8, 0.45)


def duel_values(seed, **changes):
    dice = random.Random(seed)
    return {
        each.key: usual * dice.gauss(1, 0.15) for each, usual in zip(MEASURES, _USUAL, strict=True)
    } | changes


def measured_match(study, *players, seed=0, **changes):
    """`changes` are to the first seat's measures."""
    bots_only = all(isinstance(who, str) and who != "person" for who in players)
    match = making.match(study, *players, origin=Match.Origin.SCHEDULED if bots_only else Match.Origin.LIVE)
    for seat in match.seats.all():
        values = duel_values(f"{seed} {seat.index}", **({} if seat.index else changes))
        Playstyle.objects.create(seat=seat, entrant=seat.entrant, measures=values)
    return match
