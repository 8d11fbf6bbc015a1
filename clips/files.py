"""Stored files, and the links to videos. Names are random, so that none says what its file holds."""

import hashlib
import hmac
import logging
import time
import zlib
from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path
from urllib.parse import quote, unquote

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from accounts.codes import new_code

log = logging.getLogger(__name__)

# Seconds. Everyone gets the same link to a video for this long, so that a cache can share it, and it works
# for as long again.
LINK_PERIOD = 6 * 3600
_SEAL_LENGTH = 32


class StorageError(OSError):
    """The storage is out of reach, full, or refuses us."""


def store(folder: str, suffix: str, content: "File[bytes]") -> str:
    return default_storage.save(f"{folder}/{new_code(26)}{suffix}", content)


def _undeleted() -> Path:
    return Path(settings.DATA_FOLDER, "undeleted")


def delete(names: Iterable[str]) -> None:
    """What the storage cannot delete now is noted in the data folder, for `finish_deleting`."""
    left = list(filter(None, names))
    try:
        while left:
            default_storage.delete(left[-1])
            left.pop()
    except OSError as error:
        log.warning("Could not delete %d files, which will be tried again: %s", len(left), error)
        _undeleted().mkdir(exist_ok=True)
        for name in left:
            (_undeleted() / quote(name, safe="")).touch()


def delete_on_commit(names: Iterable[str]) -> None:
    transaction.on_commit(partial(delete, list(names)))


def finish_deleting() -> None:
    for note in _undeleted().glob("*"):
        default_storage.delete(unquote(note.name))
        note.unlink(missing_ok=True)


@lru_cache(maxsize=1)
def _link_key(secret: str) -> bytes:
    return hashlib.blake2s(f"video links {secret}".encode()).digest()


def _seal(name: str, until: int) -> str:
    signature = hashlib.blake2s(
        f"{until} {name}".encode(), key=_link_key(settings.SECRET_KEY), digest_size=12
    )
    return f"{until:08x}{signature.hexdigest()}"


def video_url(name: str) -> str:
    """A signed link that expires. The seal is in the path, since some caches ignore a query."""
    # Each video's link changes at a time of its own, so that a cache does not lose them all at once.
    now = int(time.time())
    until = now - (now + zlib.crc32(name.encode())) % LINK_PERIOD + 2 * LINK_PERIOD
    return f"/videos/{_seal(name, until)}{name.removeprefix('videos/')}"


def read_link(last_part: str) -> tuple[str, int] | None:
    """The video's name in storage, and the link's end in Unix time. None for a link that we did not make."""
    seal, name = last_part[:_SEAL_LENGTH], f"videos/{last_part[_SEAL_LENGTH:]}"
    try:
        until = int(seal[:8], 16)
        return (name, until) if hmac.compare_digest(seal.encode(), _seal(name, until).encode()) else None
    except ValueError:
        return None
