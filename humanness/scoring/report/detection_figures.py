"""The machine judge's verdicts as Matplotlib figures, for a notebook."""

from collections.abc import Sequence
from textwrap import fill

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from humanness.scoring.detection.document import NOTICE, Verdict
from humanness.scoring.report.figures import _MARKS, _figure, _forest, _Row, _short
from humanness.scoring.report.text_table import one_line


def auc_plot(bots: Sequence[Verdict]) -> Figure:
    rows = [
        _Row(bot["name"], auc["value"], auc["low"], auc["high"], bot["kind"])
        for bot in bots
        if (auc := bot["auc"])
    ]
    with _figure("The machine judge", 1.1 + 0.26 * len(rows)) as figure:
        axes = figure.add_subplot()
        axes.axvline(0.5, color="#666666", linewidth=0.7, linestyle="--")
        _forest(axes, rows)
        axes.set_xlabel("AUC, with its 95% interval. At 0.5, a bot cannot be told from people")
        figure.supxlabel(NOTICE, fontsize=7)
        return figure


def tells_plot(bot: Verdict) -> Figure:
    with _figure("Tells", 0.5 + 1.3 * len(bot["tells"])) as figure:
        for number, tell in enumerate(bot["tells"], 1):
            axes, bins = figure.add_subplot(len(bot["tells"]), 1, number), tell["histogram"]
            for shares, kind, name in (
                (bins["people"], "human", "People"),
                (bins["bot"], "bot", bot["name"]),
            ):
                axes.stairs(
                    shares, bins["edges"], fill=True, alpha=0.55, color=_MARKS[kind][0], label=_short(name)
                )
            axes.set_title(fill(one_line(tell["text"]), 90))
            axes.set_ylabel("Clips")
            axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
            if tell["unit"] == "share":
                axes.xaxis.set_major_formatter(PercentFormatter(1))
        figure.axes[0].legend(frameon=False)
        figure.supxlabel(NOTICE, fontsize=7)
        return figure
