"""Turns a table of choices into a Ranking."""

from collections.abc import Collection
from itertools import combinations
from typing import Literal

import numpy as np
from scipy.special import expit

from humanness.scoring.arrays import Bools, Floats, Ints, finite
from humanness.scoring.choices.document import Gap, Ranked, Ranking
from humanness.scoring.choices.intervals import Covariances, Errors, entrants_evidence, evidence
from humanness.scoring.choices.model import fit_side, fit_strengths, linked, unbeaten
from humanness.scoring.choices.table import Choices
from humanness.scoring.errors import InputError, listing
from humanness.scoring.tables.reading import quoted
from humanness.scoring.votes.document import Estimate
from humanness.scoring.votes.notes import MAX_COMPARED
from humanness.scoring.votes.shares import ENOUGH

Apart = Literal["refuse", "note"]


def rank(
    choices: Choices, *, unranked: Collection[str] = (), running: bool = False, apart: Apart = "refuse"
) -> Ranking:
    """The entrants in `unranked` keep their strengths, but have no rank.

    Groups that never met cannot be compared. With `apart="note"` that is no error, and nor is an empty table: the
    group with people, or else the largest, is ranked, and a note names the rest.
    """
    ranking: Ranking = {
        "format": 1,
        "running": running,
        "choices": len(choices),
        "judges": len(np.unique(choices.judge)),
        "people": len(np.unique(choices.persons[choices.persons >= 0])),
        "clusters": choices.clusters,
        "entrants": [],
        "wins": [],
        "ties": [],
        "differences": [],
        "side": None,
        "smoothed": False,
        "notes": [],
    }
    keep, ranking["notes"] = comparable(choices, apart)
    if keep.any():
        _fill(ranking, choices if keep.all() else choices.take(keep), unranked)
    return ranking


def comparable(choices: Choices, apart: Apart) -> tuple[Bools, list[str]]:
    """The rows of the group that is ranked, and a note on any others."""
    if len(choices.names) < 2:
        cause = "Every choice is between two people" if len(choices) else "There are no choices"
        if apart == "refuse":
            raise InputError(f"{cause}, so there is nothing to rank.")
        return np.zeros(len(choices), bool), [f"{cause} so far, so there is nothing to rank."]
    label = linked(choices)
    groups = sorted((np.flatnonzero(label == each) for each in range(label.max() + 1)), key=len, reverse=True)
    if len(groups) > 1 and apart == "refuse":
        named = listing([f"({_names(choices, group)})" for group in groups], 10)
        raise InputError(
            f"These {len(groups)} groups never met, so they cannot be compared: {named}. "
            "Add choices between them, or rank each group on its own."
        )
    # People who have met only each other are no group to rank.
    with_people = (each for each in groups if len(each) > 1 and "human" in [choices.kinds[n] for n in each])
    inside = label == label[next(with_people, groups[0])[0]]
    rest = np.flatnonzero(~inside)
    note = f"No chain of choices links {_names(choices, rest)} to the entrants here, so there is no strength for them."
    return inside[choices.pair[:, 0]], [note] if len(rest) else []


def estimate(value: float, low: float, high: float) -> Estimate:
    return {"value": _rounded(value), "low": _rounded(low), "high": _rounded(high)}


def around(value: float, reach: float) -> Estimate:
    return estimate(value, value - reach, value + reach)


