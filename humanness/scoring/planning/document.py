"""What `humanness plan --json` prints."""

from typing import NotRequired, TypedDict


class Effort(TypedDict):
    matches_per_bot: int
    votes_per_bot: int
    matches: int
    votes: int
    judges: int
    clips_per_judge: int
    minutes_per_judge: float
    minutes: int
    cost: float


class Passing(Effort):
    """A study in which a bot that is level with people passes with this `chance`."""

    chance: float
    margin: float
    reach: float
    tries: int
    baseline: float
    floor: float
    bots: int  # with the control
    people: int
    matches_of_people: int  # among `matches`, those without a bot


class Plan(Effort):
    format: int
    precision: float | None
    difference: float | None
    bots: int
    share: float | None
    rho_match: float | None
    rho_judge: float | None
    design_effect: float | None
    notes: list[str]
    design: NotRequired[str]  # "choice" or "rating". A plan for verdicts has none
    # Since method 2:
    method: NotRequired[int]
    running: NotRequired[bool]
    passing: NotRequired[Passing | None]  # None where no study is large enough
