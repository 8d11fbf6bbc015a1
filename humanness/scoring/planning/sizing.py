"""How many matches, judges and minutes a clip study needs, and what they cost.

One bot needs N = z²·p(1 − p)·D / w² votes for an interval of ±w, where the design effect is
D = 1 + ρ_match·(m − 1) + ρ_judge·(k − 1), with m votes a match and k votes a judge on that bot.
For ±0.05 at p = 0.5, m = 10 and k = 5: 384·(1 + 0.45 + 0.36) = 696 votes, on 70 matches.

To find a difference d between two bots four times in five, z²/w² becomes 2·(1.96 + 0.84)²/d².

Method 2 widens the 1.96 where intervals are running ones, and also sizes the study for its pass test.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from humanness.scoring.arrays import Floats, Ints, cross, figure, ratio, sums
from humanness.scoring.errors import InputError
from humanness.scoring.planning.document import Effort, Passing, Plan
from humanness.scoring.planning.power import Assumptions, Size, chance_of_passing
from humanness.scoring.votes.judgements import Votes
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score
from humanness.scoring.votes.shares import ENOUGH, widening

RHO_MATCH, RHO_JUDGE = 0.05, 0.09
VOTES_PER_MATCH = 10
POWER = 0.8
PASS_CHANCE = 0.88
MOST_MATCHES = 100_000  # of one bot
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
    # For the pass test of method 2:
    players_per_clip: int = 2
    people: int | None = None  # whose play can be had. None: one for each match of a bot
    tries: int = 1

    def __post_init__(self) -> None:
        for name in ("bots", "votes_per_match", "clips_per_judge", "clip_seconds", "tries"):
            if not 1 <= getattr(self, name) <= 100_000:
                raise InputError(f"The number of {name.replace('_', ' ')} must lie between 1 and 100,000.")
        if self.bots_per_clip not in (1, 2) or self.bots_per_clip > self.bots:
            raise InputError("A clip shows 1 bot or 2, and no more bots than there are.")
        if self.players_per_clip not in (self.bots_per_clip, 2):
            raise InputError("A clip shows 1 player or 2, and no fewer players than bots.")
        if self.people is not None and not ENOUGH <= self.people <= 100_000:
            raise InputError(
                f"The number of people must lie between {ENOUGH}, which a baseline needs, and 100,000."
            )
        if not 0 <= self.hourly_pay <= 1e9:
            raise InputError("The hourly pay must be an amount of 0 or more.")


TYPICAL = Assumptions(
    0.5,
    RHO_MATCH,
    RHO_JUDGE,
    ("The correlations are typical values from simulated crowds. A pilot measures yours.",),
)


def plan(
    design: Design | None = None,
    *,
    precision: float | None = None,
    difference: float | None = None,
    pilot: Votes | None = None,
    method: Method | None = None,
) -> Plan:
    """Plan for an interval of ±`precision` (0.05 if neither is given), or to find a `difference`."""
    design, method = design or Design(), method or Method()
    goal = goal_of(precision, difference)
    assumed = TYPICAL if pilot is None else from_pilot(pilot)

    def factor_at(z: float) -> float:
        return float((z / goal) ** 2 if difference is None else 2 * ((z + ndtri(POWER)) / goal) ** 2)

    factor = factor_at(ndtri(0.975))
    for _ in range(20 if method.running else 0):  # the widening depends on the number of votes
        n_eff = np.array(factor * assumed.share * (1 - assumed.share))
        factor = factor_at(ndtri(0.975) * float(widening(n_eff, 0.95)))
    m = design.votes_per_match
    k = max(design.clips_per_judge * design.bots_per_clip / design.bots, 1)
    effect = 1 + assumed.rho_match * (m - 1) + assumed.rho_judge * (k - 1)
    votes_each = math.ceil(factor * assumed.share * (1 - assumed.share) * effect)
    matches_each = max(math.ceil(votes_each / m), ENOUGH)
    planned: Plan = {
        "format": 1,
        "precision": goal if difference is None else None,
        "difference": difference,
        "bots": design.bots,
        "share": figure(assumed.share),
        "rho_match": figure(assumed.rho_match),
        "rho_judge": figure(assumed.rho_judge),
        "design_effect": figure(effect),
        **effort_of(design, matches_each, math.ceil(matches_each * design.bots / design.bots_per_clip)),
        "notes": list(assumed.notes),
    }
    if method.version > 1:
        assumed = assumed if pilot is None else _with_levels(assumed, pilot)
        planned |= {"method": method.version, "running": method.running, "notes": list(assumed.notes)}
        planned["passing"] = _for_passing(design, assumed, method)
        if not planned["passing"]:
            planned["notes"].append(_why_none_passes(design, assumed, method))
    return planned


def goal_of(precision: float | None, difference: float | None) -> float:
    if precision is not None and difference is not None:
        raise InputError("Give a precision or a difference, not both.")
    if difference is None:
        return _checked("precision", 0.05 if precision is None else precision, 0.5)
    return _checked("difference", difference, 1)


def effort_of(design: Design, matches_each: int, matches: int, matches_a_vote: int = 1) -> Effort:
    votes = math.ceil(matches * design.votes_per_match / matches_a_vote)
    # Nobody sees a clip twice, and a share needs five judges.
    judges = max(math.ceil(votes / min(design.clips_per_judge, matches // matches_a_vote)), ENOUGH)
    clips_each = math.ceil(votes / judges)
    minutes_each = BRIEFING_MINUTES + clips_each * (design.clip_seconds + VERDICT_SECONDS) / 60
    return {
        "matches_per_bot": matches_each,
        "votes_per_bot": matches_each * design.votes_per_match,
        "matches": matches,
        "votes": votes,
        "judges": judges,
        "clips_per_judge": clips_each,
        "minutes_per_judge": round(minutes_each, 1),
        "minutes": math.ceil(judges * minutes_each),
        "cost": round(judges * minutes_each / 60 * design.hourly_pay, 2),
    }


def _passing_with(matches_each: int, design: Design, assumed: Assumptions, method: Method) -> Passing:
    """One of the bots is the control. People who are not in the bots' clips need clips of their own."""
    bots = max(design.bots, 2)
    with_bots = math.ceil(matches_each * bots / design.bots_per_clip)
    meets_people = design.players_per_clip > design.bots_per_clip
    appearances = with_bots if meets_people else 2 * matches_each
    own = 0 if meets_people else appearances // design.players_per_clip
    effort = effort_of(design, matches_each, with_bots + own)
    people = min(design.people or matches_each, appearances)
    # Two people in one clip have the same judges, and so are worth less than two apart.
    worth = appearances / (1 + assumed.rho_judge * (design.bots_per_clip - 1))
    size = Size(matches_each, worth, people, effort["judges"], design.votes_per_match)
    return {
        "chance": round(chance_of_passing(size, assumed, method, design.tries), 3),
        "margin": method.margin,
        "reach": method.reach,
        "tries": design.tries,
        "baseline": round(assumed.baseline, 3),
        "floor": round(assumed.floor, 3),
        "bots": bots,
        "people": people,
        "matches_of_people": own,
        **effort,
    }


