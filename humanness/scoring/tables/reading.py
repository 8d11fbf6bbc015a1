"""What the user says about a table, and what the reader says back."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from humanness.scoring.errors import InputError, listing, quote
from humanness.scoring.tables.cells import keyword, tidy
from humanness.scoring.tables.columns import Column

GRID_ROWS = ("opponents", "items")


@dataclass(frozen=True)
class Hints:
    """The options that settle what a table leaves open."""

    columns: Sequence[str] = ()  # Each is "HEADING=NAME".
    missing: Sequence[str] = ()
    grid_rows: str = ""

    def __post_init__(self) -> None:
        if self.grid_rows not in ("", *GRID_ROWS):
            raise InputError(f"--grid-rows is {' or '.join(GRID_ROWS)}, not {quote(self.grid_rows)}.")
        for hint in self.columns:
            if "=" not in hint:
                raise InputError(f"--column {quote(hint)} must be HEADING=NAME, or HEADING= to leave it out.")


@dataclass
class Reading:
    """The account of one table. Without `hints` the caller has no options, so no advice names one."""

    hints: Hints | None = None
    facts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unread: dict[str, list[Column]] = field(default_factory=dict)  # By reason.

    def leave_out(self, column: Column, reason: str) -> None:
        """The reason follows the words "Left out"."""
        self.unread.setdefault(reason, []).append(column)

    def left_out(self) -> list[str]:
        return [f"Left out {reason}: {headings(columns)}." for reason, columns in self.unread.items()]

    def sentences(self) -> list[str]:
        return self.facts + self.left_out()

    def advise(self, edit: str, option: str, value: str) -> str:
        """The way forward: a change to the file or, where the caller has it, an option."""
        return f"{edit}, or give {option} {shlex.quote(value)}." if self.hints else f"{edit}."

    def renamed(self, columns: list[Column]) -> list[Column]:
        """The columns as `--column` names them, without those that it leaves out."""
        names: dict[Column, str] = {}
        for hint in self.hints.columns if self.hints else ():
            found, name = _meant(hint, columns)
            names |= dict.fromkeys(found, name)
        kept = []
        for column in columns:
            if column not in names:
                kept.append(column)
            elif names[column]:
                kept.append(replace(column, alias=names[column], question="", row="", origin="user"))
            else:
                self.leave_out(column, "by --column")
        return kept


def _meant(hint: str, columns: list[Column]) -> tuple[list[Column], str]:
    """A heading may hold an equals sign itself, so each one is tried, from the right."""
    for at in reversed([n for n, character in enumerate(hint) if character == "="]):
        old, new = tidy(hint[:at]), tidy(hint[at + 1 :])
        found = (
            [each for each in columns if old and old == each.header]
            or [each for each in columns if old == each.letter]
            or [
                each
                for each in columns
                if keyword(old) and keyword(old) in map(keyword, (each.header, each.name, each.question))
            ]
        )
        if found:
            return found, new
    raise InputError(f"--column {quote(hint)} names no column. The table has {headings(columns)}.")


def headings(columns: Iterable[Column]) -> str:
    return listing([quote(each.header) if each.header else f"column {each.letter}" for each in columns], 40)


def quoted(texts: Iterable[str], most: int = 6) -> str:
    return listing([quote(text) for text in texts], most)
