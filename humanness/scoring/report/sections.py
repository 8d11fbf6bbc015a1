"""Sections for `report_html`: ratings of clips, and the comparison of groups."""

from collections.abc import Callable, Iterable
from typing import Any

from humanness.scoring.groups import By
from humanness.scoring.questionnaires.document import Analysis, AnalysisBy
from humanness.scoring.report.analysis_tables import analysis_tables, design_sentence
from humanness.scoring.report.figures import Plot, analysis_group_plots, analysis_plots, score_group_plots
from humanness.scoring.report.group_tables import analysis_group_tables, groups_sentence, score_group_tables
from humanness.scoring.report.markup import Page
from humanness.scoring.report.methods import analysis_methods
from humanness.scoring.report.text_table import TextTable
from humanness.scoring.votes.by_group import ScoresBy

Section = Callable[[Page], list[str]]
_UNADJUSTED = "and were not adjusted for the number of comparisons."


def ratings_section(analysis: Analysis) -> Section:
    """For an analysis of ratings of clips."""

    def add(page: Page) -> list[str]:
        page.add("h2", "Ratings of clips")
        page.add("p", design_sentence(analysis))
        _show(page, analysis_plots(analysis), analysis_tables(analysis))
        page.bullets("What was left out, and why", analysis["notes"])
        return analysis_methods(analysis)

    return add


def scores_by_section(by: ScoresBy) -> Section:
    method = (
        "Each group's votes were scored on their own. Intervals of the differences between groups allowed for the "
        f"judges and matches that the groups shared, {_UNADJUSTED}"
    )
    return lambda page: _groups(page, "Scores", by, score_group_plots(by), score_group_tables(by), method)


def analysis_by_section(by: AnalysisBy) -> Section:
    of_clips = any("clip_ratings" in group["results"] for group in by["groups"])
    method = (
        "Differences between the groups' means have 95% t intervals that were clustered by "
        f"{'judge and by match' if of_clips else 'person'}, {_UNADJUSTED}"
    )
    subject = "Ratings" if of_clips else "Answers"
    return lambda page: _groups(
        page, subject, by, analysis_group_plots(by), analysis_group_tables(by), method
    )


def _groups(
    page: Page,
    subject: str,
    by: By[Any, Any],
    plots: Iterable[Plot],
    tables: Iterable[TextTable],
    method: str,
) -> list[str]:
    page.add("h2", f"{subject} by {by['column']}")
    page.add("p", " ".join([groups_sentence(by), *by["notes"]]))
    _show(page, plots, tables)
    return [groups_sentence(by), method]


def _show(page: Page, plots: Iterable[Plot], tables: Iterable[TextTable]) -> None:
    """Each figure goes before the table of the same title."""
    waiting = list(plots)
    for table in tables:
        if plot := next((each for each in waiting if each.title == table.title), None):
            waiting.remove(plot)
            page.figure(plot.picture())
        page.table(table)
