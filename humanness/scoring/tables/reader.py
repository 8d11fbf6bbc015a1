"""The one reader of tables. It finds the header, and keeps every cell as text with its row number."""

import csv
import struct
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from humanness.scoring.errors import InputError, listing, quote
from humanness.scoring.tables.cells import keyword, tidy
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.exports import mark_of, reshaped, unwanted_rows
from humanness.scoring.tables.files import MAX_ROWS, Source, TextRows, too_large, unreadable
from humanness.scoring.tables.grids import Grid, cell_text
from humanness.scoring.tables.headers import JSPSYCH, MTURK, QUALTRICS, SURVEYMONKEY, Header, read_header
from humanness.scoring.tables.reading import Hints, Reading, headings

# A column's name, and the other headers that mean the same, best first.
Schema = Mapping[str, Sequence[str]]
Block = Grid | Sequence[Sequence[str]]  # Some rows, column by column.

_BATCH = 500
_TOTALS = ("total", "totals", "grandtotal")
# The columns that hold what a person said. The rest say who they were, and what they were shown.
_SAID = ("verdict", "value")


@dataclass(frozen=True)
class Table:
    source: str
    numbers: NDArray[np.int64]  # Of each row, as a spreadsheet shows it.
    named: dict[str, Column]
    others: list[Column] = field(default_factory=list)
    separator: str = ""
    tool: str = ""  # The survey tool that wrote it, where that shows.
    reading: Reading = field(default_factory=Reading)
    unread: list[Column] = field(default_factory=list)  # Outside the schema, and without their cells.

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

    def without(self, rows: NDArray[np.bool_], because: str) -> "Table":
        """Leave some rows out, and say so."""
        if numbers := [str(number) for number in self.numbers[rows].tolist()]:
            which = f"Row {numbers[0]} is" if len(numbers) == 1 else f"Rows {listing(numbers)} are"
            self.reading.warnings.append(f"{which} left out, because {because}.")
        return self.take(~rows)

    def error(self, index: int, column: "str | Column", cause: str) -> InputError:
        """The error for one cell. `index` counts the table's own rows from 0."""
        header = (self[column] if isinstance(column, str) else column).header
        place = f"row {self.numbers[index]}, column {quote(header)}"
        return InputError(f"{self.source}, {place}: {cause}" if self.source else f"In {place}: {cause}")

    def refuse(self, wrong: NDArray[np.bool_], column: str, cause: str) -> None:
        """Raises for the first row that is wrong, if one is."""
        if wrong.any():
            raise self.error(int(wrong.argmax()), column, cause)

    def require(self, *names: str) -> None:
        if missing := [name for name in names if name not in self]:
            every = sorted({*self.named.values(), *self.others, *self.unread}, key=lambda each: each.place)
            if len(same := [each for each in every if keyword(each.name) == keyword(missing[0])]) > 1:
                raise _several(self.source, same, self.reading)
            advice = self.reading.advise(
                "If one of them is meant, rename it", "--column", f"HEADING={missing[0]}"
            )
            raise InputError(
                f"{self.source or 'The table'} has no column {' or '.join(map(quote, missing))}."
                + (f" Its columns are {headings(every)}. {advice}" if every else "")
            )


def read_table(
    path: Source,
    schema: Schema,
    *,
    keep_others: bool = False,
    repeatable: Collection[str] = (),
    hints: Hints | None = None,
) -> Table:
    """Read a CSV, TSV or xlsx file. Columns outside the schema are dropped, unless `keep_others` is set.

    Where several columns have a `repeatable` name, they all count as outside the schema.
    """
    source, reading = str(path), Reading(hints)
    known = {keyword(word): name for name, others in schema.items() for word in (name, *others)}
    known |= {keyword(hint.rpartition("=")[0]): hint for hint in (hints.columns if hints else ())}
    header = read_header(path, known)
    tool = header.tool
    reading.facts += header.sheet.facts
    reading.warnings += header.sheet.warnings
    if tool:
        reading.facts.append(f"It is laid out as {tool} writes its results.")
    if keep_others or tool in (JSPSYCH, MTURK, SURVEYMONKEY):
        table = _read(source, header, header.columns, reading)
        columns = reading.renamed(reshaped(table.others, tool, reading))
        named = _locate(source, columns, schema, tool, repeatable, reading)
        others = [each for each in columns if each not in named.values() and (keep_others or each.name)]
        return replace(table, named=named, others=others)
    # Only the columns that are used are coded, which is most of the time that a big table takes.
    columns = [each for each in reading.renamed(header.columns) if each.name]
    named = _locate(source, columns, schema, tool, repeatable, reading)
    unread = [each for each in columns if each not in named.values()]
    marks = [each for each in unread if tool == QUALTRICS and mark_of(each)]
    table = _read(source, header, [*named.values(), *marks] or columns, reading)
    return replace(table, named=dict(zip(named, table.others, strict=False)), others=[], unread=unread)


def _read(source: str, header: Header, wanted: list[Column], reading: Reading) -> Table:
    """The wanted columns, as `others`, without the rows that are no data."""
    first = header.depth + header.sheet.first_row
    blocks = _blocks(source, header.sheet.rows(), header.depth, first, len(header.columns))
    numbers, coded = _collect(source, blocks, first, [column.place for column in wanted])
    columns = [replace(each, values=v, codes=c) for each, (v, c) in zip(wanted, coded, strict=True)]
    table = Table(source, numbers, {}, columns, header.sheet.separator, header.tool, reading)
    table = _without_filler(table, next((each.header for each in header.columns if each.header), ""))
    everyone = table.numbers
    for unwanted, because in list(unwanted_rows(table.others, header.tool, reading)):
        table = table.without(np.isin(table.numbers, everyone[unwanted]), because)
    return table


