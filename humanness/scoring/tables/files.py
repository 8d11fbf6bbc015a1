"""From the bytes of a file to rows of text: encodings, separators and workbooks."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import chardet

from humanness.scoring.errors import InputError

if TYPE_CHECKING:
    from openpyxl.cell import Cell
    from openpyxl.worksheet.worksheet import Worksheet

MAX_ROWS = 12_000_000
MAX_BYTES = 2 * 1024**3
_HEADER_ROOM = 100
_CHUNK = 1 << 24
_LAST_LINE = "\udfff"  # Half a surrogate pair, which no decoded file holds.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_UNICODE = "It is not all UTF-8, so it is read as Windows-1252. If a name looks wrong, save it as UTF-8."
_SEPARATORS = ",;\t|"
# Finding merged cells needs the whole workbook in memory. Bigger ones than this are not laid out by hand.
_SMALL_WORKBOOK = 20 * 1024**2


@dataclass(frozen=True)
class Sheet:
    """One way to read a file: a worksheet, or the text split at one separator."""

    rows: Callable[[], Iterator[list[str]]]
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
        return _worksheets(path, data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or password-protected Excel file. Save it as .xlsx or CSV.")
    encoding = _encoding(data)
    if "\x00\x00" in data[:4096].decode(encoding, "replace") or data.startswith((b"\x1f\x8b", b"%PDF")):
        raise InputError(f"{path} is not a table. Give a CSV, TSV or xlsx file.")
    facts = [_NOT_UNICODE] if not encoding.lower().startswith("utf") and not data.isascii() else []
    return [Sheet(partial(_split, data, encoding, mark), mark, facts=facts) for mark in _SEPARATORS]


def _encoding(data: bytes) -> str:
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
                feeds, returns = feeds + chunk.count(b"\n"), returns + chunk.count(b"\r")
                if (feeds or returns) > MAX_ROWS + _HEADER_ROOM or data.tell() > MAX_BYTES:
                    raise too_large(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return data.getvalue()


def _split(data: bytes, encoding: str, separator: str) -> Iterator[list[str]]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace", newline="")
    # An unclosed quotation mark swallows the rest of the file. A last line of our own shows whether one did;
    # the reader's strict mode would too, but it refuses a space after a closing mark.
    rows = csv.reader(chain(text, [_LAST_LINE]), delimiter=separator, skipinitialspace=True)
    for row in rows:
        if row and row[-1].endswith(_LAST_LINE):
            if row != [_LAST_LINE]:
                raise csv.Error("unclosed quotation mark")
            return
        yield row


def _worksheets(path: Path, data: bytes) -> list[Sheet]:
    import openpyxl

    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_BYTES:
            raise too_large(path)
        streamed = unpacked > _SMALL_WORKBOOK
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which hold no data.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=streamed, data_only=True)
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever zipfile and its XML parser raise.
        raise _damaged(path) from None
    sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    for sheet in sheets:
        if streamed:
            sheet.reset_dimensions()
        else:
            _fill_merged(sheet)
    return [Sheet(partial(_worksheet_rows, path, sheet)) for sheet in sheets]


def _fill_merged(sheet: "Worksheet") -> None:
    """A cell merged down a column, such as one judge beside all their votes, stands for each of its rows."""
    for area in list(sheet.merged_cells.ranges):
        if area.max_row > area.min_row:
            value = sheet.cell(area.min_row, area.min_col).value
            sheet.unmerge_cells(area.coord)
            for row in range(area.min_row, area.max_row + 1):
                sheet.cell(row, area.min_col).value = value


def _worksheet_rows(path: Path, sheet: "Worksheet") -> Iterator[list[str]]:
    try:
        for row in sheet.iter_rows():
            yield [_shown(cell) for cell in row]
    except Exception:  # A streamed sheet is only parsed now.
        raise _damaged(path) from None


def _shown(cell: "Cell") -> str:
    """What the spreadsheet shows: 7.0 is "7", and 7 formatted as 000 is "007"."""
    value = cell.value
    if value is None:
        return ""
    if type(value) in (int, float) and float(value).is_integer():
        padding = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(value)).zfill(padding)
    return str(value)


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is a zip archive, but not a readable xlsx workbook. Save it as .xlsx or CSV.")
