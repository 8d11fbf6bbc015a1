"""Votes and answers that were gathered elsewhere. An import is all or nothing, and a repeat changes nothing."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from django.db import transaction

from accounts.codes import digest
from judging import records
from judging.models import ImportedRow
from judging.standings import mark_stale
from scoring.answers import answers_from_rows, read_answers
from scoring.errors import InputError
from scoring.votes import read_vote_rows, votes_from_rows
from studies.models import Study
from studies.roster import enter_imported


@dataclass(frozen=True)
class Imported:
    added: int
    warnings: list[str]


def _store(
    study: Study, table: str, rows: list[records.Row], check: Callable[[list[records.Row]], object]
) -> int:
    Study.objects.select_for_update().get(pk=study.pk)
    known = set(study.imported_rows.filter(table=table).values_list("key", flat=True))
    # Rows without a judge may be alike and still be different votes, so they are numbered.
    alike: Counter[str] = Counter()
    new = {}
    for row in rows:
        cells = {name: cell.replace("\x00", "") for name, cell in row.items() if cell}
        alike[text := json.dumps(cells, sort_keys=True)] += 1
        if (key := digest(f"{alike[text]} {text}")) not in known:
            new[key] = cells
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
    rows, warnings = read_vote_rows(path)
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
    with transaction.atomic():
        added = _store(
            study,
            "answers",
            answers.rows(),
            lambda new: answers_from_rows(chain(new, records.answer_rows(study)), instruments),
        )
    return Imported(added, answers.warnings)
