"""The shape of a Ranking: the JSON that `humanness rank` prints."""

from typing import Literal, TypedDict

from humanness.scoring.votes.document import Estimate, Interval

PEOPLE = "human"  # The name under which everyone of the kind `human` is pooled.


class Ranked(Interval):
    name: str
    kind: str | None  # bot, control or human. Null where the table does not say
    strength: float  # natural-log odds, with mean 0 over the entrants
    rank: int | None  # null for one that is provisional or unranked
    rank_low: int | None  # the best rank that the choices leave open
    rank_high: int | None
    choices: int
    judges: int
    matches: int  # or clips: see `clusters`
    provisional: bool  # from too few judges or matches for a rank
    preferred: Estimate | None  # how often it is chosen over a person. Null for people, and without any


class Gap(Estimate):
    """The strength of the first less that of the second."""

    first: str
    second: str


class Ranking(TypedDict):
    format: int
    running: bool  # whether the intervals are widened for repeated looks
    choices: int
    judges: int
    people: int  # pooled as one entrant
    clusters: Literal["matches", "clips"] | None  # what joins rows, besides their judge
    entrants: list[Ranked]  # the strongest first
    wins: list[list[int]]  # [i][j]: how often entrant i was chosen over entrant j
    ties: list[list[int]]
    differences: list[Gap]
    side: Estimate | None  # the log odds that being first adds. Null where order and strength are confounded
    smoothed: bool  # whether part of a tie was added to each pair, because some group was unbeaten
    notes: list[str]
