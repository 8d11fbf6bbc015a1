"""`--by`: the group of each row of a table, and the shape of results that compare groups."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Generic, TypedDict, TypeVar

import numpy as np

from humanness.scoring.arrays import Bools, Ints
from humanness.scoring.errors import InputError, quote, suggest
from humanness.scoring.tables.cells import is_missing, keyword, number, tidy
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.files import Source
from humanness.scoring.tables.reader import Schema, Table, read_table
from humanness.scoring.tables.reading import headings, quoted
from humanness.scoring.votes.table import JUDGE_HEADERS, PANEL_HEADERS

MAX_GROUPS = 12
JUDGE: Schema = {"judge": (*JUDGE_HEADERS, "username", "email address", "id", *PANEL_HEADERS)}
Document = TypeVar("Document")
Gap = TypeVar("Gap")


class Group(TypedDict, Generic[Document]):
    name: str
    results: Document  # as from a table of this group's rows alone


class GroupPair(TypedDict):
    """What every difference begins with. It is the first group less the second."""

    first: str
    second: str


class By(TypedDict, Generic[Document, Gap]):
    column: str
    groups: list[Group[Document]]
    differences: list[Gap]
    notes: list[str]


class TooFewGroups(InputError):
    """There is nothing to compare, as in a study whose second condition has no votes yet."""


@dataclass(frozen=True)
class Grouping:
    column: str
    names: list[str]
    of_row: Ints  # An index of `names` for each row of the table, or -1 for none.
    notes: list[str]

    def masks(self) -> Iterator[Bools]:
        """The rows of each group."""
        return (self.of_row == index for index in range(len(self.names)))

    def pairs(self) -> Iterator[tuple[int, int, GroupPair]]:
        for a, b in combinations(range(len(self.names)), 2):
            yield a, b, {"first": self.names[a], "second": self.names[b]}

    def document(self, results: Sequence[Document], differences: list[Gap]) -> By[Document, Gap]:
        groups: list[Group[Document]] = [
            {"name": name, "results": each} for name, each in zip(self.names, results, strict=True)
        ]
        return {"column": self.column, "groups": groups, "differences": differences, "notes": [*self.notes]}


def column_asked(by: object, participants: object = None) -> str:
    """The option `by`, or "" without it. Pass `participants` where that table has no other use."""
    if by is None:
        if participants is not None:
            raise InputError("--participants is only read for a column to group by. Name one with --by.")
        return ""
    if not isinstance(by, str) or not keyword(by):
        raise InputError(f"--by takes the name of one column, such as condition, not {quote(str(by))}.")
    return tidy(by)


def with_column(schema: Schema, column: str) -> Schema:
    """A schema that keeps this column too. The schema's own names have first claim on it."""
    return {**schema, column: ()} if column and column not in schema else schema


def column_named(table: Table, name: str) -> Column | None:
    for spelling in (str, keyword):
        found = [
            each
            for key, each in [*table.named.items(), *(("", other) for other in table.others)]
            if spelling(name) in map(spelling, (key, each.header, each.name, each.question))
        ]
        if len(found) > 1 and found[0] not in table.named.values():
            raise InputError(
                f"{table.source} has {len(found)} columns named {quote(name)}. Keep one for --by."
            )
        if found:
            return found[0]
    return None


