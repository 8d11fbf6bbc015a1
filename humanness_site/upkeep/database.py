"""Replaces every table of the database in one transaction, which both SQLite and PostgreSQL can undo."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import OperationalError, connection, models, transaction

from humanness_site.environment import SiteError
from humanness_site.upkeep import schema

_LOCK_SECONDS = 60


def _our_tables() -> list[str]:
    """By their names, so that those of a later release count too, and a stranger's do not."""
    prefixes = ("django_", *{f"{app}_" for app, _ in schema.applied() | schema.known()})
    names = connection.introspection.table_names()
    return [connection.ops.quote_name(name) for name in names if name.startswith(prefixes)]


def _lock_tables() -> None:
    # Each try gives up before PostgreSQL would look for a deadlock, and perhaps end a vote to break it.
    deadline = time.monotonic() + _LOCK_SECONDS
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL statement_timeout = 0")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SET LOCAL lock_timeout = 300")
        while True:
            try:
                with transaction.atomic():
                    cursor.execute(f"LOCK TABLE {', '.join(_our_tables())}")
                return
            except OperationalError as error:
                if time.monotonic() > deadline or not connection.is_usable():
                    raise SiteError("the database is too busy to restore. Stop the site first.") from error
                time.sleep(0.2)


@contextmanager
def alone() -> Iterator[None]:
    """A transaction in which nobody else writes, tables may be altered, and references are checked at the end."""
    # SQLite alters tables only with these checks off, and cannot turn them off inside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            _lock_tables()
        yield
        connection.check_constraints()


def drop_tables() -> None:
    with connection.cursor() as cursor:
        for table in _our_tables():
            cursor.execute(f"DROP TABLE {table}{' CASCADE' if connection.vendor == 'postgresql' else ''}")


def empty(tables: schema.Tables) -> None:
    """A migration may have put rows in, which the backup holds too."""
    with connection.cursor() as cursor:
        for model in tables.values():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")


def highest_ids(tables: schema.Tables) -> dict[str, int]:
    return {
        label: model._base_manager.aggregate(id=models.Max("pk"))["id"] or 0
        for label, model in tables.items()
        if isinstance(model._meta.pk, models.AutoField)
    }


def continue_ids(tables: schema.Tables, used: Mapping[str, int]) -> None:
    """New rows get ids above the loaded ones, and above `used`, which a running process may still hold."""
    with connection.cursor() as cursor:
        for label, highest in highest_ids(tables).items():
            meta = tables[label]._meta
            if not (last := max(highest, used.get(label, 0))):
                continue
            if connection.vendor == "postgresql":
                sequence = [connection.ops.quote_name(meta.db_table), meta.pk.column]
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*sequence, last])
            else:
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [meta.db_table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [meta.db_table, last])