def _for_passing(design: Design, assumed: Assumptions, method: Method) -> Passing | None:
    """The smallest study in which a bot that is level with people passes often enough, if there is one."""
    sizes = range(ENOUGH, MOST_MATCHES + 1)
    at = bisect_left(sizes, PASS_CHANCE, key=lambda n: _passing_with(n, design, assumed, method)["chance"])
    return _passing_with(sizes[at], design, assumed, method) if at < len(sizes) else None


def _why_none_passes(design: Design, assumed: Assumptions, method: Method) -> str:
    start = f"No study lets a bot that is level with people pass {PASS_CHANCE:.0%} of the time"
    if design.people and _for_passing(replace(design, people=None), assumed, method):
        return f"{start} with the play of only {design.people} people. Record more of them."
    return (
        f"{start} with a margin of {method.margin:g}, a reach of {method.reach:g}, people at "
        f"{assumed.baseline:.2f} and the control at {assumed.floor:.2f}. That leaves it too little room."
    )


def _with_levels(assumed: Assumptions, pilot: Votes) -> Assumptions:
    """People and the control as method 2 scores them on clips. Careless judges bring the two closer.

    The judges are not weighted, since weights that widen the gap again also cost votes.
    """
    results = score(pilot, Method(fpa_weight=0), list_people=False)
    people, floor = results["baseline"]["tpa"], results["floor"]
    if people and not people["provisional"] and floor and floor["kind"] == "control":
        return replace(assumed, baseline=min(max(people["value"], 0.01), 0.99), floor=floor["value"])
    note = (
        f"The pilot cannot place both people and a control, which takes {ENOUGH} people, {ENOUGH} matches of the "
        f"control and {ENOUGH} judges of each. Typical scores are used for them."
    )
    return replace(assumed, notes=(*assumed.notes, note))


def from_pilot(votes: Votes) -> Assumptions:
    """The share nearest 0.5 among the pilot's bots, and the two correlations, from its votes on clips."""
    pilot = votes.judgements.take(votes.of_kind("bot") & ~votes.judgements.fpa)
    if not len(pilot):
        raise InputError("The pilot has no votes on clips of bots.")
    bot = np.unique(pilot.player, return_inverse=True)[1]
    n, called = np.bincount(bot), sums(bot, pilot.human)
    residual = pilot.human - (called / n)[bot]
    smoothed = (called + 2) / (n + 4)
    share = float(smoothed[np.abs(smoothed - 0.5).argmin()])
    return measured_on(bot, pilot.match, pilot.judge, residual, replace(TYPICAL, share=share))


def measured_on(bot: Ints, match: Ints, judge: Ints, residual: Floats, typical: Assumptions) -> Assumptions:
    """The typical assumptions, with the correlations that these residuals can measure.

    A ρ is the mean product of two residuals on one bot that share a match, or a judge, over their variance.
    Residuals from a bot's own mean make every product too small by the variance of that mean. That is
    added back, and depends on the ρ, so the two are found together by iteration.
    """
    n = np.bincount(bot)
    ways = {"match": _pairs(bot, match, residual), "judge": _pairs(bot, judge, residual)}
    rho = {"match": typical.rho_match, "judge": typical.rho_judge}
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
        rho["match"] = max(rho["match"], typical.rho_match)
        notes.append(
            f"The pilot shows bots only {matches} times, too few to trust a correlation within a match "
            f"below the typical {typical.rho_match}."
        )
    return Assumptions(typical.share, rho["match"], rho["judge"], tuple(notes))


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
