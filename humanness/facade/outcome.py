"""What the results of every statistic have in common, and how the command's options are taken as keywords."""

import copy
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from pathlib import Path
from typing import Any, Generic, TypeVar

from humanness.scoring.errors import InputError
from humanness.scoring.tables.files import Sheet, Source

Document = TypeVar("Document", bound=Mapping[str, Any])
Columns = Mapping[str, str | None] | Iterable[str]
FilePath = str | os.PathLike[str]
_ADVISED = re.compile(r"--(by|column|missing|grid-rows|instrument|unranked|participants|tries)\b")


class TableWarning(UserWarning):
    """Something in a table that was read, and that its owner should know of."""


class Outcome(Generic[Document]):
    def __init__(self, document: Document, reading: list[str], doubts: list[str]) -> None:
        self._document = document
        self.reading = reading  # how the table was read, in sentences
        self.warnings = doubts
        for doubt in doubts:
            warnings.warn(doubt, TableWarning, stacklevel=3)

    @property
    def notes(self) -> list[str]:
        """Why something is missing from the results, or holds less than it seems to."""
        return list(self._document["notes"])

    def _by(self) -> Any:
        if "by" not in self._document:
            raise InputError(
                "These results have no groups. Give the keyword `by`, with the name of a column."
            )
        return self._document["by"]

    def to_dict(self) -> Document:
        """Exactly what the command prints with `--json`."""
        return copy.deepcopy(self._document)


@contextmanager
def advice_in_keywords() -> Iterator[None]:
    """Messages advise the command's options. A traceback also says what those are called in Python."""
    try:
        yield
    except InputError as error:
        for option in dict.fromkeys(_ADVISED.findall(str(error))):
            error.add_note(f"In Python, --{option} is the keyword `{option.replace('-', '_')}`.")
        raise


def several(values: object) -> list[str]:
    """An option that may be repeated takes one value, or several."""
    if values is None:
        return []
    if isinstance(values, Iterable) and not isinstance(values, str):
        return [str(each) for each in values]
    return [str(values)]


def number_of(value: object, name: str) -> float:
    if not isinstance(value, Real):
        raise InputError(f"`{name}` must be a number, not {type(value).__name__}.")
    return float(value)


def path_of(value: object, name: str) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"`{name}` must be a name or a path, not {type(value).__name__}.")
    return os.fspath(value)


def column_hints(columns: Columns | None) -> list[str]:
    if isinstance(columns, Mapping):
        return [f"{heading}={name or ''}" for heading, name in columns.items()]
    return several(columns)


def report_path(report: FilePath | None, inputs: Iterable[Source | None]) -> Path | None:
    """Checked before the work, so that a wrong name costs no wait."""
    if report is None:
        return None
    from humanness.scoring.report.page import check_report

    files = [Path(each) for each in inputs if each and not isinstance(each, Sheet)]
    check_report(path := Path(path_of(report, "report")).expanduser(), files)
    return path


def titled(subject: str, source: Source) -> str:
    return subject if isinstance(source, Sheet) else f"{subject}: {Path(source).name}"
