"""Questions that span several columns: grids, whose rows are opponents or statements, and Qualtrics's loops."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile

from humanness.scoring.errors import quote
from humanness.scoring.questionnaires.catalogue import (
    BELIEVABILITY,
    NUMBER,
    agreement_labels,
    infer_item,
    split_heading,
)
from humanness.scoring.tables.cells import keyword
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.reading import Reading, quoted

_LOOP_ID = re.compile(r"([A-Za-z]?\d+)_QID\d+.*")
_LOOP_HEADER = re.compile(r"([A-Za-z]?\d+)_(.+)")
_STOPS = tuple(".?!。？！…")


@dataclass(frozen=True)
class Turn:
    """One column of a loop."""

    number: int  # Which time round, from 0.
    name: str  # Of the question.
    wording: str
    subject: str  # What this time round was about, where the wording says.


def loops(columns: list[Column]) -> dict[Column, Turn]:
    """Loop & Merge puts the turn before a question's name, and the turn's first field into its wording."""
    groups: dict[str, list[tuple[str, Column]]] = defaultdict(list)
    for column in columns:
        by_id, by_header = _LOOP_ID.fullmatch(column.import_id), _LOOP_HEADER.fullmatch(column.header)
        if column.origin == "user":
            continue
        if by_id:
            groups[by_header[2] if by_header else column.import_id.partition("_")[2]].append(
                (by_id[1], column)
            )
        elif by_header and by_header[1].isdigit():
            groups[by_header[2]].append((by_header[1], column))
    numbers: dict[str, int] = {}
    turns = {}
    for name, members in groups.items():
        if len(members) < 2 and not _LOOP_ID.fullmatch(members[0][1].import_id):
            continue
        wording, subjects = _varying([column.question.replace(" – ", " - ") for _, column in members])
        for (prefix, column), subject in zip(members, subjects, strict=True):
            turns[column] = Turn(numbers.setdefault(prefix, len(numbers)), name, wording, subject)
    return turns


def _varying(questions: list[str]) -> tuple[str, list[str]]:
    """What some wordings share, and what sets each apart: "a - Fun?" and "b - Fun?" give "Fun?", a and b."""
    if len(questions) == 1:
        subject, _, wording = questions[0].partition(" - ")
        return (wording, [subject]) if wording else (subject, [""])
    if len(set(questions)) < len(questions):
        return questions[0], [""] * len(questions)
    for separator in (" - ", " "):
        parts = [question.split(separator) for question in questions]
        before = _alike(parts)
        after = _alike([each[before:][::-1] for each in parts])
        if before or after:
            shared = parts[0][:before] + parts[0][len(parts[0]) - after :]
            middles = [separator.join(each[before : len(each) - after]) for each in parts]
            return separator.join(shared), [middle.rstrip("?:") for middle in middles]
    return "", [""] * len(questions)


def _alike(lists: list[list[str]]) -> int:
    """How many entries at the start all lists share."""
    return len(list(takewhile(lambda entries: len(set(entries)) == 1, zip(*lists, strict=False))))


def grid_of(column: Column) -> tuple[str, str]:
    """The question and the row of a grid's column. Any other has no row."""
    if column.row:
        return column.question, column.row
    if column.name.endswith("]"):
        return split_heading(column.name)
    return split_heading(column.question) if " - " in column.question else (column.name, "")


def opponent_rows(
    columns: list[Column], named: Collection[str], reading: Reading
) -> dict[Column, tuple[str, str]]:
    """The item and the opponent of each column whose row is an opponent. `named` are known to be opponents."""
    grids: dict[tuple[str, bool], dict[Column, str]] = defaultdict(dict)
    for column in columns:
        question, row = grid_of(column)
        if row:
            grids[question, column.name.endswith("]")][column] = row
    told = reading.hints.grid_rows if reading.hints else ""
    found: dict[Column, tuple[str, str]] = {}
    for (question, bracketed), rows in grids.items():
        if second_header := any(column.row for column in rows):
            rows = {column: row for column, row in rows.items() if _answered_alike(column, rows)}
        if len(rows) < 2 and (second_header or not bracketed):
            continue
        if all(column.origin == "user" for column in rows):
            opponents, sure = True, True
        elif told:
            opponents, sure = told == "opponents", True
        else:
            opponents, sure = _are_opponents(question, list(rows.values()), bracketed, named)
        if not sure:
            reading.warnings.append(_doubt(question, list(rows.values()), opponents, reading))
        if opponents:
            found |= {column: (question, row) for column, row in rows.items()}
    return found


def _answered_alike(column: Column, group: Collection[Column]) -> bool:
    """A second header also names check boxes and boxes to type in, whose answers no other column shares."""
    filled = column.filled()
    if not filled or any(not set(filled).isdisjoint(other.values) for other in group if other is not column):
        return True
    kind = infer_item("", filled, True, (), agreement_labels(filled)).kind
    return filled != [column.row] and kind in (NUMBER, "likert")


def _are_opponents(
    question: str, rows: list[str], bracketed: bool, named: Collection[str]
) -> tuple[bool, bool]:
    """The likelier reading, and whether it is beyond doubt."""
    if any(row in named and not row.isdigit() for row in rows):
        return True, bracketed
    sentences = 2 * sum(row.endswith(_STOPS) and len(row) > 5 for row in rows) >= len(rows)
    # Scripts that leave no spaces say in ten characters what takes others four words.
    long = 2 * sum(len(row.split()) > 3 or (len(row) > 9 and min(row) > "\u0e00") for row in rows) >= len(
        rows
    )
    if not bracketed:  # Qualtrics gives each row a name of its own, under which it is an item.
        return False, sentences or long
    if keyword(question) in BELIEVABILITY and not sentences:
        return True, True
    if sentences or long or ("agree" in question.casefold() and all(" " in row for row in rows)):
        return False, False
    return True, bool(re.fullmatch(r"[a-z][a-z0-9_.-]*", question))


def _doubt(question: str, rows: list[str], opponents: bool, reading: Reading) -> str:
    read = f"The rows of the grid {quote(question)} are read as"
    if opponents:
        edit = "If they are statements, take the brackets out of their headings"
        return f"{read} opponents: {quoted(rows)}. " + reading.advise(edit, "--grid-rows", "items")
    edit = "If they are opponents, head their columns like 'humanness [NAME]'"
    return f"{read} items: {quoted(rows)}. " + reading.advise(edit, "--grid-rows", "opponents")
