"""jsPsych writes a row for each screen, whether or not it asked anything."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from humanness.scoring.errors import quote
from humanness.scoring.tables.cells import is_missing, keyword, number
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.reader import Table
from humanness.scoring.tables.reading import quoted

_UNNAMED = re.compile(r"(P\d+_)?Q\d+")  # The key of a question that was given no name.
_TAG = re.compile(r"<[^<>]*>")
_MEDIA = re.compile(r"<(video|img|audio|iframe)\b", re.IGNORECASE)
_BARE = ("response", "buttonpressed")


def _own(table: Table, word: str) -> list[str]:
    found = [each for each in table.others if keyword(each.header) == word and each.origin != "answer"]
    return found[0].texts() if found else [""] * len(table)


def counts_from_zero(table: Table) -> np.ndarray:
    """The rows whose answers are places on a scale, and not its numbers."""
    return np.array([keyword(kind) == "surveylikert" for kind in _own(table, "trialtype")], bool)


def with_people(table: Table) -> Table:
    """Name the person in every row. A person's run ends where the count of trials starts again."""
    judge = table["judge"]
    if not len(table) or not judge.holds("").any():
        return table
    clocks = (np.array([number(t) for t in _own(table, w)], float) for w in ("trialindex", "timeelapsed"))
    runs = np.cumsum([True, *np.logical_or(*(np.diff(clock) <= 0 for clock in clocks))]).tolist()
    names = {run: name for run, name in zip(runs, judge.texts(), strict=True) if name}
    table.reading.warnings.append(
        "Not every row names its person, so a new one is taken to begin where 'trial_index' or "
        "'time_elapsed' starts again. "
        + table.reading.advise("Head the column that names them 'judge'", "--column", "HEADING=judge")
    )
    texts = (name or names.get(run, f"run {run}") for run, name in zip(runs, judge.texts(), strict=True))
    header = judge.header if "judge" in table else "trial_index"
    return replace(table, named=table.named | {"judge": replace(judge, header=header).holding(texts)})


def by_question(table: Table, column: Column) -> Iterator[Column]:
    """Split a column that screens of several kinds have written into."""
    bare = column.origin == "" and keyword(column.header) in _BARE
    if not (bare or (column.origin == "answer" and _UNNAMED.fullmatch(column.header))):
        yield column
        return
    texts, opponents, judges = column.texts(), table["opponent"].texts(), table["judge"].texts()
    screens = list(zip(_own(table, "trialtype"), table["item"].texts(), map(bool, opponents), strict=True))
    packed = any(each.unpacked for each in table.others)
    answers: dict[tuple[str, str, bool], list[int]] = {}
    for index, text in enumerate(texts):
        if not is_missing(text):
            answers.setdefault(screens[index], []).append(index)
    if bare:
        for (kind, item, _), rows in answers.items():
            for row in rows:
                if texts[row].startswith(('{"', "{'")) or (kind.startswith("survey") and not item and packed):
                    raise table.error(
                        row, column, f"{quote(texts[row])} is not valid JSON. Mend or empty the cell."
                    )
        idle = [key for key, rows in answers.items() if not _asks(key, {texts[n] for n in rows})]
        answers = {key: rows for key, rows in answers.items() if key not in idle}
        if idle:
            table.reading.leave_out(column, "on screens where a key or a button only led on")
        answers = {
            (kind, item or prompt, about): part
            for (kind, item, about), rows in answers.items()
            for prompt, part in ({} if item else _by_prompt(table, kind, rows)).items() or [("", rows)]
        }
    for (kind, item, about), rows in answers.items():
        name, kept = column.header, set(rows)
        if item:
            name = item if bare or name == "Q0" else f"{item} {name}"
        elif len(answers) > 1:
            name = f"{name} ({kind}{'' if about or not any(opponents) else ', no opponent'})"
        if not item and max(Counter((judges[n], opponents[n]) for n in rows).values()) > 1:
            table.reading.warnings.append(
                f"A person's several answers in {quote(name)} are read as answers to one question. If there "
                "were more, "
                + table.reading.advise("head the column that names them 'item'", "--column", "HEADING=item")
            )
        if "button" in kind:
            table.reading.warnings.append(f"jsPsych counts the buttons of {quote(name)} from 0.")
        yield replace(column, header=name, origin="answer").holding(
            text if n in kept else "" for n, text in enumerate(texts)
        )


def _by_prompt(table: Table, kind: str, rows: list[int]) -> dict[str, list[int]]:
    """The rows of each question, where screens of text ask several and repeat them for the opponents."""
    shown, opponents = _own(table, "stimulus"), table["opponent"].texts()
    if not kind.startswith("html") or any(_MEDIA.search(shown[row]) for row in rows):
        return {}
    prompts: dict[str, list[int]] = {}
    for row in rows:
        prompts.setdefault(" ".join(html.unescape(_TAG.sub(" ", shown[row])).split()), []).append(row)
    shared = all(len({opponents[row] for row in part}) > 1 for part in prompts.values())
    if len(prompts) < 2 or "" in prompts or not shared:
        return {}
    table.reading.facts.append(f"Each text in 'stimulus' is a question of its own: {quoted(prompts)}.")
    return prompts


def _asks(screen: tuple[str, str, bool], responses: set[str]) -> bool:
    kind, item, about_opponent = screen
    if item or "slider" in kind:
        return True
    return len(responses) > 1 and (about_opponent or all(number(text) is not None for text in responses))
