"""The table of forced choices: reading and checking it, and pooling its people."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from humanness.scoring.arrays import Bools, Floats, Ints
from humanness.scoring.choices.document import PEOPLE
from humanness.scoring.errors import InputError, quote
from humanness.scoring.tables.cells import is_missing, keyword
from humanness.scoring.tables.files import Source
from humanness.scoring.tables.headers import JSPSYCH
from humanness.scoring.tables.reader import Schema, Table, read_table, table_from_rows
from humanness.scoring.tables.reading import Hints, quoted
from humanness.scoring.votes.table import JUDGE_HEADERS, PANEL_HEADERS, lookalike_warnings, read_kinds

MOST_ENTRANTS = 1000  # The fit and the matrix of wins grow with the square of their number.
_SIDES = {"first": ("left", "model_a", "a"), "second": ("right", "model_b", "b")}
COLUMNS: Schema = {
    **_SIDES,
    "winner": (),
    "judge": (*JUDGE_HEADERS, *PANEL_HEADERS),
    "match": ("match id", "prompt"),
    **{
        f"{side}_{part}": tuple(f"{word} {part}" for word in words)
        for part in ("kind", "clip", "match")
        for side, words in _SIDES.items()
    },
}
_STANDARD = {"first": 1.0, "second": 0.0, "tie": 0.5}
_OUTCOMES = (
    _STANDARD
    | {keyword(word): _STANDARD[side] for side, words in _SIDES.items() for word in words}
    | dict.fromkeys(("draw", "tiebothbad"), 0.5)
)


@dataclass(frozen=True)
class Choices:
    """One row a choice. `pair` and `units` have a column for each side."""

    names: list[str]  # People are pooled, so a row may have the same entrant twice.
    kinds: list[str | None]
    pair: Ints
    outcome: Floats  # 1 where the first won, 0 where the second did, and ½ for a tie.
    judge: Ints
    units: Ints  # The match or clip. A side without one has a code of its own.
    persons: Ints  # Who a side was before pooling, or -1 for a bot.
    clusters: Literal["matches", "clips"] | None
    warnings: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.outcome)

    def take(self, keep: Bools) -> "Choices":
        """Some rows, and only their entrants. Judges and units keep their codes."""
        used, pair = np.unique(self.pair[keep], return_inverse=True)
        return replace(
            self,
            names=[self.names[n] for n in used],
            kinds=[self.kinds[n] for n in used],
            pair=pair.reshape(-1, 2),
            outcome=self.outcome[keep],
            judge=self.judge[keep],
            units=self.units[keep],
            persons=self.persons[keep],
        )


def read_choices(source: Source, hints: Hints | None = None) -> Choices:
    return choices_in(read_choice_table(source, hints))


def choices_from_rows(rows: Iterable[Mapping[str, object]]) -> Choices:
    return choices_in(table_from_rows(rows, COLUMNS))


def read_choice_table(source: Source, hints: Hints | None = None, schema: Schema = COLUMNS) -> Table:
    table = read_table(source, schema, hints=hints)
    table.require("first", "second", "winner")
    if table.tool == JSPSYCH:
        idle = table["first"].holds("") | table["winner"].holds("")
        table = table.without(idle, "nothing was chosen on that screen")
    if not len(table):
        raise InputError(" ".join([f"{source} has a header but no choices.", *table.reading.warnings]))
    return table


def choices_in(table: Table) -> Choices:
    """Checks the table, and adds to the account of how it was read."""
    # In the order of the alphabet, so that the order of the rows changes no figure.
    names = sorted({*table["first"].values, *table["second"].values} - {""})
    shown = _sides(table, "", {name: code for code, name in enumerate(names)})
    for n, side in enumerate(_SIDES):
        table.refuse(shown[:, n] < 0, side, "the entrant has no name.")
    kinds = _kinds(table, names, shown)
    is_person = np.array([kind == "human" for kind in kinds], bool)
    alone = (shown[:, 0] == shown[:, 1]) & ~is_person[shown[:, 0]]
    table.refuse(alone, "second", "both sides have the same name. A choice is between two entrants.")
    if PEOPLE in names and kinds[own := names.index(PEOPLE)] != "human" and (kinds[own] or is_person.any()):
        row, place = np.argwhere(shown == own)[0]
        cause = f"people are pooled under the name {quote(PEOPLE)}, so no bot can have it."
        raise table.error(row, list(_SIDES)[place], f"{cause} Rename it, or give it the kind human.")

    pooled = [PEOPLE if kind == "human" else name for name, kind in zip(names, kinds, strict=True)]
    entrants = dict(zip(pooled, kinds, strict=True))
    if len(entrants) > MOST_ENTRANTS:
        raise InputError(
            f"{table.source or 'The table'} names {len(entrants):,} entrants, and at most {MOST_ENTRANTS:,} can "
            "be ranked. The columns first and second hold who played, and first_clip and second_clip the clips."
        )
    codes = {name: code for code, name in enumerate(entrants)}
    judge = table["judge"].codes.astype(np.int64)
    unnamed = table["judge"].holds("")
    judge[unnamed] = len(table["judge"].values) + np.arange(unnamed.sum())
    units, clusters = _units(table)
    _account(table, list(entrants))
    return Choices(
        names=list(entrants),
        kinds=list(entrants.values()),
        pair=np.array([codes[name] for name in pooled], np.int64)[shown],
        outcome=_outcomes(table, names, shown),
        judge=judge,
        units=units,
        persons=np.where(is_person[shown], shown, -1),
        clusters=clusters,
        warnings=_warnings(table, entrants, judge, shown),
    )


def _coded(table: Table, column: str, codes: Mapping[str, int]) -> Ints:
    """Each cell's code, or -1 where it has none."""
    return np.array([codes.get(value, -1) for value in table[column].values], np.int64)[table[column].codes]


