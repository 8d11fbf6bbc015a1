"""Turns a vote table into Results."""

from collections.abc import Callable, Collection, Mapping
from copy import deepcopy
from itertools import combinations
from typing import TypedDict, TypeVar, Unpack

import numpy as np

from humanness.scoring.arrays import Ints, figure, finite
from humanness.scoring.errors import InputError, quote
from humanness.scoring.votes.combining import Differences, rank_ranges
from humanness.scoring.votes.document import (
    SCORES,
    ByScore,
    Difference,
    EntrantRow,
    Estimate,
    Floor,
    PassTest,
    Results,
    Score,
    Share,
    unscored,
)
from humanness.scoring.votes.judgements import KINDS, Votes
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.notes import MAX_COMPARED, notes_on
from humanness.scoring.votes.passing import Hurdle, floor_of, try_bots
from humanness.scoring.votes.shares import Shares
from humanness.scoring.votes.tally import Tally, control_falls_short, crowd_check, tally_votes
from humanness.scoring.votes.weighing import unweighted, weigh

T = TypeVar("T")
_UNEVEN = 0.05  # The least gap between a share and its adjusted value that is flagged.


class Options(TypedDict, total=False):
    roster: Mapping[str, str] | None
    list_people: bool
    outside_baseline: Collection[tuple[str, str]]
    unranked: Collection[str]
    tries: Mapping[str, int] | None


def score(votes: Votes, method: Method, **options: Unpack[Options]) -> Results:
    return tallied(votes, method, **options)[0]


def tallied(
    votes: Votes,
    method: Method,
    *,
    roster: Mapping[str, str] | None = None,
    list_people: bool = True,
    outside_baseline: Collection[tuple[str, str]] = (),
    unranked: Collection[str] = (),
    tries: Mapping[str, int] | None = None,
) -> tuple[Results, Tally]:
    """Score a vote table, and keep the shares behind its results.

    `roster` (name to kind) lists entrants that appear even without votes. Without `list_people`, people
    appear only pooled, as the baseline. `outside_baseline` holds the (match, name) of play that is not in it.
    The bots in `unranked` keep their scores, but have no rank and cannot pass. `tries` gives, by a bot's name,
    how many builds its author has tried, where that is more than one.
    """
    notes: list[str] = []
    fpa_weight = fpa_weight_of(votes, method, notes)
    bots = np.array([n for n, kind in enumerate(votes.kinds) if kind != "human"], np.int64)
    controls = np.array([n for n in bots if votes.kinds[n] == "control"], np.int64)
    weighing, blocs = weigh(votes, method, bots)
    if weighing.name != method.judge_weights:
        notes.append("No judge was right more often than wrong, so every reliability is 0 and none is used.")
    tally = tally_votes(votes, weighing, method, fpa_weight, outside_baseline)
    if tally.unweighted:
        notes.append("Where every judge of a player has the weight 0, that share is unweighted.")

    d_prime, tells_apart = crowd_check(votes, method.running)
    can_judge = bool(tells_apart)
    if len(controls) and not can_judge:
        # Reliability weights come from the right answers, so they would put any control below any person.
        fair = (
            tally_votes(votes, unweighted(votes), method, fpa_weight, outside_baseline)
            if weighing.name == "reliability"
            else tally
        )
        can_judge = control_falls_short(fair, controls)

    ranked = np.array([n for n in bots if votes.names[n] not in unranked], np.int64)
    shares = _by_score(tally, lambda name: _shares(tally.players[name], ranked, method))
    floor = floor_of(tally, bots, controls)
    tried = {n: tries[name] for n, name in enumerate(votes.names) if name in tries} if tries else {}
    hurdles = try_bots(tally, ranked, floor, method, tried if method.version > 1 else {}) if can_judge else {}
    entrants: list[EntrantRow] = [
        {
            **unscored(name, kind),
            **shares[n],
            "passes": hurdles[n].passes if n in hurdles else None,
            "flags": ["bloc"] * (n in blocs) + ["uneven"] * _is_uneven(shares[n]),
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
            "version": method.version,
            "weights": {"fpa": fpa_weight, "tpa": finite(1 - fpa_weight)},
            "judge_weights": weighing.name,
            "margin": method.margin,
        },
        "crowd": {
            "judges": votes.judges,
            "votes": len(votes),
            "d_prime": figure(round(float(d_prime), 12)),
            "tells_apart": tells_apart,
        },
        "baseline": {**_by_score(tally, lambda name: [_pooled(tally.baseline[name], method)])[0]},
        "entrants": entrants,
        "differences": _differences(tally, np.array(in_order, np.int64), votes.names),
        "notes": notes,
    }
    if method.version > 1:
        results["method"] |= {"reach": method.reach, "running": method.running}
        results["floor"] = None if floor is None else _floor(votes, floor, shares[floor]["humanness"])
        for entrant in entrants:
            hurdle = hurdles.get(codes.get(entrant["name"], -1))
            entrant["pass_test"] = _pass_test(hurdle) if hurdle else None
    results["notes"] += notes_on(results, can_judge)
    return results, tally


