"""The shape of what `humanness detect --json` prints."""

from typing import Literal, NamedTuple, TypedDict

NOTICE = "This is a machine's view. It has not been checked against real judges, and it enters no score."


class Estimate(TypedDict):
    value: float
    low: float
    high: float


class Source(TypedDict):
    """Where a match can be found. One that is in no file has only its map and seed."""

    file: str | None
    line: int | None
    map: str
    seed: int


class Moment(Source):
    seat: int
    first_tick: int
    last_tick: int


class Histogram(TypedDict):
    """Shares of each side's windows. The bins at the two ends also hold what lies beyond them."""

    edges: list[float]
    bot: list[float]
    people: list[float]


class Tell(TypedDict):
    text: str
    feature: str
    unit: str
    way: Literal["more", "less", "steadier", "wilder"]  # than people
    bot: float  # the mean
    people: float
    auc: float  # of this feature alone
    histogram: Histogram
    moments: list[Moment]


class Verdict(TypedDict):
    name: str
    kind: str
    auc: Estimate | None
    summary: str  # what the AUC means, or why there is none
    people: int
    matches: int
    tells: list[Tell]


class Detection(TypedDict):
    format: Literal[1]
    game: str
    notice: str
    window_ticks: int
    bots: list[Verdict]
    notes: list[str]


class Mark(NamedTuple):
    """A moment in one match, for the replay viewer's timeline."""

    seat: int
    first: int  # tick
    last: int
    words: str
