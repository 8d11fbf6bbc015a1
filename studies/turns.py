"""Long writes in short turns. SQLite has one lock for all writers, and a vote must not wait long for it."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection, transaction

Item = TypeVar("Item")

TURN = 0.01  # seconds of CPU to aim for, which leaves room for a slow disk and a busy machine
_MOST = 500  # items, so that a statement's parameters stay within any database's limit
_FEW = 50  # items, which take no more than a few turns' time


@contextmanager
def without_collections() -> Iterator[None]:
    """A full garbage collection takes as long as several turns, so it must not fall while the lock is held."""
    if was_on := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def in_turns(items: Sequence[Item], first: int = 8, least: int = 1) -> Iterator[Sequence[Item]]:
    """Batches of a size that the caller writes in about `TURN`, each in a transaction of its own.

    A writer that waits for SQLite's lock sleeps between tries, so it gets in only if the lock is left free a while.
    `least` is for a caller whose smallest batch takes most of a turn.
    """
    start, size = 0, first
    while start < len(items):
        began = time.thread_time()  # by the clock, a slow disk or a wait would shrink every batch to one item
        with without_collections():
            yield items[start : start + size]
        start, took = start + size, time.thread_time() - began
        size = max(least, min(_MOST, 2 * size, int(size * TURN / max(took, 1e-6))))
        if start < len(items) and connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(2 * min(took, 2 * TURN))


def write_soon(items: Sequence[Item], write: Callable[[Sequence[Item]], object]) -> None:
    """A few in this transaction, and more in turns just after it. A process that is killed leaves those undone."""

    def later() -> None:
        for batch in in_turns(items, _FEW, least=_FEW):
            with transaction.atomic():
                write(batch)

    if len(items) > _FEW:
        transaction.on_commit(later)
    elif items:
        write(items)
