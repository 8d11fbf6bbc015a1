"""Notices a file that was cut short, which FFmpeg would play up to the cut without complaint.

Both families of container say how long each of their parts is, so it is enough to step from part to part.
"""

import os
from typing import BinaryIO

_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
_MEDIA_BOXES = (b"moov", b"moof", b"mdat")
_EBML, _SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"


def is_cut_short(file: BinaryIO) -> bool:
    size = file.seek(0, os.SEEK_END)
    head = _read(file, 0, 8)
    if head.startswith(_EBML):
        return _matroska_is_cut_short(file, size)
    return head[4:] in _FIRST_BOXES and _mp4_is_cut_short(file, size)


def _read(file: BinaryIO, place: int, count: int) -> bytes:
    file.seek(place)
    return file.read(count)


def _mp4_is_cut_short(file: BinaryIO, size: int) -> bool:
    """Phones append data of their own, so an unknown box may claim any length."""
    place, seen, last = 0, set(), b""
    while place + 8 <= size:
        head = _read(file, place, 16)
        length, last = int.from_bytes(head[:4]), head[4:8]
        if length == 1:
            length = int.from_bytes(head[8:])
        if last in _MEDIA_BOXES and place + length > size:
            return True
        if last in (*_MEDIA_BOXES, b"meta"):  # pictures in HEIF and AVIF have `meta` in place of `moov`
            seen.add(last)
        if length < 8:  # 0 stands for the rest of the file
            break
        place += length
    return last == b"moof" or b"mdat" not in seen or not seen & {b"moov", b"meta"}


def _matroska_is_cut_short(file: BinaryIO, size: int) -> bool:
    """A live recording leaves the lengths of its segment and clusters open. Those are stepped into."""
    place = 0
    while place < size:
        head = _read(file, place, 12)
        name_bytes = 9 - head[0].bit_length()
        if name_bytes > 4:
            return False  # not an element: whether the rest plays is for the decoder to say
        if len(head) <= name_bytes:
            return True
        length_bytes = 9 - head[name_bytes].bit_length()
        if length_bytes > 8:
            return False
        unknown = (1 << 7 * length_bytes) - 1
        length = int.from_bytes(head[name_bytes : name_bytes + length_bytes]) & unknown
        place += name_bytes + length_bytes
        if length != unknown:
            place += length
            if head.startswith(_SEGMENT) and length:
                break
    return place > size
