"""A judge's totals, for the debrief."""

from dataclasses import dataclass

from judging.shown import judged, markable
from studies.models import Participant

# Right answers are totalled over whole blocks of clips. Otherwise, asking after each verdict would say who
# was in that clip.
BLOCK = 5


@dataclass(frozen=True)
class Totals:
    clips: int
    called_human: int
    called_bot: int
    abstained: int
    reported: int  # the clips on which something was wrong
    marked_clips: int  # those that the next two figures cover
    marked: int
    right: int
    block: int

    @property
    def answered(self) -> int:
        return self.clips - self.reported


def totals(participant: Participant) -> Totals:
    study, players = participant.study, list(judged(participant.ballots.exclude(cast_at=None)))
    decided = [each for each in players if each.is_decided]
    ballots = sorted({each.ballot for each in decided})  # which is the order in which they were cast
    block = 1 if study.is_closed or study.protocol.judging.reveal else BLOCK
    covered = set(ballots[: len(ballots) - len(ballots) % block])
    marked = [each.is_right for each in markable(decided, study.protocol.is_choice) if each.ballot in covered]
    cast, called_human = len({each.ballot for each in players}), sum(each.said == "human" for each in decided)
    return Totals(
        clips=cast,
        called_human=called_human,
        called_bot=len(decided) - called_human,
        abstained=cast - len(ballots),
        reported=len({each.ballot for each in players if each.said == "broken"}),
        marked_clips=len(covered),
        marked=len(marked),
        right=sum(marked),
        block=block,
    )
