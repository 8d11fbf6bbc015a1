"""Compares a study's participants with Prolific's own export of its submissions."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from humanness.scoring.errors import InputError, quote
from humanness.scoring.tables.cells import is_missing, keyword
from humanness.scoring.tables.reader import Schema, read_table
from studies.models import Recruit, Study
from studies.recruits import Entry, former

COLUMNS: Schema = {
    "participant id": ("prolific pid", "prolific id"),
    "status": (),
    "completion code": ("entered code",),
}
_SUBMITTED = ("approved", "awaitingreview", "partiallyapproved")
_NO_CODE = "nocode"  # what Prolific writes for someone who submitted without one


class Mismatch(NamedTuple):
    panel_id: str
    problem: str


class _Known(NamedTuple):
    outcome: str
    withdrew: bool = False


def _find(study: Study, recruits: dict[str, Recruit], who: str) -> _Known | None:
    """By the id as it is written first, since two that differ only in case may both be stored."""
    for spelling in dict.fromkeys((who, who.casefold())):
        if recruit := recruits.get(spelling):
            return _Known(recruit.participant.outcome)
        if left := former(study, Entry(spelling).token(study)):
            return _Known(left.outcome, withdrew=True)
    alike = (each for known, each in recruits.items() if known.casefold() == who.casefold())
    return next((_Known(each.participant.outcome) for each in alike), None)


def _problems(study: Study, known: _Known | None, status: str, code: str) -> Iterator[str]:
    submitted, said = keyword(status) in _SUBMITTED, f"is {status.lower()} on Prolific"
    codes = study.protocol.recruitment.codes
    if known is None:
        if submitted and code and keyword(code) == keyword(codes.no_consent):
            yield f"{said}, but declined to take part"
        elif submitted:
            yield f"{said}, but is not known here: they never consented, or their id has been erased"
        return
    outcome, withdrew = known
    if submitted != (outcome == "finished"):
        here = outcome.replace("_", " ") or "did not finish"
        yield f"{said}, but here: {here}{', and withdrew' if withdrew else ''}"
    given = getattr(codes, outcome, codes.no_consent if withdrew else "")
    if code and keyword(code) != keyword(given) and (submitted or given):
        yield f"entered the code {code}, but was given {given or 'none'}"


def _submissions(export: Path) -> Iterator[tuple[str, str, str]]:
    """Each one's participant id, status and code."""
    table = read_table(export, COLUMNS)
    table.require("participant id", "status")
    for index, row in enumerate(table.records()):
        for column in ("participant id", "status"):
            if is_missing(row[column]):
                raise table.error(
                    index, column, f"every submission has one, and {quote(row[column])} is none."
                )
        code = row.get("completion code", "")
        yield (
            row["participant id"],
            row["status"],
            "" if is_missing(code) or keyword(code) == _NO_CODE else code,
        )


def mismatches(study: Study, export: Path) -> list[Mismatch]:
    if not study.protocol.has_panel:
        raise InputError(f"The study {study.slug} does not recruit on a panel, so it has no ids to compare.")
    recruits = {each.panel_id: each for each in study.recruits.select_related("participant")}
    rows = list(_submissions(export))
    found = [
        Mismatch(who, problem)
        for who, status, code in rows
        for problem in _problems(study, _find(study, recruits, who), status, code)
    ]
    claims = Counter(who.casefold() for who, status, _ in rows if keyword(status) in _SUBMITTED)
    found += [
        Mismatch(who, f"has {count} submissions to be paid") for who, count in claims.items() if count > 1
    ]
    listed = {who.casefold() for who, _, _ in rows}
    for who in sorted(who for who in recruits if who.casefold() not in listed):
        why = "they came during the pilot" if recruits[who].participant.pilot else "perhaps a preview"
        found.append(Mismatch(who, f"took part, but is not in the export: {why}"))
    return found
