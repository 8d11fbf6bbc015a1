"""A judge's totals, for the debrief."""

from dataclasses import dataclass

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
    ballots = participant.ballots.exclude(cast_at=None).order_by("cast_at")
    cast = list(ballots.prefetch_related("clip__appearances__entrant"))
    calls = [
        [
            (shown.position in humans, shown.entrant is None or shown.entrant.kind == Entrant.Kind.HUMAN)
            for shown in ballot.clip.appearances.all()
        ]
        for ballot in cast
        if (humans := CALLS_HUMAN[ballot.verdict]) is not None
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
