"""The video list: which files to import, and who is in each."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from humanness.scoring.errors import InputError, quote
from humanness.scoring.tables.cells import is_missing, number
from humanness.scoring.tables.reader import Schema, Table, read_table
from humanness.scoring.votes.table import PLAYER_COLUMNS, read_players
from renderer.footage.limits import MAX_HOURS, MAX_ROWS

COLUMNS: Schema = {
    "file": ("file name", "path", "file path", "video file", "video"),
    **PLAYER_COLUMNS,
    "match": ("match id",),
    "group": (),
    "start": ("start seconds", "start s", "start sec", "start in seconds", "start time", "offset"),
}
_UNIT = re.compile(r"(?<=\d)\s*(s|secs?|seconds?)$", re.IGNORECASE)
_GROUPED = re.compile(r"(\d{1,2})(?:,(\d{3}\.\d+)|\.(\d{3},\d+)|[\s'’](\d{3}(?:[.,]\d+)?))")  # beyond doubt
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Source:
    row: int  # As a spreadsheet shows it, or 0 if it is in no list.
    name: str  # As the list spells it.
    path: Path
    players: tuple[tuple[str, str], ...]  # One or two, each a name and a kind.
    match: str = ""
    start: float = 0.0
    group: str = ""  # A forced choice pairs videos of one group.

    def error(self, cause: str) -> InputError:
        return InputError(f"Row {self.row}, " * bool(self.row) + f"{quote(self.name, 200)}: {cause}")


def read_video_list(
    path: str | Path, *, locate: Callable[[str], Path] | None = None, pairs: bool = False
) -> list[Source]:
    """`locate` finds a file by its cell, with forward slashes. Given one, nothing else is looked up.

    Several columns of groups are ignored, unless the study `pairs` videos by their group.
    """
    table = read_table(path, COLUMNS, repeatable=() if pairs else ("group",))
    table.require("file", "player1", "player1_kind")
    if not len(table):
        raise InputError(f"{path} has a header but no videos.")
    if len(table) > MAX_ROWS:
        raise InputError(f"{path} lists {len(table):,} videos. The limit is {MAX_ROWS:,}: split the list.")
    names, kinds, players = read_players(table)
    locate = locate or partial(_beside, Path(path).absolute().parent)
    sources = []
    rows: dict[tuple[Path, float], int] = {}
    for index, row in enumerate(table.numbers.tolist()):
        file, start, match = _file(table, index, locate), _start(table, index), table["match"][index]
        if (earlier := rows.setdefault((file.resolve(), start), row)) != row:
            raise table.error(
                index,
                "file",
                f"{quote(table['file'][index], 200)} from {start:g} s is already in row {earlier}. "
                "Remove one row, or give it another start.",
            )
        shown = tuple((names[code], kinds[code]) for code in players[index].tolist() if code >= 0)
        # R writes NA in an empty cell. As a match, that would join videos that have nothing in common.
        match, group = ("" if is_missing(cell) else cell for cell in (match, table["group"][index]))
        sources.append(Source(row, table["file"][index], file, shown, match, start, group))
    return sources


def _beside(folder: Path, name: str) -> Path:
    """Cells are read with accents composed, while files that came from a Mac may have them apart."""
    decomposed = folder / unicodedata.normalize("NFD", name)
    return decomposed if not (folder / name).exists() and decomposed.exists() else folder / name


def _file(table: Table, index: int, locate: Callable[[str], Path]) -> Path:
    cell = table["file"][index]
    if not cell:
        raise table.error(index, "file", "no file is named.")
    try:
        path = locate("/".join(part.strip() for part in cell.replace("\\", "/").split("/")))
        if path.is_file():
            return path
        cause = f"{quote(cell, 200)} is {'not a file' if path.exists() else 'missing'}."
    except InputError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{quote(cell, 200)} cannot be read: {error.strerror}."
    raise table.error(index, "file", cause)


def _start(table: Table, index: int) -> float:
    cell = table["start"][index]
    if is_missing(cell):
        return 0.0
    text = _UNIT.sub("", cell)
    if _THOUSANDS.fullmatch(text) and table.separator != ";":
        whole, fraction = text.replace(",", ""), text.replace(",", ".")
        raise table.error(index, "start", f"{quote(cell)} can be read two ways. Write {whole} or {fraction}.")
    grouped = _GROUPED.fullmatch(text)
    seconds = number("".join(grouped.groups("")) if grouped else text)
    if seconds is None or not 0 <= seconds <= MAX_HOURS * 3600:
        raise table.error(
            index,
            "start",
            f"{quote(cell)} is not a start. Give seconds from 0 to {MAX_HOURS * 3600}, such as 90 or 12.5.",
        )
    return abs(seconds)
