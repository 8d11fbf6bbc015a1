"""Votes and answers that were gathered elsewhere. An import is all or nothing, and a repeat changes nothing."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from django.db import transaction
from django.db.models import Q

from accounts.codes import digest
from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.answers import answers_from_rows, read_answers
from humanness.scoring.votes.table import read_vote_rows, votes_from_rows
from judging import records
from judging.models import ImportedRow
from judging.standings import mark_stale
from judging.verdicts import on_one_player
from studies.models import Entrant, Participant, Study
from studies.roster import enter_imported

_PROLIFIC_ID = re.compile(r"[0-9a-f]{24}", re.IGNORECASE)
# What makes a row the same as one that the site gathered itself.
_IDENTITY = {
    "votes": ("assessment", "judge", "match", "player1", "player2", "verdict", "clip"),
    "answers": ("judge", "trial", "opponent", "item", "value"),
}


@dataclass(frozen=True)
class Imported:
    added: int
    warnings: list[str]


def _without_panel_ids(study: Study, rows: list[records.Row]) -> list[str]:
    """Put participants' codes in place of their Prolific ids, which a survey tool was handed too. Gives warnings."""
    if study.protocol.recruitment.panel != "prolific":
        return []
    codes = {
        who.casefold(): code for who, code in study.recruits.values_list("panel_id", "participant__code")
    }
    strangers = set()
    for row in rows:
        row["judge"] = codes.get(row["judge"].casefold(), row["judge"])
        for column in ("judge", "value"):
            if _PROLIFIC_ID.fullmatch(cell := row.get(column, "")):
                row[column] = codes.get(cell.casefold(), cell)
                strangers |= {cell} & {row[column]}
    if not strangers:
        return []
    return [
        f"{len(strangers)} of the file's ids look like Prolific's, but belong to no participant here. They are "
        "stored as they are: exports will show them, and the retention period does not erase them."
    ]


def _not_yet_held(
    study: Study, table: str, rows: list[records.Row], held: Iterable[records.Row]
) -> list[records.Row]:
    """A study's own export may come back with rows added. Its own rows must not be stored a second time."""
    ours = {*study.participants.values_list("code", flat=True)}
    withdrawn = {*study.withdrawals.values_list("code", flat=True)}
    gone = {Entrant.PERSON_PREFIX + code for code in withdrawn}

    def identity(row: records.Row) -> tuple[str, ...]:
        return tuple(row.get(column, "") for column in _IDENTITY[table])

    own = {identity(row) for row in held if row.get("judge") in ours}
    return [
        row
        for row in rows
        if identity(row) not in own
        and row["judge"] not in withdrawn
        and not gone & {row.get("player1"), row.get("player2")}
    ]


def _keyed(rows: list[records.Row]) -> Iterator[tuple[str, records.Row]]:
    # Rows without a judge may be alike and still be different votes, so they are numbered.
    alike: Counter[str] = Counter()
    for row in rows:
        cells = {name: cell.replace("\x00", "") for name, cell in row.items() if cell}
        alike[text := json.dumps(cells, sort_keys=True)] += 1
        yield digest(f"{alike[text]} {text}"), cells


def _without_former(
    study: Study, table: str, rows: list[records.Row], former: list[records.Row], warnings: list[str]
) -> list[records.Row]:
    """`former` holds the same rows as release 0.1.0 stored them, where it overlooked the judge's column."""
    if not former:
        return rows
    _without_panel_ids(study, former)
    known = set(study.imported_rows.filter(table=table).values_list("key", flat=True))
    new = [row for row, (key, _) in zip(rows, _keyed(former), strict=True) if key not in known]
    if len(new) < len(rows):
        warnings.append(
            f"The study already holds {len(rows) - len(new):,} of these {table} without the judges' ids, so they "
            "are not added again. If they are other people's, head the column of ids 'judge', and import again."
        )
    return new


def _store(
    study: Study, table: str, rows: list[records.Row], check: Callable[[list[records.Row]], object]
) -> int:
    Study.hold(study.pk)
    known = set(study.imported_rows.filter(table=table).values_list("key", flat=True))
    new = {key: cells for key, cells in _keyed(rows) if key not in known}
    try:
        check(list(new.values()))
    except InputError as error:
        raise InputError(
            f"The file contradicts what the study holds already. Counting the file's new rows first: {error}"
        ) from error
    ImportedRow.objects.bulk_create(
        (ImportedRow(study=study, table=table, key=key, cells=cells) for key, cells in new.items()),
        batch_size=1000,
    )
    mark_stale(study)
    return len(new)


def import_votes(study: Study, path: Path) -> Imported:
    rows, former, warnings = read_vote_rows(path)
    warnings = [*warnings, *_without_panel_ids(study, rows)]
    rows = _without_former(study, "votes", rows, former, warnings)
    rows = _not_yet_held(study, "votes", rows, records.ballot_and_guess_rows(study))
    players = {
        (row[side], row[f"{side}_kind"]) for row in rows for side in ("player1", "player2") if row[side]
    }
    with transaction.atomic():
        for name, kind in sorted(players):
            enter_imported(study, name, kind)
        added = _store(
            study, "votes", rows, lambda new: votes_from_rows(chain(new, records.vote_rows(study)))
        )
    if not study.protocol.scoring.fpa_weight and any(row["assessment"] == "fpa" for row in rows):
        warnings = [
            *warnings,
            "The study's scoring.fpa_weight is 0, so first-person votes are shown but do not enter H.",
        ]
    return Imported(added, warnings)


def import_answers(study: Study, path: Path) -> Imported:
    instruments = study.questionnaires
    answers = read_answers(path, instruments)
    rows = answers.rows()
    warnings = [*answers.reading.left_out(), *answers.warnings, *_without_panel_ids(study, rows)]
    former = [row | cells for row, cells in zip(rows, answers.formerly, strict=False)]
    rows = _without_former(study, "answers", rows, former, warnings)
    rows = _not_yet_held(study, "answers", rows, records.answer_rows(study))
    with transaction.atomic():
        added = _store(
            study,
            "answers",
            rows,
            lambda new: answers_from_rows(chain(new, records.answer_rows(study)), instruments),
        )
    return Imported(added, warnings)


def erase_person(participant: Participant) -> None:
    """Imported rows that are by them or about them. A verdict on the other player of a clip stays."""
    rows, name = participant.study.imported_rows, participant.name
    rows.filter(cells__judge=participant.code).delete()
    rows.filter(table="answers", cells__opponent=name).delete()
    for row in rows.filter(Q(cells__player1=name) | Q(cells__player2=name), table="votes"):
        cells, other = row.cells, 2 if row.cells["player1"] == name else 1
        if cells.get(f"player{other}", name) == name:
            row.delete()
            continue
        row.cells = {key: cell for key, cell in cells.items() if not key.startswith("player")} | {
            "player1": cells[f"player{other}"],
            "player1_kind": cells[f"player{other}_kind"],
            "verdict": on_one_player(cells["verdict"], other),
        }
        if own_match := cells.get(f"player{other}_match"):
            row.cells["player1_match"] = own_match
        row.save(update_fields=["cells"])
