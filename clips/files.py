"""Stored files, and the links to videos. Names are random, so that none says what its file holds.

No transaction spans the database and the storage. So a file has a `LooseFile` row from before it is stored until
another row names it, and again from when it is given up until it is deleted. Whoever is killed in between, that row
leads to the file.
"""

import hashlib
import hmac
import logging
import random
import re
import time
import zlib
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache, partial
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.codes import new_code
from studies.sql import run_for_each

log = logging.getLogger(__name__)

FOLDERS = ("originals", "replays", "results", "uploads", "videos")
GRACE = timedelta(hours=1)  # for a stored file to be linked: longer than a job waits out an outage
_RANDOM_NAME = re.compile(r"[0-9a-z]{26}(\.\w+)?")
# Seconds. Everyone gets the same link to a video for this long, so that a cache can share it, and it works
# for as long again.
LINK_PERIOD = 6 * 3600
_SEAL_LENGTH = 32


class StorageError(OSError):
    """The storage is out of reach, full, or refuses us."""


def loose() -> QuerySet[Any]:
    return apps.get_model("clips", "LooseFile")._default_manager.all()  # the models need this module's links


def set_loose(names: Iterable[str], due: datetime | None) -> None:
    until = connection.ops.adapt_datetimefield_value(due)
    run_for_each(
        "INSERT INTO clips_loosefile (name, due) VALUES (%s, %s) ON CONFLICT (name) DO UPDATE SET due = excluded.due",
        ((name, until) for name in sorted(set(names))),
    )


def store(folder: str, suffix: str, content: "File[bytes]") -> str:
    """Call this outside any transaction. The file is deleted again unless `link` follows within `GRACE`."""
    assert folder in FOLDERS
    name = f"{folder}/{new_code(26)}{suffix}"
    set_loose([name], timezone.now() + GRACE)
    return default_storage.save(name, content)


def _awaited(names: Collection[str]) -> QuerySet[Any]:
    return loose().filter(name__in=names, due__isnull=False)


def prolong(names: Collection[str]) -> None:
    """For work that stores one file after another, and links them all at its end."""
    if _awaited(names).filter(due__lt=timezone.now() + GRACE * 0.9).exists():
        _awaited(names).update(due=timezone.now() + GRACE)


def link(names: Collection[str]) -> None:
    """Call this in the transaction that gives a row these names."""
    if _awaited(names).delete()[0] != len(names):
        raise StorageError("a stored file waited so long for its job that it was deleted")


def _delete(names: Iterable[str]) -> None:
    for name in names:
        if (row := loose().filter(name=name, due=None)).exists():
            default_storage.delete(name)
            row.delete()


def _try_to_delete(names: Iterable[str]) -> None:
    try:
        _delete(names)
    except (OSError, Error) as error:
        log.warning("Could not delete some files, which a worker will try again: %s", error)


def discard(names: Collection[str]) -> None:
    """Delete those that were never linked. The database knows, even of a commit whose answer was lost."""
    if _awaited(names).update(due=None):
        _try_to_delete(names)


def delete_on_commit(names: Iterable[str]) -> None:
    """Call this in the transaction that takes these names from their rows."""
    if given_up := set(filter(None, names)):
        set_loose(given_up, None)
        transaction.on_commit(partial(_try_to_delete, given_up))


def finish_deleting() -> None:
    """Delete what an outage or a killed process has left."""
    if (abandoned := loose().filter(due__lt=timezone.now())).exists():
        abandoned.update(due=None)  # from here on, nobody can link them
    names = list(loose().filter(due=None).values_list("name", flat=True))
    random.shuffle(names)  # so that workers share them, and one that cannot be deleted holds up no other
    _delete(names)


def all_stored() -> set[str]:
    """Every file in the storage that `store` could have put there."""
    found: set[str] = set()
    for folder in FOLDERS:
        with suppress(FileNotFoundError):
            names = default_storage.listdir(folder)[1]
            found.update(f"{folder}/{name}" for name in names if _RANDOM_NAME.fullmatch(name))
    return found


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