def _fill(ranking: Ranking, choices: Choices, unranked: Collection[str]) -> None:
    names, tops = choices.names, unbeaten(choices)
    fit, own = fit_strengths(choices, bool(tops)), entrants_evidence(choices)
    covariances = Covariances(fit, choices.judge, choices.units, ranking["running"])
    strength, reach = fit.value, covariances.of_each(own).reach()
    gap, errors = np.subtract.outer(strength, strength), covariances.of_differences(own)
    gap_reach = errors.reach()
    provisional = own.provisional
    ranks = _ranks(gap, errors, ~provisional & np.array([name not in unranked for name in names]))
    people = choices.kinds.index("human") if "human" in choices.kinds else None

    def entrant(n: int) -> Ranked:
        place, best, worst = ranks.get(n, (None, None, None))
        preferred = None
        if people not in (None, n):
            preferred = estimate(*expit(gap[n, people] + np.array([0, -1, 1]) * gap_reach[n, people]))
        return {
            "name": names[n],
            "kind": choices.kinds[n],
            "strength": _rounded(strength[n]),
            "low": _rounded(strength[n] - reach[n]),
            "high": _rounded(strength[n] + reach[n]),
            "rank": place,
            "rank_low": best,
            "rank_high": worst,
            "choices": int(own.choices[n]),
            "judges": int(own.judges[n]),
            "matches": int(own.units[n]),
            "provisional": bool(provisional[n]),
            "preferred": preferred,
        }

    def difference(a: int, b: int) -> Gap:
        return {"first": names[a], "second": names[b], **around(gap[a, b], gap_reach[a, b])}

    order = sorted(range(len(names)), key=lambda n: (-_rounded(strength.item(n)), names[n]))
    ranking["entrants"] = [entrant(n) for n in order]
    ranking["wins"], ranking["ties"] = (each[np.ix_(order, order)].tolist() for each in _tallies(choices))
    ranking["differences"] = [difference(a, b) for a, b in combinations(order[:MAX_COMPARED], 2)]
    ranking["side"] = _side(choices, bool(tops), ranking["running"])
    ranking["smoothed"] = bool(tops)
    if tops:
        ranking["notes"].append(_unbeaten_note(choices, tops))
    ranking["notes"] += _notes(ranking)


def _ranks(gap: Floats, errors: Errors, ranked: Bools) -> dict[int, tuple[int, int, int]]:
    """Rank, best rank and worst rank, as for shares: each of K is tested at α = 0.05/(K − 1)."""
    count = int(ranked.sum())
    gap, reach = gap[:, ranked], errors.reach(1 - 0.05 / max(count - 1, 1))[:, ranked] + 1e-9
    place, best = 1 + (gap < -1e-9).sum(axis=1), 1 + (gap < -reach).sum(axis=1)
    worst = count - (gap > reach).sum(axis=1)
    return {n: (int(place[n]), int(best[n]), int(worst[n])) for n in np.flatnonzero(ranked).tolist()}


def _tallies(choices: Choices) -> tuple[Ints, Ints]:
    size, (first, second) = len(choices.names), choices.pair.T

    def count(outcome: float) -> Ints:
        cells = (first * size + second)[(choices.outcome == outcome) & (first != second)]
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    return count(1) + count(0).T, count(0.5) + count(0.5).T


def _side(choices: Choices, smoothed: bool, running: bool) -> Estimate | None:
    if not (fit := fit_side(choices, smoothed)):
        return None
    both = evidence(
        np.zeros(2 * len(choices), np.int64), np.repeat(choices.judge, 2), choices.units.ravel(), 1
    )
    covariances = Covariances(fit, choices.judge, choices.units, running)
    errors = covariances.errors(lambda c: c[-1:, -1], both.df, both.choices // 2)
    return around(fit.value[-1], errors.reach()[0])


def _unbeaten_note(choices: Choices, tops: list[Ints]) -> str:
    top = np.concatenate(tops)
    rest = np.setdiff1d(np.arange(len(choices.names)), top)
    others = _names(choices, rest) if len(rest) < len(top) else "the rest"
    return (
        f"{_names(choices, top)} never lost to or tied with {others}, so no finite strengths fit. Each pair that "
        f"met was given 1/{len(choices.names)} of a tie, and the size of that gap depends on this."
    )


def _notes(ranking: Ranking) -> list[str]:
    notes, side = [], ranking["side"]
    if side and (side["low"] > 0 or side["high"] < 0):
        notes.append(
            f"Judges favoured the {'first' if side['value'] > 0 else 'second'} side: it would win "
            f"{expit(abs(side['value'])):.0%} of choices between equals. The strengths do not allow for this, "
            "so they are fair only if each entrant was on each side about equally often."
        )
    if few := [each["name"] for each in ranking["entrants"] if each["provisional"]]:
        what = f"judges or {ranking['clusters']}" if ranking["clusters"] else "judges"
        notes.append(
            f"Provisional, and without a rank, for having fewer than {ENOUGH} {what}: {quoted(few)}."
        )
    if not ranking["clusters"]:
        notes.append(
            "No match or clip is named, so the intervals take every choice to be about new clips. "
            "If clips were shown more than once, they are too narrow."
        )
    if len(ranking["entrants"]) > MAX_COMPARED:
        notes.append(f"Differences are listed among the strongest {MAX_COMPARED} entrants only.")
    return notes


def _names(choices: Choices, group: Ints) -> str:
    return quoted([choices.names[n] for n in group], 20)


def _rounded(value: float) -> float:
    return finite(round(float(value), 10))
