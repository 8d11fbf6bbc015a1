"""Compares a study's participants with Prolific's own export of its submissions."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scoring.cells import keyword
from scoring.tables import Schema, read_table
from studies.models import Recruit, Study

COLUMNS: Schema = {
    "participant id": ("prolific pid", "prolific id"),
    "status": (),
    "completion code": ("entered code",),
}
_SUBMITTED = ("approved", "awaitingreview", "partiallyapproved")


class Mismatch(NamedTuple):
    panel_id: str
    problem: str


def _problems(study: Study, recruit: Recruit | None, status: str, code: str) -> Iterator[str]:
    submitted, said = keyword(status) in _SUBMITTED, f"is {status.lower()} on Prolific"
    if recruit is None:
        if code.upper() == study.protocol.recruitment.codes.no_consent.upper():
            yield from [f"{said}, but declined to take part"] if submitted else []
        elif submitted:
            yield f"{said}, but is not known here: they never consented, withdrew, or their id has been erased"
        return
    outcome = recruit.participant.outcome
    if submitted != (outcome == "finished"):
        yield f"{said}, but here: {outcome.replace('_', ' ') or 'did not finish'}"
    given = getattr(study.protocol.recruitment.codes, outcome, "")
    if code and keyword(code) != keyword(given) and (submitted or given):
        yield f"entered the code {code}, but was given {given or 'none'}"


def mismatches(study: Study, export: Path) -> list[Mismatch]:
    table = read_table(export, COLUMNS)
    table.require("participant id", "status")
    recruits = {recruit.panel_id: recruit for recruit in study.recruits.select_related("participant")}
    rows = table.records()
    found = [
        Mismatch(row["participant id"], problem)
        for row in rows
        for problem in _problems(
            study, recruits.get(row["participant id"]), row["status"], row.get("completion code", "")
        )
    ]
    unlisted = sorted(recruits.keys() - {row["participant id"] for row in rows})
    return found + [
        Mismatch(each, "took part, but is not in the export: perhaps a preview") for each in unlisted
    ]
