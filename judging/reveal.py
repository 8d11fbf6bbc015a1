"""What a practice study may tell a judge after each verdict: who was who, and their running score."""

from typing import Any

from django.utils.translation import gettext as _

from clips.models import Appearance, Match
from judging.shown import judged, markable
from judging.totals import totals
from studies.models import Entrant, Participant


def _who(shown: Appearance) -> str:
    if shown.entrant and shown.entrant.kind != Entrant.Kind.HUMAN:
        return _("The bot “%(name)s”") % {"name": shown.entrant.name}
    played_here = shown.seat and shown.seat.match.origin == Match.Origin.LIVE
    return _("A person, who played on this site") if played_here else _("A person, from a recording")


def reveal(participant: Participant, code: str) -> dict[str, Any]:
    """Of a ballot that has been cast."""
    ballot = participant.ballots.filter(code=code).exclude(cast_at=None)
    players = sorted(judged(ballot), key=lambda each: each.position)
    appearances = Appearance.objects.filter(clip__in={each.clip for each in players})
    by_clip = {
        (each.clip_id, each.position): each for each in appearances.select_related("entrant", "seat__match")
    }
    is_choice = participant.study.protocol.is_choice
    so_far, marked = totals(participant), markable(players, is_choice)
    score = (
        _("So far you chose the person over the bot %(right)d of %(marked)d times.")
        if is_choice
        else _("So far you were right about %(right)d of %(marked)d.")
    )
    return {
        "players": [
            {
                "who": _who(by_clip.get((each.clip, each.position)) or by_clip[each.clip, 1]),
                "right": each.is_right if each in marked else None,
            }
            for each in players
        ],
        "score": score % vars(so_far) if so_far.marked else "",
    }
