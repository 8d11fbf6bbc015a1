"""Picks of the human among several opponents, against chance. They are no votes, and never enter H.

A player's chance in a match is its share of the opponents' seats. If nobody could tell the opponents apart, its count
of picks would be a sum of independent draws with those chances, since seats are shuffled for each match. The p value
is twice the smaller tail of that sum. A bot with one seat of three, picked in all of four matches, has p = 2/81.

Two people in one match may both pick by the same luck, such as who won. So their picks are one draw that counts twice,
which is the most that they could vary.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from humanness.scoring.arrays import finite, holm, wilson
from humanness.scoring.votes.document import PickOption, Picks


class Picked(NamedTuple):
    judge: str
    match: str
    offered: Sequence[str]  # a name for each opponent's seat
    picked: str
    confidence: int


def _p(count: int, draws: Iterable[tuple[float, int]]) -> float:
    """A draw is a match: its chance, and how many picks were made in it."""
    from scipy import stats  # it takes a second to load, and few processes need it

    odds = np.ones(1)
    for (chance, size), n in Counter(draws).items():
        alike = np.zeros(n * size + 1)
        alike[::size] = stats.binom.pmf(np.arange(n + 1), n, chance)
        odds = np.convolve(odds, alike)
    return min(1.0, 2 * float(min(odds[: count + 1].sum(), odds[count:].sum())))


def _worth(groups: Collection[list[bool]], share: float) -> float:
    """In independent picks, given how alike those within each group are."""
    n, count = sum(map(len, groups)), len(groups)
    if count == 1 or share in (0, 1):
        return count
    variance = count / (count - 1) * sum((sum(own) - share * len(own)) ** 2 for own in groups) / n**2
    return max(count, min(n, share * (1 - share) / variance if variance else n))


def _option(name: str, kind: str, picks: list[Picked]) -> PickOption:
    by_judge, by_match = defaultdict(list), defaultdict(list)
    chances = [pick.offered.count(name) / len(pick.offered) for pick in picks]
    for pick, chance in zip(picks, chances, strict=True):
        by_judge[pick.judge].append(pick.picked == name)
        by_match[pick.match, chance].append(pick.picked == name)
    confidences = [pick.confidence for pick in picks if pick.picked == name]
    share = len(confidences) / len(picks)
    worth = min(_worth(by_judge.values(), share), _worth(by_match.values(), share))
    low, high = map(float, wilson(share, worth, ndtri(0.975)))
    draws = [(chance, len(hits)) for (_, chance), hits in by_match.items()]
    return {
        "name": name,
        "kind": kind,
        "offered": len(picks),
        "picked": len(confidences),
        "value": finite(share),
        "low": finite(low),
        "high": finite(high),
        "chance": finite(fmean(chances)),
        "p": finite(_p(len(confidences), draws)),
        "confidence": finite(fmean(confidences)) if confidences else None,
    }


def score_picks(picks: Iterable[Picked], kinds: Mapping[str, str]) -> Picks:
    """`kinds` gives each name's kind."""
    picks, by_name = list(picks), defaultdict(list)
    for pick in picks:
        for name in set(pick.offered):
            by_name[name].append(pick)
    options = [_option(name, kinds[name], own) for name, own in by_name.items()]
    options.sort(key=lambda option: (option["chance"] - option["value"], option["name"]))
    for option, p in zip(options, holm([option["p"] for option in options]), strict=True):
        option["p_holm"] = finite(p)
    return {
        "picks": len(picks),
        "judges": len({pick.judge for pick in picks}),
        "with_a_person": sum(any(kinds[name] == "human" for name in pick.offered) for pick in picks),
        "options": options,
    }
