"""Undoing what survey tools do to answers: packing them into JSON, spreading one over several columns,
and mixing them with rows that nobody meant to count."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from humanness.nesting import read_json
from humanness.scoring.arrays import Bools
from humanness.scoring.tables.cells import is_missing, keyword, number, tidy, truth
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.headers import JSPSYCH, MTURK, QUALTRICS, SURVEYMONKEY
from humanness.scoring.tables.reading import Reading, quoted

_PACKED = ("response", "responses", "answer", "answers", "taskanswers")
_DEEPEST = 3
# Qualtrics's numeric Status is a sum of flags.
_PREVIEW, _TEST, _SPAM = 1, 2, 8
_STATUS_CODES = {"", "0", "1", "2", "4", "8", "9", "12", "16", "17", "32", "40", "48"}
_MARKS = ("status", "distributionchannel", "assignmentstatus", "reject")
_SOUND_STATUS = ("", "ipaddress", "imported", "offline", "ex", "exoffline")


def reshaped(columns: list[Column], tool: str, reading: Reading) -> list[Column]:
    """One column for each question."""
    columns = [each for column in columns for each in _unpacked(column, tool, reading)]
    if tool == MTURK:
        return _without_radios(columns)
    return _condensed(columns) if tool == SURVEYMONKEY else columns


def _unpacked(column: Column, tool: str, reading: Reading) -> list[Column]:
    if keyword(column.name) not in _PACKED:
        return [column]
    parsed = [_parsed(value) for value in column.values]
    plain = [value if answers is None else "" for value, answers in zip(column.values, parsed, strict=True)]
    if not any(parsed) or (tool != JSPSYCH and not all(map(is_missing, plain))):
        return [column]
    flat = [dict(_flattened(answers or {}, "", tool == MTURK, 0)) for answers in parsed]
    codes, keys = column.codes.tolist(), list({key: None for answers in flat for key in answers})
    reading.facts.append(
        f"The column {quoted([column.header])} holds JSON, with the keys {quoted(keys, 40)}."
    )
    rest = [] if all(map(is_missing, plain)) else [column.holding(plain[code] for code in codes)]
    return rest + [
        replace(column, header=key, alias="", origin="answer", unpacked=True).holding(
            flat[code].get(key, "") for code in codes
        )
        for key in keys
    ]


def _parsed(text: str) -> dict[str, Any] | None:
    if not text.startswith(("{", "[")):
        return None
    try:
        value = read_json(text)
    except ValueError:
        return None
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        # A form that is saved as a list gives each field as {"name": …, "value": …}.
        pairs = [{str(e["name"]): e["value"]} if set(e) == {"name", "value"} else e for e in value]
        return {key: answer for pair in pairs for key, answer in pair.items()}
    return value if isinstance(value, dict) else None


def _flattened(value: Any, name: str, dotted: bool, depth: int) -> Iterator[tuple[str, str]]:
    """Nested keys are named as the tool's own columns would be, or else as the rows of a grid."""
    if isinstance(value, dict) and depth < _DEEPEST:
        for key, inner in value.items():
            part = tidy(key.encode(errors="replace").decode())
            joined = f"{name}.{part}" if dotted else f"{name} [{part}]"
            yield from _flattened(inner, joined if name else part, dotted, depth + 1)
    elif name:
        text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
        yield name, tidy(text.encode(errors="replace").decode())


