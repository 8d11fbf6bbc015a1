"""Which clip a judge gets next, or which two."""

import json
import random
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from clips.models import Clip, match_key
from judging.quality import control_places, is_older_place
from studies.models import Entrant, Participant
from studies.sql import Sql


class Offer(NamedTuple):
    """What a ballot needs to know of a clip."""

    pk: int
    match: str
    players: int
    video: str
    seconds: float
    on_show: bool
    digest: str

    @classmethod
    def columns(cls, alias: str) -> str:
        return ", ".join([f"{alias}.id", match_key(alias), *(f"{alias}.{name}" for name in cls._fields[2:])])


_PLAYED = """
    SELECT s.match_id FROM clips_seat s JOIN studies_entrant e ON e.id = s.entrant_id WHERE e.participant_id = %s"""
_SHOWS_BOT = "AND EXISTS (SELECT 1 FROM clips_appearance a WHERE a.clip_id = c.id AND a.entrant_id = %s)"
_SHOWS_KIND = """
    AND EXISTS (
        SELECT 1 FROM clips_appearance a JOIN studies_entrant e ON e.id = a.entrant_id
        WHERE a.clip_id = c.id AND e.kind = %s
    )"""
# Listed once, since all of these clips come first in the index, and each would otherwise be looked up.
_OLDER = """
    AND c.id NOT IN (
        SELECT a.clip_id FROM studies_entrant e JOIN clips_appearance a ON a.entrant_id = e.id
        WHERE e.study_id = %s AND e.catching_up
    )"""
# PostgreSQL would turn that join into a scan of every study's appearances. OFFSET keeps it to one look-up an entrant.
_OLDER_ON_POSTGRESQL = """
    AND c.id NOT IN (
        SELECT a.clip_id FROM studies_entrant e,
        LATERAL (SELECT clip_id FROM clips_appearance WHERE entrant_id = e.id OFFSET 0) a
        WHERE e.study_id = %s AND e.catching_up
    )"""
_ALLOCATION = """
    SELECT s.allocation, e.id FROM judging_standings s
    LEFT JOIN studies_entrant e ON e.study_id = s.study_id AND e.catching_up AND e.kind <> 'human'
    WHERE s.study_id = %s"""
_LEAST_LOADED = f"""
    SELECT {Offer.columns("c")}, c.load FROM clips_clip c
    WHERE c.study_id = %s AND c.kind = %s AND c.pool = %s AND c.on_show
    AND COALESCE(c.match_id, 0) NOT IN ({_PLAYED}) AND {match_key("c")} NOT IN"""
# Deals that run at once cannot see each other's loads. Each draws among this many equals, so that they part ways.
_EQUALS = 16
_BOT, _PERSON = Clip.Kind.BOT_BOT.value, Clip.Kind.PERSON_PERSON.value
# The kinds of the two one-player clips that make each kind of ballot.
_HALVES = {_BOT: (_BOT, _BOT), Clip.Kind.BOT_PERSON.value: (_BOT, _PERSON), _PERSON: (_PERSON, _PERSON)}

_dice = random.SystemRandom()


def _in_weighted_order(weights: Mapping[str, float]) -> Iterator[str]:
    left = {key: weight for key, weight in weights.items() if weight > 0}
    while left:
        key = _dice.choices(list(left), list(left.values()))[0]
        del left[key]
        yield key


def _favoured_bot(sql: Sql, participant: Participant, older: bool) -> int | None:
    if participant.study.protocol.judging.allocation == "even":
        return None
    stored = sql.rows(_ALLOCATION, participant.study_id)
    barred = {new for _, new in stored if older}
    drawn = map(int, _in_weighted_order(json.loads(stored[0][0]) if stored else {}))
    return next((bot for bot in drawn if bot not in barred), None)


class _Shelf:
    """The clips that one judge may still be shown. If `older`, only those without an entrant that is catching up."""

    def __init__(self, sql: Sql, participant: Participant, seen: Collection[str], older: bool) -> None:
        self._sql, self._participant, self._seen, self._older = sql, participant, seen, older

    def _candidates(
        self, kind: str, pool: str, beside: str, condition: str, *values: object
    ) -> list[tuple[Any, ...]]:
        if self._older:
            condition += _OLDER_ON_POSTGRESQL if self._sql.is_postgresql else _OLDER
            values = (*values, self._participant.study_id)
        return self._sql.rows(
            f"""{_LEAST_LOADED} (%s{", %s" * len(self._seen)}) {condition}
            ORDER BY c.load, c.lot LIMIT {_EQUALS if self._sql.locks_rows else 1}""",
            *(self._participant.study_id, kind, pool, self._participant.pk, beside, *self._seen, *values),
        )

    def _least_loaded(
        self, kind: str, pool: str, beside: str, condition: str, *values: object
    ) -> Offer | None:
        rows = self._candidates(kind, pool, beside, condition, *values)
        least = [row for row in rows if row[-1] == rows[0][-1]]
        return Offer(*random.choice(least)[:-1]) if least else None

    def take(self, kind: str, condition: str = "", *values: object) -> list[Offer]:
        """The clips of one ballot, or none. Of two clips, a bot's must meet the condition."""
        protocol = self._participant.study.protocol
        if not protocol.clips.paired:
            return [clip] if (clip := self._least_loaded(kind, "", "", condition, *values)) else []
        one, other = _HALVES[kind]
        # The map is drawn without regard to the kind, so that it says nothing of who is playing.
        for pool in _dice.sample(protocol.matches.maps, len(protocol.matches.maps)):
            first = self._least_loaded(one, pool, "", condition, *values)
            if first and (second := self._least_loaded(other, pool, first.match, "")):
                return _dice.sample([first, second], 2)
        return []


def choose_clips(
    participant: Participant, dealt: int, seen: Collection[str], sql: Sql | None = None
) -> list[Offer]:
    """Draw a kind by the study's mix, then take that kind's clip with the fewest ballots, or two such clips.

    The judge has been `dealt` so many ballots, whose matches are `seen`. Nobody gets a second clip of one match, or
    a match that they played in. A kind that has nothing left for this judge passes its turn. Under adaptive
    allocation a bot is drawn too, and its clips come first. Some places are kept for a control, and some for older
    entrants, as long as there are such clips.
    """
    sql, mix = sql or Sql(), dict(participant.study.protocol.judging.mix)
    tried = (True, False) if is_older_place(participant, dealt) else (False,)
    shelves = {older: _Shelf(sql, participant, seen, older) for older in tried}
    for shelf in shelves.values() if dealt in control_places(participant) else ():
        for kind in _in_weighted_order(mix):
            if kind != _PERSON and (clips := shelf.take(kind, _SHOWS_KIND, Entrant.Kind.CONTROL.value)):
                return clips
    for older, shelf in shelves.items():
        favoured = _favoured_bot(sql, participant, older)
        for kind in _in_weighted_order(mix):
            if favoured and kind != _PERSON and (clips := shelf.take(kind, _SHOWS_BOT, favoured)):
                return clips
            if clips := shelf.take(kind):
                return clips
    return []
