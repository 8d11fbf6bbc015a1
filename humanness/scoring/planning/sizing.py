"""How many matches, judges and minutes a clip study needs, and what they cost.

One bot needs N = z²·p(1 − p)·D / w² votes for an interval of ±w, where the design effect is
D = 1 + ρ_match·(m − 1) + ρ_judge·(k − 1), with m votes a match and k votes a judge on that bot.
For ±0.05 at p = 0.5, m = 10 and k = 5: 384·(1 + 0.45 + 0.36) = 696 votes, on 70 matches.

To find a difference d between two bots four times in five, z²/w² becomes 2·(1.96 + 0.84)²/d².
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri

from humanness.scoring.arrays import Floats, Ints, cross, figure, ratio, sums
from humanness.scoring.errors import InputError
from humanness.scoring.votes.judgements import Votes
from humanness.scoring.votes.shares import ENOUGH

RHO_MATCH, RHO_JUDGE = 0.05, 0.09
VOTES_PER_MATCH = 10
POWER = 0.8
BRIEFING_MINUTES = 3
VERDICT_SECONDS = 10
_FEWEST_PAIRS = 30


@dataclass(frozen=True)
class Design:
    bots: int = 4
    bots_per_clip: int = 1  # 1 where each bot meets a person, 2 where bots meet each other.
    votes_per_match: int = VOTES_PER_MATCH
    clips_per_judge: int = 20
    clip_seconds: float = 20
    hourly_pay: float = 12

    def __post_init__(self) -> None:
        for name in ("bots", "votes_per_match", "clips_per_judge", "clip_seconds"):
            if not 1 <= getattr(self, name) <= 100_000:
                raise InputError(f"The number of {name.replace('_', ' ')} must lie between 1 and 100,000.")
        if self.bots_per_clip not in (1, 2) or self.bots_per_clip > self.bots:
            raise InputError("A clip shows 1 bot or 2, and no more bots than there are.")
        if not 0 <= self.hourly_pay <= 1e9:
            raise InputError("The hourly pay must be an amount of 0 or more.")


@dataclass(frozen=True)
class Assumptions:
    share: float = 0.5
    rho_match: float = RHO_MATCH
    rho_judge: float = RHO_JUDGE
    notes: tuple[str, ...] = (
        "The correlations are typical values from simulated crowds. A pilot measures yours.",
    )


def plan(
    design: Design | None = None,
    *,
    precision: float | None = None,
    difference: float | None = None,
    pilot: Votes | None = None,
) -> dict[str, Any]:
    """Plan for an interval of ±`precision` (0.05 if neither is given), or to find a `difference`."""
    design = design or Design()
    if precision is not None and difference is not None:
        raise InputError("Give a precision or a difference, not both.")
    if difference is None:
        precision = _checked("precision", 0.05 if precision is None else precision, 0.5)
        factor = (ndtri(0.975) / precision) ** 2
    else:
        factor = 2 * ((ndtri(0.975) + ndtri(POWER)) / _checked("difference", difference, 1)) ** 2
    assumed = Assumptions() if pilot is None else from_pilot(pilot)
    m = design.votes_per_match
    k = max(design.clips_per_judge * design.bots_per_clip / design.bots, 1)
    effect = 1 + assumed.rho_match * (m - 1) + assumed.rho_judge * (k - 1)
    votes_each = math.ceil(factor * assumed.share * (1 - assumed.share) * effect)
    matches_each = max(math.ceil(votes_each / m), ENOUGH)
    matches = math.ceil(matches_each * design.bots / design.bots_per_clip)
    votes = matches * m
    # Nobody sees a clip twice, and a share needs five judges.
    judges = max(math.ceil(votes / min(design.clips_per_judge, matches)), ENOUGH)
    clips_each = math.ceil(votes / judges)
    minutes_each = BRIEFING_MINUTES + clips_each * (design.clip_seconds + VERDICT_SECONDS) / 60
    return {
        "format": 1,
        "precision": precision,
        "difference": difference,
        "bots": design.bots,
        "share": figure(assumed.share),
        "rho_match": figure(assumed.rho_match),
        "rho_judge": figure(assumed.rho_judge),
        "design_effect": figure(effect),
        "matches_per_bot": matches_each,
        "votes_per_bot": matches_each * m,
        "matches": matches,
        "votes": votes,
        "judges": judges,
        "clips_per_judge": clips_each,
        "minutes_per_judge": round(minutes_each, 1),
        "minutes": math.ceil(judges * minutes_each),
        "cost": round(judges * minutes_each / 60 * design.hourly_pay, 2),
        "notes": list(assumed.notes),
    }


def from_pilot(votes: Votes) -> Assumptions:
    """The share nearest 0.5 among the pilot's bots, and the two correlations, from its votes on clips.

    A ρ is the mean product of two residuals on one bot that share a match, or a judge, over their variance.
    Residuals from a bot's own mean make every product too small by the variance of that mean. That is
    added back, and depends on the ρ, so the two are found together by iteration.
    """
    pilot = votes.judgements.take(votes.of_kind("bot") & ~votes.judgements.fpa)
    if not len(pilot):
        raise InputError("The pilot has no votes on clips of bots.")
    bot = np.unique(pilot.player, return_inverse=True)[1]
    n, called = np.bincount(bot), sums(bot, pilot.human)
    residual = pilot.human - (called / n)[bot]
    smoothed = (called + 2) / (n + 4)
    share = float(smoothed[np.abs(smoothed - 0.5).argmin()])
    ways = {"match": _pairs(bot, pilot.match, residual), "judge": _pairs(bot, pilot.judge, residual)}
    rho = {"match": RHO_MATCH, "judge": RHO_JUDGE}
    spread = sums(bot, residual**2) / n
    measured = [
        name
        for name, (pairs, _, clusters) in ways.items()
        if pairs[spread > 0].sum() >= _FEWEST_PAIRS and (clusters - 1)[spread > 0].sum() >= ENOUGH - 1
    ]
    for _ in range(50):
        of_mean = np.minimum((n + sum(rho[name] * ways[name][0] for name in ways)) / n**2, 0.9)
        variance = spread / (1 - of_mean)
        for name in measured:
            pairs, products, _ = ways[name]
            found = ratio((products + pairs * variance * of_mean).sum(), (pairs * variance).sum())
            rho[name] = float(np.clip(found, 0, 1))
    notes = [
        f"The pilot cannot measure the correlation within a {name}, which takes several votes on one bot "
        f"in each of several. The typical {rho[name]} is used."
        for name in ways
        if name not in measured
    ]
    if "match" in measured and (matches := ways["match"][2].sum()) < 30:
        rho["match"] = max(rho["match"], RHO_MATCH)
        notes.append(
            f"The pilot shows bots only {matches} times, too few to trust a correlation within a match "
            f"below the typical {RHO_MATCH}."
        )
    return Assumptions(share, rho["match"], rho["judge"], tuple(notes))


def _pairs(bot: Ints, cluster: Ints, residual: Floats) -> tuple[Floats, Floats, Ints]:
    """By bot: the ordered pairs of votes within a cluster, the sum of their products, and the clusters."""
    cells = cross(bot, cluster)
    size = np.bincount(cells.of_row)
    products = sums(cells.of_row, residual) ** 2 - sums(cells.of_row, residual**2)
    return sums(cells.group, size * (size - 1)), sums(cells.group, products), np.bincount(cells.group)


def _checked(name: str, value: float, limit: float) -> float:
    if not 0.001 <= value < limit:
        raise InputError(
            f"The {name} is a share from 0.001 to below {limit:g}, such as 0.05 for five points."
        )
    return value
