"""The answer table, long or wide: reading it into one row an answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from humanness.scoring.errors import InputError, listing, quote
from humanness.scoring.groups import column_named, with_column
from humanness.scoring.questionnaires.catalogue import Catalogue
from humanness.scoring.questionnaires.checking import TRIAL, infer_items, once_each, standardised
from humanness.scoring.questionnaires.instruments import Instrument, builtin_instruments
from humanness.scoring.questionnaires.layouts.account import describe
from humanness.scoring.questionnaires.layouts.clips import CLIP_COLUMNS, clips_of, shown_in, with_clips
from humanness.scoring.questionnaires.layouts.values import LOW_CODES, cleaned
from humanness.scoring.questionnaires.layouts.wide import Slot, slots
from humanness.scoring.tables.cells import is_missing, keyword, number, truth
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.files import Source
from humanness.scoring.tables.headers import JSPSYCH
from humanness.scoring.tables.reader import Schema, Table, read_table, table_from_rows
from humanness.scoring.tables.reading import Hints, Reading
from humanness.scoring.tables.trials import counts_from_zero, with_people
from humanness.scoring.votes.table import (
    JUDGE_HEADERS,
    PANEL_HEADERS,
    has_later_judge,
    lookalike_warnings,
    read_kinds,
)

_ACCOUNT_HEADERS = ("username", "email address", "id")
COLUMNS: Schema = {
    "judge": (*JUDGE_HEADERS, *_ACCOUNT_HEADERS, *PANEL_HEADERS),
    "trial": ("trial number", "round", "game number", "match number"),
    "opponent": ("opponent name", "bot", "condition"),
    "opponent_kind": ("opponent type",),
    "instrument": (),
    "item": ("item id", "question"),
    "value": ("answer", "response", "rating"),
    "finished": (),
}
_OPPONENT_WORDS = {keyword(word) for word in ("opponent", *COLUMNS["opponent"])}


@dataclass(frozen=True)
class Answers:
    # One row an answer: judge, trial, opponent, item (its label), value, number where it is one, and its table's row.
    # Ratings of clips also have clip and match, which are empty for an answer that is about no clip.
    frame: pd.DataFrame
    trials: pd.DataFrame  # Judge, trial and opponent of every match in the table, even one with no answers.
    catalogue: Catalogue
    kinds: dict[str, str]  # By opponent, where known.
    finished: dict[str, bool]  # By judge, where the table says.
    warnings: list[str]
    table: Table
    # For each answer, the judge and the trial that release 0.1.0 gave it, if it overlooked the judge's column.
    formerly: list[dict[str, str]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def reading(self) -> Reading:
        return self.table.reading

    @property
    def of_clips(self) -> bool:
        return "clip" in self.frame

    @cached_property
    def shown(self) -> pd.DataFrame:
        """The clip and the match of each trial, in ratings of clips."""
        return self.frame.drop_duplicates(TRIAL).set_index(TRIAL)[["clip", "match"]]

    def without(self, judges: Iterable[str]) -> "Answers":
        gone = list(judges)
        frame, trials = (table[~table["judge"].isin(gone)] for table in (self.frame, self.trials))
        return replace(self, frame=frame, trials=trials)

    def rows(self) -> list[dict[str, str]]:
        """The answers as rows of the long table, in their standard forms, to store or to export."""
        owners = {label: key for key, label in self.catalogue.labels.items()}
        return [
            row
            | dict(zip(("instrument", "item"), owners.get(row["item"], ("", row["item"])), strict=True))
            | {"opponent_kind": self.kinds.get(row["opponent"], "")}
            for row in self.frame[[*TRIAL, "item", "value"]].to_dict("records")
        ]


def read_answers(
    path: Source,
    instrument: Instrument | Sequence[Instrument] | None = None,
    hints: Hints | None = None,
    *,
    clips: bool = False,
    by: str = "",
) -> Answers:
    """Items that no instrument describes are inferred from their answers.

    Built-in instruments that an `instrument` column names are used without being passed. Without `clips`, a
    column of clips means nothing, as in release 0.1.0. `by` is a column that will be used for groups.
    """
    instruments = [instrument] if isinstance(instrument, Instrument) else list(instrument or ())
    table = read_table(path, COLUMNS, keep_others=True, repeatable=("opponent", "value"), hints=hints)
    named = {keyword(name) for name in table["instrument"].values} - {
        keyword(each.name) for each in instruments
    }
    instruments += [each for name, each in builtin_instruments().items() if keyword(name) in named]
    catalogue = Catalogue(instruments)
    table = with_people(table) if table.tool == JSPSYCH else table
    table = with_clips(table, catalogue) if clips else table
    answers = _checked(table, catalogue, column_named(table, by) if by else None)
    if not len(answers):
        raise InputError(" ".join([f"{path} has no answers.", *_excuses(table)]))
    if instrument and not answers.frame["item"].isin(list(answers.catalogue.labels.values())).any():
        raise _no_items(table, answers.catalogue)
    return answers


def answers_from_rows(
    rows: Iterable[Mapping[str, str]], instruments: Iterable[Instrument] = (), *, by: str = ""
) -> Answers:
    """Rows of the long table. One with an opponent but no item records a match that was begun.

    Rows with a `clip` are ratings of clips. The cell that `by` names is kept, for groups.
    """
    schema = with_column({**COLUMNS, **CLIP_COLUMNS}, by)
    return _checked(table_from_rows(rows, schema), Catalogue(list(instruments)))


def _excuses(table: Table) -> list[str]:
    """What was left out, for a refusal that finds nothing left."""
    return table.reading.left_out() + [each for each in table.reading.warnings if "left out" in each]


def _checked(table: Table, catalogue: Catalogue, grouper: Column | None = None) -> Answers:
    unpacked = table.tool == JSPSYCH and any(each.origin == "answer" for each in table.others)
    is_long = not unpacked and (
        "item" in table or ("value" in table and keyword(table["value"].name) == "value")
    )
    if is_long and table.tool == JSPSYCH:
        table = table.without(table["item"].holds(""), "no item was asked on that screen")
    warnings = table.reading.warnings
    warnings += lookalike_warnings(table["opponent"].values)
    base = pd.DataFrame({name: _texts(table[name]) for name in TRIAL})
    if table.source:
        codes = {text for text in table["opponent"].values if number(text) in LOW_CODES}
        base.loc[table["opponent"].among(codes), "opponent"] = ""
    # R writes NA for the trial and opponent of an intake answer. With a trial, NA is an opponent's name.
    no_trial = base["trial"].map(is_missing).astype(bool) & (base["trial"] != "")
    base.loc[no_trial & base["opponent"].map(is_missing).astype(bool), "opponent"] = ""
    base.loc[no_trial, "trial"] = ""
    base["trial"] = base["trial"].map({text: _whole(text) for text in base["trial"].unique()}).astype(object)
    base["shown"] = shown_in(table)
    unnamed = base["judge"] == ""
    if is_long:
        table.require("judge", "item", "value")
        if unnamed.any():
            raise table.error(int(unnamed.argmax()), "judge", "the judge is missing.")
        cells, columns = _long(table, base, catalogue), [table["value"]]
        twice = [each for each in table.others if keyword(each.name) in _OPPONENT_WORDS]
        if twice and "opponent" not in table:
            raise InputError(f"{table.source} has several columns named {quote(twice[0].name)}. Keep one.")
        for column in table.others:
            if column.header != (grouper.header if grouper else None):
                table.reading.leave_out(column, "as no part of a long table")
        placed = []
    else:
        base.loc[unnamed, "judge"] = [f"row {n}" for n in table.numbers[unnamed]]
        if "judge" not in table:
            warnings.append("There is no judge column, so each row counts as a person of its own.")
        spare = (
            grouper and catalogue.instruments and not catalogue.find_column(grouper.name, grouper.question)[0]
        )
        asked = replace(table, others=[each for each in table.others if not (spare and each is grouper)])
        if not (placed := slots(asked, catalogue, _OPPONENT_WORDS)):
            raise _no_items(table, catalogue)
        cells, columns = _wide(table, base, placed), [slot.column for slot in placed]
        if table.tool == JSPSYCH:
            cells = _from_places(table, cells, columns, catalogue)
    # Rows that are already stored were cleaned when they came in.
    if table.source:
        cells = cleaned(cells, catalogue, table.source, table.reading)
    given = cells[(cells["item"] != "") & (cells["value"] != "")]
    infer_items(given, set(cells["opponent"]) - {""}, "opponent" in table, catalogue, warnings)
    frame = once_each(table, columns, standardised(table, columns, given, catalogue), warnings)
    formerly = _formerly(table, frame["row"].tolist(), frame["trial"].tolist())
    rated = frame[frame["item"].map(lambda label: catalogue.items[label].when == "match").astype(bool)]
    begun = base[TRIAL][(base["opponent"] != "") & (base["trial"] != "") & (base["shown"] == "")]
    trials = pd.concat([rated[TRIAL], begun]).drop_duplicates(ignore_index=True)
    picks = frame["value"][
        frame["item"].map(lambda label: catalogue.items[label].kind == "pick").astype(bool)
    ]
    if len(trials) and (strangers := sorted(set(picks) - set(trials["opponent"]))):
        warnings.append(
            f"Nobody met {listing([quote(name) for name in strangers])}, yet somebody picked them."
        )
    said = zip(base["judge"], map(truth, table["finished"].texts()), strict=True)
    finished = {judge: flag for judge, flag in said if flag is not None}
    if table.source:
        table.reading.facts += describe(table, placed, frame, catalogue)
    return Answers(
        clips_of(table, frame), trials, catalogue, _kinds(table), finished, warnings, table, formerly
    )


def _formerly(table: Table, rows: list[int], trials: list[str]) -> list[dict[str, str]]:
    if not has_later_judge(table):
        return []
    others = {keyword(each.header): each for each in table.others}
    account = next((others[word] for word in map(keyword, _ACCOUNT_HEADERS) if word in others), None)
    told = table["trial"]
    return [
        {"judge": account[row]}
        if account and account[row]
        else {"judge": f"row {table.numbers[row]}", "trial": trial if told[row] or not trial else "1"}
        for row, trial in zip(rows, trials, strict=True)
    ]


def _whole(text: str) -> str:
    """Trials 1, 01 and 1.0 are one trial."""
    value = number(text)
    return str(int(value)) if value is not None and value.is_integer() and value < 1e9 else text


def _texts(column: Column) -> pd.Series:
    return pd.Series(np.array(column.values, object)[column.codes], dtype=object)


def _long(table: Table, base: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    """Cells: the trial's columns, then item, value, and the row and column that they came from."""
    names, owners = table["item"], table["instrument"]
    pairs = names.codes.astype(np.int64) * len(owners.values) + owners.codes
    _, firsts, pair = np.unique(pairs, return_index=True, return_inverse=True)
    labels, spelt = [], dict[str, str]()
    for index in firsts.tolist():
        name, owner = names[index], owners[index]
        found = catalogue.find(name, owner) or ([] if owner in _names(catalogue) else catalogue.find(name))
        if len(found) > 1:
            raise table.error(
                index, "item", f"{quote(name)} could be {' or '.join(found)}. Name its instrument."
            )
        labels.append(found[0] if found else spelt.setdefault(name.casefold().rstrip(".:"), name))
    orphans = names.holds("") & ~table["value"].holds("")
    if orphans.any():
        raise table.error(int(orphans.argmax()), "item", "there is a value but no item.")
    items = pd.Series(np.array(labels, object)[pair], dtype=object)
    return base.assign(item=items, value=_texts(table["value"]), row=np.arange(len(table)), column=0)


