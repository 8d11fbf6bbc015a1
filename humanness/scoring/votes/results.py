"""Turns a vote table into Results."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

import numpy as np

from humanness.scoring.arrays import Floats, Ints, figure, finite
from humanness.scoring.errors import InputError, quote
from humanness.scoring.votes.attention import fit_attention
from humanness.scoring.votes.blocs import find_blocs
from humanness.scoring.votes.combining import Differences, rank_ranges
from humanness.scoring.votes.document import (
    SCORES,
    ByScore,
    Difference,
    EntrantRow,
    Estimate,
    Results,
    Score,
    Share,
    unscored,
)
from humanness.scoring.votes.judgements import KINDS, Votes
from humanness.scoring.votes.notes import MAX_COMPARED, notes_on
from humanness.scoring.votes.reliability import reliability
from humanness.scoring.votes.shares import Shares
from humanness.scoring.votes.tally import Tally, control_falls_short, crowd_check, tally_votes

JUDGE_WEIGHTS = ("none", "attention", "reliability")
T = TypeVar("T")


@dataclass(frozen=True)
class Method:
    """How votes become scores. Without an `fpa_weight`, the kinds of assessment present share it evenly."""

    fpa_weight: float | None = None
    judge_weights: str = "none"
    margin: float = 0.1

    def __post_init__(self) -> None:
        if self.fpa_weight is not None and not 0 <= self.fpa_weight <= 1:
            raise InputError(f"The FPA weight must lie between 0 and 1, not {self.fpa_weight:g}.")
        if self.judge_weights not in JUDGE_WEIGHTS:
            raise InputError(
                f"Unknown judge weights {quote(self.judge_weights)}. Use {', '.join(JUDGE_WEIGHTS)}."
            )
        if not 0 <= self.margin < 1:
            raise InputError(
                f"The margin is a share below 1, such as 0.1 for ten points, not {self.margin:g}."
            )


def score(
    votes: Votes,
    method: Method,
    *,
    roster: Mapping[str, str] | None = None,
    list_people: bool = True,
    outside_baseline: Collection[tuple[str, str]] = (),
    unranked: Collection[str] = (),
) -> Results:
    """Score a vote table.

    `roster` (name to kind) lists entrants that appear even without votes. Without `list_people`, people
    appear only pooled, as the baseline. `outside_baseline` holds the (match, name) of play that is not in it.
    The bots in `unranked` keep their scores, but have no rank and cannot pass.
    """
    notes: list[str] = []
    fpa_weight = _fpa_weight(votes, method, notes)
    bots = np.array([n for n, kind in enumerate(votes.kinds) if kind != "human"], np.int64)
    controls = np.array([n for n in bots if votes.kinds[n] == "control"], np.int64)
    weighting, weight, blocs = _weigh(votes, method.judge_weights, bots, notes)
    tally = tally_votes(votes, weight, fpa_weight, outside_baseline, cap=weighting == "attention")
    if tally.unweighted:
        notes.append("Where every judge of a player has the weight 0, that share is unweighted.")

    d_prime, tells_apart = crowd_check(votes)
    can_judge = bool(tells_apart)
    if len(controls) and not can_judge:
        # Reliability weights come from the right answers, so they would put any control below any person.
        fair = (
            tally_votes(votes, np.ones_like(weight), fpa_weight, outside_baseline)
            if weighting == "reliability"
            else tally
        )
        can_judge = control_falls_short(fair, controls)

    ranked = np.array([n for n in bots if votes.names[n] not in unranked], np.int64)
    shares = _by_score(lambda name: _shares(tally.players[name], ranked))
    passes = _passes(tally, ranked, method.margin) if can_judge else {}
    entrants: list[EntrantRow] = [
        {
            **unscored(name, kind),
            **shares[n],
            "passes": passes.get(n),
            "flags": ["bloc"] if n in blocs else [],
        }
        for n, (name, kind) in enumerate(zip(votes.names, votes.kinds, strict=True))
    ]
    entrants += _without_votes(votes, roster or {})
    entrants = sorted((each for each in entrants if list_people or each["kind"] != "human"), key=_standing)
    codes = {name: code for code, name in enumerate(votes.names)}
    in_order = [codes[each["name"]] for each in entrants if each["kind"] != "human" and each["name"] in codes]
    results: Results = {
        "format": 1,
        "study": None,
        "number": None,
        "method": {
            "version": 1,
            "weights": {"fpa": fpa_weight, "tpa": finite(1 - fpa_weight)},
            "judge_weights": weighting,
            "margin": method.margin,
        },
        "crowd": {
            "judges": votes.judges,
            "votes": len(votes),
            "d_prime": figure(round(float(d_prime), 12)),
            "tells_apart": tells_apart,
        },
        "baseline": {**_by_score(lambda name: [_pooled(tally.baseline[name])])[0]},
        "entrants": entrants,
        "differences": _differences(tally, np.array(in_order, np.int64), votes.names),
        "notes": notes,
    }
    results["notes"] += notes_on(results, can_judge)
    return results


def _fpa_weight(votes: Votes, method: Method, notes: list[str]) -> float:
    if method.fpa_weight is not None:
        return float(method.fpa_weight)
    fpa = votes.judgements.fpa
    if fpa.any() == (~fpa).any():
        return 0.5
    kind = "first-person (FPA)" if fpa.any() else "third-person (TPA)"
    notes.append(f"The table holds only {kind} votes, so they have the weight 1 in humanness.")
    return float(fpa.any())


def _weigh(votes: Votes, weighting: str, bots: Ints, notes: list[str]) -> tuple[str, Floats, set[int]]:
    """The weighting that was really used, each judgement's weight, and the bots that have a bloc."""
    if weighting == "attention" and len(votes):
        attention = fit_attention(votes.judgements)
        return (
            weighting,
            attention.weight[attention.pairs.of_row],
            find_blocs(votes.judgements, attention, bots),
        )
    if weighting == "reliability" and len(votes):
        if (weight := reliability(votes)).any():
            return weighting, weight, set()
        notes.append("No judge was right more often than wrong, so every reliability is 0 and none is used.")
        weighting = "none"
    return weighting, np.ones(len(votes.judgements)), set()


