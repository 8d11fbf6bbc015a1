"""Figures for a paper, as SVG: 6.5 inches wide, legible in grey, with text left as text."""

import io
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from textwrap import fill, shorten
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from humanness.scoring.questionnaires.document import Analysis, AnalysisBy, Means, Proportion
from humanness.scoring.report.analysis_tables import own_items
from humanness.scoring.report.group_tables import (
    group_mean_title,
    group_means,
    group_score_title,
    group_scores,
    group_shares,
)
from humanness.scoring.report.rating_tables import EVERYONE, Asked, allowing, asked, is_provisional
from humanness.scoring.report.result_tables import score_title, standing
from humanness.scoring.report.small_figures import Picture
from humanness.scoring.report.text_table import one_line
from humanness.scoring.votes.by_group import ScoresBy
from humanness.scoring.votes.document import Mean, Results, Score, Share

_WIDTH, _ROW = 6.5, 0.26
_MOST_ROWS, _MOST_PANELS, _MOST_QUESTIONS = 40, 24, 12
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
        with styled(self.title):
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


def _share_row(label: str, share: Share, kind: str) -> _Row:
    return _Row(
        label, 100 * share["value"], 100 * share["low"], 100 * share["high"], kind, share["provisional"]
    )


def _mean_row(label: str, mean: Mean, kind: str = "bot") -> _Row:
    return _Row(label or EVERYONE, mean["mean"], mean["low"], mean["high"], kind, is_provisional(mean))


def score_plot(results: Results, score: Score) -> Plot:
    rows = [
        _share_row(label, share, entrant["kind"])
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
    if "clip_ratings" in analysis:
        return _rating_plots(analysis)

    def means(by_label: Means) -> dict[str, list[_Row]]:
        return {
            label: [
                _mean_row(name, mean)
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


def _rating_plots(analysis: Analysis) -> Iterator[Plot]:
    kinds = analysis["clip_ratings"]["kinds"]
    for each in _drawn(asked(analysis)):
        rows = [_mean_row(name, mean, kinds.get(name, "bot")) for name, mean in each.means.items()]
        yield _question_plot(each.title, each, {"": rows})


def analysis_group_plots(by: AnalysisBy) -> Iterator[Plot]:
    questions = group_means(by)
    drawn = _drawn([each for each, _ in questions])
    clips = [group["results"]["clip_ratings"] for group in by["groups"] if "clip_ratings" in group["results"]]
    kinds = {name: kind for each in clips for name, kind in each["kinds"].items()}
    for each, by_opponent in questions:
        if each in drawn:
            panels = {
                opponent: [_mean_row(name, mean, kinds.get(opponent, "bot")) for name, mean in means.items()]
                for opponent, means in by_opponent.items()
            }
            yield _question_plot(group_mean_title(by, each), each, panels)


def score_group_plots(by: ScoresBy) -> Iterator[Plot]:
    for score in group_scores(by):
        panels = {
            label: [_share_row(name, share, kind) for name, share in shares.items()]
            for (label, kind), shares in group_shares(by, score).items()
        }
        if panels:
            caption = f"Shares with 95% intervals.{_hollow(panels)}"
            yield _panels(group_score_title(by, score), caption, panels, "Called human (%)")


def _drawn(questions: list[Asked]) -> list[Asked]:
    return [each for each in questions if not each.in_scale][:_MOST_QUESTIONS]


def _hollow(panels: dict[str, list[_Row]]) -> str:
    return " Hollow marks are provisional." * any(row.hollow for rows in panels.values() for row in rows)


def _question_plot(title: str, asked: Asked, panels: dict[str, list[_Row]]) -> Plot:
    """On the question's whole range, and under its wording."""
    caption = f"Means with 95% intervals. {allowing(asked.means)}{_hollow(panels)}"
    axis = fill(shorten(one_line(f"Mean {asked.range}"), 120), 48 if len(panels) > 1 else 90)
    low, high = (asked.question["low"], asked.question["high"]) if asked.question else (None, None)
    heading = fill(shorten(one_line(asked.title), 270), 90)
    return _panels(
        title, caption, panels, axis, None if low is None or high is None else (low, high), heading
    )


def _panels(
    title: str,
    caption: str,
    panels: dict[str, list[_Row]],
    axis: str,
    limits: tuple[int, int] | None = None,
    heading: str = "",
) -> Plot:
    shown = [(label, rows[:_MOST_ROWS]) for label, rows in list(panels.items())[:_MOST_PANELS]]
    if dict(shown) != panels:
        caption += " The table holds the rest."
    columns = min(len(shown), 2)
    lines = -(-len(shown) // columns)
    ends = [
        end for _, rows in shown for row in rows for end in (row.low, row.value, row.high) if end is not None
    ]
    height = 0.2 + lines * (0.6 + _ROW * max(len(rows) for _, rows in shown))
    with _figure(title, height + 0.17 * len(heading.splitlines())) as figure:
        if heading:
            figure.suptitle(heading, x=0.01, horizontalalignment="left", fontsize=9)
        for n, (label, rows) in enumerate(shown):
            axes = figure.add_subplot(lines, columns, n + 1)
            _forest(axes, rows)
            axes.set_title(_short(label))
            if n % columns and [row.label for row in rows] == [row.label for row in shown[n - 1][1]]:
                axes.tick_params(labelleft=False)
            if limits:
                axes.set_xlim(limits)
                axes.locator_params(axis="x", integer=True)
            elif axis.endswith("(%)"):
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
def styled(title: str) -> Iterator[None]:
    with _STYLE_LOCK, matplotlib.rc_context(_STYLE | {"svg.hashsalt": title}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The reader's own fonts draw the text.
        yield


@contextmanager
def _figure(title: str, height: float) -> Iterator[Figure]:
    with styled(title):
        yield _NotebookFigure(figsize=(_WIDTH, height), layout="constrained")