def grouping_of(
    table: Table, column: str, participants: Source | None = None, *, used: Bools | None = None
) -> Grouping:
    """The groups of a table that was read `with_column`. Failing that, those of its judges in `participants`.

    Only the rows that are `used` make a group, or are counted as lacking one.
    """
    own = column_named(table, column)
    if own and (own.filled() or not participants):
        cells, place, lacking = own, table.source, f"{quote(column)} is empty"
    else:
        people = read_table(participants, with_column(JUDGE, column)) if participants else None
        if people is None or not (theirs := column_named(people, column)):
            raise _no_column(column, table, people)
        known = _by_judge(people, theirs)
        judges = table["judge"]
        if not known.keys() & set(judges.values):
            raise InputError(
                f"{people.source} names none of the judges in {table.source or 'the table'}. "
                "Both need a column 'judge', with the same names in it."
            )
        cells = Column(column, [known.get(judge, "") for judge in judges.values], judges.codes)
        place, lacking = people.source, f"the participant table gives no {quote(column)} for the judge"
    missing = table.reading.hints.missing if table.reading.hints else ()
    grouping = _grouped(column, cells, np.ones(len(table), bool) if used is None else used, missing, lacking)
    table.reading.facts.append(
        f"Groups, by {quote(column)} in {place}: {quoted(grouping.names, MAX_GROUPS)}."
    )
    return grouping


def _no_column(column: str, table: Table, people: Table | None) -> InputError:
    known, places = [], []
    for each in (table,) if people is None else (table, people):
        every = sorted({*each.named.values(), *each.others, *each.unread}, key=lambda one: one.place)
        known += [one.name for one in every]
        places.append(f" {each.source or 'The table'} has {headings(every)}.")
    advice = " A column about judges may be in a table given with --participants." if people is None else ""
    return InputError(
        f"--by {quote(column)} names no column.{suggest(column, known)}{''.join(places)}{advice}"
    )


def _by_judge(people: Table, column: Column) -> Mapping[str, str]:
    people.require("judge")
    known: dict[str, str] = {}
    for index, (judge, text) in enumerate(zip(people["judge"].texts(), column.texts(), strict=True)):
        if judge and _names_group(text) and known.setdefault(judge, text) != text:
            cause = f"{quote(judge)} already has {quote(known[judge])} in another row. Keep one of the two."
            raise people.error(index, column, cause)
    return dict.fromkeys(filter(None, people["judge"].values), "") | known


def _names_group(text: str) -> bool:
    """ "None" is a common answer on experience, and a common name for a condition."""
    return not is_missing(text) or text.casefold() == "none"


def _grouped(column: str, cells: Column, used: Bools, missing: Sequence[str], lacking: str) -> Grouping:
    texts = [cells.values[code] for code in np.unique(cells.codes[used]).tolist()]
    codes_for_none = {each.casefold() for each in missing} - {
        "none"
    }  # That one only stops the guessing of codes.
    name_of = {text: text for text in texts if _names_group(text) and text.casefold() not in codes_for_none}
    numbers = {text: value for text in name_of if (value := number(text)) is not None}
    if len(numbers) == len(name_of) and all(each.is_integer() and each < 1e9 for each in numbers.values()):
        name_of = {text: str(int(value)) for text, value in numbers.items()}  # 1, 01 and 1.0 are one group.
    names = sorted(set(name_of.values()), key=lambda n: (number(n) is None, number(n), n.casefold(), n))
    if len(names) < 2:
        found = f"only {quote(names[0])}" if names else "nothing"
        raise TooFewGroups(f"--by needs two groups or more, and the column {quote(column)} holds {found}.")
    if len(names) > MAX_GROUPS:
        raise InputError(
            f"--by compares at most {MAX_GROUPS} groups, and the column {quote(column)} holds {len(names):,}: "
            f"{quoted(names)}. Add a column that sorts them into fewer."
        )
    codes = np.array(
        [names.index(name_of[text]) if text in name_of else -1 for text in cells.values], np.int64
    )
    of_row = np.where(used, codes[cells.codes], -1)
    notes = []
    if left := int(np.count_nonzero(used & (of_row < 0))):
        which = "1 row is" if left == 1 else f"{left:,} rows are"
        notes.append(f"{which} in the overall results but in no group, because {lacking}.")
    spelt: dict[object, str] = {}
    for name in names:
        look = number(name) or "".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        if (first := spelt.setdefault(look, name)) != name:
            notes.append(f"{quote(first)} and {quote(name)} look alike, but count as two groups.")
    return Grouping(column, names, of_row, notes)
