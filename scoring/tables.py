"""The one reader of tables. It finds the header, and keeps every cell as text with its row number.

A column is stored as its distinct values and one code a row. So a table of millions of rows is small,
and a value is checked once however often it occurs.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scoring.cells import keyword, tidy
from scoring.errors import InputError, quote
from scoring.sheets import MAX_ROWS, Sheet, open_sheets, too_large

# A column's name, and the other headers that mean the same, best first.
Schema = Mapping[str, Sequence[str]]

_HEADER_SEARCH = 50
_BATCH = 500
_TOTALS = ("total", "totals", "grandtotal")


@dataclass(frozen=True)
class Column:
    header: str
    values: list[str]
    codes: NDArray[np.int32]
    question: str = ""  # The wording that Qualtrics puts under the header.

    def __getitem__(self, index: int) -> str:
        return self.values[self.codes[index]]

    def texts(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def holds(self, text: str) -> NDArray[np.bool_]:
        return self.codes == (self.values.index(text) if text in self.values else -1)

    def take(self, keep: NDArray[np.bool_]) -> "Column":
        codes = self.codes[keep]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        values = [value for value, kept in zip(self.values, used.tolist(), strict=True) if kept]
        return replace(self, values=values, codes=(np.cumsum(used, dtype=np.int32) - 1)[codes])


@dataclass(frozen=True)
class Table:
    source: str
    numbers: NDArray[np.int64]  # Of each row, as a spreadsheet shows it.
    named: dict[str, Column]
    others: list[Column] = field(default_factory=list)
    separator: str = ""

    def __len__(self) -> int:
        return len(self.numbers)

    def __contains__(self, name: str) -> bool:
        return name in self.named

    def __getitem__(self, name: str) -> Column:
        """A column of the schema. One that the table lacks is empty."""
        return self.named.get(name) or Column(name, [""], np.zeros(len(self), np.int32))

    def records(self) -> list[dict[str, str]]:
        """The schema's columns, row by row, for small tables."""
        return [{name: column[i] for name, column in self.named.items()} for i in range(len(self))]

    def take(self, keep: NDArray[np.bool_]) -> "Table":
        if keep.all():
            return self
        named = {name: column.take(keep) for name, column in self.named.items()}
        others = [column.take(keep) for column in self.others]
        return replace(self, numbers=self.numbers[keep], named=named, others=others)

    def error(self, index: int, column: "str | Column", cause: str) -> InputError:
        """The error for one cell. `index` counts the table's own rows from 0."""
        header = (self[column] if isinstance(column, str) else column).header
        place = f"row {self.numbers[index]}, column {quote(header)}"
        return InputError(f"{self.source}, {place}: {cause}" if self.source else f"In {place}: {cause}")

    def require(self, *names: str) -> None:
        if missing := [name for name in names if name not in self]:
            found = ", ".join(quote(c.header, 25) for c in [*self.named.values(), *self.others][:12])
            raise InputError(
                f"{self.source or 'The table'} has no column {' or '.join(map(quote, missing))}."
                + (f" Its columns include {found}." if found else "")
            )


def read_table(path: str | Path, schema: Schema, *, keep_others: bool = False) -> Table:
    """Read a CSV, TSV or xlsx file. Columns outside the schema are dropped, unless `keep_others` is set."""
    path = Path(path)
    sheet, top, head = _find_header(path, schema)
    header = [tidy(cell) for cell in head[top]]
    questions, skipped = _survey_rows(header, head[top + 1 :])
    places = _locate(str(path), header, questions, schema)
    spare = [i for i, name in enumerate(header) if name and i not in places.values()]
    if not keep_others and places:
        spare = []
    wanted = [*places.values(), *spare]
    first = top + 1 + skipped
    numbers, coded = _collect(str(path), islice(sheet.rows(), first, None), first + 1, len(header), wanted)
    columns = [Column(header[i], *coded[n], questions.get(i, "")) for n, i in enumerate(wanted)]
    named = dict(zip(places, columns, strict=False))
    table = Table(str(path), numbers, named, columns[len(named) :], sheet.separator)
    return _without_filler(table, next(filter(None, header), ""))


def table_from_rows(rows: Iterable[Mapping[str, object]], schema: Schema) -> Table:
    """A table of rows that are already in memory, keyed by the schema's names and numbered from 1."""
    names = list(schema)
    lists = (["" if (cell := row.get(name)) is None else str(cell) for name in names] for row in rows)
    numbers, coded = _collect("The table", lists, 1, len(names), range(len(names)))
    return Table("", numbers, {name: Column(name, *coded[n]) for n, name in enumerate(names)})


