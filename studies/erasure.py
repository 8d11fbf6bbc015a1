"""Keeps erased rows from lingering on the disk."""

from django.db import connection, transaction

_PATIENCE_MS = 50  # writers wait meanwhile, and a long reader must not hold them up


def _empty_log() -> None:
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        usual = cursor.execute("PRAGMA busy_timeout").fetchone()[0]
        cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")  # the copying, which holds up no writer
        cursor.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")


def scrub_on_commit() -> None:
    """SQLite overwrites deleted rows in its main file, but its log keeps copies until it is next reused."""
    transaction.on_commit(_empty_log, robust=True)