def _names(catalogue: Catalogue) -> list[str]:
    return [instrument.name for instrument in catalogue.instruments]


def _wide(table: Table, base: pd.DataFrame, placed: list[Slot]) -> pd.DataFrame:
    """Cells, as `_long` gives them."""
    parts, rows = [], np.arange(len(table))
    for index, slot in enumerate(placed):
        part = base.assign(
            item=slot.item, value=_texts(slot.column), row=rows, column=index, section=slot.section
        )
        if slot.opponent:
            part["opponent"] = slot.opponent if isinstance(slot.opponent, str) else _texts(slot.opponent)
        parts.append(part)
    cells = pd.concat(parts).sort_values(["row", "column"], ignore_index=True)
    if table.tool != JSPSYCH:  # There, the questions on one match may take several rows.
        # Each row is one trial, so a skipped answer must not shift the later ones.
        untold = cells["trial"] == ""
        cells["section"] += cells["row"] * (cells["section"].max() + 1)
        order = cells[untold].groupby(["judge", "opponent"])["section"].rank(method="dense")
        cells.loc[untold, "trial"] = order.astype(int).astype(str)
    return cells.drop(columns="section")


def _from_places(
    table: Table, cells: pd.DataFrame, columns: list[Column], catalogue: Catalogue
) -> pd.DataFrame:
    """jsPsych's Likert plugin stores the place of an answer, from 0. An instrument says what stood there."""
    unpacked = np.array([column.unpacked for column in columns], bool)[cells["column"]]
    places = counts_from_zero(table)[cells["row"]] & unpacked & cells["value"].str.fullmatch(r"\d{1,3}")
    for label in cells["item"][places].unique():
        if (item := catalogue.items.get(label)) and item.kind == "likert":
            own = places & (cells["item"] == label)
            cells.loc[own, "value"] = [str(item.low + int(text)) for text in cells["value"][own]]
    if places.any():
        table.reading.warnings.append(
            "jsPsych counts the points of a Likert scale from 0, "
            + (
                "so 0 is read as the lowest point of the instrument's scale."
                if catalogue.instruments
                else "and so do these means. An instrument can give the scale's own numbers."
            )
        )
    return cells


