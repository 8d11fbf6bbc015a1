"""The participant table: one row a person, with what is known of them beside their answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from humanness.scoring.errors import InputError, quote
from humanness.scoring.groups import JUDGE, column_named, with_column
from humanness.scoring.questionnaires.layouts.values import LOW_CODES, declared_missing
from humanness.scoring.tables.cells import is_missing, keyword, number, truth
from humanness.scoring.tables.files import Source
from humanness.scoring.tables.reader import Schema, Table, read_table, table_from_rows

COLUMNS: Schema = {
    **JUDGE,
    "experience": (),
    "games": (),
    "wins": (),
    "opponent": ("condition",),
    "finished": ("completed",),
    "excluded": (),
}


@dataclass(frozen=True)
class Participant:
    experience: float | None = None
    games: float | None = None
    wins: float | None = None
    opponent: str = ""  # The first or only one, which places a person who left before answering anything.
    finished: bool | None = None
    excluded: str = ""  # The reason.


def read_participants(path: Source, missing: Sequence[str] = (), by: str = "") -> dict[str, Participant]:
    """`by` is a column that will be used for groups, so it may hold any words."""
    table = read_table(path, with_column(COLUMNS, by))
    table.require("judge")
    if by and (grouper := column_named(table, by)):
        worded = any(number(text) is None for text in grouper.filled())
        plain = ("experience", "games", "wins") * worded + ("opponent",) * (keyword(by) != "opponent")
        kept = {name: each for name, each in table.named.items() if each is not grouper or name not in plain}
        table = replace(table, named=kept)
    if len(table.named) == 1 and not by:
        raise InputError(f"{path} has none of the columns {', '.join(list(COLUMNS)[1:])}.")
    if not len(table):
        raise InputError(f"{path} has a header but no participants.")
    for name in {"experience", "games", "wins"} & set(table.named):
        gone = declared_missing(table[name].values, missing)
        column = table[name].holding("" if text in gone else text for text in table[name].texts())
        table = replace(table, named=table.named | {name: column})
        if (coded := column.among(text for text in column.values if number(text) in LOW_CODES)).any():
            code = column[index := int(coded.argmax())]
            cause = f"{code} looks like a code for no answer. Empty those cells, or give --missing {code}."
            raise table.error(index, name, cause)
    return _checked(table)


def participants_from_rows(rows: Iterable[Mapping[str, object]]) -> dict[str, Participant]:
    return _checked(table_from_rows(rows, COLUMNS))


def _checked(table: Table) -> dict[str, Participant]:
    people: dict[str, Participant] = {}
    for index, judge in enumerate(table["judge"].texts()):
        if not judge:
            raise table.error(index, "judge", "the judge is missing.")
        person = _participant(table, index)
        if people.setdefault(judge, person) != person:
            raise table.error(
                index, "judge", f"{quote(judge)} already has a different row. Keep one of the two."
            )
    return people


def _participant(table: Table, index: int) -> Participant:
    experience, games, wins = (_number(table, index, name) for name in ("experience", "games", "wins"))
    if games is not None and wins is not None and not 0 <= wins <= games:
        raise table.error(index, "wins", f"{wins:g} wins do not fit {games:g} games.")
    opponent, finished, excluded = (
        table[name][index] if name in table else "" for name in ("opponent", "finished", "excluded")
    )
    if truth(finished) is None and not is_missing(finished):
        raise table.error(index, "finished", f"{quote(finished)} is neither yes nor no.")
    return Participant(experience, games, wins, opponent, truth(finished), reason_of(excluded))


def reason_of(excluded: str) -> str:
    """Why a cell of the column `excluded` excludes someone, or nothing if it does not."""
    if truth(excluded) is not None or is_missing(excluded):
        return "Marked as excluded" if truth(excluded) else ""
    return excluded


def _number(table: Table, index: int, name: str) -> float | None:
    text = table[name][index] if name in table else ""
    if (value := number(text)) is None and not is_missing(text):
        raise table.error(index, name, f"{quote(text)} is not a number.")
    whole, comma, rest = text.partition(",")
    if comma and len(rest) == 3 and whole.strip("+-0") and table.separator != ";":
        cause = f"{quote(text)} could be {whole}{rest} or {whole}.{rest}. Write one of those."
        raise table.error(index, name, cause)
    return value
