"""Messages between a supervisor and its child: a JSON header and some bytes, each behind its length."""

import json
import struct
from typing import IO, Any

Header = dict[str, Any]
LENGTHS = struct.Struct("<II")


def pack(header: Header, body: bytes = b"") -> bytes:
    text = json.dumps(header).encode()
    return LENGTHS.pack(len(text), len(body)) + text + body


def read(stream: IO[bytes]) -> tuple[Header, bytes] | None:
    """The next message from a buffered stream, or None once it has ended."""
    lengths = stream.read(LENGTHS.size)
    if len(lengths) < LENGTHS.size:
        return None
    text_size, body_size = LENGTHS.unpack(lengths)
    text, body = stream.read(text_size), stream.read(body_size)
    return (json.loads(text), body) if len(text) + len(body) == text_size + body_size else None
