"""What marks a row of results: its bar and its tags."""

from dataclasses import dataclass

from humanness.scoring.report.explain import EXPLANATIONS, TITLES, UNEVEN
from humanness.scoring.report.reasons import OUTCOMES
from humanness.scoring.votes.document import Estimate

FLAGS = {
    "bloc": ("Bloc", EXPLANATIONS["bloc"]),
    "uneven": (TITLES["uneven"], UNEVEN),
    "awaiting_review": (
        "Awaiting review",
        "This result is awaiting the organiser's review. That says nothing against the bot or its author.",
    ),
    "retired": (
        "Retired",
        "This build was taken out of the study. It has no rank, and still counts among its author's tries.",
    ),
    "unreliable": ("Unreliable", "A build that fails in more than 5% of its matches has no rank."),
    "incomplete_mix": (
        "Awaiting clips",
        "A build has no rank until it has been judged in each kind of clip that the study shows of bots.",
    ),
    "empty_lobby": (
        "Empty lobby",
        "Some votes on this bot in live play were given while no other person was there to be met.",
    ),
}
# By name: the tag's text, its meaning and its colour.
TAGS = {
    "passes": (OUTCOMES["passes"], "", "good"),  # its meaning depends on the study's margin and reach
    "fails": (OUTCOMES["fails"], "We are 95% sure that it is below the line that a bot must clear.", ""),
    "undecided": (OUTCOMES["undecided"], "The votes show neither that it passes nor that it fails.", ""),
    "not_shown": (  # Method 1 does not tell those two apart.
        "Not shown to pass",
        "It falls short of people, or there are too few votes to be sure.",
        "",
    ),
    "control": ("Control", "A bot that is meant to be easy to spot, as a check on the judges.", ""),
    "provisional": (TITLES["provisional"], EXPLANATIONS["provisional"], "warn"),
    **{flag: (title, meaning, "warn") for flag, (title, meaning) in FLAGS.items()},
}


@dataclass(frozen=True)
class Bar:
    """An estimate and its interval, each as a share of the chart's width."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, share: Estimate | None) -> "Bar | None":
        return cls(share["value"], share["low"], share["high"]) if share else None

    @property
    def width(self) -> float:
        return self.high - self.low
