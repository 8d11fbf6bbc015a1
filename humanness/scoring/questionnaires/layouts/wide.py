"""A wide answer table: which item each column holds, and about whom."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from humanness.scoring.errors import InputError, listing, quote
from humanness.scoring.questionnaires.catalogue import BELIEVABILITY, Catalogue
from humanness.scoring.questionnaires.layouts.bookkeeping import may_be_ids, no_answers, tool_columns
from humanness.scoring.questionnaires.layouts.grids import Turn, grid_of, loops, opponent_rows
from humanness.scoring.tables.cells import keyword
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.headers import JSPSYCH, QUALTRICS
from humanness.scoring.tables.reader import Table
from humanness.scoring.tables.reading import headings, quoted
from humanness.scoring.tables.trials import by_question


@dataclass(frozen=True)
class Slot:
    """A column of answers, and where they belong."""

    column: Column
    item: str
    opponent: str | Column = ""  # A name, or the column that names one in each row. Else the row's own.
    section: int = 0  # Which of the several matches that one row may hold.


def slots(table: Table, catalogue: Catalogue, opponent_words: Collection[str]) -> list[Slot]:
    """`opponent_words` are the keywords that head a column of opponents."""
    columns = _answer_columns(table)
    turns = loops(columns) if table.tool == QUALTRICS else {}
    whose = [
        each
        for each in columns
        if keyword(turns[each].name if each in turns else each.name) in opponent_words
    ]
    if "opponent" in table:
        whose = []
    found = _matched(table, [each for each in columns if each not in whose], turns, catalogue)
    _warn_of_ids(table, [slot.column for slot in found if slot.item not in catalogue.items])
    if "opponent" not in table and not whose:
        found = _with_grids(table, found, turns, catalogue)
    found = _with_loops(table, found, turns, whose)
    found = _with_repeats(table, found, [each for each in whose if each not in turns], catalogue)
    return sorted(found, key=lambda slot: slot.column.place)


def _answer_columns(table: Table) -> list[Column]:
    columns = sorted(table.others + [table["value"]] * ("value" in table), key=lambda each: each.place)
    own = tool_columns(columns, table.tool)
    for column in columns:
        if column in own:
            table.reading.leave_out(column, own[column])
        elif not column.name and column.filled():
            table.reading.leave_out(column, "for want of a heading")
    columns = [each for each in columns if each not in own and each.name]
    if table.tool == JSPSYCH:
        return [each for column in columns for each in by_question(table, column)]
    return columns


def _matched(
    table: Table, columns: list[Column], turns: dict[Column, Turn], catalogue: Catalogue
) -> list[Slot]:
    """A slot for each column that is an instrument's item or, without instruments, that holds answers."""
    asked = any(each.origin == "answer" or "QID" in each.import_id for each in columns)
    found, strangers, stored = [], [], []
    for column in columns:
        turn = turns.get(column)
        labels, opponent = catalogue.find_column(
            *((turn.name, turn.wording) if turn else (column.name, "" if column.row else column.question))
        )
        if len(labels) > 1:
            raise InputError(f"{table.source}: column {quote(column.header)} could be {' or '.join(labels)}.")
        if labels:
            found.append(Slot(column, labels[0], opponent))
        elif column.origin != "user" and (reason := no_answers(column)):
            table.reading.leave_out(column, reason)
        elif asked and _is_stored(column, table.tool):
            stored.append(column)
        elif catalogue.instruments:
            strangers.append(column)
        else:
            found.append(Slot(column, turn.name if turn else column.name))
    if strangers:
        table.reading.warnings.append(
            f"These columns are no item of the instrument, and are left out: {headings(strangers)}."
        )
    if stored := [column for column in stored if column.filled()]:
        keep = f"{stored[0].header}={stored[0].header}"
        table.reading.warnings.append(
            f"These columns hold what the survey stored, not what it asked, and are left out: {headings(stored)}. "
            + table.reading.advise("To read one, copy it into a plain table", "--column", keep)
        )
    return found


def _is_stored(column: Column, tool: str) -> bool:
    """Qualtrics's embedded data, and what an experiment adds to jsPsych's rows."""
    if column.origin or keyword(column.name) in (*BELIEVABILITY, "experience"):
        return False
    embedded = "QID" not in column.import_id and column.import_id and column.question == column.header
    return bool(embedded) or tool == JSPSYCH


def _warn_of_ids(table: Table, columns: list[Column]) -> None:
    if doubtful := [each for each in columns if each.origin != "user" and may_be_ids(each)]:
        table.reading.warnings.append(
            f"These columns are read as ratings, but could be ids or counts: {headings(doubtful)}. "
            + table.reading.advise("To leave one out, delete it", "--column", f"{doubtful[0].header}=")
        )


