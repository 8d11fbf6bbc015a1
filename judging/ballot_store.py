"""Reads and writes one judge's ballots, within one transaction. `judging.ballots` has the rules."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from judging.choice import Offer
from judging.clip_load import LoadChanges
from judging.models import Ballot
from judging.pairings import Pair, note_dealt
from studies.models import Participant, Study
from studies.sql import Sql, aware

# A hold covers the clip on screen and the one after it, with time to think. Then the place goes to another.
THINKING_TIME = timedelta(seconds=90)
DETAILS = ("confidence", "watched", "replays", "stalls", "hidden")

_JUDGE = "SELECT exclusion FROM studies_participant WHERE id = %s"
_BALLOTS = f"""
    SELECT (SELECT state FROM studies_study WHERE id = %s),
    b.id, b.code, b.counts, b.held_until IS NOT NULL, b.started_at, b.verdict,
    {Offer.columns("c")}, {Offer.columns("d")}
    FROM judging_ballot b JOIN clips_clip c ON c.id = b.clip_id LEFT JOIN clips_clip d ON d.id = b.second_id
    WHERE b.participant_id = %s ORDER BY b.id"""
_ADD = """
    INSERT INTO judging_ballot (code, participant_id, clip_id, second_id, counts, held_until, verdict)
    VALUES (%s, %s, %s, %s, %s, %s, '') RETURNING id"""


class Over(Exception):
    """The study has closed, or the judge has withdrawn, since the request began."""


@dataclass
class OpenBallot:
    pk: int
    code: str
    counts: bool
    is_held: bool
    started_at: datetime | None
    clips: list[Offer]  # one, or Player 1's and Player 2's

    @property
    def seconds(self) -> float:
        return max(clip.seconds for clip in self.clips)

    @property
    def players(self) -> int:
        return sum(clip.players for clip in self.clips)

    @property
    def on_show(self) -> bool:
        return all(clip.on_show for clip in self.clips)


def _offers(columns: list[Any]) -> list[Offer]:
    half = len(Offer._fields)
    return [Offer(*part) for part in (columns[:half], columns[half:]) if part[0]]


class BallotStore:
    """Anyone may read one. To change it, get it from `ballots_of`."""

    def __init__(self, participant: Participant, sql: Sql) -> None:
        self.sql, self.participant, self.changes = sql, participant, LoadChanges()
        self.paired: list[Pair] = []  # in this transaction
        self.open: list[OpenBallot] = []
        self.cast: dict[str, list[Offer]] = {}  # by code
        self._taken_back: list[Offer] = []
        rows = self._read()
        self.study_has_closed = bool(rows) and rows[0][0] == Study.State.CLOSED
        for _, pk, code, counts, is_held, started_at, verdict, *clips in rows:
            if verdict == Ballot.TAKEN_BACK:
                self._taken_back += _offers(clips)
            elif verdict:
                self.cast[code] = _offers(clips)
            else:
                self.open.append(OpenBallot(pk, code, counts, is_held, aware(started_at), _offers(clips)))

    def _read(self) -> list[tuple[Any, ...]]:
        return self.sql.rows(_BALLOTS, self.participant.study_id, self.participant.pk)

    def _insert(self, ballot: OpenBallot, held_until: datetime | None) -> int:
        first, second = ballot.clips[0].pk, ballot.clips[1].pk if ballot.clips[1:] else None
        values = (ballot.code, self.participant.pk, first, second, ballot.counts, held_until)
        return int(self.sql.rows(_ADD, *values)[0][0])

    def _update(self, ballot: OpenBallot, **values: object) -> None:
        columns = ", ".join(f"{name} = %s" for name in values)
        self.sql.run(f"UPDATE judging_ballot SET {columns} WHERE id = %s", *values.values(), ballot.pk)

    @property
    def spent(self) -> list[str]:
        """The matches of the ballots that are cast or taken back."""
        return [clip.match for clips in (self._taken_back, *self.cast.values()) for clip in clips]

    @property
    def seen(self) -> list[str]:
        return self.spent + [clip.match for ballot in self.open for clip in ballot.clips]

    def _load(self, ballot: OpenBallot, change: int) -> None:
        for clip in ballot.clips:
            self.changes.load[clip.pk] += change

    def _hold(self, ballot: OpenBallot) -> datetime | None:
        if not ballot.counts:
            return None
        if not ballot.is_held:
            ballot.is_held = True
            self._load(ballot, 1)
        return timezone.now() + THINKING_TIME + timedelta(seconds=2 * ballot.seconds)

    def add(self, clips: list[Offer]) -> None:
        ballot = OpenBallot(0, secrets.token_hex(10), self.participant.counts, False, None, clips)
        ballot.pk = self._insert(ballot, self._hold(ballot))
        self.open.append(ballot)

    def discard(self, ballot: OpenBallot) -> None:
        if ballot.started_at:
            self._update(ballot, verdict=Ballot.TAKEN_BACK, started_at=None, held_until=None)
            self._taken_back += ballot.clips
        else:
            self.sql.run("DELETE FROM judging_ballot WHERE id = %s", ballot.pk)
        if ballot.is_held:
            self._load(ballot, -1)
        self.open.remove(ballot)

    def start(self, ballot: OpenBallot) -> None:
        """A clock that is running runs on, unless ours was set back to before its start. The hold begins anew."""
        now = timezone.now()
        ballot.started_at = min(ballot.started_at or now, now)
        self._update(ballot, started_at=ballot.started_at, held_until=self._hold(ballot))

    def fill(
        self, ballot: OpenBallot, verdict: str, proven: bool | None, details: Mapping[str, float | None]
    ) -> None:
        given = {name: details.get(name) for name in DETAILS}
        self._update(ballot, held_until=None, cast_at=timezone.now(), verdict=verdict, proven=proven, **given)
        if ballot.counts:
            self.changes.votes[ballot.clips[0].pk] += 1
            if not ballot.is_held:
                self._load(ballot, 1)
        self.open.remove(ballot)
        self.cast[ballot.code] = ballot.clips


def _lock_judge(sql: Sql, participant: Participant) -> list[tuple[Any, ...]]:
    return sql.rows(_JUDGE + (" FOR NO KEY UPDATE" if sql.locks_rows else ""), participant.pk)


@contextmanager
def ballots_of(participant: Participant) -> Iterator[BallotStore]:
    """It locks the participant's row, so that two tabs take turns. All is committed when the block ends."""
    with transaction.atomic():
        if not (found := _lock_judge(sql := Sql(), participant)):
            raise Over
        participant.exclusion = found[0][0]
        # Read by a statement of its own: one that had waited for the lock would not see what was done meanwhile.
        store = BallotStore(participant, sql)
        if store.study_has_closed:
            raise Over
        yield store
        store.changes.save(sql)
        if store.paired and participant.counts:
            note_dealt(sql, participant, store.paired)
