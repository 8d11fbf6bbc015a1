"""How long work waits for the database, the storage or room on a disk, and how often it tries again."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError

from clips.files import StorageError
from humanness.process.supervisor import NoRoom

log = logging.getLogger(__name__)

OUTAGE_PATIENCE = 600.0  # seconds that one attempt at a job, or the end of a live match, waits in all
DATABASE_AWAY = (OperationalError, InterfaceError)  # also a full disk, a deadlock and a busy SQLite
_WARN_EVERY = 10.0  # seconds


class Patience:
    """Try the work within `attempt`, and wait for `pause` seconds before the next try.

    The caller does the waiting, since a worker's thread sleeps and a live match must leave its event loop free.
    """

    def __init__(self, who: str, seconds: float, pauses: tuple[float, float] = (0.25, 10)) -> None:
        """The pause doubles from the first of `pauses` up to the second."""
        self._who, self._left = who, seconds
        self._next, self._longest = pauses
        self._warned = -math.inf
        self.pause = 0.0

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Swallows an outage, until the patience is used up."""
        began = time.monotonic()
        try:
            yield
        except (*DATABASE_AWAY, StorageError, NoRoom) as error:
            if self._left <= 0:
                raise
            if (now := time.monotonic()) - self._warned >= _WARN_EVERY:
                self._warned = now
                log.warning("%s is waiting: %s", self._who, error)
            self.pause, self._next = min(self._next, self._left), min(2 * self._next, self._longest)
            self._left -= now - began + self.pause