def _without_radios(columns: list[Column]) -> list[Column]:
    """Mechanical Turk gives each radio button a true-or-false column, named `question.option`."""
    groups: dict[str, dict[Column, str]] = defaultdict(dict)
    for column in columns:
        question, _, option = column.name.partition(".")
        if column.origin == "answer" and option and all(truth(v) is not None for v in column.filled()):
            # Buttons that have a name each, and no value, are tied together only by the page.
            alone = option in ("on", question)
            groups["" if alone else question][column] = question if alone else option
    merged: dict[Column, Column] = {}
    for question, options in groups.items():
        ticks = np.stack([each.among(filter(truth, each.values)) for each in options], axis=1)
        worded = all(number(value) is None for each in options for value in each.filled())
        if len(options) > 1 and ((question and worded) or (ticks.sum(axis=1) == 1).all()):
            names, first = np.array(list(options.values()), object), next(iter(options))
            name = question or " or ".join(names)
            whole = replace(first, header=f"Answer.{name}", alias=name)
            merged |= dict.fromkeys(options, whole.holding(" | ".join(names[row]) for row in ticks))
    return [
        replace(each, alias=each.name.removesuffix(".label"))  # A classifier's one answer.
        for each in dict.fromkeys(merged.get(column, column) for column in columns)
    ]


def _condensed(columns: list[Column]) -> list[Column]:
    """SurveyMonkey's expanded export has a column for each option, filled where that option was chosen."""
    groups: dict[tuple[str, str], list[Column]] = defaultdict(list)
    for column in columns:
        if column.row:
            groups[column.question, column.row.rpartition(" - ")[0]].append(column)
    merged: dict[Column, Column] = {}
    for (question, row), options in groups.items():
        if len(options) < 2 or not all(
            set(each.values) <= {"", each.row, each.row.rpartition(" - ")[2], str(n)}
            for n, each in enumerate(options, start=1)
        ):
            continue
        cells = [list(filter(None, texts)) for texts in zip(*(e.texts() for e in options), strict=True)]
        if all(len(chosen) < 2 for chosen in cells):
            whole = replace(options[0], header=f"{question} [{row}]" if row else question, row=row)
            merged |= dict.fromkeys(options, whole.holding("".join(chosen) for chosen in cells))
    return list(dict.fromkeys(merged.get(column, column) for column in columns))


def mark_of(column: Column) -> str:
    """For a column that says which rows are no real responses, the keyword that it is known by."""
    if column.origin or "QID" in column.import_id:
        return ""
    return next((word for word in map(keyword, (column.import_id, column.header)) if word in _MARKS), "")


def unwanted_rows(columns: list[Column], tool: str, reading: Reading) -> Iterator[tuple[Bools, str]]:
    """Rows to leave out, each lot with the words that follow "because"."""
    for column in filter(mark_of, columns):
        word, name = mark_of(column), quoted([column.header])
        if word == "distributionchannel":
            yield column.among(("preview", "test")), f"{name} marks a preview or a test"
        elif word == "status":
            # A question can be called Status too, but Qualtrics's own stands among the first columns.
            own = tool == QUALTRICS and (column.import_id or column.place < 4)
            if own or "ipaddress" in map(keyword, column.values):
                yield from _by_status(column, reading)
        elif tool == MTURK:
            marks = [v for v in column.filled() if word == "reject" or keyword(v) == "rejected"]
            yield column.among(marks), f"{name} marks rejected work"


def _by_status(column: Column, reading: Reading) -> Iterator[tuple[Bools, str]]:
    name, coded = quoted([column.header]), bool(column.import_id) or set(column.values) <= _STATUS_CODES
    kinds = {value: _status(value, coded) for value in column.values if value}
    for kind in ("a preview or a test", "spam"):
        yield column.among(value for value in kinds if kinds[value] == kind), f"{name} marks {kind}"
    counted = [value for value, kind in kinds.items() if not kind]
    if len(counted) > 1 and None in kinds.values():
        reading.warnings.append(
            f"{name} holds {quoted(counted)}, and all are counted. If one of these means spam or a preview, "
            "delete its rows, or export numeric values."
        )


def _status(text: str, coded: bool) -> str | None:
    """What is wrong with a response, "" for nothing, or None for a word that is not known."""
    word = keyword(text)
    if coded and word.isascii() and word.isdigit() and len(word) < 5:
        return (
            "a preview or a test" if int(word) & (_PREVIEW | _TEST) else "spam" if int(word) & _SPAM else ""
        )
    if "preview" in word or word == "surveytest":
        return "a preview or a test"
    return "spam" if "spam" in word else "" if word in _SOUND_STATUS else None
