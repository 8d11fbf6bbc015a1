"""The quick way through a text table: its cells are found and compared as bytes, in arrays.

It takes only regular rows, about which there is nothing to decide. The others are left to `csv`, with all its rules.
"""

import csv

import numpy as np
from numpy.typing import NDArray

from humanness.scoring.arrays import Bools, Ints

_QUOTE, _FEED, _RETURN = b'"\n\r'
_PADDING = bytes(128)  # Longer cells, like those of only a few rows, are quicker to compare one by one.
_FEW_ROWS = 200
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


class Grid:
    """The regular rows with which a text begins. The text after them is `rest`.

    A regular row has `width` cells and a line feed, and any quotation marks enclose whole cells, as in RFC 4180.
    """

    def __init__(self, text: str, separator: str, width: int) -> None:
        self._data = data = text.encode() + _PADDING
        ends, feeds = _ends(np.frombuffer(data, np.uint8), ord(separator), b'"' in data)
        last = ends[width - 1 :: width][: len(feeds)]
        regular = (last == feeds[: len(last)]) & (np.diff(last, prepend=-1) <= csv.field_size_limit())
        rows = len(regular) if regular.all() else int(regular.argmin())
        self._ends = ends[: rows * width].astype(np.uint32).reshape(rows, width).T.copy()
        self.rest = data[last[rows - 1] + 1 if rows else 0 : -len(_PADDING)].decode()

    def __len__(self) -> int:
        return len(self._ends[0])

    def column(self, place: int) -> tuple[list[bytes], Ints]:
        """Cells for `cell_text`, in the order in which they first occur, and each row's place among them.

        A cell may be listed twice.
        """
        ends, of_row = self._ends[place].astype(np.int64), np.arange(len(self))
        starts = (self._ends[place - 1] if place else np.append(-1, self._ends[-1, :-1])) + np.int64(1)
        sizes = ends - starts
        if not (longest := int(sizes.max())):
            return [b""], sizes
        if len(self) < _FEW_ROWS or longest > len(_PADDING):
            return [self._data[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)], of_row
        # The eight bytes from each place on, as one number. Zeros fill a cell up, and are no part of any tidy text.
        eights = np.ndarray(len(self._data) - 7, "<u8", self._data, strides=(1,))
        words = [
            eights[at:][starts] & _FIRST_BYTES.take(sizes - at, mode="clip") for at in range(0, longest, 8)
        ]
        like = _first_alike(words)
        firsts = np.flatnonzero(like == of_row)
        of_row[firsts] = np.arange(len(firsts))
        cells = np.stack([word[firsts] for word in words], axis=1, dtype="<u8").view(f"S{8 * len(words)}")
        return cells.ravel().tolist(), of_row.take(like)


def cell_text(cell: bytes) -> str:
    """As `csv` reads it, except that it may have white space round it."""
    text = cell.decode()
    return text[1 : text.rindex('"')].replace('""', '"') if text.startswith('"') else text


def _ends(octets: NDArray[np.uint8], separator: int, has_quotes: bool) -> tuple[Ints, Ints]:
    """Where cells end and where rows do, up to the first stray quotation mark or carriage return."""
    feeds, returns = octets == _FEED, octets == _RETURN
    ends = feeds | (octets == separator)
    stray = returns[:-1] > feeds[1:]
    if has_quotes:
        quotes = octets == _QUOTE
        inside = _odd_so_far(quotes)
        stray &= ~inside[:-1]
        edges = ends | quotes
        stray |= (quotes & inside)[1:] > edges[:-1]  # One that opens, within a cell.
        stray |= (quotes > inside)[:-1] > (edges | returns)[1:]  # One that closes, within a cell.
        ends, feeds = ends > inside, feeds > inside
    sound = int(stray.argmax()) if stray.any() else len(octets)
    return np.flatnonzero(ends[:sound]), np.flatnonzero(feeds[:sound])


def _odd_so_far(marks: Bools) -> Bools:
    """`np.logical_xor.accumulate`, but on 64 marks at a time."""
    bits = np.frombuffer(
        np.packbits(marks, bitorder="little").tobytes() + bytes(8), "<u8", len(marks) // 64 + 1
    )
    for shift in (1, 2, 4, 8, 16, 32):
        bits = bits ^ (bits << np.uint64(shift))
    bits[1:] ^= -np.bitwise_xor.accumulate(bits[:-1] >> np.uint64(63))
    return np.unpackbits(bits.astype("<u8").view(np.uint8), count=len(marks), bitorder="little").view(bool)


def _first_alike(words: list[NDArray[np.uint64]], tries: int = 3) -> Ints:
    """For each row, the first with the same words. Where hashes keep colliding, that is the row itself."""
    rows = np.arange(len(words[0]))
    if not tries:
        return rows
    if all((word == word[0]).all() for word in words):
        return np.zeros_like(rows)
    bits, hashes = len(rows).bit_length(), words[0] * _MIXERS[tries - 1]
    for word in words[1:]:
        hashes ^= hashes >> np.uint64(32)
        hashes += word
        hashes *= _MIXERS[tries - 1]
    hashes >>= np.uint64(64 - bits)
    slots, table = hashes.view(np.int64), np.full(1 << bits, len(rows))
    np.minimum.at(table, slots, rows)
    like = table.take(slots)
    if len(left := np.flatnonzero(np.any([word != word.take(like) for word in words], axis=0))):
        like[left] = left[_first_alike([word[left] for word in words], tries - 1)]
    return like