def _passes(tally: Tally, bots: Ints, margin: float) -> dict[int, bool]:
    """Non-inferiority: the one-sided 95% lower limit of (bot − baseline) on H lies above −margin."""
    if tally.baseline["humanness"].provisional[0]:
        return {}
    settled = bots[~tally.players["humanness"].provisional[bots]]
    low, _ = tally.against_baseline("humanness", settled).limits(0.90)
    return dict(zip(settled.tolist(), (low[:, 0] > -margin).tolist(), strict=True))


def _by_score(column: Callable[[Score], list[T | None]]) -> list[ByScore[T]]:
    """Rows, from a column for each score."""
    rows = zip(column("fpa"), column("tpa"), column("humanness"), strict=True)
    return [{"fpa": fpa, "tpa": tpa, "humanness": both} for fpa, tpa, both in rows]


def _shares(shares: Shares, bots: Ints) -> list[Share | None]:
    ranks = rank_ranges(shares, bots[~shares.provisional[bots]])
    low, high = shares.limits(0.95)
    return [
        {
            "value": _rounded(shares.value[n]),
            "plain": _rounded(shares.plain[n]),
            "low": _rounded(low[n]),
            "high": _rounded(high[n]),
            "votes": int(shares.votes[n]),
            "judges": int(shares.judges[n]),
            "matches": int(shares.matches[n]),
            "provisional": bool(shares.provisional[n]),
            "rank": ranks[n][0] if n in ranks else None,
            "rank_low": ranks[n][1] if n in ranks else None,
            "rank_high": ranks[n][2] if n in ranks else None,
        }
        if known
        else None
        for n, known in enumerate(shares.known.tolist())
    ]


def _pooled(shares: Shares) -> Share | None:
    share = _shares(shares, np.zeros(0, np.int64))[0]
    return {**share, "people": int(shares.units[0])} if share else None


def _differences(tally: Tally, bots: Ints, names: list[str]) -> list[Difference]:
    """Each bot less the baseline (whose name is null), then each of the leading bots less each later one."""
    leading = bots[:MAX_COMPARED]
    pairs = list(combinations(range(len(leading)), 2))
    compared: list[tuple[str, str | None]] = [(names[bot], None) for bot in bots]
    compared += [(names[leading[a]], names[leading[b]]) for a, b in pairs]

    def column(name: Score) -> list[Estimate | None]:
        shares = tally.players[name]
        gaps = _gaps(tally.against_baseline(name, bots), [(n, 0) for n in range(len(bots))])
        return gaps + _gaps(Differences(shares, leading, shares, leading), pairs)

    return [
        {"first": first, "second": second, **gaps}
        for (first, second), gaps in zip(compared, _by_score(column), strict=True)
        if any(gaps.values())
    ]


def _gaps(gaps: Differences, places: list[tuple[int, int]]) -> list[Estimate | None]:
    low, high = gaps.limits(0.95)
    return [
        None
        if np.isnan(gaps.value[at])
        else {"value": _rounded(gaps.value[at]), "low": _rounded(low[at]), "high": _rounded(high[at])}
        for at in places
    ]


def _rounded(share: float) -> float:
    return finite(round(float(share), 12))


def _without_votes(votes: Votes, roster: Mapping[str, str]) -> list[EntrantRow]:
    seen = dict(zip(votes.names, votes.kinds, strict=True))
    for name, kind in roster.items():
        if kind not in KINDS:
            raise InputError(f"{quote(name)} has the unknown kind {quote(kind)}. Use {', '.join(KINDS)}.")
        if seen.get(name, kind) != kind:
            raise InputError(f"{quote(name)} is a {kind} in the study, but a {seen[name]} in the votes.")
    return [unscored(name, kind) for name, kind in roster.items() if name not in seen]


def _standing(entrant: EntrantRow) -> tuple[object, ...]:
    """Bots before people; then by H, TPA and FPA, with ranked shares before provisional and missing ones."""
    shares = [entrant[name] for name in SCORES]
    order = [(share["rank"] is None, -round(share["value"], 10)) if share else (True, 1) for share in shares]
    return entrant["kind"] == "human", order, entrant["name"]
