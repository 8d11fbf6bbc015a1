"""Decides which clips are cut from a finished match."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import product

from django.db import transaction

from clips.leases import enqueue
from clips.models import Appearance, Clip, Job, Match, Seat
from humanness.arena.games import get_game
from studies.protocol import Protocol

# Clips lie in this share of a match, so that a recording which is a little short has every moment too.
USED = 0.9

_dice = random.SystemRandom()


def span(protocol: Protocol) -> float:
    """The game time that a clip shows."""
    return protocol.clips.seconds * protocol.clips.speed


def moments(protocol: Protocol, seconds: float) -> list[float]:
    """Where the clips of a cooperative match of so many seconds may start. It has no contact to go by.

    There are no more of them than the bots will have clips on a map, or the rest would show only people.
    """
    matches, length = protocol.matches, span(protocol)
    starts = [number * length for number in range(max(1, int(USED * matches.seconds // length)))]
    if planned := len(protocol.bots or ()) * matches.per_pair:
        starts = starts[-2 * max(1, planned // len(matches.maps)) :]
    return [start for start in starts if start + length <= seconds] or [
        max(0, seconds // length - 1) * length
    ]


def _rarest_moment(match: Match, kind: str, cut: str) -> float:
    """On each map, people's clips and bots' go through the same moments, so the moment says nothing of them."""
    protocol = match.study.protocol.cuts[cut]
    starts = match.study.clips.filter(match__map=match.map, kind=kind, cut=cut).values_list(
        "start", flat=True
    )
    used = Counter(round(start / span(protocol)) * span(protocol) for start in starts)
    return min(moments(protocol, match.seconds), key=lambda moment: (used[moment], _dice.random()))


def followed(seats: Sequence[Seat]) -> list[Seat]:
    """Of more than two, copies of one bot are only company. Where all are copies, the first stands for them."""
    copies = Counter(seat.entrant_id for seat in seats)
    if len(seats) <= 2:
        return list(seats)
    return [seat for seat in seats if copies[seat.entrant_id] == 1] or [seats[0]]


def order_clips(match: Match) -> None:
    """Queue a played match's clips, with the players on random sides."""
    settings, timed = match.study.protocol.clips, get_game(match.game).cooperative
    seats = list(match.seats.select_related("entrant"))
    _dice.shuffle(seats)
    by_player, seats = settings.paired or len(seats) > 2, followed(seats)
    sides = [seats] if settings.per_match == 1 else [[seat] for seat in seats]
    for cut, shown in product(match.study.protocol.cuts, sides):
        kind = Clip.kind_of([seat.entrant.kind for seat in (shown if by_player else seats) if seat.entrant])
        clip = Clip.objects.create(
            study=match.study,
            match=match,
            # An import brings many at once. Among the matches, they do not hold up the clips of those.
            queue=Job.Queue.MATCHES if match.origin == Match.Origin.IMPORTED else Job.Queue.CLIPS,
            kind=kind,
            pool=match.map if settings.paired else "",
            cut=cut,
            players=len(shown),
            start=_rarest_moment(match, kind, cut) if timed else 0,
            lot=_dice.random(),
        )
        Appearance.objects.bulk_create(
            Appearance(clip=clip, position=n, entrant=seat.entrant, seat=seat)
            for n, seat in enumerate(shown, 1)
        )
        enqueue(clip)


@transaction.atomic
def order_missing_clips(matches: Sequence[int]) -> None:
    """For imported matches, which are stored all at once, and get their clips afterwards."""
    for match in (
        Match.objects.filter(pk__in=matches, no_clip="").select_for_update(no_key=True).order_by("pk")
    ):
        if not match.clips.exists():
            order_clips(match)
