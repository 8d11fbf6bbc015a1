"""Why judges took a bot for one. It names judged clips, so it may be shown only once the study has closed."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from clips.models import Clip
from judging.models import Tell
from judging.records import counted_ballots
from judging.shown import Judged, judged
from studies.models import Entrant

WORST_CLIPS = 5
MOST_COMMENTS = 200


@dataclass(frozen=True)
class Showing:
    clip: Clip
    position: int
    votes: int
    called_human: int  # in a forced choice, how often it was chosen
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
    own = Clip.objects.filter(appearances__entrant=entrant)
    ballots = counted_ballots(entrant.study).showing(own)
    players = {(each.ballot, each.position): each for each in judged(ballots, only=entrant)}
    tells = [
        tell
        for tell in Tell.objects.filter(ballot__in=ballots).order_by("-pk")
        if (tell.ballot_id, tell.position) in players
    ]
    clips = own.exclude(video="").in_bulk()
    # By clip, and its place there. A clip that would not play gave nobody away.
    verdicts: dict[tuple[int, int], list[str]] = defaultdict(list)
    told = defaultdict(list)

    def place(player: Judged) -> tuple[int, int]:
        return player.clip, min(player.position, clips[player.clip].players)

    for player in players.values():
        if player.is_decided and player.clip in clips:
            verdicts[place(player)].append(player.said)
    for tell in tells:
        if (player := players[tell.ballot_id, tell.position]).clip in clips:
            told[place(player)].append(tell)
    showings = [
        Showing(clips[clip], position, len(said), said.count("human"), told[clip, position])
        for (clip, position), said in sorted(verdicts.items())
    ]
    # Shrunk towards a half, so that 0 of 1 does not come before 1 of 20.
    showings.sort(key=lambda each: (each.called_human + 1) / (each.votes + 2))
    reasons = Counter(tell.reason for tell in tells if tell.reason)
    return Tells(
        [(reason, count, count / reasons.total()) for reason, count in reasons.most_common()],
        [tell.words for tell in tells if tell.words][:MOST_COMMENTS],
        showings[:WORST_CLIPS],
    )