def _find_header(path: Path, schema: Schema) -> tuple[Sheet, int, list[list[str]]]:
    """The header is the row, under any separator or on any sheet, with the most known names, then cells."""
    known = {keyword(word): name for name, others in schema.items() for word in (name, *others)}
    best: tuple[Sheet, int, list[list[str]]] | None = None
    best_merit = (0, 0)
    for sheet in open_sheets(path):
        head: list[list[str]] = []
        with suppress(csv.Error):  # Under the right separator, `_collect` meets the fault and reports it.
            head.extend(islice(sheet.rows(), _HEADER_SEARCH))
        for index, row in enumerate(head):
            words = [keyword(cell) for cell in row if cell.strip()]
            hits, width = len({known[word] for word in words if word in known}), len(words)
            # Under a header, a row with as many known names repeats it. One stray name is only an answer.
            below_best = best is not None and best[0] is sheet
            is_data = hits == best_merit[0] > 1 or (hits == 1 and width <= best_merit[1])
            if (hits, width) > best_merit and not (below_best and is_data):
                best, best_merit = (sheet, index, head), (hits, width)
            if _is_qualtrics(words):
                break
    if best is None:
        raise InputError(f"{path} is empty.")
    return best


def _is_qualtrics(words: list[str]) -> bool:
    return "responseid" in words and ("startdate" in words or "recordeddate" in words)


def _survey_rows(header: list[str], below: list[list[str]]) -> tuple[dict[int, str], int]:
    """Qualtrics follows the header with each question's wording and, in CSV, with a row of import ids."""
    filled = [(index, row) for index, row in enumerate(below) if any(row)][:2]
    for index, row in filled:
        if any('"ImportId"' in cell[:20] for cell in row):
            return ({} if row is filled[0][1] else dict(enumerate(map(tidy, filled[0][1])))), index + 1
    words = [keyword(name) for name in header]
    if filled and _is_qualtrics(words):
        index, row = filled[0]
        questions = dict(enumerate(map(tidy, row)))
        if not any(
            character.isdigit() or character == "_"
            for character in questions.get(words.index("responseid"), "_")
        ):
            return questions, index + 1
    return {}, 0


def _locate(source: str, header: list[str], questions: dict[int, str], schema: Schema) -> dict[str, int]:
    by_header, by_question = defaultdict(list), defaultdict(list)
    for index, name in enumerate(header):
        by_header[keyword(name)].append(index)
        by_question[keyword(questions.get(index, ""))].append(index)
    places: dict[str, int] = {}
    for name, others in schema.items():
        for word in map(keyword, (name, *others)):
            found = [i for i in by_header.get(word) or by_question.get(word, []) if i not in places.values()]
            if len(found) > 1 and word:
                raise InputError(
                    f"{source} has {len(found)} columns named {quote(header[found[0]])}. Keep one."
                )
            if found and word:
                places[name] = found[0]
                break
    return places


def _collect(
    source: str, rows: Iterator[list[str]], first: int, width: int, wanted: Sequence[int]
) -> tuple[NDArray[np.int64], list[tuple[list[str], NDArray[np.int32]]]]:
    """Code the wanted columns, a batch of rows at a time."""
    seen: list[dict[str, int]] = [defaultdict(count().__next__) for _ in wanted]
    parts: list[list[NDArray[np.int32]]] = [[np.zeros(0, np.int32)] for _ in wanted]
    done = 0
    while True:
        batch: list[list[str]] = []
        try:
            batch.extend(islice(rows, _BATCH))
        except csv.Error:
            row = first + done + len(batch)
            raise InputError(
                f"{source}, row {row}: a cell never ends. Is a quotation mark unclosed?"
            ) from None
        if not batch:
            break
        if set(map(len, batch)) != {width}:
            batch = [_fit(source, row, first + done + n, width) for n, row in enumerate(batch)]
        cells = list(zip(*batch, strict=True))
        for codes, part, index in zip(seen, parts, wanted, strict=True):
            part.append(np.fromiter(map(codes.__getitem__, cells[index]), np.int32, len(batch)))
        done += len(batch)
        if done > MAX_ROWS:
            raise too_large(source)
    coded = []
    for codes, part in zip(seen, parts, strict=True):
        tidied: dict[str, int] = defaultdict(count().__next__)
        recode = np.fromiter(map(tidied.__getitem__, map(tidy, codes)), np.int32, len(codes))
        coded.append((list(tidied), recode[np.concatenate(part)]))
    return np.arange(first, first + done), coded


def _fit(source: str, row: list[str], number: int, width: int) -> list[str]:
    if extra := [cell for cell in row[width:] if tidy(cell)]:
        raise InputError(
            f"{source}, row {number}: {quote(extra[0])} lies beyond the header's {width} columns. "
            "Put quotation marks round a cell that holds the separator."
        )
    return (row + [""] * width)[:width]


def _without_filler(table: Table, first_header: str) -> Table:
    """Drop blank rows, a last row of totals, and the header where joining two files has repeated it."""
    columns = [*table.named.values(), *table.others]
    blank = np.ones(len(table), bool)
    header = np.full(len(table), len(columns) > 1)
    for column in columns:
        blank &= column.holds("") | column.holds("```")
        header &= column.holds(column.header)
    keep = ~(blank | header)
    for last in np.flatnonzero(keep)[-1:]:
        keep[last] = not any(
            keyword(column[last]) in _TOTALS and column.holds(column[last]).sum() == 1
            for column in columns
            if column.header == first_header
        )
    return table.take(keep)
