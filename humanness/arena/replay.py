"""The record of a match: enough to draw it again from any seat, and nothing about who played."""

import gzip
import hashlib
import io
import json
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from humanness.arena.errors import ReplayError
from humanness.nesting import read_json

FORMAT = 1
MAX_BYTES = 256 * 2**20  # unpacked. An hour of the duel takes about a tenth of this


@dataclass(frozen=True)
class Replay:
    game: str
    engine: str
    seed: int
    map: str
    actions: list[list[dict[str, Any] | None]]  # by tick, then seat; None where a seat did not act
    contact: list[int]  # by tick: 1 while the players meet
    scores: Sequence[float]
    final: Any  # the game's last state
    data: dict[str, Any]  # whatever else the game needs to play it back

    @property
    def ticks(self) -> int:
        return len(self.actions)

    @property
    def trace(self) -> str:
        """A hash of every action and the final state."""
        text = json.dumps([self.game, self.map, self.actions, self.final], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def to_bytes(self) -> bytes:
        text = json.dumps({"format": FORMAT, **vars(self)}, separators=(",", ":"))
        return gzip.compress(text.encode(), compresslevel=6, mtime=0)

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Replay":
        try:
            if len(text := gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_BYTES + 1)) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 20} MB")
            fields = read_json(text)
            if (version := fields.pop("format")) == FORMAT:
                return cls(**fields)
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ReplayError(f"the replay is damaged: {error}") from error
        raise ReplayError(f"the replay has format {version}, and this release reads format {FORMAT}")


def game_of(packed: bytes) -> str:
    """The game of a stored replay, read from its first bytes alone. It is "" for one that is damaged."""
    with suppress(OSError, EOFError, zlib.error):
        if found := re.search(rb'"game":"([\w-]+)"', gzip.GzipFile(fileobj=io.BytesIO(packed)).read(200)):
            return found[1].decode()
    return ""
