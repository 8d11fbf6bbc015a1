"""The answer table, long or wide: reading it, and checking each answer against its item."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from humanness.scoring.errors import InputError, listing, quote
from humanness.scoring.questionnaires.catalogue import NUMBER, Catalogue, agreement_labels, infer_item
from humanness.scoring.questionnaires.instruments import Instrument, Item, builtin_instruments
from humanness.scoring.questionnaires.layouts.account import describe
from humanness.scoring.questionnaires.layouts.values import LOW_CODES, cleaned
from humanness.scoring.questionnaires.layouts.wide import Slot, slots
from humanness.scoring.questionnaires.responses import read_value, split_label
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
    repeat_warning,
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
TRIAL = ["judge", "trial", "opponent"]
_OPPONENT_WORDS = {keyword(word) for word in ("opponent", *COLUMNS["opponent"])}


@dataclass(frozen=True)
class Answers:
    # One row an answer: judge, trial, opponent, item (its label), value, and number where it is one.
    frame: pd.DataFrame
    trials: pd.DataFrame  # Judge, trial and opponent of every match in the table, even one with no answers.
    catalogue: Catalogue
    kinds: dict[str, str]  # By opponent, where known.
    finished: dict[str, bool]  # By judge, where the table says.
    warnings: list[str]
    reading: Reading = field(default_factory=Reading)
    # For each answer, the judge and the trial that release 0.1.0 gave it, if it overlooked the judge's column.
    formerly: list[dict[str, str]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.frame)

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
    path: Source, instrument: Instrument | Sequence[Instrument] | None = None, hints: Hints | None = None
) -> Answers:
    """Items that no instrument describes are inferred from their answers.

    Built-in instruments that an `instrument` column names are used without being passed.
    """
    instruments = [instrument] if isinstance(instrument, Instrument) else list(instrument or ())
    table = read_table(path, COLUMNS, keep_others=True, repeatable=("opponent", "value"), hints=hints)
    named = {keyword(name) for name in table["instrument"].values} - {
        keyword(each.name) for each in instruments
    }
    instruments += [each for name, each in builtin_instruments().items() if keyword(name) in named]
    answers = _checked(with_people(table) if table.tool == JSPSYCH else table, Catalogue(instruments))
    if not len(answers):
        raise InputError(" ".join([f"{path} has no answers.", *_excuses(table)]))
    if instrument and not answers.frame["item"].isin(list(answers.catalogue.labels.values())).any():
        raise _no_items(table, answers.catalogue)
    return answers


def answers_from_rows(rows: Iterable[Mapping[str, str]], instruments: Iterable[Instrument] = ()) -> Answers:
    """Rows of the long table. One with an opponent but no item records a match that was begun."""
    return _checked(table_from_rows(rows, COLUMNS), Catalogue(list(instruments)))


def _excuses(table: Table) -> list[str]:
    """What was left out, for a refusal that finds nothing left."""
    return table.reading.left_out() + [each for each in table.reading.warnings if "left out" in each]


def _checked(table: Table, catalogue: Catalogue) -> Answers:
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
            table.reading.leave_out(column, "as no part of a long table")
        placed = []
    else:
        base.loc[unnamed, "judge"] = [f"row {n}" for n in table.numbers[unnamed]]
        if "judge" not in table:
            warnings.append("There is no judge column, so each row counts as a person of its own.")
        if not (placed := slots(table, catalogue, _OPPONENT_WORDS)):
            raise _no_items(table, catalogue)
        cells, columns = _wide(table, base, placed), [slot.column for slot in placed]
        if table.tool == JSPSYCH:
            cells = _from_places(table, cells, columns, catalogue)
    # Rows that are already stored were cleaned when they came in.
    if table.source:
        cells = cleaned(cells, catalogue, table.source, table.reading)
    given = cells[(cells["item"] != "") & (cells["value"] != "")]
    _infer(given, set(cells["opponent"]) - {""}, "opponent" in table, catalogue, warnings)
    frame = _once_each(table, columns, _standard(table, columns, given, catalogue), warnings)
    formerly = _formerly(table, frame.pop("row").tolist(), frame["trial"].tolist())
    rated = frame[frame["item"].map(lambda label: catalogue.items[label].when == "match").astype(bool)]
    begun = base[(base["opponent"] != "") & (base["trial"] != "")]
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
    return Answers(frame, trials, catalogue, _kinds(table), finished, warnings, table.reading, formerly)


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


def _infer(
    cells: pd.DataFrame, opponents: set[str], has_opponents: bool, catalogue: Catalogue, warnings: list[str]
) -> None:
    unknown = cells[~cells["item"].isin(list(catalogue.items))]
    agreement = agreement_labels(unknown["value"].unique())
    inferred = []
    for name, answers in unknown.groupby("item", sort=False):
        about_opponent = (answers["opponent"] != "").any() or not (has_opponents or opponents)
        if keyword(name) == "experience" and answers.groupby("judge")["value"].nunique().max() == 1:
            about_opponent = False  # A wide table repeats it beside each of a person's opponents.
        inferred.append(infer_item(name, answers["value"].tolist(), about_opponent, opponents, agreement))
        catalogue.add(inferred[-1])
    if inferred and catalogue.instruments:
        names = listing([quote(item.id) for item in inferred])
        warnings.append(f"These items are in no instrument, so their range is unchecked: {names}.")
    if any(item.kind == "likert" for item in inferred):
        warnings.append(
            f"Labels were read as 1 (strongly disagree) to {len(agreement)} (strongly agree). "
            "An instrument can give another scale."
        )


def _standard(table: Table, columns: list[Column], cells: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    """Put each answer in its standard form, checking each distinct one once."""
    met = {name.casefold(): name for name in cells["opponent"].unique()}
    met |= {name: name for name in cells["opponent"].unique()}
    distinct = cells.drop_duplicates(["item", "value"])
    forms = []
    for label, text, row, column in distinct[["item", "value", "row", "column"]].itertuples(index=False):
        item = catalogue.items[label]
        try:
            forms.append(
                met.get(text, met.get(text.casefold(), text)) if item.kind == "pick" else _form(item, text)
            )
        except InputError as error:
            cause = str(error)
            if table.source and item.kind in (NUMBER, "likert"):
                edit = "If it stands for no answer, empty those cells"
                cause += " " + table.reading.advise(edit, "--missing", text[:60])
                if item.kind == NUMBER and "item" not in table:
                    edit = "If the column is no rating, delete it"
                    cause += " " + table.reading.advise(edit, "--column", f"{columns[column].letter}=")
                if row == 0:
                    cause += " If the row is a second header, join the two, as in 'humanness [NAME]'."
            raise table.error(row, columns[column], cause) from None
    form = cells.groupby(["item", "value"], sort=False).ngroup().to_numpy(int)
    cells = cells.assign(value=np.array(forms, object)[form])
    cells["number"] = np.array([number(text) for text in forms], float)[form]
    cells = cells[cells["value"] != ""].copy()
    kind, when = (
        cells["item"].map({label: getattr(item, part) for label, item in catalogue.items.items()})
        for part in ("kind", "when")
    )
    cells.loc[~kind.isin(["likert", "order", NUMBER]), "number"] = np.nan
    cells.loc[when != "match", "trial"] = ""
    cells.loc[(when != "match") & (kind != "order"), "opponent"] = ""
    expected = (kind == "order") | ((when == "match") & (cells["opponent"] != "").any())
    if (lacking := expected & (cells["opponent"] == "")).any():
        first = cells[lacking].iloc[0]
        raise table.error(
            first["row"], "opponent", f"the opponent is missing, and {quote(first['item'])} is about one."
        )
    untold = (when == "match") & (cells["trial"] == "")
    cells.loc[untold, "trial"] = (cells[untold].groupby(["judge", "opponent", "item"]).cumcount() + 1).astype(
        str
    )
    return cells


def _form(item: Item, text: str) -> str:
    """The standard form of an answer, or nothing for a cell that says there is none."""
    if item.kind == "text":
        return text
    if item.kind in (NUMBER, "order"):
        value = split_label(text)[0]
        if value is None and not is_missing(text):
            raise InputError(f"{quote(text)} is not a number, as the answers to {quote(item.id)} are.")
        if value is not None and item.kind == "order" and not (value >= 1 and value.is_integer()):
            raise InputError(f"{quote(text)} is not a place in an order: 1, 2, 3 and so on.")
        return "" if value is None else f"{value:.15g}"
    try:
        return read_value(item, text)
    except InputError:
        if is_missing(text):
            return ""
        raise


def _once_each(table: Table, columns: list[Column], cells: pd.DataFrame, warnings: list[str]) -> pd.DataFrame:
    key = [*TRIAL, "item"]
    repeated = cells.duplicated([*key, "value"])
    kept = cells[~repeated]
    if (clashes := kept.duplicated(key)).any():
        here = kept[clashes].iloc[0]
        there = kept[(kept[key] == here[key]).all(axis=1)].iloc[0]
        if here["row"] == there["row"]:
            raise table.error(
                here["row"],
                columns[here["column"]],
                f"columns {columns[there['column']].letter} and {columns[here['column']].letter} give "
                f"{quote(here['item'])} different answers for one opponent and one trial. "
                "Give each match a row of its own.",
            )
        raise table.error(
            here["row"],
            columns[here["column"]],
            f"judge {quote(here['judge'])} already has a different answer to {quote(here['item'])}, "
            f"in row {table.numbers[there['row']]}. Keep one of the two.",
        )
    # A wide table repeats a person's intake answers on each of their rows, which is no repeated row.
    if rows := sorted(set(cells["row"][repeated]) - set(kept["row"])):
        warnings.append(repeat_warning(table.numbers[rows].tolist()))
    return kept[[*key, "value", "number", "row"]].reset_index(drop=True)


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
