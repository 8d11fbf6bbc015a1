"""Hand-written statements, for the few requests on which building queries would cost more than running them.

Each must suit both SQLite and PostgreSQL, and take every value as a parameter.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

M = TypeVar("M", bound=Model)


class Sql:
    """A cursor on Django's connection, so it shares its transactions, errors and log of queries."""

    def __init__(self) -> None:
        self._database = connections[DEFAULT_DB_ALIAS]
        self._cursor = self._database.cursor()
        # SQLite lets one transaction write at a time, and so has no locks on rows.
        self.locks_rows = self._database.features.has_select_for_update
        self.is_postgresql = self._database.vendor == "postgresql"
        # Django's log cannot give the text of a prepared statement.
        if self.is_postgresql and not self._database.queries_logged:
            self._cursor.cursor = _preparing_cursor(self._database.connection)

    def run(self, statement: str, *values: object) -> None:
        adapt = self._database.ops.adapt_datetimefield_value
        given: list[Any] = [adapt(value) if isinstance(value, datetime) else value for value in values]
        self._cursor.execute(statement, given)

    def rows(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        self.run(statement, *values)
        return list(self._cursor.fetchall())


def run_for_each(statement: str, rows: Iterable[Sequence[Any]]) -> None:
    """For a long write that must be one transaction, where building each row's query would hold the lock."""
    if given := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(statement, given)


def _preparing_cursor(session: Any) -> Any:
    """PostgreSQL plans each of its statements once. Django's own cursors never prepare, whatever the threshold."""
    from psycopg import Cursor
    from psycopg.types.numeric import Int8Dumper

    session.prepare_threshold = 0
    cursor = Cursor(session)
    cursor.adapters.register_dumper(
        int, Int8Dumper
    )  # or each mix of small and large ids is another statement
    return cursor


def aware(moment: datetime | None) -> datetime | None:
    """SQLite gives UTC without saying so."""
    return moment.replace(tzinfo=UTC) if moment and not moment.tzinfo else moment


class Columns(Generic[M]):
    """A model's columns for a SELECT, and the way back from their values. Fields left out of `only` are deferred."""

    def __init__(self, model: type[M], alias: str, only: Sequence[str] = ()) -> None:
        self._model = model
        self._fields = [field for field in model._meta.concrete_fields if not only or field.name in only]
        self._names = [field.attname for field in self._fields]
        self._sql = ", ".join(f'{alias}."{field.column}"' for field in self._fields)

    def __str__(self) -> str:
        return self._sql

    def __len__(self) -> int:
        return len(self._fields)

    @cached_property
    def _conversions(self) -> list[tuple[int, Any, Any]]:
        columns = [field.cached_col for field in self._fields]
        return [
            (index, column, convert)
            for index, column in enumerate(columns)
            for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
        ]

    def instance(self, row: Sequence[Any]) -> M:
        """From the first values of a row."""
        values = list(row[: len(self)])
        for index, column, convert in self._conversions:
            values[index] = convert(values[index], column, connection)
        return self._model.from_db(DEFAULT_DB_ALIAS, self._names, values)
