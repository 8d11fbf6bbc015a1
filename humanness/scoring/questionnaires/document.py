"""The shape of an analysis: the JSON that `humanness analyse` prints. A figure that is not finite is null."""

from typing import Literal, NotRequired, TypedDict

from humanness.scoring.groups import By, GroupPair
from humanness.scoring.votes.document import Interval, Mean, OptionalInterval

Design = Literal["single", "within", "between"]
Means = dict[str, dict[str, Mean]]  # by item or scale, then opponent ("" for a question about none)


class ClipMean(Mean):
    """Of ratings of clips. Its interval allows for judges and, given two or more, for matches."""

    judges: int
    clips: int
    matches: int  # A clip that names none is a match of its own.
    provisional: bool  # from fewer than five judges or matches


class InstrumentUsed(TypedDict):
    name: str
    version: int
    title: str
    adapted_from: str


class FTest(TypedDict):
    f: float | None
    df: list[int]  # of the effect, and of the error
    p: float | None


class ChiSquared(TypedDict):
    chi2: float | None
    df: int | None
    p: float | None


class Effect(FTest):
    epsilon: float | None  # Greenhouse and Geisser's
    p_corrected: float | None
    partial_eta_squared: float | None


class Anova(TypedDict):
    people: int
    effects: dict[str, Effect | None]  # of the opponent, the item and their interaction


class Coefficient(OptionalInterval):
    estimate: float | None
    se: float | None
    p: float | None


class Contrast(Coefficient):
    """The first opponent less the second."""

    first: str
    second: str
    p_holm: float | None


class MixedModel(FTest):
    n: int
    people: int
    person_sd: float | None  # null where the model has no random intercept
    residual_sd: float | None
    differences: list[Contrast]


class Proportion(Interval):
    share: float


class Option(Proportion):
    count: int
    chance: float  # the share that blind choosing would give


class Choice(ChiSquared):
    n: int
    options: dict[str, Option]


class Order(ChiSquared):
    n: int
    kendall_w: float | None


class Correlation(TypedDict):
    first: str
    second: str
    opponent: str | None  # null for all together
    n: int
    r: float | None
    p: float | None


class Regression(TypedDict):
    n: int
    people: int
    intercept: float | None
    terms: dict[str, Coefficient]
    r: float | None  # only with one predictor
    r_squared: float | None
    adjusted_r_squared: float | None


class Rate(Proportion):
    """The share is of those who started that finished."""

    started: int
    answered: int
    finished: int


class Completion(ChiSquared):
    rule: str  # what finishing means
    opponents: dict[str, Rate]  # by the first that a person met


class Exclusion(TypedDict):
    who: str
    reason: str


class MethodUsed(TypedDict):
    version: int


class Question(TypedDict):
    text: str  # an item's wording, or a scale's title
    low: int | None  # null without an instrument
    high: int | None
    ends: list[str]  # the labels of `low` and `high`, if it has any
    items: NotRequired[list[str]]  # of a scale


class ClipRatings(TypedDict):
    clips: int
    matches: int
    kinds: dict[str, str]  # by player, where known
    items: dict[str, Question]
    scales: dict[str, Question]
    differences: dict[str, list[Contrast]]  # by scale, or by item outside the scales


class MeanGap(GroupPair, Coefficient):
    """One opponent's mean in the first group, less that in the second."""

    of: Literal["scale", "item"]
    label: str
    opponent: str  # "" for a question about none


class Analysis(TypedDict):
    """A statistic that does not fit the design is absent or null, and a note says why."""

    format: int
    method: NotRequired[MethodUsed]  # absent under method 1, which gives just what release 0.1.0 gave
    instruments: list[InstrumentUsed]
    people: int
    answers: int
    opponents: list[str]
    design: Design
    items: Means
    scales: Means
    alpha: dict[str, float | None]  # Cronbach's, by scale
    anova: dict[str, Anova]
    mixed_models: dict[str, MixedModel]
    choices: dict[str, Choice]
    orders: dict[str, Order]
    counts: dict[str, dict[str, dict[str, int]]]  # of other choices, by item, opponent and option
    correlations: list[Correlation]
    regressions: dict[str, Regression | None]  # of believability, accuracy and wins
    completion: Completion | None
    excluded: list[Exclusion]
    notes: list[str]
    clip_ratings: NotRequired[
        ClipRatings
    ]  # Its means are then ClipMeans, and its opponents the rated players.
    by: NotRequired["AnalysisBy"]


AnalysisBy = By[Analysis, MeanGap]