def _no_items(table: Table, catalogue: Catalogue) -> InputError:
    cause = f"{table.source} has neither 'item' and 'value' columns nor one column an item."
    if catalogue.instruments:
        cause = (
            f"{table.source} has no item of {listing(_names(catalogue))}. Name each by its id or its wording: "
            f"{listing(list(catalogue.labels.values()))}."
        )
    return InputError(" ".join([cause, *_excuses(table)]))


def _kinds(table: Table) -> dict[str, str]:
    """From `opponent_kind`. Without it, an opponent named "human" is one, and then the others are bots."""
    names = table["opponent"].texts()
    kinds: dict[str, tuple[str, int]] = {}
    for index, (name, kind) in enumerate(zip(names, read_kinds(table, "opponent_kind"), strict=True)):
        if name and kind and (first := kinds.setdefault(name, (kind, index)))[0] != kind:
            cause = f"{quote(name)} is a {kind} here, but a {first[0]} in row {table.numbers[first[1]]}."
            raise table.error(index, "opponent_kind", f"{cause} One name has one kind.")
    people = {name for name in table["opponent"].values if keyword(name) in ("human", "person")}
    if people and not kinds:
        return {name: "human" if name in people else "bot" for name in table["opponent"].values if name}
    return {name: kind for name, (kind, _) in kinds.items()}
