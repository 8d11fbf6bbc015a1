"""Messages between a supervisor and its child: a JSON header and some bytes, each behind its length."""

import json
import struct
from collections.abc import Callable
from typing import Any

Header = dict[str, Any]
LENGTHS = struct.Struct("<II")


def pack(header: Header, body: bytes = b"") -> bytes:
    text = json.dumps(header).encode()
    return LENGTHS.pack(len(text), len(body)) + text + body


def read(take: Callable[[int], bytes]) -> tuple[Header, bytes] | None:
    """The next message, or None once the stream has ended. Only then may `take` give fewer bytes than asked."""
    lengths = take(LENGTHS.size)
    if len(lengths) < LENGTHS.size:
        return None
    text_size, body_size = LENGTHS.unpack(lengths)
    text, body = take(text_size), take(body_size)
    return (json.loads(text), body) if len(text) + len(body) == text_size + body_size else None
