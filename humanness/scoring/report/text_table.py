"""A table of finished text, which the terminal and the report both show, and how its figures are written."""

import csv
import io
import re
import unicodedata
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
    '"': r"{\ttfamily\char34}",  # LaTeX's usual fonts have only a closing one.
    "`": r"\textasciigrave{}",
    "–": "{--}",
    "−": "$-$",
    "×": r"$\times$",
    "α": r"$\alpha$",
    "ε": r"$\varepsilon$",
    "η": r"$\eta$",
    "χ": r"$\chi$",
    "ρ": r"$\rho$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "²": "$^2$",
    "′": "$'$",
}
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LIGATURE = re.compile(r"([-',])(?=\1)")  # Two hyphens would be set as one dash.
_BEYOND_LATIN = re.compile(r"[^\x00-\u017f‘’“”…—]")
_OTHER_LETTERS = (
    "% Some letters here need XeLaTeX or LuaLaTeX, and a font that has them. Any that it lacks is reported.",
    r"\tracinglostchars=3",
)
_LONG_LABEL = 40  # letters, beyond which a column of names is wrapped
_WIDE = 60  # letters, beyond which a table may not fit across a page
_SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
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
        """A table for the booktabs package. A wide one shrinks to fit, or it would run off the page."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.header, *self.rows])
        long = [any(len(row[n]) > _LONG_LABEL for row in self.rows) for n in range(self.labels)]
        columns = "".join(r"p{0.3\linewidth}" if each else "l" for each in long)
        columns += "r" * (len(self.header) - self.labels)
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        is_wide = sum(min(width, _LONG_LABEL) + 2 for width in widths) > _WIDE
        caption = _latex(f"{with_stop(self.title)} {self.caption}".strip())
        return "\n".join(
            [
                rf"% Needs \usepackage{{booktabs{',graphicx' * is_wide}}}.",
                r"\begin{table}",
                *(_OTHER_LETTERS if any(map(_BEYOND_LATIN.search, [caption, header, *rows])) else ()),
                r"\centering",
                rf"\caption{{{caption}}}",
                *[_SHRINK] * is_wide,
                rf"\begin{{tabular}}{{{columns}}}",
                r"\toprule",
                header,
                r"\midrule",
                *rows,
                r"\bottomrule",
                r"\end{tabular}" + "}" * is_wide,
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
    apart = _LIGATURE.sub("\\1\x00", unicodedata.normalize("NFC", one_line(text)))
    return "".join(_LATEX.get(character, character) for character in apart).replace("\x00", "{}")


def with_stop(title: str) -> str:
    """A title may be a question's own wording."""
    return title if title.endswith((".", "?", "!", "?”", ".”")) else f"{title}."
