"""Writes votes.csv and judgements.csv in one pass.

Most of a line is the same for every vote with one clip and one verdict. That part is written once, as a pattern with
a gap for each cell that is the vote's own.
"""

import csv
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import IO, Any

from django.db.models import TextField
from django.db.models.functions import Cast

from humanness.scoring.tables.cells import guard
from humanness_site.workflows.export_columns import tables
from judging import records
from judging.forms import WATCHING
from judging.models import Tell
from judging.verdicts import on_one_player
from studies.models import Study

DETAILS = ("confidence", "cast_at", *WATCHING)
_TELL = ("reason", "words", "moment")
_NO_TELL = ("",) * len(_TELL)
_PATTERNS = 100_000  # that are remembered
# The line of votes.csv, the clip, and for each player their place on screen and their line of judgements.csv.
_Patterns = tuple[str, str, list[tuple[int, str]]]


def cell(value: Any) -> Any:
    if isinstance(value, str):
        return guard(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return round(value, 3) if isinstance(value, float) else value


class _Echo:
    """A file for `csv.writer`, whose `writerow` then gives the line."""

    write = str


_line = csv.writer(_Echo()).writerow


@lru_cache(_PATTERNS, typed=True)
def _text(value: Any) -> str:
    """As it stands between two commas."""
    return str(_line([cell(value), ""])).removesuffix(",\r\n")


def _pattern(columns: Sequence[str], row: Mapping[str, Any], gaps: Sequence[str]) -> str:
    """The gaps are filled in the order of the columns."""
    return (
        ",".join(["%s" if name in gaps else _text(row.get(name)).replace("%", "%%") for name in columns])
        + "\r\n"
    )


def _tells(study: Study) -> dict[tuple[str, str, int], tuple[str, ...]]:
    names = ("ballot__participant__code", "ballot__clip__code", "ballot__second__code", "position")
    tells = Tell.objects.filter(ballot__participant__study=study).values_list(*names, *_TELL)
    return {
        (judge, f"{first}+{second}" if second else first, position): tuple(map(_text, said))
        for judge, first, second, position, *said in tells.iterator()
    }


def _votes(study: Study, authors: Mapping[str, str]) -> Iterator[tuple[_Patterns, str, tuple[Any, ...]]]:
    """Every vote that counts, in the order of `records.vote_rows`, with its judge and its details."""
    votes, judgements = (list(tables(study)[name][1]) for name in ("votes.csv", "judgements.csv"))

    maps = dict(study.matches.values_list("code", "map"))
    maps |= study.clips.exclude(source_group="").values_list("code", "source_group")

    def patterns(vote: records.Row) -> _Patterns:
        where = {
            "map": maps.get(vote.get("clip", ""))
            or maps.get(vote.get("match") or vote.get("player1_match", ""))
        }
        by = {f"{side}_author": authors.get(vote.get(side, "")) for side in ("player1", "player2")}
        players = []
        for column in (1, 2) if vote.get("player2") else (1,):
            judgement = {
                "assessment": vote.get("assessment"),
                "match": vote.get(f"player{column}_match") or vote.get("match"),
                "clip": vote.get(f"clip{column}") or vote.get("clip"),
                "position": column,
                "player": vote[f"player{column}"],
                "kind": vote[f"player{column}_kind"],
                "verdict": (verdict := on_one_player(vote["verdict"], column)),
                "called_human": int(verdict == "human"),
            }
            place = int(vote.get(f"position{column}", 0))
            players.append(
                (place, _pattern(judgements, judgement | where, ("judge", "confidence", *_TELL, "condition")))
            )
        return (
            _pattern(votes, vote | by | where, ("judge", *DETAILS, "condition")),
            vote.get("clip", ""),
            players,
        )

    said = records.describer(study)

    @lru_cache(_PATTERNS)
    def of_ballot(clip: int, second: int | None, verdict: str) -> _Patterns | None:
        return patterns({"assessment": "tpa", **cells}) if (cells := said(clip, second, verdict)) else None

    # As text, both databases give the time in UTC. Making a datetime of it would cost as much as all the rest.
    fields = ("clip", "second", "verdict", "participant__code", "confidence", Cast("cast_at", TextField()))
    ballots = records.counted_ballots(study).values_list(*fields, *WATCHING)
    if not study.protocol.gives_humanness:
        ballots = ballots.none()
    for clip, second, verdict, judge, confidence, at, watched, replays, stalls, hidden in ballots.iterator():
        if found := of_ballot(clip, second, verdict):
            details = (
                "" if confidence is None else confidence,
                f"{at[:10]}T{at[11:19]}+00:00",
                "" if watched is None else round(watched, 3),
                "" if replays is None else replays,
                "" if stalls is None else stalls,
                "" if hidden is None else hidden,
            )
            yield found, judge, details

    of_row = lru_cache(_PATTERNS)(lambda cells: patterns(dict(cells)))
    blank = ("",) * (len(DETAILS) - 1)
    for rows in (
        records.guess_rows(records.counted_guesses(study), "confidence"),
        records.imported_rows(study, "votes"),
    ):
        for row in rows:
            judge, confidence = row.pop("judge", ""), row.pop("confidence", None)
            yield of_row(tuple(row.items())), judge, (_text(confidence), *blank)


def write_votes(
    study: Study,
    authors: Mapping[str, str],
    conditions: Mapping[str, str],
    votes: IO[str],
    judgements: IO[str],
) -> int:
    """`authors` is by the names of builds, and `conditions` by judges' codes. Returns how many votes there are."""
    for name, file in (("votes.csv", votes), ("judgements.csv", judgements)):
        file.write(_line(tables(study)[name][1]))
    tells, count, has_conditions = _tells(study), 0, bool(study.protocol.conditions)
    for (line, clip, players), judge, details in _votes(study, authors):
        who: tuple[Any, ...] = (_text(judge),)
        last = (_text(conditions.get(judge)),) if has_conditions else ()
        votes.write(line % (who + details + last))
        who += details[:1]
        for place, judgement in players:
            tell = tells.get((judge, clip, place), _NO_TELL) if tells else _NO_TELL
            judgements.write(judgement % (who + tell + last))
        count += 1
    _text.cache_clear()  # it holds judges' words
    return count
