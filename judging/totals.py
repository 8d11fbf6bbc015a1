"""A judge's totals, for the debrief."""

from collections import defaultdict
from dataclasses import dataclass

from clips.models import Appearance
from judging.verdicts import CALLS_HUMAN
from studies.models import Entrant, Participant

# Right answers are totalled over whole blocks of clips. Otherwise, asking after each verdict would say who
# was in that clip.
BLOCK = 5


@dataclass(frozen=True)
class Totals:
    clips: int
    called_human: int
    called_bot: int
    abstained: int
    marked_clips: int  # those that the next two figures cover
    marked: int
    right: int
    block: int = BLOCK


def totals(participant: Participant) -> Totals:
    cast = dict(participant.ballots.exclude(cast_at=None).order_by("cast_at").values_list("clip", "verdict"))
    shown = defaultdict(list)
    for clip, position, kind in Appearance.objects.filter(clip__in=cast).values_list(
        "clip", "position", "entrant__kind"
    ):
        shown[clip].append((position, kind in (None, Entrant.Kind.HUMAN)))  # only a person can withdraw
    calls = [
        [(position in humans, is_human) for position, is_human in shown[clip]]
        for clip, verdict in cast.items()
        if (humans := CALLS_HUMAN[verdict]) is not None
    ]
    marked_clips = len(calls) - len(calls) % BLOCK if not participant.study.is_closed else len(calls)
    marked = [said == truth for clip in calls[:marked_clips] for said, truth in clip]
    said_human = [said for clip in calls for said, _ in clip]
    return Totals(
        clips=len(cast),
        called_human=sum(said_human),
        called_bot=len(said_human) - sum(said_human),
        abstained=len(cast) - len(calls),
        marked_clips=marked_clips,
        marked=len(marked),
        right=sum(marked),
    )
