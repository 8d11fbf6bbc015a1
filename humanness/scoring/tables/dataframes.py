"""DataFrames in and out. One that comes in is read as its file would be, so that both give the same results."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from humanness.scoring.errors import InputError
from humanness.scoring.tables.files import MAX_ROWS, Sheet, Source, too_large
from humanness.scoring.tables.reading import quoted

if TYPE_CHECKING:
    import pandas as pd

TableOrPath: TypeAlias = "pd.DataFrame | str | os.PathLike[str]"


def source_of(table: TableOrPath, name: str) -> Source:
    """`name` is the argument that held the table. Messages count a DataFrame's rows from 0, as `iloc` does."""
    if isinstance(table, str | os.PathLike):
        return os.path.expanduser(table)  # noqa: PTH111 - a Path would respell it in messages
    import pandas as pd

    if not isinstance(table, pd.DataFrame):
        raise InputError(f"`{name}` must be a pandas DataFrame or a path, not {type(table).__name__}.")
    title = f"DataFrame `{name}`"
    if table.columns.nlevels > 1:
        raise InputError(f"{title} has {table.columns.nlevels} levels of column names. Join them into one.")
    if len(table) > MAX_ROWS:
        raise too_large(title)
    # A named index is a column that `set_index` or `groupby` has moved.
    levels = [n for n, level in enumerate(table.index.names) if level is not None and level not in table]
    labels = [_text(each) for each in (*(table.index.names[n] for n in levels), *table.columns)]
    header, warnings = _headings(labels)
    columns = [*map(table.index.get_level_values, levels), *(column for _, column in table.items())]
    texts = [_texts(column) for column in columns]

    def rows() -> Iterator[list[str]]:
        yield header
        yield from map(list, zip(*texts, strict=True))

    return Sheet(rows, first_row=-1, name=title, warnings=warnings)


def frame_of(rows: Sequence[Mapping[str, object]], columns: Mapping[str, object]) -> "pd.DataFrame":
    """`columns` gives each one's dtype, so that a table has the same columns however little it holds."""
    import pandas as pd

    return pd.DataFrame(
        {name: pd.Series([row.get(name) for row in rows], dtype=kind) for name, kind in columns.items()}
    )


def _headings(labels: list[str]) -> tuple[list[str], list[str]]:
    """As the file had them: pandas reads an empty heading as "Unnamed: 3", and the second "x" as "x.1"."""
    headings, repeats = [], []
    seen: Counter[str] = Counter()
    for label in labels:
        stem, _, count = label.rpartition(".")
        if seen[stem] and count == str(seen[stem]):
            repeats.append(label)
            label = stem
        seen[label] += 1
        headings.append("" if re.fullmatch(r"Unnamed: \d+", label) else label)
    warning = (
        f"pandas numbers repeated headings, so the number is taken off {quoted(repeats)}. "
        "If it belongs to the name, rename the column."
    )
    return headings, [warning] if repeats else []


def _texts(column: "pd.Series | pd.Index") -> list[str]:
    missing = np.asarray(column.isna()).tolist()
    # `array` keeps each value's own type, where a list would turn 0.1 in single precision into 0.10000000149.
    values = column.array if column.dtype.kind == "f" else column.tolist()
    return ["" if gone else _text(value) for value, gone in zip(values, missing, strict=True)]


def _text(value: object) -> str:
    """One missing cell makes pandas hold the id 7 as 7.0, so a whole number is written without its point."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return str(value)
