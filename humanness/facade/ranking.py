"""`humanness.rank`."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from humanness.facade.outcome import (
    Columns,
    FilePath,
    Outcome,
    advice_in_keywords,
    column_hints,
    report_path,
    several,
    titled,
)
from humanness.scoring.choices import ranking
from humanness.scoring.choices.by_group import GroupedRanking, RankingBy, rank_by
from humanness.scoring.choices.document import Ranked
from humanness.scoring.choices.table import COLUMNS, choices_in, read_choice_table
from humanness.scoring.errors import InputError, quote
from humanness.scoring.groups import column_asked, grouping_of, with_column
from humanness.scoring.report.ranking_tables import (
    group_notes,
    preferences,
    ranking_group_tables,
    ranking_text,
)
from humanness.scoring.report.terminal import groups_text
from humanness.scoring.tables.dataframes import TableOrPath, frame_of, source_of
from humanness.scoring.tables.reading import Hints

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_ESTIMATE = dict.fromkeys(("value", "low", "high"), "float64")
_PREFERRED = {"value": "preferred", "low": "preferred_low", "high": "preferred_high"}
_ENTRANT = {
    "name": str,
    "kind": object,
    **dict.fromkeys(("strength", "low", "high"), "float64"),
    **dict.fromkeys(("rank", "rank_low", "rank_high", "choices", "judges", "matches"), "Int64"),
    "provisional": "boolean",
    **dict.fromkeys(_PREFERRED.values(), "float64"),
}


def _flat(entrant: Ranked) -> dict[str, object]:
    preferred = {_PREFERRED[key]: figure for key, figure in (entrant["preferred"] or {}).items()}
    return {**entrant, **preferred}


class Strengths(Outcome[GroupedRanking]):
    """What `humanness.rank` returns. Printing it shows what the command shows."""

    @property
    def entrants(self) -> "pd.DataFrame":
        """One row for each entrant, the strongest first. `preferred` is how often it is chosen over a person."""
        return frame_of([_flat(each) for each in self._document["entrants"]], _ENTRANT)

    @property
    def differences(self) -> "pd.DataFrame":
        """The strength of `first` less that of `second`, with a 95% interval."""
        return frame_of(self._document["differences"], {"first": str, "second": str, **_ESTIMATE})

    @property
    def groups(self) -> "pd.DataFrame":
        """`entrants` for each `group` of `by`."""
        by: RankingBy = self._by()
        rows = [
            {"group": group["name"], **_flat(each)}
            for group in by["groups"]
            for each in group["results"]["entrants"]
        ]
        return frame_of(rows, {"group": str, **_ENTRANT})

    @property
    def group_differences(self) -> "pd.DataFrame":
        """Each entrant's lead `against` "people" or the "mean", in the group `first` less that in `second`."""
        by: RankingBy = self._by()
        rows = [{**gap, **gap["strength"]} for gap in by["differences"]]
        names = dict.fromkeys(("entrant", "first", "second", "against"), str)
        return frame_of(rows, {**names, **_ESTIMATE, "provisional": "boolean"})

    def plot(self, what: str = "strength") -> "Figure":
        """Each entrant's "strength" or "preferred" with its interval, or the matrix of "wins"."""
        from humanness.scoring.report.ranking import preferred_plot, strength_plot, wins_plot

        plots = {"strength": strength_plot, "preferred": preferred_plot, "wins": wins_plot}
        if what not in plots:
            raise InputError(f"There is no {quote(str(what))} to plot. Use one of: {', '.join(plots)}.")
        if not self._document["entrants"]:
            raise InputError("There are no strengths to plot.")
        if what == "preferred" and not preferences(self._document):
            raise InputError("No entrant has the kind human, so there is no person to be preferred to.")
        return plots[what](self._document).figure

    def __repr__(self) -> str:
        blocks = [ranking_text(self._document)]
        if by := self._document.get("by"):
            blocks.append(groups_text(ranking_group_tables(by), group_notes(by)))
        return "\n\n".join(blocks)


def rank(
    choices: TableOrPath,
    *,
    running: bool = False,
    unranked: Iterable[str] | None = None,
    by: str | None = None,
    participants: "TableOrPath | None" = None,
    column: Columns | None = None,
    report: FilePath | None = None,
) -> Strengths:
    """Rank entrants from answers to "which of these two is more human?".

    Strengths are those of Bradley and Terry's model, in natural-log odds with mean 0, and a tie is half a win.
    Intervals allow for choices that share a judge, a match or a clip. People are pooled as the entrant "human".

    Ten judges each choose once between a bot and a person, and three choose the bot:

    >>> import pandas as pd
    >>> choices = pd.DataFrame({"judge": range(10), "first": "mirror", "second": "ann", "second_kind": "human"})
    >>> choices["winner"] = ["first"] * 3 + ["second"] * 7
    >>> rank(choices).entrants.loc[1, ["preferred", "preferred_low", "preferred_high"]].astype(float).round(3).tolist()
    [0.3, 0.076, 0.69]

    Args:
        choices: A DataFrame, which is left unchanged, or the path of a CSV, TSV or xlsx file.
        running: Widen the intervals so that they hold at every look, for choices that are still coming in.
        unranked: Entrants to give no rank.
        by: A column, such as a condition or a map. Each of its groups is ranked too, and the groups are compared.
        participants: A table with one row for each judge, if that holds the column `by`.
        column: Other names for the table's columns, as in {"Rater": "judge"}. None as a name leaves one out.
        report: An HTML file to write, with figures, tables and a methods paragraph.

    Raises:
        InputError: The table or an option is wrong, or some entrants never met the rest.
    """
    with advice_in_keywords():
        source = source_of(choices, "choices")
        grouper = column_asked(by, participants)
        people = None if participants is None else source_of(participants, "participants")
        path = report_path(report, [source, people])
        cells = read_choice_table(source, Hints(column_hints(column)), with_column(COLUMNS, grouper))
        table = choices_in(cells)
        grouping = grouping_of(cells, grouper, people) if grouper else None
        reading = cells.reading.sentences()
        if strangers := set(without_rank := several(unranked)) - set(table.names):
            raise InputError(f"--unranked names {quote(min(strangers))}, who is no entrant in {source}.")
        ranked: GroupedRanking = {**ranking.rank(table, unranked=without_rank, running=bool(running))}
        if grouping:
            ranked["by"] = rank_by(table, grouping, unranked=without_rank, running=bool(running))
        if path:
            from humanness.scoring.report.page import report_html, save_report
            from humanness.scoring.report.participant_tables import participants_file_section
            from humanness.scoring.report.ranking import add_ranking, ranking_by_section

            groups = [ranking_by_section(ranked["by"])] if grouping else []
            groups += [participants_file_section(people)] if people else []
            html = report_html(
                sections=[partial(add_ranking, ranking=ranked), *groups],
                title=titled("Forced choices", source),
                warnings=table.warnings,
                reading=reading,
            )
            save_report(path, html)
    return Strengths(ranked, reading, table.warnings)