def fpa_weight_of(votes: Votes, method: Method, notes: list[str]) -> float:
    if method.fpa_weight is not None:
        return float(method.fpa_weight)
    fpa = votes.judgements.fpa
    if fpa.any() == (~fpa).any():
        return 0.5
    kind = "first-person (FPA)" if fpa.any() else "third-person (TPA)"
    notes.append(f"The table holds only {kind} votes, so they have the weight 1 in humanness.")
    return float(fpa.any())


def _is_uneven(shares: ByScore[Share]) -> bool:
    """Whether a bot's judges were clearly more or less lenient than the crowd, on any score."""
    return any(
        abs(adjusted["value"] - share["value"]) > max(_UNEVEN, (adjusted["high"] - adjusted["low"]) / 4)
        for name in SCORES
        if (share := shares[name]) and (adjusted := share.get("adjusted"))
    )


def _floor(votes: Votes, player: int, share: Share | None) -> Floor:
    assert share
    return {
        "name": votes.names[player],
        "kind": votes.kinds[player],
        **_estimate(share["value"], share["low"], share["high"]),
    }


def _pass_test(hurdle: Hurdle) -> PassTest:
    return {
        "outcome": "passes" if hurdle.passes else "fails" if hurdle.high < hurdle.line else "undecided",
        "line": _rounded(hurdle.line),
        "low": _rounded(hurdle.low),
        "high": _rounded(hurdle.high),
        "rule": hurdle.rule,
        "tries": hurdle.tries,
        "leniency": _rounded(hurdle.leniency),
    }


def _by_score(tally: Tally, column: Callable[[Score], list[T | None]]) -> list[ByScore[T]]:
    """Rows, from a column for each score. Where one part has all the weight, humanness is that part."""
    first, third = column("fpa"), column("tpa")
    whole = {0.0: third, 1.0: first}.get(tally.fpa_weight)
    rows = zip(first, third, column("humanness") if whole is None else deepcopy(whole), strict=True)
    return [{"fpa": fpa, "tpa": tpa, "humanness": both} for fpa, tpa, both in rows]


def _shares(shares: Shares, bots: Ints, method: Method) -> list[Share | None]:
    ranks = rank_ranges(shares, bots[~shares.provisional[bots]])
    low, high = shares.limits(0.95)
    rows: list[Share | None] = [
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
    if method.version > 1:
        adjusted = np.column_stack([fit.value, *fit.limits(0.95)]) if (fit := shares.adjusted) else None
        for n, row in enumerate(rows):
            if row:
                row["undecided"] = _rounded(shares.undecided[n])
                row["adjusted"] = (
                    None if adjusted is None or np.isnan(adjusted[n, 0]) else _estimate(*adjusted[n])
                )
    return rows


def _pooled(shares: Shares, method: Method) -> Share | None:
    share = _shares(shares, np.zeros(0, np.int64), method)[0]
    return {**share, "people": int(shares.units[0])} if share else None


def _differences(tally: Tally, bots: Ints, names: list[str]) -> list[Difference]:
    """Each bot less the baseline (whose name is null), then each of the leading bots less each later one."""
    leading = bots[:MAX_COMPARED]
    pairs = list(combinations(range(len(leading)), 2))
    compared: list[tuple[str, str | None]] = [(names[bot], None) for bot in bots]
    compared += [(names[leading[a]], names[leading[b]]) for a, b in pairs]

    def column(name: Score) -> list[Estimate | None]:
        shares = tally.players[name]
        gaps = estimates(tally.against_baseline(name, bots), [(n, 0) for n in range(len(bots))])
        return gaps + estimates(Differences(shares, leading, shares, leading), pairs)

    return [
        {"first": first, "second": second, **gaps}
        for (first, second), gaps in zip(compared, _by_score(tally, column), strict=True)
        if any(gaps.values())
    ]


def estimates(gaps: Differences, places: list[tuple[int, int]]) -> list[Estimate | None]:
    low, high = gaps.limits(0.95)
    return [
        None if np.isnan(gaps.value[at]) else _estimate(gaps.value[at], low[at], high[at]) for at in places
    ]


def _estimate(value: float, low: float, high: float) -> Estimate:
    return {"value": _rounded(value), "low": _rounded(low), "high": _rounded(high)}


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
