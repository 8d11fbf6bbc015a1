"""From the bytes of a file to rows of text: encodings, separators and workbooks."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import chardet
import numpy as np

from humanness.scoring.errors import InputError
from humanness.scoring.tables.grids import Grid

MAX_ROWS = 12_000_000
MAX_BYTES = 2 * 1024**3
_HEADER_ROOM = 100
_CHUNK = 1 << 24
_BLOCK = 1 << 20  # Characters.
_LAST_LINE = "\udfff"  # Half a surrogate pair, which no decoded file holds.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_UNICODE = "It is not all UTF-8, so it is read as Windows-1252. If a name looks wrong, save it as UTF-8."
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Sheet:
    """One way to read a file: a worksheet, or the text split at one separator."""

    rows: Callable[[], Iterable[list[str]]]
    separator: str = ""
    first_row: int = 1  # The number by which messages call the top row.
    name: str = ""  # What messages call a table that is no file.
    facts: Sequence[str] = ()  # For the account of how it was read.
    warnings: Sequence[str] = ()

    def __str__(self) -> str:
        return self.name


Source = str | Path | Sheet  # A file, or a table that is in memory already.


def open_sheets(source: Source) -> list[Sheet]:
    """Every plausible reading of a file. Its content decides the format, not its name."""
    if isinstance(source, Sheet):
        return [source]
    data = _read(path := Path(source))
    if data.startswith(b"PK\x03\x04"):
        from humanness.scoring.tables.workbooks import worksheets

        return [Sheet(rows) for rows in worksheets(path, data, MAX_BYTES)]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or password-protected Excel file. Save it as .xlsx or CSV.")
    encoding = _encoding(data)
    if "\x00\x00" in data[:4096].decode(encoding, "replace") or data.startswith((b"\x1f\x8b", b"%PDF")):
        raise InputError(f"{path} is not a table. Give a CSV, TSV or xlsx file.")
    facts: list[str] = []
    if not encoding.lower().startswith("utf"):
        # ASCII reads the same as UTF-8, which is quicker to decode.
        encoding, facts = ("utf-8", []) if data.isascii() else (encoding, [_NOT_UNICODE])
    return [Sheet(partial(TextRows, data, encoding, mark), mark, facts=facts) for mark in _SEPARATORS]


def _encoding(data: bytes) -> str:
    if data.isascii() and b"\x00" not in data:  # UTF-16 and UTF-32 have zeros.
        return "utf-8"
    return chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_BYTES)["encoding"] or "cp1252"


def text_of(data: bytes) -> str:
    """A small file's text, with its lines ended as Python ends them."""
    return io.TextIOWrapper(io.BytesIO(data), _encoding(data), errors="replace").read()


def too_large(source: object) -> InputError:
    return InputError(f"{source} is too large: the limit is {MAX_ROWS:,} rows and {MAX_BYTES >> 30} GB.")


def unreadable(source: object, row: int, error: csv.Error) -> InputError:
    cause = "a cell never ends. Is a quotation mark unclosed?"
    if "field limit" in str(error):
        cause = (
            f"a cell is too long: the limit is {csv.field_size_limit():,} characters. Shorten it or delete its "
            "column. If no cell is that long, a quotation mark is unclosed."
        )
    return InputError(f"{source}, row {row}: {cause}")


def _read(path: Path) -> bytes:
    """Count lines while reading, so that a file past the limit is refused before any of it is parsed."""
    data, feeds, returns = io.BytesIO(), 0, 0
    try:
        if path.stat().st_size > MAX_BYTES:
            raise too_large(path)
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                data.write(chunk)
                feeds, returns = feeds + _count(chunk, "\n"), returns + _count(chunk, "\r")
                if (feeds or returns) > MAX_ROWS + _HEADER_ROOM or data.tell() > MAX_BYTES:
                    raise too_large(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return data.getvalue()


def _count(data: bytes, character: str) -> int:
    """Several times as quick as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


class TextRows:
    """The rows of a text. Each is given once, either as a row or within `grids`."""

    def __init__(self, data: bytes, encoding: str, separator: str) -> None:
        self._text = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace", newline="")
        self._separator = separator
        self._put_back = io.StringIO()

    def __iter__(self) -> Iterator[list[str]]:
        # An unclosed quotation mark swallows the rest of the file. A last line of our own shows whether one did;
        # the reader's strict mode would too, but it refuses a space after a closing mark.
        lines = chain(self._put_back, self._text, [_LAST_LINE])
        for row in csv.reader(lines, delimiter=self._separator, skipinitialspace=True):
            if row and row[-1].endswith(_LAST_LINE):
                if row != [_LAST_LINE]:
                    raise csv.Error("unclosed quotation mark")
                return
            yield row

    def grids(self, width: int) -> Iterator[Grid]:
        """The next rows, many at a time, for as long as they are regular. That is quicker than one by one."""
        rest = ""
        while text := rest + self._text.read(_BLOCK) + self._text.readline():
            if not (grid := Grid(text, self._separator, width)):
                self._put_back = io.StringIO(text, newline="")
                return
            yield grid
            rest = grid.rest
