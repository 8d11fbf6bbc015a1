"""Figures for a paper, as SVG: 6.5 inches wide, legible in grey, with text left as text."""

import io
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from humanness.scoring.questionnaires.document import Analysis, Means, Proportion
from humanness.scoring.report.analysis_tables import EVERYONE, own_items
from humanness.scoring.report.result_tables import score_title, standing
from humanness.scoring.report.small_figures import Picture
from humanness.scoring.report.text_table import one_line
from humanness.scoring.votes.document import Results, Score

_WIDTH, _ROW = 6.5, 0.26
_MOST_ROWS, _MOST_PANELS = 40, 24
_INK, _PALE = "#222222", "#e3e3e3"
_MARKS = {
    "bot": ("#0072b2", "o"),
    "control": ("#666666", "s"),
    "human": ("#b8650a", "^"),
    "baseline": ("#b8650a", "D"),
}
_STYLE: Any = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "ytick.left": False,
    "svg.fonttype": "none",
    "text.parse_math": False,  # A name with two dollar signs is no formula.
    "text.usetex": False,
}
_STYLE_LOCK = threading.Lock()  # Matplotlib's settings belong to the whole process.


class _NotebookFigure(Figure):
    """Jupyter draws a plain Figure only once pyplot has made one, and ours do not go through pyplot."""

    def _repr_png_(self) -> bytes:
        self.savefig(png := io.BytesIO(), format="png", dpi=120)
        return png.getvalue()


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    figure: Figure

    def picture(self) -> Picture:
        text = io.StringIO()
        with _styled(self.title):
            self.figure.savefig(
                text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
            )
        svg = "<svg" + text.getvalue().partition("<svg")[2]
        return Picture(self.title, self.caption, svg, figure=self.figure)


@dataclass(frozen=True)
class _Row:
    label: str
    value: float
    low: float | None
    high: float | None
    kind: str = "bot"
    hollow: bool = False


def score_plot(results: Results, score: Score) -> Plot:
    rows = [
        _Row(
            label,
            100 * share["value"],
            100 * share["low"],
            100 * share["high"],
            entrant["kind"],
            share["provisional"],
        )
        for label, entrant, share in standing(results, score)
        if share
    ]
    title, baseline = score_title(results, score), results["baseline"][score]
    caption = f"Shares with {'running ' if results['method'].get('running') else ''}95% intervals."
    caption += " Hollow marks are provisional." if any(row.hollow for row in rows) else ""
    caption += " The band is the human baseline's interval." if baseline else ""
    caption += f" The first {_MOST_ROWS} are shown." if len(rows) > _MOST_ROWS else ""
    with _figure(title, 0.7 + _ROW * len(rows[:_MOST_ROWS])) as figure:
        axes = figure.add_subplot()
        if baseline:
            colour = _MARKS["baseline"][0]
            axes.axvspan(100 * baseline["low"], 100 * baseline["high"], color=colour, alpha=0.12, linewidth=0)
            axes.axvline(100 * baseline["value"], color=colour, linewidth=0.7, linestyle="--")
        _forest(axes, rows[:_MOST_ROWS])
        axes.set(xlim=(0, 100), xlabel=f"{title}: called human (%)")
        return Plot(title, caption, figure)


def analysis_plots(analysis: Analysis) -> Iterator[Plot]:
    """Those of scales, items, choices and completion that have something to show."""

    def means(by_label: Means) -> dict[str, list[_Row]]:
        return {
            label: [
                _Row(name or EVERYONE, mean["mean"], mean["low"], mean["high"])
                for name in [*analysis["opponents"], ""]
                if (mean := by_opponent.get(name))
            ]
            for label, by_opponent in by_label.items()
        }

    def shares(by_name: Mapping[str, Proportion]) -> list[_Row]:
        return [
            _Row(name, 100 * each["share"], 100 * each["low"], 100 * each["high"])
            for name, each in by_name.items()
        ]

    clustered = "Means with 95% intervals, clustered by person."
    items = {label: each for label, each in own_items(analysis).items() if set(each) != {""}}
    choices = {label: shares(test["options"]) for label, test in analysis["choices"].items()}
    rates = (
        {"By first opponent": shares(analysis["completion"]["opponents"])} if analysis["completion"] else {}
    )
    return (
        _panels(title, caption, panels, axis)
        for title, caption, panels, axis in (
            ("Scale means", clustered, means(analysis["scales"]), "Mean"),
            ("Item means", clustered, means(items), "Mean"),
            ("Final choices", "Shares of people, with 95% Wilson intervals.", choices, "Chosen by (%)"),
            ("Completion", "Shares of people, with 95% Wilson intervals.", rates, "Finished (%)"),
        )
        if panels
    )


def _panels(title: str, caption: str, panels: dict[str, list[_Row]], axis: str) -> Plot:
    shown = [(label, rows[:_MOST_ROWS]) for label, rows in list(panels.items())[:_MOST_PANELS]]
    if dict(shown) != panels:
        caption += " The table holds the rest."
    columns = min(len(shown), 2)
    lines = -(-len(shown) // columns)
    ends = [
        end for _, rows in shown for row in rows for end in (row.low, row.value, row.high) if end is not None
    ]
    with _figure(title, 0.2 + lines * (0.6 + _ROW * max(len(rows) for _, rows in shown))) as figure:
        for n, (label, rows) in enumerate(shown):
            axes = figure.add_subplot(lines, columns, n + 1)
            _forest(axes, rows)
            axes.set_title(_short(label))
            if n % columns and [row.label for row in rows] == [row.label for row in shown[n - 1][1]]:
                axes.tick_params(labelleft=False)
            if "%" in axis:
                axes.set_xlim(0, 100)
            elif 0 < max(ends) - min(ends) <= 10:  # Ratings share an axis; ages or seconds among them do not.
                axes.set_xlim(min(ends) - 0.3, max(ends) + 0.3)
            if n >= len(shown) - columns:
                axes.set_xlabel(axis)
        return Plot(title, caption, figure)


def _forest(axes: Axes, rows: Sequence[_Row]) -> None:
    for y, row in enumerate(rows):
        colour, marker = _MARKS[row.kind]
        if row.low is not None and row.high is not None:
            axes.plot([row.low, row.high], [y, y], color=colour, linewidth=1.3, marker="|", markersize=5)
        face = "white" if row.hollow else colour
        axes.plot(
            row.value, y, marker=marker, color=colour, markerfacecolor=face, markersize=5.5, clip_on=False
        )
    axes.set_yticks(range(len(rows)), [_short(row.label) for row in rows], color=_INK)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.grid(axis="x", color=_PALE, linewidth=0.6)


def _short(label: str) -> str:
    label = one_line(label)
    return label if len(label) <= 30 else f"{label[:18]}…{label[-11:]}"


@contextmanager
def _styled(title: str) -> Iterator[None]:
    with _STYLE_LOCK, matplotlib.rc_context(_STYLE | {"svg.hashsalt": title}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The reader's own fonts draw the text.
        yield


@contextmanager
def _figure(title: str, height: float) -> Iterator[Figure]:
    with _styled(title):
        yield _NotebookFigure(figsize=(_WIDTH, height), layout="constrained")
