"""One column of a table: its cells, and what the rows above them say of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from humanness.scoring.tables.cells import is_missing


@dataclass(frozen=True, eq=False)
class Column:
    """Stored as distinct values and one code a row, so that a value is checked once however often it occurs."""

    header: str  # As the file has it.
    values: list[str]
    codes: NDArray[np.int32]
    place: int = 0  # From the left, and from 0.
    alias: str = ""  # What it is read as, where that is not its header.
    question: str = ""  # The wording under a Qualtrics header, or over a matrix's row.
    row: str = ""  # The matrix's row, from a second header.
    import_id: str = ""  # Qualtrics's own name for it, which is the same in every language.
    unpacked: bool = False  # From a key of a column of JSON.
    # Where it is known: a person's answer, what they were shown, or a column that the user has named.
    origin: Literal["", "answer", "shown", "user"] = ""

    @property
    def name(self) -> str:
        return self.alias or self.header

    @property
    def letter(self) -> str:
        """Its place as a spreadsheet shows it: A, B, … Z, AA."""
        letters, rest = "", self.place + 1
        while rest:
            rest, digit = divmod(rest - 1, 26)
            letters = chr(ord("A") + digit) + letters
        return letters

    def __getitem__(self, index: int) -> str:
        return self.values[self.codes[index]]

    def texts(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def filled(self) -> list[str]:
        """The distinct values that say something."""
        return [value for value in self.values if not is_missing(value)]

    def holds(self, text: str) -> NDArray[np.bool_]:
        return self.codes == (self.values.index(text) if text in self.values else -1)

    def among(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        wanted = set(texts)
        return np.array([value in wanted for value in self.values], bool)[self.codes]

    def take(self, keep: NDArray[np.bool_]) -> "Column":
        codes = self.codes[keep]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        values = [value for value, kept in zip(self.values, used.tolist(), strict=True) if kept]
        return replace(self, values=values, codes=(np.cumsum(used, dtype=np.int32) - 1)[codes])

    def holding(self, texts: Iterable[str]) -> "Column":
        """The same column with other cells."""
        seen: dict[str, int] = {}
        codes = np.fromiter((seen.setdefault(text, len(seen)) for text in texts), np.int32)
        return replace(self, values=list(seen), codes=codes)
