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
from judging.staging import Progress as Progress
from judging.staging import staging
from judging.standings import mark_stale
from judging.verdicts import on_one_player
from studies.models import Entrant, Study
from studies.roster import enter_imported, not_yet_entered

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


def quiet(stage: str, share: float) -> None:
    pass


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
    study: Study, table: str, rows: list[records.Row], held: Iterable[records.Row], withdrawn: set[str]
) -> list[records.Row]:
    """A study's own export may come back with rows added. Its own rows must not be stored a second time."""
    ours = {*study.participants.values_list("code", flat=True)}
    gone = {Entrant.PERSON_PREFIX + code for code in withdrawn}

    def identity(row: records.Row) -> tuple[str, ...]:
        return tuple(row.get(column, "") for column in _IDENTITY[table])

    ours &= {row["judge"] for row in rows}
    own = {identity(row) for row in held if row.get("judge") in ours} if ours else set()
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
    study: Study,
    table: str,
    rows: list[records.Row],
    own: Iterable[records.Row],
    check: Callable[[list[records.Row]], object],
    progress: Progress,
) -> int:
    """`own` gives the rows that the site gathered itself, and `check` raises if the new ones contradict any."""
    with staging(study, progress) as stage:
        progress("Comparing with what the study holds", 0.2)
        seen = set(study.withdrawals.values_list("code", flat=True))
        rows = _not_yet_held(study, table, rows, own, seen)
        sides = ("player1", "player2") if table == "votes" else ()
        players = sorted({(row[side], row[f"{side}_kind"]) for row in rows for side in sides if row[side]})
        missing = not_yet_entered(study, [("", players)])
        known = set(study.imported_rows.filter(table=table).values_list("key", flat=True))
        new = {key: cells for key, cells in _keyed(rows) if key not in known}
        try:
            check(list(new.values()))
        except InputError as error:
            raise InputError(
                f"The file contradicts what the study holds already. Counting the file's new rows first: {error}"
            ) from error
        stage.write(table, new, lambda share: progress(f"Storing the {table}", 0.5 + share / 2))
        stage.enter_people([name for name, kind in missing if kind == Entrant.Kind.HUMAN])
        while True:
            with transaction.atomic():
                Study.hold(study.pk)
                if not (gone := set(study.withdrawals.values_list("code", flat=True)) - seen):
                    for name, kind in missing:
                        if kind != Entrant.Kind.HUMAN:
                            enter_imported(study, name, kind)
                    stage.show()
                    mark_stale(study)
                    return len(new)
            for code in gone:  # who withdrew meanwhile, perhaps before their rows were written
                erase_person(study, code, rows_about(study, code))
            seen |= gone


def import_votes(study: Study, path: Path, progress: Progress = quiet) -> Imported:
    if not study.protocol.gives_humanness:
        raise InputError(
            f"The study {study.slug} asks for a {study.protocol.judging.question} and gives no humanness score, "
            "so it takes no votes. `humanness score` reads a table of verdicts without a study, and "
            "`humanness rank` one of choices."
        )
    progress("Reading the file", 0.05)
    rows, former, warnings = read_vote_rows(path)
    warnings = [*warnings, *_without_panel_ids(study, rows)]
    rows = _without_former(study, "votes", rows, former, warnings)
    added = _store(
        study,
        "votes",
        rows,
        records.ballot_and_guess_rows(study),
        lambda new: votes_from_rows(chain(new, records.vote_rows(study))),
        progress,
    )
    if not study.protocol.scoring.fpa_weight and any(row["assessment"] == "fpa" for row in rows):
        warnings = [
            *warnings,
            "The study's scoring.fpa_weight is 0, so first-person votes are shown but do not enter H.",
        ]
    return Imported(added, warnings)


def import_answers(study: Study, path: Path, progress: Progress = quiet) -> Imported:
    progress("Reading the file", 0.05)
    instruments = study.questionnaires
    answers = read_answers(path, instruments)
    rows = answers.rows()
    warnings = [*answers.reading.left_out(), *answers.warnings, *_without_panel_ids(study, rows)]
    former = [row | cells for row, cells in zip(rows, answers.formerly, strict=False)]
    rows = _without_former(study, "answers", rows, former, warnings)
    added = _store(
        study,
        "answers",
        rows,
        records.answer_rows(study),
        lambda new: answers_from_rows(chain(new, records.answer_rows(study)), instruments),
        progress,
    )
    return Imported(added, warnings)


def _naming(code: str) -> Q:
    name = Entrant.PERSON_PREFIX + code
    return Q(cells__judge=code) | Q(cells__opponent=name) | Q(cells__player1=name) | Q(cells__player2=name)


def rows_about(study: Study, code: str) -> Q:
    """Narrows `erase_person` down, so that it need not read every row while it holds the database's lock."""
    shown = study.table_imports.filter(shown=True)  # one that is under way looks for withdrawals by itself
    searched = list(shown.values_list("pk", flat=True))
    found = ImportedRow.written.filter(_naming(code), study=study).values_list("pk", flat=True)
    return Q(pk__in=list(found)) | Q(origin__in=shown.exclude(pk__in=searched))


def erase_person(study: Study, code: str, among: Q) -> None:
    """Imported rows that are by them or about them. A verdict on the other player of a clip stays."""
    rows = ImportedRow.written.filter(among)
    name = Entrant.PERSON_PREFIX + code
    rows.filter(cells__judge=code).delete()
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
