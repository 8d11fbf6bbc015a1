"""A ranking for each group of choices, and each entrant's difference between groups.

A strength is relative to the other entrants in its group, so two groups' strengths cannot be compared as they are.
What is compared is an entrant's lead over people or, where either group has none, over the mean of the entrants
that both have. The two fits are laid side by side as one, so a judge or a clip that is in both is one cluster.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NotRequired

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import block_diag as sparse_block_diag

from humanness.scoring.choices.document import PEOPLE, Ranking
from humanness.scoring.choices.intervals import Covariances, Evidence, entrants_evidence
from humanness.scoring.choices.model import Fit, fit_strengths, unbeaten
from humanness.scoring.choices.ranking import around, comparable, rank
from humanness.scoring.choices.table import COLUMNS, Choices, choices_in
from humanness.scoring.errors import quote
from humanness.scoring.groups import By, Grouping, GroupPair, grouping_of, with_column
from humanness.scoring.tables.reader import table_from_rows
from humanness.scoring.votes.document import Estimate


class Lead(Estimate):
    provisional: bool  # as the entrant, or people, are in either group


class StrengthGap(GroupPair):
    entrant: str
    against: Literal["people", "mean"]  # what its strength is measured from, in both groups
    strength: Lead


RankingBy = By[Ranking, StrengthGap]


class GroupedRanking(Ranking):
    by: NotRequired[RankingBy]


@dataclass(frozen=True)
class _Fitted:
    choices: Choices
    fit: Fit
    own: Evidence


def rank_rows_by(
    rows: Iterable[Mapping[str, object]],
    column: str,
    *,
    unranked: Collection[str] = (),
    running: bool = False,
) -> RankingBy:
    """From rows of choices with a cell for `column`. Raises TooFewGroups until two groups have choices."""
    table = table_from_rows(rows, with_column(COLUMNS, column))
    return rank_by(choices_in(table), grouping_of(table, column), unranked=unranked, running=running)


def rank_by(
    choices: Choices, grouping: Grouping, *, unranked: Collection[str] = (), running: bool = False
) -> RankingBy:
    parts = [choices.take(rows) for rows in grouping.masks()]
    by: RankingBy = grouping.document(
        [rank(part, unranked=unranked, running=running, apart="note") for part in parts], []
    )
    fitted = [_fitted(part) for part in parts]
    for a, b, pair in grouping.pairs():
        one, other = fitted[a], fitted[b]
        if gaps := _gaps(one, other, pair, running) if one and other else []:
            by["differences"] += gaps
        else:
            by["notes"].append(
                f"{quote(pair['first'])} and {quote(pair['second'])} are not compared, because that takes two "
                "entrants with a strength in both."
            )
    return by


def _fitted(part: Choices) -> _Fitted | None:
    if not (keep := comparable(part, "note")[0]).any():
        return None
    part = part.take(keep)
    return _Fitted(part, fit_strengths(part, bool(unbeaten(part))), entrants_evidence(part))


def _gaps(one: _Fitted, other: _Fitted, pair: GroupPair, running: bool) -> list[StrengthGap]:
    if len(common := sorted({*one.choices.names} & {*other.choices.names})) < 2:
        return []
    size = len(one.choices.names)
    places = np.array([[one.choices.names.index(n), size + other.choices.names.index(n)] for n in common])
    both = Fit(
        np.r_[one.fit.value, other.fit.value],
        block_diag(one.fit.bread, other.fit.bread),
        sparse_block_diag([one.fit.scores, other.fit.scores], format="csr"),
    )
    df = np.r_[one.own.df, other.own.df][places].min(axis=1)
    count = np.r_[one.own.choices, other.own.choices][places].min(axis=1)
    few = np.r_[one.own.provisional, other.own.provisional][places].any(axis=1)
    contrasts = np.eye(len(both.value))[places[:, 0]] - np.eye(len(both.value))[places[:, 1]]
    people = common.index(PEOPLE) if "human" in one.choices.kinds and PEOPLE in common else None
    if people is None:
        contrasts -= contrasts.mean(axis=0)
    else:
        contrasts, few = contrasts - contrasts[people], few | few[people]
        df, count = df.clip(max=df[people]), count.clip(max=count[people])
    judge, units = (
        np.r_[one.choices.judge, other.choices.judge],
        np.r_[one.choices.units, other.choices.units],
    )
    errors = Covariances(both, judge, units, running).errors(
        lambda c: (contrasts @ c * contrasts).sum(axis=1), df, count
    )
    against: Literal["people", "mean"] = "mean" if people is None else "people"
    figures = zip(common, contrasts @ both.value, errors.reach(), strict=True)
    return [
        {
            **pair,
            "entrant": name,
            "against": against,
            "strength": {**around(value, reach), "provisional": bool(few[n])},
        }
        for n, (name, value, reach) in enumerate(figures)
        if n != people
    ]