def table_from_rows(rows: Iterable[Mapping[str, object]], schema: Schema) -> Table:
    """A table of rows that are already in memory, keyed by the schema's names and numbered from 1."""
    names = list(schema)
    lists = (["" if (cell := row.get(name)) is None else str(cell) for name in names] for row in rows)
    blocks = _blocks("The table", lists, 0, 1, len(names))
    numbers, coded = _collect("The table", blocks, 1, range(len(names)))
    return Table("", numbers, {name: Column(name, *coded[n]) for n, name in enumerate(names)})


def _locate(
    source: str,
    columns: list[Column],
    schema: Schema,
    tool: str,
    repeatable: Collection[str],
    reading: Reading,
) -> dict[str, Column]:
    """The column for each name of the schema. What the user has named comes first."""
    by_name, by_question = defaultdict(list), defaultdict(list)
    for column in columns:
        by_name[keyword(column.name)].append(column)
        by_question["" if column.row else keyword(column.question)].append(column)
    # A tool's own id for the person is known by its place or its import id, in any language.
    by_name["respondentid"] = by_name["respondentid"] or [
        each
        for each in columns
        if not each.origin and (each.import_id == "_recordId" or (tool == SURVEYMONKEY and not each.place))
    ]
    named: dict[str, Column] = {}
    for name, others in schema.items():
        words = [word for word in map(keyword, (name, *others)) if word]
        # Where a task and its form both have a `clip`, the task's is the one that was shown.
        apart = name not in _SAID and tool in (JSPSYCH, MTURK)
        origins = [("user",), ("",), ("shown",), ("answer",)] if apart else [("user",), ("", "answer")]
        fitting = (
            [
                each
                for each in by_name[word] or by_question[word]
                if each.origin in origin and each not in named.values()
            ]
            for origin in origins
            for word in words
        )
        found = next(filter(None, fitting), [])
        if len(found) == 1:
            named[name] = found[0]
        elif found and name not in repeatable:
            raise _several(source, found, reading)
    return named


def _several(source: str, found: list[Column], reading: Reading) -> InputError:
    return InputError(
        f"{source} has {len(found)} columns named {quote(found[0].name)}, in columns "
        f"{listing([each.letter for each in found])}. "
        + reading.advise("Keep one, and rename the others", "--column", f"{found[-1].letter}=NAME")
    )


def _collect(
    source: str, blocks: Iterator[Block], first: int, wanted: Sequence[int]
) -> tuple[NDArray[np.int64], list[tuple[list[str], NDArray[np.int32]]]]:
    """Code the wanted columns, a block of rows at a time."""
    seen: list[dict[str | bytes, int]] = [defaultdict(count().__next__) for _ in wanted]
    parts = [bytearray() for _ in wanted]
    done = 0
    for block in blocks:
        for codes, part, index in zip(seen, parts, wanted, strict=True):
            if isinstance(block, Grid):
                cells, of_row = block.column(index)
                part.extend(np.frombuffer(_packed(cells, codes), np.int32).take(of_row).data)
            else:
                part.extend(_packed(block[index], codes))
        done += len(block if isinstance(block, Grid) else block[0])
        if done > MAX_ROWS:
            raise too_large(source)
    coded = []
    for codes, part in zip(seen, parts, strict=True):
        tidied: dict[str, int] = defaultdict(count().__next__)
        texts = [cell if isinstance(cell, str) else cell_text(cell) for cell in codes]
        recode = np.fromiter(map(tidied.__getitem__, map(tidy, texts)), np.int32, len(codes))
        coded.append((list(tidied), recode.take(np.frombuffer(part, np.int32))))
    return np.arange(first, first + done), coded


def _packed(cells: Sequence[str | bytes], codes: dict[str | bytes, int]) -> bytes:
    """Each cell's code, in four bytes. A column that is empty, or all alike, is common and needs one look-up."""
    if cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return struct.pack("=i", codes[cells[0]]) * len(cells)
    return struct.pack(f"={len(cells)}i", *itemgetter(*cells)(codes))


def _blocks(source: str, every: Iterable[list[str]], skip: int, first: int, width: int) -> Iterator[Block]:
    """All but `skip` rows, of which the first has the number `first`."""
    done = 0
    if isinstance(every, TextRows):
        list(islice(every, skip))
        skip = 0
        for grid in every.grids(width):
            done += len(grid)
            yield grid
    rows = islice(every, skip, None)
    while True:
        batch: list[list[str]] = []
        try:
            # Batches end at the same rows wherever they begin, so of two faults the same one is named.
            batch.extend(islice(rows, _BATCH - done % _BATCH))
        except csv.Error as error:
            raise unreadable(source, first + done + len(batch), error) from None
        if not batch:
            return
        if set(map(len, batch)) != {width}:
            batch = [_fit(source, row, first + done + n, width) for n, row in enumerate(batch)]
        done += len(batch)
        yield list(zip(*batch, strict=True))


def _fit(source: str, row: list[str], number: int, width: int) -> list[str]:
    if extra := [cell for cell in row[width:] if tidy(cell)]:
        raise InputError(
            f"{source}, row {number}: {quote(extra[0])} lies beyond the header's {width} columns. "
            "Put quotation marks round a cell that holds the separator."
        )
    return (row + [""] * width)[:width]


def _without_filler(table: Table, first_header: str) -> Table:
    """Drop blank rows, a last row of totals, and the header where joining two files has repeated it."""
    columns = [each for each in table.others if each.name]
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
