"""Every share of one vote table: each player's, the pooled baseline, and the crowd's own."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import ndtri

from humanness.scoring.arrays import Bools, Ints, sums
from humanness.scoring.votes.adjusting import adjust
from humanness.scoring.votes.attention import capped
from humanness.scoring.votes.combining import Differences, humanness
from humanness.scoring.votes.judgements import Votes
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.shares import ENOUGH, Shares, estimate, widths
from humanness.scoring.votes.weighing import Weighing

_LEAST_WEIGHT = 0.1
POOL = np.array([0])  # The index of a pooled share, which is the only one of its kind.


@dataclass(frozen=True)
class Tally:
    players: dict[str, Shares]  # By score.
    baseline: dict[str, Shares]
    fpa_weight: float
    unweighted: bool  # Some share had no judge with any weight, and fell back on equal weights.

    def against_baseline(self, score: str, players: Ints) -> Differences:
        return Differences(self.players[score], players, self.baseline[score], POOL)


def tally_votes(
    votes: Votes, weighing: Weighing, method: Method, fpa_weight: float, outside: Collection[tuple[str, str]]
) -> Tally:
    everything, size = votes.judgements, len(votes.names)
    shape, is_person = widths(everything), np.array([kind == "human" for kind in votes.kinds], bool)
    fallbacks = []

    def part(keep: Bools, pooled: bool) -> Shares:
        judgements = everything.take(keep)
        group = np.zeros_like(judgements.player) if pooled else judgements.player
        weightless = sums(group, weighing.weight[keep])[group] <= 0
        fallbacks.append(weightless.any())
        weight = np.where(weightless, 1, weighing.weight[keep])
        if weighing.name == "attention":
            weight = capped(weight, group, judgements.judge)
        outcome = weighing.outcome[keep]
        shares_by = partial(estimate, judgements, group, shape=shape, outcome=outcome, running=method.running)
        if pooled and method.version > 1:  # Each person counts alike, however much they played.
            weight = weight / np.bincount(judgements.player)[judgements.player]
        shares = shares_by(1, weight, people=max(size, 1)) if pooled else shares_by(size, weight)
        if method.version == 1:
            return shares
        if weighing.name == "attention":
            # The correction divides by w, so it gives any figure at all where every w is next to 0.
            worth = sums(group, weighing.weight[keep], len(shares.value))
            unwatched = worth < np.minimum(_LEAST_WEIGHT * shares.votes, ENOUGH)
            shares = replace(shares, provisional=shares.provisional | unwatched)
        if pooled:
            return shares
        assert shares.sample
        return replace(shares, adjusted=adjust(judgements, is_person, weight, outcome, shares.sample))

    def scores(among: Bools, pooled: bool) -> dict[str, Shares]:
        fpa, tpa = part(among & everything.fpa, pooled), part(among & ~everything.fpa, pooled)
        return {"fpa": fpa, "tpa": tpa, "humanness": humanness(fpa, tpa, fpa_weight)}

    players = scores(np.ones(len(everything), bool), pooled=False)
    baseline = scores(votes.of_kind("human") & ~_listed(votes, outside), pooled=True)
    return Tally(players, baseline, fpa_weight, any(fallbacks))


def crowd_check(votes: Votes, running: bool) -> tuple[float, bool | None]:
    """d′ on clips, without controls, and whether people are called human significantly more often than bots.

    It uses plain shares, since weights that favour right answers would make any crowd look able.
    80 of 117 for people and 72 of 115 for bots give z(0.684) − z(0.626) = 0.16. d′ is NaN where a side
    is missing, or its share is 0 or 1.
    """
    keep = ~votes.judgements.fpa & ~votes.of_kind("control")
    group = votes.of_kind("bot")[keep].astype(np.int64)
    shares = estimate(
        votes.judgements.take(keep), group, 2, np.ones(len(group)), widths(votes.judgements), running=running
    )
    if not shares.known.all():
        return np.nan, None
    low, _ = Differences(shares, np.array([0]), shares, np.array([1])).limits(0.95)
    people, bots = shares.plain
    d_prime = ndtri(people) - ndtri(bots) if 0 < people < 1 and 0 < bots < 1 else np.nan
    return d_prime, bool(low[0, 0] > 0)


def control_falls_short(tally: Tally, controls: Ints) -> bool:
    """Whether some control lies significantly below the baseline, on H or, lacking that, on a part of it."""
    level = 1 - 0.05 / max(len(controls), 1)
    for score in ("humanness", "tpa", "fpa"):
        gaps = tally.against_baseline(score, controls)
        if (gaps.limits(level)[1] < 0).any():
            return True
        controls = controls[np.isnan(gaps.value[:, 0])]
    return False


def _listed(votes: Votes, plays: Collection[tuple[str, str]]) -> Bools:
    """Which judgements are of these (match, name) pairs."""
    if not plays:
        return np.zeros(len(votes.judgements), bool)
    matches = {match: code for code, match in enumerate(votes.match_ids)}
    players = {name: code for code, name in enumerate(votes.names)}
    keys = [
        matches[m] * len(players) + players[name] for m, name in plays if m in matches and name in players
    ]
    return np.isin(votes.judgements.match * len(players) + votes.judgements.player, keys)
