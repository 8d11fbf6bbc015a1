"""Rows as lines of JSON, which read the same whichever database wrote them."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.utils.duration import duration_iso_string

from humanness.nesting import read_json

_BATCH = 2000
_AS_IN_JSON = (
    models.BooleanField,
    models.CharField,
    models.FloatField,
    models.IntegerField,
    models.TextField,
)


def _as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


_encode = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode


def _batches(rows: Iterator[Any]) -> Iterator[list[Any]]:
    return iter(lambda: list(islice(rows, _BATCH)), [])


def dump(model: Any, columns: list[str]) -> Iterator[bytes]:
    """A batch of lines at a time."""
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(_BATCH)
    for batch in _batches(rows):
        yield "".join(_encode(row) + "\n" for row in batch).encode()


def _converter(field: Any, connection: Any) -> Callable[[Any], Any] | None:
    if isinstance(field.target_field if field.is_relation else field, _AS_IN_JSON):
        return None

    def convert(value: Any) -> Any:
        if value is None and isinstance(field, models.JSONField) and not field.null:
            return connection.ops.adapt_json_value(None, None)
        return None if value is None else field.get_db_prep_save(field.to_python(value), connection)

    return convert


def load(model: Any, fields: list[Any], lines: Iterable[bytes]) -> None:
    """Past the models, whose `auto_now_add` would overwrite the times."""
    connection: Any = connections[DEFAULT_DB_ALIAS]
    converters = [(n, each) for n, field in enumerate(fields) if (each := _converter(field, connection))]

    def rows() -> Iterator[list[Any]]:
        for line in lines:
            row = read_json(line)
            if not isinstance(row, list) or len(row) != len(fields):
                raise ValueError(f"a row does not have {len(fields)} columns")
            for n, convert in converters:
                row[n] = convert(row[n])
            yield row

    quoted = connection.ops.quote_name
    table = f"{quoted(model._meta.db_table)} ({', '.join(quoted(field.column) for field in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows():
                    copy.write_row(row)
        else:
            for batch in _batches(rows()):  # given them all, Django would keep every row in memory
                cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(fields))})", batch)
