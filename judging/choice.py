"""Which clip a judge gets next, or which two."""

import json
import random
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from clips.models import Clip, match_key
from judging.pairings import PEOPLE, Pair, in_order_of_need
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
_UNSEEN = f"""
    c.study_id = %s AND c.cut = %s AND c.on_show
    AND COALESCE(c.match_id, 0) NOT IN ({_PLAYED}) AND {match_key("c")} NOT IN"""
_LEAST_LOADED = f"""
    SELECT {Offer.columns("c")}, c.load FROM clips_clip c WHERE c.kind = %s AND c.pool = %s AND {_UNSEEN}"""
_BOTS = "SELECT id, kind FROM studies_entrant WHERE study_id = %s AND kind <> 'human' AND retired_at IS NULL"
_POOLS_OF_PEOPLE = f"SELECT DISTINCT c.pool FROM clips_clip c WHERE c.kind = %s AND {_UNSEEN}"
# CROSS JOIN makes SQLite start from the bot's own clips.
_POOLS_OF_BOT = f"""
    SELECT DISTINCT c.pool FROM clips_appearance a CROSS JOIN clips_clip c
    WHERE a.entrant_id = %s AND c.id = a.clip_id AND {_UNSEEN}"""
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
        self._cut = participant.study.protocol.cut_of(participant.condition)

    def _unseen(self, beside: str) -> tuple[str, tuple[object, ...]]:
        """The end of `_UNSEEN`, and its values."""
        judge = self._participant
        return f"(%s{', %s' * len(self._seen)})", (judge.study_id, self._cut, judge.pk, beside, *self._seen)

    def _candidates(
        self, kind: str, pool: str, beside: str, condition: str, *values: object
    ) -> list[tuple[Any, ...]]:
        if self._older:
            condition += _OLDER_ON_POSTGRESQL if self._sql.is_postgresql else _OLDER
            values = (*values, self._participant.study_id)
        matches, unseen = self._unseen(beside)
        return self._sql.rows(
            f"""{_LEAST_LOADED} {matches} {condition}
            ORDER BY c.load, c.lot LIMIT {_EQUALS if self._sql.locks_rows else 1}""",
            *(kind, pool, *unseen, *values),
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

    def _of_side(self, side: int, pool: str, beside: str) -> Offer | None:
        if side == PEOPLE:
            return self._least_loaded(_PERSON, pool, beside, "")
        return self._least_loaded(_BOT, pool, beside, _SHOWS_BOT, side)

    def _pools(self, side: int) -> set[str]:
        matches, unseen = self._unseen("")
        query, whose = (_POOLS_OF_PEOPLE, _PERSON) if side == PEOPLE else (_POOLS_OF_BOT, side)
        return {pool for (pool,) in self._sql.rows(f"{query} {matches}", whose, *unseen)}

    def take_pair(self, with_control: bool, just_dealt: list[Pair]) -> list[Offer]:
        """For a forced choice: clips of two entrants from one pool, or none. It adds their pair to `just_dealt`."""
        bots = dict(self._sql.rows(_BOTS, self._participant.study_id))
        controls = {bot for bot, kind in bots.items() if with_control and kind == Entrant.Kind.CONTROL}
        pairs = in_order_of_need(self._sql, self._participant, [PEOPLE, *bots], just_dealt)
        pools = cache(self._pools)
        for pair in sorted(pairs, key=controls.isdisjoint) if controls else pairs:
            shared = list(pools(pair[0]) & pools(pair[1]))
            for pool in _dice.sample(shared, len(shared)):
                # Either way round, since the first one's clip may be of the only match that the other has left.
                for one, other in _dice.sample([pair, pair[::-1]], 2):
                    first = self._of_side(one, pool, "")
                    if first and (second := self._of_side(other, pool, first.match)):
                        just_dealt.append(pair)
                        return _dice.sample([first, second], 2)
        return []


def choose_clips(
    participant: Participant,
    dealt: int,
    seen: Collection[str],
    sql: Sql | None = None,
    just_dealt: list[Pair] | None = None,
) -> list[Offer]:
    """Draw a kind by the study's mix, then take that kind's clip with the fewest ballots, or two such clips.

    The judge has been `dealt` so many ballots, whose matches are `seen`. Nobody gets a second clip of one match, or
    a match that they played in. A kind that has nothing left for this judge passes its turn. Under adaptive
    allocation a bot is drawn too, and its clips come first. Some places are kept for a control, and some for older
    entrants, as long as there are such clips. A forced choice goes by `judging.pairings` instead.
    """
    sql, mix = sql or Sql(), dict(participant.study.protocol.judging.mix)
    if participant.study.protocol.is_choice:
        shelf = _Shelf(sql, participant, seen, older=False)
        return shelf.take_pair(dealt in control_places(participant), [] if just_dealt is None else just_dealt)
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
