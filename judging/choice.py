"""Which clip a judge gets next."""

import random
from collections.abc import Collection, Iterator, Mapping

from django.db.models import QuerySet

from clips.models import Clip, Seat
from judging.models import Standings
from judging.quality import control_places
from studies.models import Entrant, Participant

_dice = random.SystemRandom()


def _in_weighted_order(weights: Mapping[str, float]) -> Iterator[str]:
    left = {key: weight for key, weight in weights.items() if weight > 0}
    while left:
        key = _dice.choices(list(left), list(left.values()))[0]
        del left[key]
        yield key


def _least_loaded(clips: QuerySet[Clip]) -> Clip | None:
    return clips.order_by("load", "lot").first()


def choose_clip(participant: Participant, seen: Collection[Clip]) -> Clip | None:
    """Draw a kind by the study's mix, then take that kind's clip with the fewest ballots.

    A kind that has nothing left for this judge passes its turn. Nobody gets a second clip of one match, or a
    match that they played in. Under adaptive allocation a bot is drawn too, and its clips come first.
    """
    study = participant.study
    settings = study.protocol.judging
    played = Seat.objects.filter(entrant__participant=participant).values_list("match", flat=True)
    clips = (
        Clip.objects.filter(study=study, on_show=True)
        .exclude(pk__in=[clip.pk for clip in seen])
        .exclude(match__in=[*played, *(clip.match_id for clip in seen if clip.match_id)])
    )
    kinds = list(_in_weighted_order(settings.mix.model_dump()))
    if len(seen) in control_places(participant):
        for kind in kinds:
            if clip := _least_loaded(
                clips.filter(kind=kind, appearances__entrant__kind=Entrant.Kind.CONTROL)
            ):
                return clip
    favoured = None
    if settings.allocation != "even":
        shares = Standings.objects.filter(study=study).values_list("allocation", flat=True).first()
        favoured = next(_in_weighted_order(shares or {}), None)
    for kind in kinds:
        of_kind = clips.filter(kind=kind)
        if favoured and (clip := _least_loaded(of_kind.filter(appearances__entrant=int(favoured)))):
            return clip
        if clip := _least_loaded(of_kind):
            return clip
    return None
