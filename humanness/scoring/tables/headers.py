"""Finding a table's header, the rows that survey tools put under it, and which tool wrote it."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np

from humanness.scoring.errors import InputError
from humanness.scoring.tables.cells import keyword, number, tidy
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.files import Sheet, Source, open_sheets, unreadable

QUALTRICS, SURVEYMONKEY, JSPSYCH, MTURK = "Qualtrics", "SurveyMonkey", "jsPsych", "Mechanical Turk"

_SEARCH = 50
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
_PREFIXED = re.compile(r"(input|answer)[._](?!\d+$)(.+)", re.IGNORECASE | re.DOTALL)
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")
# What SurveyMonkey writes under a question that has no rows.
_NO_ROW = ("", "response", "openendedresponse")


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    columns: list[Column]  # Without cells.
    depth: int  # The number of rows above the first row of data.
    tool: str


def read_header(path: Source, known: Mapping[str, str]) -> Header:
    """`known` gives, for each keyword that is expected in the header, the column that it stands for."""
    sheet, top, head = _find(path, known)
    cells, below = [tidy(cell) for cell in head[top]], head[top + 1 :]
    columns = [Column(cell, [], np.zeros(0, np.int32), place) for place, cell in enumerate(cells)]
    tool, extra = _tool(cells), 0
    if found := _qualtrics_rows(columns, below):
        tool, (columns, extra) = QUALTRICS, found
    elif _has_second_header(cells, below):
        tool = SURVEYMONKEY if _is_surveymonkey(cells, below) else tool
        columns, extra = _joined(columns, _padded(below[0], len(cells))), 1
    elif tool == MTURK:
        columns = [_unprefixed(column) for column in columns]
    return Header(sheet, columns, top + 1 + extra, tool)


def _find(path: Source, known: Mapping[str, str]) -> tuple[Sheet, int, list[list[str]]]:
    """The header is the row, under any separator or on any sheet, with the most known names, then cells."""
    best: tuple[Sheet, int, list[list[str]]] | None = None
    best_merit, fault = (0, 0), None
    for sheet in open_sheets(path):
        head: list[list[str]] = []
        try:
            head.extend(islice(sheet.rows(), _SEARCH))
        except csv.Error as error:  # Below a header, the fault is met again when the rows are read.
            fault = fault or unreadable(path, len(head) + 1, error)
        for index, row in enumerate(head):
            words = [keyword(cell) for cell in row if cell.strip()]
            hits, width = len({known[word] for word in words if word in known}), len(words)
            # Under a header, a row with as many known names repeats it. One stray name is only an answer.
            below_best = best is not None and best[0] is sheet
            is_data = hits == best_merit[0] > 1 or (hits == 1 and width <= best_merit[1])
            if (hits, width) > best_merit and not (below_best and is_data):
                best, best_merit = (sheet, index, head), (hits, width)
            if _tool(row) or _has_second_header(row, head[index + 1 :]):
                break
    if best is None:
        raise fault or InputError(f"{path} is empty.")
    return best


def _tool(cells: Sequence[str]) -> str:
    words = {keyword(cell) for cell in cells}
    if "responseid" in words and words & {"startdate", "recordeddate"}:
        return QUALTRICS
    if {"respondentid", "collectorid"} <= words:
        return SURVEYMONKEY
    if "trialtype" in words and words & {"trialindex", "timeelapsed", "internalnodeid"}:
        return JSPSYCH
    prefixes = {tidy(cell)[:6] for cell in cells if _PREFIXED.fullmatch(tidy(cell))}
    if prefixes and (words & {"hitid", "assignmentid", "workerid"} or {"Input.", "Answer"} <= prefixes):
        return MTURK
    return ""


def _padded(row: Sequence[str], width: int) -> list[str]:
    return [*map(tidy, row), *[""] * width][:width]


def _qualtrics_rows(columns: list[Column], below: list[list[str]]) -> tuple[list[Column], int] | None:
    """Qualtrics follows the header with each question's wording and, in CSV, with a row of import ids."""
    filled = [(index, _padded(row, len(columns))) for index, row in enumerate(below) if any(row)][:2]
    blank = [""] * len(columns)
    for index, row in filled:
        ids = [found[1] if (found := _IMPORT_ID.match(cell)) else "" for cell in row]
        if any(ids):
            questions = blank if row is filled[0][1] else filled[0][1]
            return [
                replace(each, question=_wording(questions[each.place]), import_id=ids[each.place])
                for each in columns
            ], index + 1
    names = [column.header for column in columns]
    if filled and _tool(names) == QUALTRICS:
        index, row = filled[0]
        under_id = row[[keyword(name) for name in names].index("responseid")]
        if not any(character.isdigit() or character == "_" for character in under_id):
            return [replace(each, question=_wording(row[each.place])) for each in columns], index + 1
    return None


def _wording(text: str) -> str:
    """Without what Qualtrics adds where a choice has a box to type in."""
    return text.removesuffix(" - Selected Choice")


def _is_surveymonkey(cells: Sequence[str], below: list[list[str]]) -> bool:
    """In any language, an export's rows open with two ids and two dates."""
    if keyword(cells[0]) == "respondentid":
        return True
    rows = [_padded(row, 4) for row in below[1:] if any(row)]
    return bool(rows) and all(
        number(row[0]) is not None and row[1].isdigit() and _DATE.match(row[2]) for row in rows
    )


def _has_second_header(cells: Sequence[str], below: list[list[str]]) -> bool:
    """A row that is empty under the person, and that names the parts of the questions above it."""
    if len(cells) < 2 or not below or not tidy(cells[0]) or any(_padded(below[0], 1)):
        return False
    first, second = _padded(cells, len(cells)), _padded(below[0], len(cells))
    if _is_surveymonkey(first, below) and (not second[1] or not first[1]):
        return any(second)
    rows = [_padded(row, len(cells)) for row in below[1:] if any(row)]

    def heads_numbers(place: int) -> bool:
        under = [number(row[place]) is not None for row in rows if row[place]]
        return bool(second[place]) and number(second[place]) is None and 2 * sum(under) > len(under)

    return any(
        first[left] and not first[right] and heads_numbers(left) and heads_numbers(right)
        for left, right in pairwise(range(len(cells)))
    )


def _joined(columns: list[Column], second: list[str]) -> list[Column]:
    """A question stands only over the first of its columns."""
    joined, question = [], ""
    for column, row in zip(columns, second, strict=True):
        question = column.header or question
        after = column.place + 1
        shared = not column.header or (
            after < len(columns) and not columns[after].header and bool(second[after])
        )
        if "pleasespecify" in keyword(row):
            column = replace(column, header=f"{question} ({row})")
        elif shared and keyword(row) not in _NO_ROW:
            column = replace(column, header=f"{question} [{row}]", question=question, row=row)
        joined.append(replace(column, origin="answer") if row else column)
    return joined


def _unprefixed(column: Column) -> Column:
    if not (found := _PREFIXED.fullmatch(column.header)):
        return column
    return replace(column, alias=found[2], origin="shown" if found[1].lower() == "input" else "answer")
