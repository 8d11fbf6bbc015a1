"""Notices a file that breaks off, which FFmpeg would play up to the break without complaint.

Each family of container says how long its parts are, so it is enough to step from part to part.
"""

import os
from collections.abc import Iterator
from enum import Enum, auto
from typing import BinaryIO, NamedTuple

_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
_MEDIA_BOXES = (b"moov", b"moof", b"mdat")
_EBML, _SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
_RIFF_PLACEHOLDERS = (0, 2**32 - 1)


class Ending(Enum):
    WHOLE = auto()
    UNFINISHED = auto()  # it breaks off, and never stated a length: its recorder was stopped
    TRUNCATED = auto()  # it is shorter than it says, or lacks what it takes to play it


class Extent(NamedTuple):
    ending: Ending
    readable: int  # bytes from the start


def extent_of(file: BinaryIO) -> Extent:
    size = file.seek(0, os.SEEK_END)
    head = _read(file, 0, 12)
    if head.startswith(_EBML):
        return Extent(_matroska_ending(file, size), size)
    if head.startswith(b"RIFF") and head.endswith(b"AVI "):
        return Extent(_avi_ending(file, size), size)
    return _mp4_extent(file, size) if head[4:8] in _FIRST_BOXES else Extent(Ending.WHOLE, size)


def _read(file: BinaryIO, place: int, count: int) -> bytes:
    file.seek(place)
    return file.read(count)


class _Box(NamedTuple):
    name: bytes
    start: int
    body: int
    end: int


def _boxes(file: BinaryIO, place: int, end: int) -> Iterator[_Box]:
    while place + 8 <= end:
        head = _read(file, place, 16)
        length, body = int.from_bytes(head[:4]), place + 8
        if length == 1:
            length, body = int.from_bytes(head[8:]), place + 16
        box = _Box(head[4:8], place, body, place + length if length >= 8 else end)  # 0 stands for the rest
        yield box
        place = box.end


def _states_length(file: BinaryIO, box: _Box) -> bool:
    """Of all the fragments together: as a duration, or as an index of more than one."""
    if box.name not in (b"mehd", b"sidx"):
        return False
    body = _read(file, box.body, min(32, max(0, box.end - box.body)))
    if box.name == b"mehd":
        return any(body[4:])
    return int.from_bytes(body[30:32] if body[:1] == b"\x01" else body[22:24]) > 1


def _mp4_extent(file: BinaryIO, size: int) -> Extent:
    """Phones append data of their own, so an unknown box may claim any length."""
    seen, in_fragments, has_length = set(), False, False
    for last in _boxes(file, 0, size):
        if last.name in (*_MEDIA_BOXES, b"meta"):  # pictures in HEIF and AVIF have `meta` in place of `moov`
            seen.add(last.name)
        has_length |= _states_length(file, last)
        if last.name == b"moov" and last.end <= size:
            for mvex in (box for box in _boxes(file, last.body, last.end) if box.name == b"mvex"):
                in_fragments = True
                parts = _boxes(file, mvex.body, min(mvex.end, size))
                has_length |= any(_states_length(file, box) for box in parts)
    if b"mdat" not in seen or not seen & {b"moov", b"meta"}:
        return Extent(Ending.TRUNCATED, size)
    if last.name != b"moof" and not (last.name in _MEDIA_BOXES and last.end > size):
        return Extent(Ending.WHOLE, size)
    ending = Ending.UNFINISHED if in_fragments and not has_length else Ending.TRUNCATED
    return Extent(ending, last.start if last.name == b"moof" else size)  # FFmpeg refuses half of a moof


def _matroska_ending(file: BinaryIO, size: int) -> Ending:
    """A live recording leaves the lengths of its segment and clusters open. Those are stepped into."""
    place, broken = 0, Ending.TRUNCATED
    while place < size:
        head = _read(file, place, 12)
        name_bytes = 9 - head[0].bit_length()
        if name_bytes > 4:
            return Ending.WHOLE  # not an element: whether the rest plays is for the decoder to say
        if len(head) <= name_bytes:
            return broken
        length_bytes = 9 - head[name_bytes].bit_length()
        if length_bytes > 8:
            return Ending.WHOLE
        unknown = (1 << 7 * length_bytes) - 1
        length = int.from_bytes(head[name_bytes : name_bytes + length_bytes]) & unknown
        place += name_bytes + length_bytes + (0 if length == unknown else length)
        if head.startswith(_SEGMENT):
            if length not in (0, unknown):
                break
            broken = Ending.UNFINISHED
    return broken if place > size else Ending.WHOLE


def _avi_ending(file: BinaryIO, size: int) -> Ending:
    """A long file is several RIFF chunks. A recorder fills in the length of each when it has ended it."""
    place = 0
    while (head := _read(file, place, 8)).startswith(b"RIFF"):
        if (length := int.from_bytes(head[4:], "little")) in _RIFF_PLACEHOLDERS:
            return Ending.UNFINISHED
        if place + 8 + length > size:
            return Ending.TRUNCATED
        place += 8 + length + length % 2
    return Ending.WHOLE
