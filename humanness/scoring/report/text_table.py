"""A table of finished text, which the terminal and the report both show, and how its figures are written."""

import csv
import io
import re
from dataclasses import dataclass

from humanness.scoring.tables.cells import guard
from humanness.scoring.votes.document import Interval, OptionalInterval

NOTHING = "–"
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a line break, LaTeX would take these as its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "–": "--",
    "−": "$-$",
    "×": r"$\times$",
    "α": r"$\alpha$",
    "ε": r"$\varepsilon$",
    "η": r"$\eta$",
    "χ": r"$\chi$",
    "²": "$^2$",
    "′": "$'$",
}
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NEGATIVE = re.compile(r"−(?=\d)")


@dataclass(frozen=True)
class TextTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1  # So many columns on the left hold names. The rest hold figures.
    caption: str = ""

    def as_csv(self) -> str:
        text = io.StringIO()
        for row in [self.header, *self.rows]:
            figures = ["" if cell == NOTHING else _NEGATIVE.sub("-", cell) for cell in row[self.labels :]]
            csv.writer(text).writerow(map(guard, [*row[: self.labels], *figures]))
        return text.getvalue()

    def as_latex(self) -> str:
        """A table for the booktabs package."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.header, *self.rows])
        columns = "l" * self.labels + "r" * (len(self.header) - self.labels)
        return "\n".join(
            [
                r"% Needs \usepackage{booktabs}.",
                r"\begin{table}",
                r"\centering",
                rf"\caption{{{_latex(f'{self.title}. {self.caption}'.strip())}}}",
                rf"\begin{{tabular}}{{{columns}}}",
                r"\toprule",
                header,
                r"\midrule",
                *rows,
                r"\bottomrule",
                r"\end{tabular}",
                r"\end{table}",
                "",
            ]
        )


def one_line(text: str) -> str:
    """Without line breaks or control characters, which terminals obey and XML forbids."""
    return _CONTROLS.sub(" ", text)


def decimal(value: float | None, places: int = 2) -> str:
    return NOTHING if value is None else f"{round(value, places) + 0.0:.{places}f}".replace("-", "−")


def percent(share: float | None, places: int = 1) -> str:
    return decimal(None if share is None else 100 * share, places)


def span(estimate: Interval | OptionalInterval | None, scale: float = 1, places: int = 2) -> str:
    """An interval: "0.38 to 0.56"."""
    if not estimate or estimate["low"] is None or estimate["high"] is None:
        return NOTHING
    return f"{decimal(scale * estimate['low'], places)} to {decimal(scale * estimate['high'], places)}"


def p_value(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else decimal(p, 3)


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in one_line(text))
