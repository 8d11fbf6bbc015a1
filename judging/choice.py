"""Which clip a judge gets next."""

import json
import random
from collections.abc import Collection, Iterator, Mapping

from clips.models import Clip
from judging.quality import control_places
from studies.models import Entrant, Participant
from studies.sql import Columns, Sql

CLIP = Columns(Clip, "c", ("id", "match", "kind", "players", "video", "seconds", "on_show"))
MATCH = "COALESCE(c.match_id, -c.id)"  # as `match_of`

_PLAYED = """
    SELECT s.match_id FROM clips_seat s JOIN studies_entrant e ON e.id = s.entrant_id WHERE e.participant_id = %s"""
_SHOWS_BOT = "AND EXISTS (SELECT 1 FROM clips_appearance a WHERE a.clip_id = c.id AND a.entrant_id = %s)"
_SHOWS_KIND = """
    AND EXISTS (
        SELECT 1 FROM clips_appearance a JOIN studies_entrant e ON e.id = a.entrant_id
        WHERE a.clip_id = c.id AND e.kind = %s
    )"""
# Deals that run at once cannot see each other's loads. Each draws among this many equals, so that they part ways.
_EQUALS = 16

_dice = random.SystemRandom()


def match_of(clip: Clip) -> int:
    """An imported clip has no match, and stands for one of its own."""
    return clip.match_id or -clip.pk


def _in_weighted_order(weights: Mapping[str, float]) -> Iterator[str]:
    left = {key: weight for key, weight in weights.items() if weight > 0}
    while left:
        key = _dice.choices(list(left), list(left.values()))[0]
        del left[key]
        yield key


def _favoured_bot(sql: Sql, participant: Participant) -> int | None:
    if participant.study.protocol.judging.allocation == "even":
        return None
    stored = sql.rows("SELECT allocation FROM judging_standings WHERE study_id = %s", participant.study_id)
    return next(map(int, _in_weighted_order(json.loads(stored[0][0]) if stored else {})), None)


def choose_clip(participant: Participant, seen: Collection[int], sql: Sql | None = None) -> Clip | None:
    """Draw a kind by the study's mix, then take that kind's clip with the fewest ballots.

    `seen` has the match of each of the judge's ballots. Nobody gets a second clip of one match, or a match that
    they played in. A kind that has nothing left for this judge passes its turn. Under adaptive allocation a bot
    is drawn too, and its clips come first.
    """
    sql = sql or Sql()

    def least_loaded(kind: str, condition: str = "", *values: object) -> Clip | None:
        rows = sql.rows(
            f"""SELECT {CLIP}, c.load FROM clips_clip c WHERE c.study_id = %s AND c.kind = %s AND c.on_show
            AND {MATCH} NOT IN ({_PLAYED}) AND {MATCH} NOT IN (0{", %s" * len(seen)}) {condition}
            ORDER BY c.load, c.lot LIMIT {_EQUALS if sql.locks_rows else 1}""",
            *(participant.study_id, kind, participant.pk, *seen, *values),
        )
        least = [row for row in rows if row[-1] == rows[0][-1]]
        return CLIP.instance(random.choice(least)) if least else None

    mix, people_only = dict(participant.study.protocol.judging.mix), Clip.Kind.PERSON_PERSON
    if len(seen) in control_places(participant):
        for kind in _in_weighted_order(mix):
            if kind != people_only and (clip := least_loaded(kind, _SHOWS_KIND, Entrant.Kind.CONTROL.value)):
                return clip
    favoured = _favoured_bot(sql, participant)
    for kind in _in_weighted_order(mix):
        if favoured and kind != people_only and (clip := least_loaded(kind, _SHOWS_BOT, favoured)):
            return clip
        if clip := least_loaded(kind):
            return clip
    return None
