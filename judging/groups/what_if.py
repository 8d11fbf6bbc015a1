"""A study's votes, read once and then scored with or without some of their judges."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np

from clips.models import Seat
from humanness.scoring.arrays import Bools
from humanness.scoring.choices.ranking import rank
from humanness.scoring.choices.table import choices_from_rows
from humanness.scoring.votes.attention import fit_attention
from humanness.scoring.votes.blocs import bloc_members
from humanness.scoring.votes.document import Results
from humanness.scoring.votes.results import score
from humanness.scoring.votes.table import votes_from_rows
from judging import records
from judging.comparisons import choice_rows
from judging.groups.likeness import Group, Sign
from judging.results import method_of
from studies.models import Study

_BALLOT = 0  # its place in `_rows`


class WhatIf:
    """It holds the votes of those who count, and of those who are excluded for one of the reasons in `set_aside`."""

    def __init__(self, study: Study, set_aside: Collection[str]) -> None:
        self._study, self._set_aside = study, set_aside
        self._batch = 1 if study.is_closed else study.protocol.standings.batch
        listed = list(records.counted_participants(study, set_aside).values_list("code", "pk", "exclusion"))
        self._ids = {code: pk for code, pk, _ in listed}
        self._out = {pk for _, pk, exclusion in listed if exclusion}
        judges: list[int] = []  # by row: a participant's id, or 0 for anyone else
        sources: list[int] = []

        def noted(source: int, rows: Iterable[records.Row]) -> Iterator[records.Row]:
            for row in rows:
                judges.append(self._ids.get(row.get("judge", ""), 0))
                sources.append(source)
                yield row

        self._votes = votes_from_rows(row for each in enumerate(self._rows()) for row in noted(*each))
        # Ballots that hold no verdict come after all the votes.
        self._first_choice, ballots = len(judges), records.counted_ballots(study, set_aside)
        self._choices = choices_from_rows(noted(_BALLOT, choice_rows(study, ballots)))
        if study.protocol.judging.question == "rating":
            list(
                noted(
                    _BALLOT, ({"judge": code} for code in ballots.values_list("participant__code", flat=True))
                )
            )
        self._judge, self._source = np.array(judges, np.int64), np.array(sources, np.int8)
        self._outside = records.outside_baseline(study, set_aside)
        seats = Seat.objects.filter(match__study=study, entrant__participant__isnull=False)
        self._play = list(seats.values_list("entrant__participant", "match__code", "entrant__name"))
        self._counted = self._in_whole_batches(~self._by(self._out))

    def _rows(self) -> tuple[Iterator[records.Row], ...]:
        study, also = self._study, self._set_aside
        return (
            records.ballot_rows(study, records.counted_ballots(study, also)),
            records.guess_rows(records.counted_guesses(study, also, hold_back=not study.is_closed)),
            records.imported_rows(study, "votes", also),
        )

    def _by(self, members: Collection[int]) -> Bools:
        return np.isin(self._judge, list(members))

    def _in_whole_batches(self, rows: Bools) -> Bools:
        """Without the newest verdicts on clips, as in the standings of an open study."""
        ballots, whole = np.flatnonzero(rows & (self._source == _BALLOT)), rows.copy()
        whole[ballots[len(ballots) - len(ballots) % self._batch :]] = False
        return whole

    def voters(self) -> set[int]:
        return set(np.unique(self._judge[self._counted]).tolist())

    def blocs(self, flagged: Collection[str]) -> list[Group]:
        """Sought as method 2 does, whichever method scores the study."""
        votes = replace(self._votes, judgements=self._votes.judgements.take(self._taken(self._counted)))
        if not len(each := votes.judgements):
            return []
        bots = np.flatnonzero(np.array(votes.kinds) != "human")
        named = [n for n, name in enumerate(votes.names) if name in flagged]
        ids = np.zeros(each.judge.max() + 1, np.int64)
        ids[each.judge] = self._judge[each.vote]
        groups = []
        for bot, judges in bloc_members(votes, fit_attention(each, 2), bots, named).items():
            members = frozenset(ids[judges].tolist()) - {0}
            sign: Sign = {"kind": "bloc", "count": len(judges), "bot": votes.names[bot]}
            sign["imported"] = len(judges) - len(members)
            groups.append(Group(members, [sign]))
        return groups

    def _taken(self, rows: Bools) -> Bools:
        return rows[self._votes.judgements.vote]

    def _score(self, rows: Bools, left_out: set[int]) -> Results:
        each = self._votes.judgements.take(self._taken(rows))
        votes = replace(
            self._votes, judgements=each, count=len(np.unique(each.vote)), judges=len(np.unique(each.judge))
        )
        outside = self._outside | {(match, name) for who, match, name in self._play if who in left_out}
        results = score(
            votes if len(each) else votes_from_rows([]),
            method_of(self._study),
            list_people=False,
            outside_baseline=outside,
        )
        if len(self._choices) and (chosen := rows[self._first_choice :]).any():
            results["ranking"] = rank(self._choices.take(chosen), apart="note")
        return results

    def as_it_stands(self) -> Results:
        return self._score(self._counted, self._out)

    def turned(self, members: Collection[int], *, count: bool) -> Results | None:
        """The Results if these counted, or if they did not. None where they have too few verdicts to hide among.

        They differ from the standings by whole batches, so that the gap gives no single clip away.
        """
        theirs = self._by(members)
        if count:
            changed = self._in_whole_batches(theirs & self._by(self._out))
            return self._score(self._counted | changed, self._out - set(members)) if changed.any() else None
        if not self._in_whole_batches(theirs & self._counted).any():
            return None
        return self._score(self._in_whole_batches(self._counted & ~theirs), self._out | set(members))
