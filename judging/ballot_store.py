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
_FILL = f"""
    UPDATE judging_ballot SET held_until = NULL, cast_at = %s, verdict = %s,
    {", ".join(f"{name} = %s" for name in DETAILS)} WHERE id = %s"""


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
    def __init__(self, participant: Participant) -> None:
        self.sql, self.participant, self.changes = Sql(), participant, LoadChanges()
        lock = " FOR NO KEY UPDATE" if self.sql.locks_rows else ""
        if not (found := self.sql.rows(_JUDGE + lock, participant.pk)):
            raise Over
        participant.exclusion = found[0][0]
        self.open: list[OpenBallot] = []
        self.cast: dict[str, list[Offer]] = {}  # by code
        self._taken_back: list[Offer] = []
        # A statement of its own: one that had waited for the lock would not see what was done meanwhile.
        rows = self.sql.rows(_BALLOTS, participant.study_id, participant.pk)
        if rows and rows[0][0] == Study.State.CLOSED:
            raise Over
        for _, pk, code, counts, is_held, started_at, verdict, *clips in rows:
            if verdict == Ballot.TAKEN_BACK:
                self._taken_back += _offers(clips)
            elif verdict:
                self.cast[code] = _offers(clips)
            else:
                self.open.append(OpenBallot(pk, code, counts, is_held, aware(started_at), _offers(clips)))

    @property
    def seen(self) -> list[str]:
        return [
            clip.match
            for clips in (self._taken_back, *self.cast.values(), *(each.clips for each in self.open))
            for clip in clips
        ]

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
        second = clips[1].pk if clips[1:] else None
        values = (ballot.code, self.participant.pk, clips[0].pk, second, ballot.counts, self._hold(ballot))
        [(ballot.pk,)] = self.sql.rows(_ADD, *values)
        self.open.append(ballot)

    def discard(self, ballot: OpenBallot) -> None:
        if ballot.started_at:
            statement = (
                "UPDATE judging_ballot SET verdict = %s, started_at = NULL, held_until = NULL WHERE id = %s"
            )
            self.sql.run(statement, Ballot.TAKEN_BACK, ballot.pk)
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
        statement = "UPDATE judging_ballot SET started_at = %s, held_until = %s WHERE id = %s"
        self.sql.run(statement, ballot.started_at, self._hold(ballot), ballot.pk)

    def fill(self, ballot: OpenBallot, verdict: str, details: Mapping[str, float | None]) -> None:
        self.sql.run(_FILL, timezone.now(), verdict, *map(details.get, DETAILS), ballot.pk)
        if ballot.counts:
            self.changes.votes[ballot.clips[0].pk] += 1
            if not ballot.is_held:
                self._load(ballot, 1)
        self.open.remove(ballot)
        self.cast[ballot.code] = ballot.clips


@contextmanager
def ballots_of(participant: Participant) -> Iterator[BallotStore]:
    """It locks the participant's row, so that two tabs take turns. All is committed when the block ends."""
    with transaction.atomic():
        store = BallotStore(participant)
        yield store
        store.changes.save(store.sql)