def _sides(table: Table, suffix: str, codes: Mapping[str, int]) -> Ints:
    return np.stack([_coded(table, side + suffix, codes) for side in _SIDES], axis=1)


def _ids(table: Table, *columns: str, start: int = 0) -> dict[str, int]:
    values = dict.fromkeys(value for column in columns for value in table[column].filled())
    return {value: code for code, value in enumerate(values, start)}


def _kinds(table: Table, names: list[str], shown: Ints) -> list[str | None]:
    """An empty cell says nothing, so a name's kind need be given only once."""
    found: dict[int, tuple[str, int]] = {}
    for n, side in enumerate(_SIDES):
        if (column := f"{side}_kind") not in table:
            continue
        said = read_kinds(table, column)
        cells = shown[:, n] * len(table[column].values) + table[column].codes
        for row in np.sort(np.unique(cells, return_index=True)[1]).tolist():
            if said[row]:
                earlier, there = found.setdefault(int(shown[row, n]), (said[row], row))
                if earlier != said[row]:
                    cause = f"{quote(names[shown[row, n]])} is a {said[row]} here, but a {earlier} in row"
                    raise table.error(row, column, f"{cause} {table.numbers[there]}. One name has one kind.")
    return [found[code][0] if code in found else None for code in range(len(names))]


def _units(table: Table) -> tuple[Ints, Literal["matches", "clips"] | None]:
    """The row's match, or else each side's own match, or else its clip, or else the row."""
    matches = _ids(table, "match", "first_match", "second_match")
    clips = _ids(table, "first_clip", "second_clip", start=len(matches))
    units = np.repeat(len(matches) + len(clips) + np.arange(len(table)), 2).reshape(-1, 2)
    for given in (
        _sides(table, "_clip", clips),
        _sides(table, "_match", matches),
        _coded(table, "match", matches)[:, None],
    ):
        units = np.where(given < 0, units, given)
    if (matches or clips) and len(bare := table.numbers[(units >= len(matches) + len(clips)).any(axis=1)]):
        which = (
            f"Row {bare[0]} names" if len(bare) == 1 else f"{len(bare):,} rows, from row {bare[0]} on, name"
        )
        table.reading.warnings.append(
            f"{which} no match or clip for a side. Each such side counts as a clip that was shown only once."
        )
    return units, "matches" if matches else "clips" if clips else None


def _outcomes(table: Table, names: list[str], shown: Ints) -> Floats:
    """A cell holds a side or a name. Where "a" could be either, the column's other cells decide."""
    column = table["winner"]
    words = [keyword(value) for value in column.values]
    by_side = np.array([_OUTCOMES.get(word, np.nan) for word in words], float)[column.codes]
    if set(words) <= set(_STANDARD):
        return by_side
    named = _coded(table, "winner", {name: code for code, name in enumerate(names)})[:, None] == shown
    by_name = np.where(named.any(axis=1), (1 + named[:, 0] - named[:, 1].astype(int)) / 2, np.nan)
    by_name[np.isnan(by_name) & (by_side == 0.5)] = 0.5
    if len(whole := [each for each in (by_side, by_name) if not np.isnan(each).any()]) == 1:
        return whole[0]
    outcome = np.where(np.isnan(by_side), by_name, by_side)
    if (wrong := np.isnan(outcome) | (np.abs(by_side - by_name) > 0)).any():
        row = int(wrong.argmax())
        if not np.isnan(outcome[row]):
            cause = f"{quote(column[row])} could be a side or an entrant's name. Use first, second or tie."
        elif is_missing(column[row]):
            cause = "the winner is missing. Use first, second or tie, or remove the row."
        else:
            either = " or ".join(quote(names[code]) for code in shown[row])
            cause = f"unknown winner {quote(column[row])}. Use first, second or tie, or the name {either}."
        raise table.error(row, "winner", cause)
    return outcome


def _warnings(table: Table, entrants: dict[str, str | None], judge: Ints, shown: Ints) -> list[str]:
    warnings = [*table.reading.warnings]
    if len(table) and not any(table["judge"].values):
        warnings.append("No row names its judge, so each counts as a judge of its own.")
    if entrants.get(PEOPLE, "human") is None:
        warnings.append(
            f"{quote(PEOPLE)} has no kind, so it counts as any other entrant. To compare bots with people, "
            "add the columns first_kind and second_kind."
        )
    clips = _sides(table, "_clip", _ids(table, "first_clip", "second_clip"))
    rows = np.flatnonzero((clips >= 0).all(axis=1))
    occasions = np.column_stack([judge, shown, clips])[rows]
    if len(again := np.setdiff1d(rows, rows[np.unique(occasions, axis=0, return_index=True)[1]])):
        warnings.append(
            f"Row {table.numbers[again[0]]} has the same judge and clips as an earlier row"
            + (f", and so have {len(again) - 1:,} more" if len(again) > 1 else "")
            + ". Every row counts, so remove any that are copies."
        )
    return warnings + lookalike_warnings(entrants)


def _account(table: Table, entrants: list[str]) -> None:
    used = [
        name if column.header == name else f"{name} from {quote(column.header)}"
        for name, column in table.named.items()
    ]
    table.reading.facts += [f"Columns: {', '.join(used)}.", f"Entrants: {quoted(entrants, 20)}."]
    for column in table.others + table.unread:
        if column not in table.named.values():
            table.reading.leave_out(column, "as no part of a choice")
