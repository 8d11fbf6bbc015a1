"""The report's part on forced choices: its figures and its methods."""

from dataclasses import replace

import matplotlib
import numpy as np

from humanness.scoring.arrays import ratio
from humanness.scoring.choices.by_group import RankingBy
from humanness.scoring.choices.document import Ranked, Ranking
from humanness.scoring.report.figures import Plot, _figure, _forest, _panels, _Row, _short
from humanness.scoring.report.group_tables import groups_sentence
from humanness.scoring.report.markup import Page
from humanness.scoring.report.ranking_tables import (
    PREFERRED,
    by_entrant,
    choices_sentence,
    gap_table,
    group_notes,
    label,
    preferences,
    preferred_table,
    ranking_group_tables,
    strength_table,
    wins_table,
    with_intervals,
)
from humanness.scoring.report.result_tables import counted
from humanness.scoring.report.sections import Section, _show
from humanness.scoring.votes.document import Interval

_MOST_DRAWN = 64  # So many rows fill a page.
_FEWEST_IN_A_MAP = 7
_LEVEL_LINE = "#b8650a"


def add_ranking(page: Page, ranking: Ranking) -> list[str]:
    """Gives the sentences for the methods paragraph."""
    page.add("h2", "Which is more human?")
    page.add("p", choices_sentence(ranking))
    if ranking["entrants"]:
        page.add(
            "p",
            "A strength says how an entrant fares against the others here, and is no humanness score. One that "
            "is 1 above another is chosen over it 73% of the time.",
        )
        page.figure(strength_plot(ranking).picture())
        page.table(strength_table(ranking))
        if preferences(ranking):
            page.figure(preferred_plot(ranking).picture())
            page.table(preferred_table(ranking))
        if len(ranking["entrants"]) >= _FEWEST_IN_A_MAP:
            page.figure(wins_plot(ranking).picture())
        page.table(wins_table(ranking))
        page.table(gap_table(ranking))
    page.bullets("Limits of this ranking", ranking["notes"])
    return ranking_methods(ranking)


def ranking_by_section(by: RankingBy) -> Section:
    def add(page: Page) -> list[str]:
        page.add("h2", f"Choices by {by['column']}")
        page.add("p", groups_sentence(by))
        _show(page, _group_plots(by), ranking_group_tables(by))
        page.bullets("Limits of this comparison", group_notes(by))
        return [
            groups_sentence(by),
            "Each group's choices were fitted on their own. Groups were compared on each entrant's lead over people "
            "or, without them, over the mean of the entrants that both had. Those intervals allowed for the judges "
            "and the matches or clips that the groups shared, and were not adjusted for the number of comparisons.",
        ]

    return add


def _group_plots(by: RankingBy) -> list[Plot]:
    """A panel for each entrant: of how often it is preferred to a person or, without people, of its strength."""
    preferred: dict[str, list[_Row]] = {}
    strengths: dict[str, list[_Row]] = {}
    for name, groups in by_entrant(by).items():
        for group, each in groups.items():
            strengths.setdefault(name, []).append(replace(_row(each, each["strength"], each), label=group))
            if share := each["preferred"]:
                preferred.setdefault(name, []).append(
                    replace(_row(each, share["value"], share, 100), label=group)
                )
    if not (panels := preferred or strengths):
        return []
    title, axis = (PREFERRED, "Chosen over a person (%)") if preferred else ("Strengths", "Strength")
    caption = f"Drawn {with_intervals(by['groups'][0]['results'])}."
    caption += " Hollow marks are provisional." * any(row.hollow for rows in panels.values() for row in rows)
    return [_panels(f"{title}, by {by['column']}", caption, panels, axis)]


def strength_plot(ranking: Ranking) -> Plot:
    rows = [_row(each, each["strength"], each) for each in ranking["entrants"]]
    people = [each["strength"] for each in ranking["entrants"] if each["kind"] == "human"]
    caption = f"Drawn {with_intervals(ranking)}." + (" The dashed line is at people's." if people else "")
    return _intervals("Strengths", caption, rows, "Strength (natural-log odds, mean 0)", people)


def preferred_plot(ranking: Ranking) -> Plot:
    rows = [_row(each, share["value"], share, 100) for each, share in preferences(ranking)]
    caption = f"Shares {with_intervals(ranking)}. A bot on the dashed line is level with people."
    plot = _intervals(PREFERRED, caption, rows, "Chosen over a person (%)", [50])
    plot.figure.axes[0].set_xlim(0, 100)
    return plot


