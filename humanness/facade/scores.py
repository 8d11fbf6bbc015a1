"""`humanness.score`."""

from collections.abc import Iterable
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from humanness.facade.outcome import (
    Columns,
    FilePath,
    Outcome,
    advice_in_keywords,
    column_hints,
    number_of,
    report_path,
    several,
    titled,
)
from humanness.scoring.errors import InputError, listing, quote
from humanness.scoring.groups import column_asked, grouping_of, with_column
from humanness.scoring.report.group_tables import score_group_tables
from humanness.scoring.report.result_tables import BASELINE, shown_scores
from humanness.scoring.report.terminal import groups_text, results_text
from humanness.scoring.tables.dataframes import TableOrPath, frame_of, source_of
from humanness.scoring.tables.reading import Hints
from humanness.scoring.votes import results
from humanness.scoring.votes.by_group import GroupedResults, ScoresBy, counted_rows, score_by
from humanness.scoring.votes.document import SCORES, Score, baseline_row
from humanness.scoring.votes.method import LATEST, REACH, Method, check_version
from humanness.scoring.votes.outside_baseline import read_outside_baseline, stray_plays
from humanness.scoring.votes.table import read_vote_table, vote_columns, votes_in
from humanness.scoring.votes.tries import read_tries, tries_by_bot

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_ESTIMATE = dict.fromkeys(("value", "low", "high"), "float64")
_SHARE = _ESTIMATE | {"plain": "float64", "undecided": "float64", "provisional": "boolean"}
_SHARE |= dict.fromkeys(("votes", "judges", "matches"), "Int64")
_RANKED = _SHARE | dict.fromkeys(("rank", "rank_low", "rank_high"), "Int64")
_RANKED |= dict.fromkeys(("adjusted", "adjusted_low", "adjusted_high"), "float64")
_TEST = {"outcome": object, "line": "float64", "tries": "Int64"}


def _entrants(entrants: Iterable[Any], leading: dict[str, type]) -> "pd.DataFrame":
    def column(score: str, key: str) -> str:
        return score if key == "value" else f"{score}_{key}"

    rows = []
    for entrant in entrants:
        row: dict[str, object] = {**entrant, **(entrant.get("pass_test") or {}), **dict.fromkeys(SCORES)}
        for score in SCORES:
            if share := entrant[score]:
                adjusted = {
                    column("adjusted", key): each for key, each in (share.get("adjusted") or {}).items()
                }
                row |= {column(score, key): each for key, each in {**share, **adjusted}.items()}
        rows.append(row)
    shares = {column(score, key): kind for score in SCORES for key, kind in _RANKED.items()}
    return frame_of(
        rows, {**leading, "name": str, "kind": str, "passes": "boolean", **_TEST, **shares, "flags": object}
    )


class Scores(Outcome[GroupedResults]):
    """What `humanness.score` returns. Printing it shows what the command shows."""

    @property
    def entrants(self) -> "pd.DataFrame":
        """One row for each player, best first.

        `humanness`, `tpa` and `fpa` are shares from 0 to 1. Each has its 95% interval, counts and ranks beside it,
        as in `humanness_low` and `tpa_votes`. What is not known is missing, and never 0.
        """
        return _entrants(self.to_dict()["entrants"], {})

    @property
    def baseline(self) -> "pd.DataFrame":
        """People's play, pooled: one row for each score that it has."""
        pooled = self._document["baseline"]
        rows = [{"score": score, **share} for score in SCORES if (share := pooled[score])]
        return frame_of(rows, {"score": str, **_SHARE, "people": "Int64"})

    @property
    def differences(self) -> "pd.DataFrame":
        """`first` less `second` on each score, with a 95% interval. Where `second` is missing, it is the baseline."""
        rows = [
            {**pair, "score": score, **gap}
            for score in SCORES
            for pair in self._document["differences"]
            if (gap := pair[score])
        ]
        return frame_of(rows, {"first": str, "second": object, "score": str, **_ESTIMATE})

    @property
    def groups(self) -> "pd.DataFrame":
        """`entrants` for each `group` of `by`. A row of the kind "baseline" holds the group's people, pooled."""
        by: ScoresBy = deepcopy(self._by())
        rows = [
            {"group": group["name"], **entrant}
            for group in by["groups"]
            for entrant in [*group["results"]["entrants"], baseline_row(group["results"], BASELINE)]
            if entrant["fpa"] or entrant["tpa"]
        ]
        return _entrants(rows, {"group": str})

    @property
    def group_differences(self) -> "pd.DataFrame":
        """The group `first` less `second`, with a 95% interval. Where `entrant` is missing, it is the baseline."""
        by: ScoresBy = self._by()
        rows = [
            {**pair, "score": score, **gap}
            for score in SCORES
            for pair in by["differences"]
            if (gap := pair[score])
        ]
        return frame_of(
            rows,
            {
                "entrant": object,
                "first": str,
                "second": str,
                "score": str,
                **_ESTIMATE,
                "provisional": "boolean",
            },
        )

    def plot(self, score: Score | None = None) -> "Figure":
        """Each player's share with its interval, against the baseline. A hollow mark is provisional."""
        from humanness.scoring.report.figures import score_plot

        known = [each for each in SCORES if any(entrant[each] for entrant in self._document["entrants"])]
        if not known:
            raise InputError("There are no votes to plot.")
        if score and score not in known:
            raise InputError(
                f"There is no score {quote(str(score))} to plot. The votes give {listing([*known])}."
            )
        return score_plot(self._document, score or shown_scores(self._document)[0]).figure

    def __repr__(self) -> str:
        blocks = [results_text(self._document)]
        if by := self._document.get("by"):
            blocks.append(groups_text(score_group_tables(by), by["notes"]))
        return "\n\n".join(blocks)


