"""Plans for studies that ask for a forced choice, or for ratings.

In a forced choice, K entrants (the bots, and people as one) meet equally often. Each has c matches, and each match
is shown m times, so a pair meets n = c·m/(K − 1) times. The lead of a person over a bot that is their equal has

    V = (1 − 2·ρ_match − 2·ρ_judge) / (n·(1/4 + (K − 2)·w/2)) + 8·ρ_match/c + 8·ρ_judge/judges

The first part is from the choices themselves. Those against each other bot help too, by w = p(1 − p) of that
pair. The rest is from the luck of the matches and the tastes of the judges. The interval of `preferred` is then
±tanh(t·√V / 2)/2.
"""

import math
from bisect import bisect_left
from dataclasses import replace

import numpy as np
from scipy.special import expit, ndtri, stdtrit

from humanness.scoring.arrays import figure
from humanness.scoring.choices.model import fit_strengths, unbeaten
from humanness.scoring.choices.ranking import comparable
from humanness.scoring.choices.table import Choices
from humanness.scoring.errors import InputError
from humanness.scoring.planning import sizing
from humanness.scoring.planning.document import Effort, Plan
from humanness.scoring.planning.power import Assumptions
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.shares import ENOUGH, widening

OTHERS = 0.25  # How often each of the other bots is taken to be preferred to a person.
_TYPICAL = replace(sizing.TYPICAL, rho_match=0.06, rho_judge=0.02)


def plan_choices(
    design: sizing.Design | None = None,
    *,
    precision: float | None = None,
    difference: float | None = None,
    pilot: Choices | None = None,
    running: bool = False,
) -> Plan:
    """Plan to tell how often a bot is preferred to a person to ±`precision`, or to find a `difference` in that.

    A vote is a choice here, and `clips_per_judge` counts pairs.
    """
    design, goal = design or sizing.Design(), sizing.goal_of(precision, difference)
    assumed = _TYPICAL if pilot is None else _from_pilot(pilot)
    entrants = design.bots + 1

    def effort(matches_each: int) -> Effort:
        return sizing.effort_of(design, matches_each, matches_each * entrants, matches_a_vote=2)

    def variances(matches_each: int) -> tuple[float, float]:
        """Of the lead: with independent choices, and as they are."""
        meetings = matches_each * design.votes_per_match / design.bots
        model = 1 / (meetings * (1 / 4 + (entrants - 2) * OTHERS * (1 - OTHERS) / 2))
        shared = assumed.rho_match / matches_each + assumed.rho_judge / effort(matches_each)["judges"]
        return model, max(1 - 2 * assumed.rho_match - 2 * assumed.rho_judge, 0) * model + 8 * shared

    def is_enough(matches_each: int) -> bool:
        model, clustered = variances(matches_each)
        df = min(matches_each, effort(matches_each)["judges"]) - 1
        whole, t = max(clustered * (df + 1) / df, model), stdtrit(df, 0.975)
        if running:
            t *= widening(np.array(matches_each * design.votes_per_match * model / whole), 0.95)
        if difference is None:
            return math.tanh(t * math.sqrt(whole) / 2) / 2 <= goal
        return bool((t + ndtri(sizing.POWER)) * math.sqrt(whole) <= 4 * math.atanh(goal))

    sizes = range(ENOUGH, 10**9)
    matches_each = sizes[bisect_left(sizes, True, key=is_enough)]
    model, clustered = variances(matches_each)
    return {
        "format": 1,
        "design": "choice",
        "precision": goal if difference is None else None,
        "difference": difference,
        "bots": design.bots,
        "share": figure(assumed.share),
        "rho_match": figure(assumed.rho_match),
        "rho_judge": figure(assumed.rho_judge),
        "design_effect": figure(max(clustered / model, 1)),
        **effort(matches_each),
        "notes": list(assumed.notes),
        "running": running,
    }


def plan_ratings(
    design: sizing.Design | None = None, *, precision: float | None = None, difference: float | None = None
) -> Plan:
    """The goal is a share of the scale's range. No rating varies more than one of 0 or 1, which is a verdict."""
    planned = sizing.plan(design, precision=precision, difference=difference, method=Method(version=1))
    return {**planned, "design": "rating", "notes": []}


def _from_pilot(pilot: Choices) -> Assumptions:
    """Each side of a choice counts as a vote on that side's entrant."""
    keep = comparable(pilot, "note")[0] & (pilot.pair[:, 0] != pilot.pair[:, 1])
    if not keep.any():
        raise InputError("The pilot has no choices with a bot in them.")
    pilot = pilot.take(keep)
    strength = fit_strengths(pilot, bool(unbeaten(pilot))).value
    residual = pilot.outcome - expit(strength[pilot.pair] @ [1, -1])
    sides = pilot.pair.ravel(), pilot.units.ravel(), np.repeat(pilot.judge, 2)
    return sizing.measured_on(*sides, np.outer(residual, [1, -1]).ravel(), _TYPICAL)
