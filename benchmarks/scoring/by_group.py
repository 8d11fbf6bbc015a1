"""Coverage and width of the intervals for ratings of clips, and for differences between groups.

Every study is simulated from a seed, and no person gave these ratings or votes. `ratio` is the lowest coverage,
leaving aside provisional differences and, as a comparison, the means that allow for judges alone.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from humanness.scoring.groups import Grouping
from humanness.scoring.questionnaires.answers import answers_from_rows
from humanness.scoring.questionnaires.checking import TRIAL
from humanness.scoring.questionnaires.clustered import ClusteredMeans
from humanness.scoring.questionnaires.scales import clustered_mean
from humanness.scoring.votes.by_group import score_by
from humanness.scoring.votes.judgements import Judgements, Votes
from humanness.scoring.votes.method import Method

# An impression is the sum of normal draws, with these standard deviations.
_PLAY, _JUDGE, _TASTE, _MEETING, _NOISE = 0.6, 0.6, 0.3, 0.6, 0.8
_PERSON, _PEOPLE = 0.4, 8
_SPREAD = float(np.linalg.norm([_PLAY, _JUDGE, _TASTE, _MEETING, _NOISE]))
_USUAL, _SHIFT = (
    np.array([3.0, 4.0, 5.5]),
    0.4,
)  # Of three players on a scale of 1 to 7, and of the second group.
_HUMAN = 4.2  # A higher impression is a verdict of "human".
_SIZES = (
    (6, 12, 6),
    (6, 60, 9),
    (20, 24, 10),
    (60, 100, 10),
)  # Matches a player, judges, and matches a judge.
_SHARING = ("matches", "judges", "both")  # What two groups share: conditions, maps, and a second viewing.
_NO_ANSWERS = answers_from_rows([])

Found = dict[str, list[tuple[Any, Any, Any, float]]]  # By kind of interval: estimate, low, high and truth.


def run(studies: str = "1000") -> dict[str, Any]:
    figures = {
        "{}_matches_{}_judges_sharing_{}".format(*size[:2], sharing): _design(
            seed, sharing, size, int(studies)
        )
        for seed, (sharing, size) in enumerate(product(_SHARING, _SIZES))
    }
    lowest = min(
        each["coverage"]
        for kinds in figures.values()
        for kind, each in kinds.items()
        if not kind.endswith(("alone", "provisional"))
    )
    return {"studies": int(studies), **figures, "ratio": lowest}


def _design(seed: int, sharing: str, size: tuple[int, int, int], studies: int) -> dict[str, dict[str, float]]:
    print(f"Simulating: {size[0]} matches and {size[1]} judges, sharing {sharing}", file=sys.stderr)
    dice = np.random.default_rng(seed)
    found: Found = defaultdict(list)
    for study in range(studies):
        seen = _study(dice, sharing, *size)
        _ratings(seen, found)
        if study % 2 == 0:  # Scoring takes most of the time.
            _votes(seen, dice, found)
    return {kind: _summary(np.array(own, float)) for kind, own in found.items()}


def _study(dice: np.random.Generator, sharing: str, matches: int, judges: int, each: int) -> pd.DataFrame:
    """One row for each player of each clip that a judge sees. Every match is between two of the three players."""
    total = matches * 3 // 2
    match = np.argsort(dice.random((judges, total)))[:, :each].ravel()
    judge = np.repeat(np.arange(judges), each)
    judge, match, side = np.repeat(judge, 2), np.repeat(match, 2), np.tile([0, 1], len(match))
    player = (match + side) % 3
    lasting = (
        _USUAL[player]
        + dice.normal(0, _PLAY, (total, 2))[match, side]
        + dice.normal(0, _JUDGE, judges)[judge]
        + dice.normal(0, _TASTE, (judges, 3))[judge, player]
        + dice.normal(0, _MEETING, len(judge))
    )
    seen = pd.DataFrame({"judge": judge, "match": match, "opponent": player, "impression": lasting})
    if sharing == "both":
        seen = pd.concat([seen.assign(group=0), seen.assign(group=1)], ignore_index=True)
    else:
        seen["group"] = judge % 2 if sharing == "matches" else match // 3 % 2
    seen["impression"] += _SHIFT * seen["group"] + dice.normal(0, _NOISE, len(seen))
    return seen.assign(trial=np.arange(len(seen)) // 2, clip=seen["match"])


def _ratings(seen: pd.DataFrame, found: Found) -> None:
    """Means and differences between players come from the first group, whose truth is known."""
    truth = 1 + ndtr((_USUAL[:, None, None] + [[0], [_SHIFT]] - np.arange(1.5, 7)) / _SPREAD).sum(axis=2)
    scores = seen.set_index(TRIAL)["impression"].round().clip(1, 7)
    names = (2 * seen["opponent"] + seen["group"]).to_numpy()
    means = ClusteredMeans(replace(_NO_ANSWERS, frame=seen), scores, (1, 7), pd.Index(names))
    summaries: dict[Any, Any] = means.summaries()
    for player in range(3):
        own, other = 2 * player, 2 * ((player + 1) % 3)
        if not {own, other, own + 1} <= summaries.keys():
            continue
        alone = clustered_mean(scores[names == own], (1, 7))
        for kind, mean in (("mean", summaries[own]), ("mean_by_judge_alone", alone)):
            found[kind].append((mean["mean"], mean["low"], mean["high"], truth.flat[own]))
        for kind, second in (("players_difference", other), ("groups_difference", own + 1)):
            gap = means.less(own, second)
            found[kind].append(
                (gap["estimate"], gap["low"], gap["high"], truth.flat[own] - truth.flat[second])
            )


def _votes(seen: pd.DataFrame, dice: np.random.Generator, found: Found) -> None:
    """The third player is one of several people, who differ."""
    judge, match, player, group, vote = (
        seen[name].to_numpy() for name in ("judge", "match", "opponent", "group", "trial")
    )
    person = dice.integers(_PEOPLE, size=match.max() + 1)[match]
    human = seen["impression"].to_numpy() + (player == 2) * dice.normal(0, _PERSON, _PEOPLE)[person] > _HUMAN
    every = np.ones(len(seen), bool)
    votes = Votes(
        Judgements(vote, judge, match, match, player + (player == 2) * person, ~every, human, every),
        names=[str(n) for n in range(2 + _PEOPLE)],
        kinds=["bot"] * 2 + ["human"] * _PEOPLE,
        match_ids=[str(n) for n in range(match.max() + 1)],
        count=len(seen) // 2,
        judges=judge.max() + 1,
        warnings=[],
    )
    spread = np.hypot(_SPREAD, [0, 0, _PERSON])
    truth = ndtr((_USUAL - _HUMAN) / spread) - ndtr((_USUAL + _SHIFT - _HUMAN) / spread)
    by = score_by(votes, Grouping("group", ["0", "1"], group[::2], []), Method())
    for pair in by["differences"]:
        if gap := pair["tpa"]:
            kind = "share_difference" if pair["entrant"] else "baseline_difference"
            kind += "_provisional" * gap["provisional"]
            found[kind].append((gap["value"], gap["low"], gap["high"], truth[int(pair["entrant"] or 2)]))


def _summary(rows: np.ndarray) -> dict[str, float]:
    """`ideal` is the width of an interval that knew the estimate's true error. A missing interval is no miss."""
    value, low, high, truth = rows[~np.isnan(rows).any(axis=1)].T
    return {
        "intervals": len(value),
        "coverage": round(float(np.mean((low <= truth) & (truth <= high))), 3),
        "width": round(float(np.mean(high - low)), 3),
        "ideal": round(float(2 * 1.96 * np.sqrt(np.mean((value - truth) ** 2))), 3),
    }