def score(
    votes: TableOrPath,
    *,
    fpa_weight: float | None = None,
    margin: float = 0.1,
    method: int = LATEST,
    reach: float | None = None,
    running: bool = False,
    tries: "TableOrPath | None" = None,
    judge_weights: str = "none",
    outside_baseline: "TableOrPath | None" = None,
    unranked: Iterable[str] | None = None,
    by: str | None = None,
    participants: "TableOrPath | None" = None,
    column: Columns | None = None,
    report: FilePath | None = None,
) -> Scores:
    """Score a vote table: how often each player is taken for a person, and whether each bot passes.

    A player's TPA is the share of verdicts on clips that call it human, and its FPA is the share of those from
    people who played it. "Not sure" counts as not human. Humanness is `fpa_weight`·FPA + (1 − `fpa_weight`)·TPA.
    Intervals are Wilson's, widened for votes that share a judge or a match. A bot passes if it is shown to lie
    within `margin` of people, and to have come `reach` of the way to them from a control that acts at random.

    Ten judges each see a match of their own, and six call the bot human:

    >>> import pandas as pd
    >>> votes = pd.DataFrame({"judge": range(10), "clip": range(10), "player1": "mirror", "player1_kind": "bot"})
    >>> votes["verdict"] = ["human"] * 6 + ["bot"] * 4
    >>> score(votes).entrants[["humanness", "humanness_low", "humanness_high"]].round(3).values.tolist()
    [[0.6, 0.268, 0.86]]

    Args:
        votes: A DataFrame, which is left unchanged, or the path of a CSV, TSV or xlsx file.
        fpa_weight: From 0 to 1. Without it, the kinds of vote that the table holds share the weight evenly.
        margin: How far below people a bot may lie and still pass. 0.1 is ten points.
        method: 2, or 1 for exactly what release 0.1.0 gave. Method 1 has no `reach`, `running` or `tries`.
        reach: How much of the way from the control to people a bot must come. The default is 0.82, and 0 turns it off.
        running: Widen the intervals so that they hold at every look, for votes that are still coming in.
        tries: A table of each `author` and the number of `builds` that they tried, with those that have no votes.
        judge_weights: "none", "attention" (careless judges count less) or "reliability" (BotPrize's rule).
        outside_baseline: A table of people's play to leave out of the baseline, by `match` and `player`.
        unranked: Bots to give no rank.
        by: A column, such as a condition or a map. Each of its groups is scored too, and the groups are compared.
        participants: A table with one row for each judge, if that holds the column `by`.
        column: Other names for the table's columns, as in {"Rater": "judge"}. None as a name leaves one out.
        report: An HTML file to write, with figures, tables and a methods paragraph.

    Raises:
        InputError: The table or an option is wrong. The message names the cause and, in a table, the cell.
    """
    with advice_in_keywords():
        if method == 1 and (reach is not None or tries is not None):
            raise InputError("Method 1 has no reach, and counts no tries. Leave those out, or use method 2.")
        check_version(method)
        settings = Method(
            fpa_weight=None if fpa_weight is None else number_of(fpa_weight, "fpa_weight"),
            judge_weights=str(judge_weights).strip().lower(),
            margin=number_of(margin, "margin"),
            version=int(method),
            reach=REACH if reach is None else number_of(reach, "reach"),
            running=bool(running),
        )
        source = source_of(votes, "votes")
        listed = None if outside_baseline is None else source_of(outside_baseline, "outside_baseline")
        counted = None if tries is None else source_of(tries, "tries")
        grouper = column_asked(by, participants)
        people = None if participants is None else source_of(participants, "participants")
        path = report_path(report, [source, listed, counted, people])
        schema = with_column(vote_columns(authors=method > 1), grouper)
        cells = read_vote_table(source, Hints(column_hints(column)), may_be_empty=True, schema=schema)
        table = votes_in(cells)
        grouping = (
            grouping_of(cells, grouper, people, used=counted_rows(table, len(cells))) if grouper else None
        )
        reading = cells.reading.sentences()
        reading += [f"Nothing else is read from {people}, so it excludes nobody."] if people else []
        del cells  # Scoring a large table needs its memory.
        if strangers := set(without_rank := several(unranked)) - set(table.names):
            raise InputError(f"--unranked names {quote(min(strangers))}, who is not in {source}.")
        outside = read_outside_baseline(listed) if listed else []
        tried, on_tries = tries_by_bot(table.authors, read_tries(counted) if counted else None)
        doubts = table.warnings + stray_plays(table, outside) + on_tries
        options: results.Options = {"outside_baseline": outside, "unranked": without_rank, "tries": tried}
        scored: GroupedResults = {**results.score(table, settings, **options)}
        if grouping:
            scored["by"] = score_by(table, grouping, settings, **options)
        if path:
            from humanness.scoring.report.page import report_html, save_report
            from humanness.scoring.report.participant_tables import participants_file_section
            from humanness.scoring.report.sections import scores_by_section

            sections = [scores_by_section(scored["by"])] if grouping else []
            sections += [participants_file_section(people)] if people else []
            title = titled("Humanness", source)
            save_report(
                path, report_html(scored, sections=sections, title=title, warnings=doubts, reading=reading)
            )
    return Scores(scored, reading, doubts)
