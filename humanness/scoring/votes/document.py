"""The shape of Results: the JSON that `humanness score` prints, the API serves and a leaderboard stores."""

from typing import TYPE_CHECKING, Generic, Literal, NotRequired, TypedDict, TypeVar

if TYPE_CHECKING:  # which is made of this module's estimates
    from humanness.scoring.choices.document import Ranking

Score = Literal["humanness", "tpa", "fpa"]
SCORES: tuple[Score, ...] = ("humanness", "tpa", "fpa")  # in the order in which they are shown
PARTS: tuple[Score, ...] = ("fpa", "tpa")  # of humanness
T = TypeVar("T")


class Interval(TypedDict):
    """At 95%."""

    low: float
    high: float


class OptionalInterval(TypedDict):
    """At 95%. Both ends are null where the answers give none."""

    low: float | None
    high: float | None


class Estimate(Interval):
    value: float


class Share(Estimate):
    """How often a player was called human."""

    plain: float  # the value without judge weights
    votes: int
    judges: int
    matches: int
    provisional: bool  # from too few judges or matches for a rank
    rank: int | None
    rank_low: int | None  # the best rank that the votes leave open
    rank_high: int | None
    people: NotRequired[int]  # pooled in the baseline
    # From method 2 on:
    undecided: NotRequired[float]  # the unweighted rate of "unsure" and "broken"
    adjusted: NotRequired[Estimate | None]  # what the whole crowd would have said. Null for people


class Mean(OptionalInterval):
    """Of answers to a questionnaire."""

    n: int
    mean: float


class ByScore(TypedDict, Generic[T]):
    """A score is null without the votes that it needs."""

    fpa: T | None  # from people who met the player in a match
    tpa: T | None  # from people who watched clips
    humanness: T | None


class Baseline(ByScore[Share]):
    """All people's play, pooled."""

    scales: NotRequired[dict[str, Mean]]


class PassTest(TypedDict):
    """Why a bot passes or does not. It passes where `low` is above `line`, and fails where `high` is below it."""

    outcome: Literal["passes", "fails", "undecided"]
    line: float  # on H: the higher of what the margin and the reach ask for
    low: float  # one-sided limits of the bot's H, which hold the doubt about the line too
    high: float
    rule: str  # "margin" or "reach": the one that it is furthest from passing
    tries: int  # its author's builds, by which the 0.05 of `low` is divided
    leniency: float  # by how much lenient judges raised its H, which is taken off `low`


class Floor(Estimate):
    """The H from which the reach is measured."""

    name: str
    kind: str


class EntrantRow(ByScore[Share]):
    name: str
    kind: str  # bot, control or human
    build: str | None  # the hash of an upload
    passes: bool | None  # null where it was not tested
    scales: dict[str, Mean]
    flags: list[str]
    pass_test: NotRequired[PassTest | None]  # from method 2 on. Null where `passes` is
    builds_tried: NotRequired[int]
    failure_rate: NotRequired[float | None]


class Difference(ByScore[Estimate]):
    """First less second."""

    first: str
    second: str | None  # null for the baseline


class MethodUsed(TypedDict):
    version: int
    weights: dict[Score, float]  # of each part in humanness
    judge_weights: str
    margin: float  # how far below the baseline a bot may be and pass
    # From method 2 on:
    reach: NotRequired[float]  # how much of the way from the floor to people a bot must come
    running: NotRequired[bool]  # whether the intervals are widened for repeated looks


class Crowd(TypedDict):
    judges: int
    votes: int
    d_prime: float | None
    tells_apart: bool | None  # people from bots; null without clips of both


class PickOption(Estimate):
    """The value is the share of its offers in which it was picked as the human."""

    name: str
    kind: str
    offered: int
    picked: int
    chance: float  # the share that blind picking would give
    p: float
    confidence: float | None  # the mean of those who picked it, from 1 to 5
    p_holm: NotRequired[float]  # added once every option has its p


class Picks(TypedDict):
    picks: int
    judges: int
    with_a_person: int  # picks with a person among the opponents
    options: list[PickOption]


class RatedPlayer(Mean):
    """It also has the counts of a ClipMean."""

    name: str  # "human" for all people
    kind: str


class RatedScale(TypedDict):
    """A scale, or an item that is in none."""

    id: str
    title: str  # of an item, its wording
    low: int
    high: int
    labels: list[str]  # of its two ends, or none
    means: list[RatedPlayer]  # the highest first


class Ratings(TypedDict):
    """What judges answered after each clip."""

    instrument: str
    title: str
    judges: int
    ratings: int  # of one player on one ballot each
    scales: list[RatedScale]


class Electorate(TypedDict):
    """Who could vote on a site. The counts leave out its pilot, previews, and those who withdrew."""

    access: Literal["anyone", "links", "panel", "ids"]  # "panel" takes any id, and "ids" only listed ones
    participants: int
    excluded: int  # of those
    imported_votes: int


class Corrected(TypedDict):
    """Videos whose labels were changed together, and alike, after the study had opened."""

    corrected_at: str
    videos: int
    changed: list[str]  # columns of the video list
    was: str
    now: str
    reason: str


class Results(TypedDict):
    format: int
    study: str | None
    number: int | None  # of a published leaderboard
    method: MethodUsed
    crowd: Crowd
    baseline: Baseline
    entrants: list[EntrantRow]
    differences: list[Difference]
    notes: list[str]
    floor: NotRequired[Floor | None]  # from method 2 on
    # A site adds these where the study has them.
    picks: NotRequired[Picks]
    question: NotRequired[
        Literal["choice", "rating"]
    ]  # asked in place of the verdict. Nobody then has TPA or H
    ranking: NotRequired["Ranking"]
    ratings: NotRequired[Ratings]
    credits: NotRequired[list[str]]
    # Publishing adds these.
    title: NotRequired[str]
    published_at: NotRequired[str]
    protocol: NotRequired[str]  # its hash
    study_closed: NotRequired[bool]
    electorate: NotRequired[Electorate]  # not in release 0.1.0's
    corrections: NotRequired[list[Corrected]]
    note: NotRequired[str]
    checksum: NotRequired[str]


def unscored(name: str, kind: str) -> EntrantRow:
    return {
        "name": name,
        "kind": kind,
        "build": None,
        "fpa": None,
        "tpa": None,
        "humanness": None,
        "passes": None,
        "scales": {},
        "flags": [],
    }


def baseline_row(results: Results, name: str, kind: str = "baseline") -> EntrantRow:
    """The baseline, to be listed among the entrants."""
    return {**unscored(name, kind), **results["baseline"]}


def having(entrants: list[EntrantRow], score: Score) -> list[tuple[EntrantRow, Share]]:
    """Those that have this score, each with its share."""
    return [(entrant, share) for entrant in entrants if (share := entrant[score])]