def _with_grids(
    table: Table, found: list[Slot], turns: dict[Column, Turn], catalogue: Catalogue
) -> list[Slot]:
    free = [slot.column for slot in found if slot.item not in catalogue.items and slot.column not in turns]
    # A row that people could also pick as their favourite is an opponent.
    named = {value for slot in found if not grid_of(slot.column)[1] for value in slot.column.values}
    rows = opponent_rows(free, named, table.reading)
    return [Slot(slot.column, *rows[slot.column]) if slot.column in rows else slot for slot in found]


def _with_loops(
    table: Table, found: list[Slot], turns: dict[Column, Turn], whose: list[Column]
) -> list[Slot]:
    looped = {slot.column: turns[slot.column] for slot in found if slot.column in turns}
    if not looped:
        return found
    reading, asked = table.reading, {turns[each].number: each for each in whose if each in turns}
    said = f"The columns {quoted([each.header for each in looped])} are a loop"
    first = next(iter(looped))
    rename = f"{first.header}={looped[first].name} [NAME]"
    if reading.hints and reading.hints.grid_rows == "items":
        reading.facts.append(f"{said}, and each is an item of its own.")
        return [replace(slot, item=slot.column.header) if slot.column in looped else slot for slot in found]
    if "opponent" in table or asked:
        reading.warnings.append(
            f"{said}, and each turn is read as one more match. If its turns are the opponents, "
            + reading.advise(
                f"head each column like {quote(looped[first].name + ' [NAME]')}", "--column", rename
            )
        )
    elif all(turn.subject for turn in looped.values()):
        reading.facts.append(f"{said}, whose turns are the opponents.")
    else:
        reading.warnings.append(
            f"{said}, but their wording does not say whom each turn was about. To name the opponents, "
            + reading.advise(
                f"head each column like {quote(looped[first].name + ' [NAME]')}", "--column", rename
            )
        )

    def placed(slot: Slot, turn: Turn) -> Slot:
        own = "" if "opponent" in table else turn.subject or f"turn {slot.column.header.partition('_')[0]}"
        return replace(slot, opponent=slot.opponent or asked.get(turn.number, own), section=turn.number)

    return [placed(slot, looped[slot.column]) if slot.column in looped else slot for slot in found]


def _with_repeats(table: Table, found: list[Slot], whose: list[Column], catalogue: Catalogue) -> list[Slot]:
    """A form that asks one question in several sections gives it a column for each."""
    groups: dict[tuple[str, str | Column, int], list[Slot]] = defaultdict(list)
    for slot in found:
        groups[slot.item, slot.opponent, slot.section].append(slot)
    settled = []
    for group in groups.values():
        if len(group) == len(whose):
            settled += [replace(slot, opponent=whose[n], section=n) for n, slot in enumerate(group)]
        else:
            settled += _repeated(table, group, catalogue) if len(group) > 1 else group
    if whose and not any(slot.opponent is whose[0] for slot in settled):
        raise InputError(
            f"{table.source} has {len(whose)} columns named {quote(whose[0].header)}, and no question that is "
            "asked as often. "
            + table.reading.advise("Keep one, and rename the others", "--column", f"{whose[-1].letter}=NAME")
        )
    return settled


def _repeated(table: Table, group: list[Slot], catalogue: Catalogue) -> list[Slot]:
    used = [slot for slot in group if slot.column.filled()] or group[:1]
    first, reading = used[0], table.reading
    if len(used) == 1:
        return used
    item = catalogue.items.get(first.item)
    same = f"Columns {listing([slot.column.letter for slot in used])} " + (
        f"have the same heading, {quote(first.column.name)}"
        if len({slot.column.name for slot in used}) == 1
        else f"repeat one question, {quote(first.item)}"
    )
    stem = first.item if item or len(first.item) < 60 else "ITEM"
    naming = "To name the opponent in each, " + reading.advise(
        f"head each like {quote(stem + ' [NAME]', 80)}", "--column", f"{first.column.letter}={stem} [NAME]"
    )
    if all(slot.column.texts() == first.column.texts() for slot in used):
        reading.warnings.append(f"{same}, with the same answers, which count once.")
        return [first]
    one_a_row = np.sum([slot.column.among(slot.column.filled()) for slot in used], axis=0).max() < 2
    if one_a_row and (first.opponent or "opponent" in table or (item and item.when != "match")):
        reading.warnings.append(f"{same}. No row fills more than one, so they are read as one column.")
        return used
    if item or first.opponent:
        raise InputError(f"{table.source}: {same}, and nothing tells their answers apart. {naming}")
    reading.warnings.append(f"{same}, and are kept apart. {naming}")
    return [replace(slot, item=f"{slot.item} (column {slot.column.letter})") for slot in used]