def wins_plot(ranking: Ranking) -> Plot:
    entrants = ranking["entrants"][:_MOST_DRAWN]
    size = len(entrants)
    wins, ties = (np.array(each)[:size, :size] for each in (ranking["wins"], ranking["ties"]))
    shares = 100 * ratio(wins + ties / 2, wins + wins.T + ties, np.nan)
    caption = "How often the row was chosen over the column, with a tie as half. Grey pairs never met."
    with _figure("Matrix of wins", 6.2 if size > 20 else 4.8) as figure:
        axes = figure.add_subplot()
        colours = matplotlib.colormaps["RdBu"].with_extremes(bad="#b5b5b5")
        image = axes.imshow(shares, cmap=colours, vmin=0, vmax=100, interpolation="none", aspect="auto")
        names = [f"{_short(label(each))} · {n + 1}" for n, each in enumerate(entrants)]
        axes.set_yticks(range(size), names, fontsize=min(8.5, 360 / size))
        marked = range(size) if size <= 20 else [0, *range(4, size, 5)]
        axes.set_xticks(marked, [str(n + 1) for n in marked])
        axes.tick_params(top=True, labeltop=True)
        axes.spines["bottom"].set_visible(False)
        figure.colorbar(image, label="Row chosen (%)", shrink=0.5)
        return Plot("Matrix of wins", caption + _cut(len(ranking["entrants"])), figure)


def ranking_methods(ranking: Ranking) -> list[str]:
    if not (entrants := ranking["entrants"]):
        return ["No forced choices between two entrants were collected."]
    units = {"matches": "both judge and match", "clips": "both judge and clip", None: "judge"}
    sentences = [
        f"We analysed {counted(ranking['choices'], 'forced choice')} by {counted(ranking['judges'], 'judge')}, "
        f"and ranked {counted(len(entrants), 'entrant')}.",
        "Strengths are those of the Bradley–Terry model, fitted by maximum likelihood with a tie as half a win, in "
        "natural-log odds with mean 0.",
        f"Intervals are 95% t intervals from a sandwich variance clustered by {units[ranking['clusters']]}, and no "
        "smaller than the model's own, with degrees of freedom from each entrant's effective number of clusters.",
    ]
    if ranking["running"]:
        sentences.append(
            "Since choices were still coming in, every interval was widened to hold at all looks together: t was "
            "multiplied by √[2x/(x − 1) · ln(√x/α)] / Φ⁻¹(1 − α/2), where x = 1 + n/25 for the effective number "
            "of choices n."
        )
    if ranking["smoothed"]:
        sentences.append(
            f"Because some entrants were unbeaten, 1/{len(entrants)} of a tie was added to each pair that met."
        )
    if preferences(ranking):
        sentences.append(
            "People were pooled as one entrant, and how often a bot is preferred to a person is the logistic "
            "function of the difference between their strengths, and of its limits."
        )
    if any(each["rank"] for each in entrants):
        sentences.append("Rank ranges count the entrants that differ at α = 0.05/(K − 1), for K ranked ones.")
    if ranking["side"]:
        sentences.append("A bias to one side was measured in a second fit, and changed no strength.")
    return sentences


def _row(entrant: Ranked, value: float, limits: Interval, scale: float = 1) -> _Row:
    figures = (scale * value, scale * limits["low"], scale * limits["high"])
    return _Row(label(entrant), *figures, entrant["kind"] or "bot", entrant["provisional"])


def _intervals(title: str, caption: str, rows: list[_Row], axis: str, lines: list[float]) -> Plot:
    shown = rows[:_MOST_DRAWN]
    caption += " Hollow marks are provisional." if any(row.hollow for row in shown) else ""
    with _figure(title, 0.7 + min(0.26 * len(shown), 8.3)) as figure:
        axes = figure.add_subplot()
        for line in lines:
            axes.axvline(line, color=_LEVEL_LINE, linewidth=0.7, linestyle="--")
        _forest(axes, shown)
        axes.set_xlabel(axis)
        return Plot(title, caption + _cut(len(rows)), figure)


def _cut(rows: int) -> str:
    return f" The strongest {_MOST_DRAWN} are shown." if rows > _MOST_DRAWN else ""
