"""The cells of an answer table: finding their items, checking each against its own, and counting each once."""

import numpy as np
import pandas as pd

from humanness.scoring.errors import InputError, listing, quote
from humanness.scoring.questionnaires.catalogue import NUMBER, Catalogue, agreement_labels, infer_item
from humanness.scoring.questionnaires.instruments import Item
from humanness.scoring.questionnaires.responses import read_value, split_label
from humanness.scoring.tables.cells import is_missing, keyword, number
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.reader import Table
from humanness.scoring.votes.table import repeat_warning

TRIAL = ["judge", "trial", "opponent"]


def infer_items(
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


def standardised(
    table: Table, columns: list[Column], cells: pd.DataFrame, catalogue: Catalogue
) -> pd.DataFrame:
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
    earlier = cells[untold].groupby(["judge", "opponent", "shown", "item"]).cumcount()
    cells.loc[untold, "trial"] = (earlier + 1).astype(str)
    # One trial may show two clips, or one bot twice, so what was shown becomes part of the trial.
    cells.loc[when == "match", "trial"] += cells["shown"][when == "match"]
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


def once_each(table: Table, columns: list[Column], cells: pd.DataFrame, warnings: list[str]) -> pd.DataFrame:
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
