"""The sheets of an xlsx workbook as rows of text, at a cost that follows what they hold.

Spreadsheets save cells that are only formatted, as far off as row 1,048,576, and merge whole columns. Unless it streams
a sheet, openpyxl makes an object for every cell up to those.
"""

import io
import re
import warnings
import zipfile
from bisect import bisect
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import WorkSheetParser

from humanness.scoring.errors import InputError

MAX_PARTS = 10_000
MAX_RATIO, _FREE_BYTES = 200, 2**20  # Real workbooks unpack to 5 to 40 times their size.
MAX_CELLS = 50_000_000  # From A1 to the last value, in a sheet that is laid out by hand.
_MOST_MERGED = 1_000_000
_LAST_ROW = 12_000_000  # Excel stops at 1,048,576, but LibreOffice and scripts need not.
# Merged cells and ragged rows need the whole sheet in memory. Bigger workbooks than this are not laid out by hand.
_SMALL_WORKBOOK = 20 * 1024**2
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)""")

Rows = Callable[[], Iterator[list[str]]]
Cells = dict[int, str]  # One row's values, by their column from 1.


def worksheets(path: Path, data: bytes, max_bytes: int) -> list[Rows]:
    """The visible ones first."""
    try:
        unpacked = _unpacked(path, data, max_bytes)
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which hold no data.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever zipfile and its XML parser raise.
        raise _damaged(path) from None
    sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    if unpacked > _SMALL_WORKBOOK:
        return [partial(_streamed, path, sheet) for sheet in sheets]
    return [partial(_padded, cache(partial(_laid_out, path, sheet))) for sheet in sheets]


def _unpacked(path: Path, data: bytes, max_bytes: int) -> int:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if len(parts) > MAX_PARTS:
        raise InputError(f"{path} has more than {MAX_PARTS:,} parts, which no workbook has. Save it as CSV.")
    size = sum(part.file_size for part in parts)
    if size > (limit := min(max_bytes, _FREE_BYTES + MAX_RATIO * len(data))):
        raise InputError(
            f"{path} is too large: it unpacks to {size / 2**20:,.0f} MB, and the limit for a workbook of its size is "
            f"{limit / 2**20:,.0f} MB. Save it as CSV."
        )
    return size


def _filled(path: Path, sheet: Any) -> Iterator[tuple[int, Cells]]:
    """Each row that holds a value, with its number. `iter_rows` would make up every cell between those saved."""
    book = sheet.parent
    dates = {
        "epoch": book.epoch,
        "date_formats": book._date_formats,
        "timedelta_formats": book._timedelta_formats,
    }
    try:
        with sheet._get_source() as source:
            for number, row in WorkSheetParser(
                source, sheet._shared_strings, data_only=True, **dates
            ).parse():
                if not 0 < number <= _LAST_ROW:
                    raise ValueError(number)
                cells = {
                    each["column"]: _shown(ReadOnlyCell(sheet, **each))
                    for each in row
                    if each["value"] is not None
                }
                if cells:
                    yield number, cells
    except Exception:
        raise _damaged(path) from None


def _streamed(path: Path, sheet: Any) -> Iterator[list[str]]:
    done = 0
    for number, cells in _filled(path, sheet):
        yield from ([] for _ in range(number - done - 1))
        yield _spread(cells, max(cells))
        done = number


def _laid_out(path: Path, sheet: Any) -> tuple[dict[int, Cells], int]:
    """The rows by number, and their width. A cell that is merged down a column stands for each of its rows."""
    with warnings.catch_warnings(action="ignore"):
        rows = dict(_filled(path, sheet))
    last, width = max(rows, default=0), max(map(max, rows.values()), default=0)
    if last * width > MAX_CELLS:
        raise InputError(
            f"{path}: the sheet {sheet.title!r} has values as far as row {last:,} and column {width:,}, and the limit "
            f"is {MAX_CELLS:,} cells. Delete those that lie far from the table."
        )
    with sheet._get_source() as source:
        areas = sorted(range_boundaries(found.decode()) for found in _MERGED.findall(source.read()))
    numbers, room = sorted(rows), _MOST_MERGED
    for column, top, _, bottom in areas:
        if value := rows.get(top, {}).get(column):
            below = numbers[bisect(numbers, top) : bisect(numbers, bottom)]  # A blank row stays blank.
            if (room := room - len(below)) < 0:
                raise InputError(
                    f"{path} merges more than {_MOST_MERGED:,} cells down its columns. Unmerge them."
                )
            for number in below:
                rows[number][column] = value
    return rows, width


def _padded(laid_out: Callable[[], tuple[dict[int, Cells], int]]) -> Iterator[list[str]]:
    rows, width = laid_out()
    for number in range(1, max(rows, default=0) + 1):
        yield _spread(rows.get(number, {}), width)


def _spread(cells: Cells, width: int) -> list[str]:
    row = [""] * width
    for column, text in cells.items():
        row[column - 1] = text
    return row


def _shown(cell: ReadOnlyCell) -> str:
    """What the spreadsheet shows: 7.0 is "7", and 7 formatted as 000 is "007"."""
    value = cell.value
    if type(value) in (int, float) and float(value).is_integer():
        padding = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(value)).zfill(padding)
    return str(value)


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is a zip archive, but not a readable xlsx workbook. Save it as .xlsx or CSV.")
