"""Scores for each group of votes, and each bot's difference between groups.

A group is scored as a table of its own. Two groups' shares are correlated through the judges and the matches that
they have in common, so their terms are put back on the whole table's codes before one is taken from the other.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NotRequired, Unpack

import numpy as np
from scipy.sparse import csr_array

from humanness.scoring.arrays import Bools, Ints, cross
from humanness.scoring.groups import By, Grouping, GroupPair, grouping_of, with_column
from humanness.scoring.tables.reader import table_from_rows
from humanness.scoring.votes.combining import Differences
from humanness.scoring.votes.document import SCORES, ByScore, Estimate, Results, Score
from humanness.scoring.votes.judgements import Judgements, Votes
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import Options, estimates, fpa_weight_of, tallied
from humanness.scoring.votes.shares import Shares, Terms
from humanness.scoring.votes.table import COLUMNS, votes_in
from humanness.scoring.votes.tally import POOL


class Gap(Estimate):
    provisional: bool  # as either share is. It may then hold for those matches only


class ShareGap(GroupPair, ByScore[Gap]):
    entrant: str | None  # null for the baseline


ScoresBy = By[Results, ShareGap]


class GroupedResults(Results):
    by: NotRequired[ScoresBy]


@dataclass(frozen=True)
class _Scored:
    results: Results
    bots: dict[str, int]  # Each one's place in `players`.
    players: dict[Score, Shares]
    baseline: dict[Score, Shares]


def score_rows_by(
    rows: Iterable[Mapping[str, str]], column: str, method: Method, **options: Unpack[Options]
) -> ScoresBy:
    """From rows of the vote table with a cell for `column`. Raises TooFewGroups until two groups have votes."""
    table = table_from_rows(rows, with_column(COLUMNS, column))
    votes = votes_in(table)
    return score_by(
        votes, grouping_of(table, column, used=counted_rows(votes, len(table))), method, **options
    )


def counted_rows(votes: Votes, rows: int) -> Bools:
    """All but those that repeat an earlier one."""
    return np.bincount(votes.judgements.vote, minlength=rows) > 0


def score_by(votes: Votes, grouping: Grouping, method: Method, **options: Unpack[Options]) -> ScoresBy:
    # Humanness must weigh its parts alike in every group, whichever kinds of vote each has.
    method = replace(method, fpa_weight=fpa_weight_of(votes, method, []))
    every = votes.judgements
    meeting = np.zeros(len(grouping.of_row), np.int64)  # Rows on which one judge saw one match share a code.
    meeting[every.vote] = cross(every.judge, every.match).of_row
    groups = [_scored(votes, rows[every.vote], meeting, method, options) for rows in grouping.masks()]
    differences = [gap for a, b, pair in grouping.pairs() for gap in _gaps(groups[a], groups[b], pair)]
    if any(gap["provisional"] for pair in differences for score in SCORES if (gap := pair[score])):
        grouping.notes.append(
            "A share from fewer than five judges, matches or people is provisional, and so are its differences. With "
            "so few matches or people, the interval holds for those only."
        )
    return grouping.document([group.results for group in groups], differences)


def _scored(votes: Votes, keep: Bools, meeting: Ints, method: Method, options: Options) -> _Scored:
    own = votes.judgements.take(keep)
    (rows, vote), (judges, judge), (_, clip), (matches, match), (players, player) = (
        np.unique(codes, return_inverse=True)
        for codes in (own.vote, own.judge, own.clip, own.match, own.player)
    )
    part = Votes(
        Judgements(vote, judge, clip, match, player, own.fpa, own.human, own.answered),
        names=[votes.names[code] for code in players],
        kinds=[votes.kinds[code] for code in players],
        match_ids=[votes.match_ids[code] for code in matches],
        count=len(rows),
        judges=len(judges),
        warnings=[],
    )
    results, tally = tallied(part, method, **options)
    width = max(
        int(votes.judgements.judge.max()) + 1, len(votes.match_ids), len(votes.names), len(meeting) * 2
    )

    def recoded(terms: csr_array, codes: Ints) -> csr_array:
        return csr_array((terms.data, codes[terms.indices], terms.indptr), shape=(terms.shape[0], width))

    def shared(shares: Shares, units: Ints) -> Shares:
        second = recoded(shares.terms.units, units)
        terms = Terms(
            recoded(shares.terms.judges, judges), second, recoded(shares.terms.votes, meeting[rows]), second
        )
        return replace(shares, terms=terms)

    return _Scored(
        results,
        {name: code for code, name in enumerate(part.names) if part.kinds[code] != "human"},
        {score: shared(tally.players[score], matches) for score in SCORES},
        {score: shared(tally.baseline[score], players) for score in SCORES},
    )


def _gaps(first: _Scored, second: _Scored, pair: GroupPair) -> list[ShareGap]:
    """Of each bot that has a share in both groups, then of the baseline."""
    bots = sorted(first.bots.keys() & second.bots.keys())
    rows, columns = (np.array([group.bots[name] for name in bots], np.int64) for group in (first, second))
    found = {
        score: _less(first.players[score], rows, second.players[score], columns)
        + _less(first.baseline[score], POOL, second.baseline[score], POOL)
        for score in SCORES
    }
    return [
        {**pair, "entrant": name, "fpa": fpa, "tpa": tpa, "humanness": both}
        for name, fpa, tpa, both in zip(
            [*bots, None], found["fpa"], found["tpa"], found["humanness"], strict=True
        )
        if fpa or tpa
    ]


def _less(first: Shares, rows: Ints, second: Shares, columns: Ints) -> list[Gap | None]:
    gaps = estimates(Differences(first, rows, second, columns), [(n, n) for n in range(len(rows))])
    provisional = (first.provisional[rows] | second.provisional[columns]).tolist()
    return [
        {**gap, "provisional": flag} if gap else None for gap, flag in zip(gaps, provisional, strict=True)
    ]
