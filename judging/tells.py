"""Why judges took a bot for one. It names judged clips, so it may be shown only once the study has closed."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import F

from clips.models import Appearance, Clip
from judging.models import Tell
from judging.records import counted_ballots
from judging.verdicts import CALLS_HUMAN, on_one_player
from studies.models import Entrant

WORST_CLIPS = 5
MOST_COMMENTS = 200


@dataclass(frozen=True)
class Showing:
    clip: Clip
    position: int
    votes: int
    called_human: int
    tells: list[Tell]

    @property
    def moments(self) -> list[tuple[Tell, float]]:
        """Each with its place on the timeline, from 0 to 1."""
        marked = [
            (tell, min(tell.moment / self.clip.seconds, 1)) for tell in self.tells if tell.moment is not None
        ]
        return sorted(marked, key=lambda each: each[1])


@dataclass(frozen=True)
class Tells:
    reasons: list[tuple[str, int, float]]  # commonest first, each with its count and its share
    comments: list[str]
    worst: list[Showing]


def tells_of(entrant: Entrant) -> Tells:
    ballots = counted_ballots(entrant.study).filter(clip__appearances__entrant=entrant)
    verdicts = defaultdict(list)
    for clip_id, verdict in ballots.values_list("clip", "verdict"):
        if CALLS_HUMAN[verdict] is not None:  # a clip that would not play gave nobody away
            verdicts[clip_id].append(verdict)
    own = Tell.objects.filter(
        ballot__in=ballots,
        ballot__clip__appearances__entrant=entrant,
        ballot__clip__appearances__position=F("position"),
    )
    tells = list(own.select_related("ballot").order_by("-pk"))
    showings = [
        Showing(
            shown.clip,
            shown.position,
            len(verdicts[shown.clip_id]),
            sum(on_one_player(verdict, shown.position) == "human" for verdict in verdicts[shown.clip_id]),
            [tell for tell in tells if tell.ballot.clip_id == shown.clip_id],
        )
        for shown in Appearance.objects.filter(entrant=entrant).exclude(clip__video="").select_related("clip")
        if shown.clip_id in verdicts
    ]
    # Shrunk towards a half, so that 0 of 1 does not come before 1 of 20.
    showings.sort(key=lambda each: (each.called_human + 1) / (each.votes + 2))
    reasons = Counter(tell.reason for tell in tells if tell.reason)
    return Tells(
        [(reason, count, count / reasons.total()) for reason, count in reasons.most_common()],
        [tell.words for tell in tells if tell.words][:MOST_COMMENTS],
        showings[:WORST_CLIPS],
    )
