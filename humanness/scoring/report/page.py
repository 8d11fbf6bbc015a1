"""The report: one HTML file that holds its figures, tables and downloads, and asks for nothing else."""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

from humanness.scoring.errors import InputError, listing
from humanness.scoring.playstyle.comparison import Comparison, relate
from humanness.scoring.questionnaires.document import Analysis
from humanness.scoring.report import playstyle_figures, playstyle_tables
from humanness.scoring.report.analysis_tables import analysis_tables, design_sentence
from humanness.scoring.report.explain import TITLES, explanations
from humanness.scoring.report.figures import analysis_plots, score_plot
from humanness.scoring.report.markup import Page
from humanness.scoring.report.methods import analysis_methods, scoring_methods
from humanness.scoring.report.pass_chart import CAPTION, pass_charts
from humanness.scoring.report.pick_table import pick_table
from humanness.scoring.report.reasons import grouped_reasons, pass_rule, the_line
from humanness.scoring.report.result_tables import (
    counted,
    crowd_sentence,
    difference_table,
    score_table,
    shown_scores,
)
from humanness.scoring.report.text_table import TextTable
from humanness.scoring.votes.document import Results
from humanness.scoring.votes.notes import rests_on_picks

_BOTS_A_TABLE = 4
_MOST_ROWS_A_REASON = 20


def report_html(
    results: Results | None = None,
    analysis: Analysis | None = None,
    *,
    playstyle: Comparison | None = None,
    sections: Iterable[Callable[[Page], list[str]]] = (),
    title: str = "Humanness report",
    excluded: Iterable[tuple[str, str]] = (),
    also_gone: Iterable[tuple[str, str]] = (),
    protocol: Iterable[str] = (),
    warnings: Iterable[str] = (),
    reading: Iterable[str] = (),
) -> str:
    """`excluded` holds (who, reason), and `also_gone` the same for clips and for those who withdrew.

    `protocol` holds the sentences that open the methods paragraph,
    and `reading` those that say how a file was read. Each of `sections` adds itself to the page, and returns
    its sentences for the methods paragraph.
    """
    page = Page()
    page.add("h1", title)
    scored = results if results and not rests_on_picks(results) else None
    if scored:
        _scores(page, scored)
    if results and "picks" in results and results["picks"]["options"]:
        page.add("h2", "Picking the human")
        page.table(pick_table(results["picks"]))
    if analysis:
        _questionnaires(page, analysis)
    more_methods = [sentence for section in sections for sentence in section(page)]
    if playstyle:
        _playstyle(page, playstyle, results)

    left_out = [(each["who"], each["reason"]) for each in analysis["excluded"]] if analysis else []
    gone = dict.fromkeys((who, reason) for who, reason in (*excluded, *left_out))
    page.add("h2", "Exclusions")
    if listed := [*gone, *also_gone]:
        page.table(TextTable("Who was excluded, and why", ["Who", "Reason"], _by_reason(listed), labels=2))
    else:
        page.add("p", "Nobody was excluded from the data given.")
    page.bullets("Warnings about the data", list(warnings))
    page.bullets("How the table was read", list(reading))

    methods = [*protocol]
    methods += scoring_methods(scored) if scored else []
    methods += analysis_methods(analysis) if analysis else []
    methods += more_methods
    methods += playstyle_tables.playstyle_methods(playstyle) if playstyle else []
    if gone:
        people = counted(len({who for who, _ in gone}), "participant")
        methods.append(f"We excluded {people}, for the reasons listed above.")
    page.add("h2", "Methods")
    page.add("p", " ".join(dict.fromkeys(methods)))
    if scored:
        _glossary(page, scored)
    return page.html(title)


def _by_reason(excluded: Collection[tuple[str, str]]) -> list[list[str]]:
    """One row a person, but one in all for a reason that many share, as a group from Review does."""
    sharing = defaultdict(list)
    for who, reason in excluded:
        sharing[reason].append(who)
    alone = [[who, reason] for who, reason in excluded if len(sharing[reason]) <= _MOST_ROWS_A_REASON]
    return alone + [
        [f"{len(people):,} participants: {', '.join(people)}", reason]
        for reason, people in sharing.items()
        if len(people) > _MOST_ROWS_A_REASON
    ]


def check_report(path: Path, inputs: Iterable[Path | None]) -> None:
    """A report never replaces a file that it is made from, or takes a name that promises another format."""
    for each in filter(None, inputs):
        with suppress(OSError):  # One of the two does not exist.
            if path.samefile(each):
                raise InputError(f"The report would overwrite its own input, {path}. Name another file.")
    if path.suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(
            f"The report is HTML, so it cannot be called {path}. Name it {path.with_suffix('.html')}. "
            "A browser can print that as a PDF. Its figures have links to PDF and SVG, and its tables to CSV and LaTeX."
        )


def save_report(path: Path, html: str) -> None:
    """An earlier report is replaced only by a whole one."""
    try:
        if (
            not path.is_file()
            or not os.access(path, os.W_OK)
            or not os.access(path.resolve().parent, os.W_OK)
        ):
            path.write_text(html, encoding="utf-8")
            return
        with tempfile.TemporaryDirectory(dir=path.resolve().parent, prefix=".humanness-") as folder:
            (draft := Path(folder, "report")).write_text(html, encoding="utf-8")
            shutil.copymode(path, draft)
            draft.replace(path.resolve())
    except OSError as error:
        raise InputError(f"Cannot write the report to {path}: {error.strerror}.") from None


def _scores(page: Page, results: Results) -> None:
    page.add("h2", "Scores")
    page.add("p", " ".join([crowd_sentence(results), *_findings(results)]))
    scores = shown_scores(results)
    for score in scores:
        page.figure(score_plot(results, score).picture())
        page.table(score_table(results, score))
    if scores and (differences := difference_table(results, scores[0])).rows:
        page.table(differences)
    page.bullets("Limits of these scores", results["notes"])
    _passing(page, results)


def _passing(page: Page, results: Results) -> None:
    if not (reasons := grouped_reasons(results)):
        return
    page.add("h2", "Why each bot passes or does not")
    page.add("p", the_line(results) or pass_rule(results))
    if charts := pass_charts(results):
        page.add("p", CAPTION)
    for bots, reason in reasons:
        page.add("h3", f"{listing([bot['name'] for bot in bots], len(bots))}: {reason.title}")
        page.add("p", f"{reason.gist}. {reason.why}")
        if reason.remedy:
            page.add("p", f"{reason.remedy_title}: {reason.remedy}")
        if chart := charts.get(bots[0]["name"]):
            page.figures([chart])


def _findings(results: Results) -> list[str]:
    sentences = []
    gaps = [pair["humanness"] for pair in results["differences"] if pair["second"] and pair["humanness"]]
    if gaps:
        apart = sum(gap["low"] > 0 or gap["high"] < 0 for gap in gaps)
        sentences.append(f"On humanness, the votes separate {apart} of {counted(len(gaps), 'pair')} of bots.")
    if tested := [each for each in results["entrants"] if each["passes"] is not None]:
        passing = listing([each["name"] for each in tested if each["passes"]])
        sentences.append(f"Passing as human: {passing}." if passing else "No bot is shown to pass as human.")
    return sentences


def _questionnaires(page: Page, analysis: Analysis) -> None:
    page.add("h2", "Questionnaires")
    page.add("p", design_sentence(analysis))
    pictures = {plot.title: plot.picture() for plot in analysis_plots(analysis)}
    for table in analysis_tables(analysis):
        if table.title in pictures:
            page.figure(pictures[table.title])
        page.table(table)
    page.bullets("What was left out, and why", analysis["notes"])


def _playstyle(page: Page, comparison: Comparison, results: Results | None) -> None:
    page.add("h2", "Playstyle")
    bots = comparison.nearest_first()
    if not (bots or comparison.people):
        page.add("p", "No match has been measured." if comparison.measures else playstyle_tables.NO_REPLAYS)
        return
    page.add("p", f"{playstyle_tables.people_sentence(comparison)} Playstyle enters no score.")
    if comparison.style:
        relation, crowded = relate(comparison, results), playstyle_figures.crowded(bots)
        page.add("p", playstyle_tables.range_sentence(comparison, bots))
        page.add("p", playstyle_tables.relation_sentence(relation))
        page.figures(
            [playstyle_figures.ternary(comparison, bots), playstyle_figures.relation(relation, bots)]
        )
        page.table(playstyle_tables.style_table(comparison, bots, numbered=crowded))
        page.add("h3", "Measure by measure")
        if crowded:
            page.table(playstyle_tables.difference_table(comparison, bots))
        else:
            page.figures(playstyle_figures.differences(comparison, bot) for bot in bots)
    for first in range(0, len(bots) or 1, _BOTS_A_TABLE):
        page.table(playstyle_tables.measure_table(comparison, bots[first : first + _BOTS_A_TABLE]))


def _glossary(page: Page, results: Results) -> None:
    unused = {"none", "attention", "reliability"} - {results["method"]["judge_weights"]}
    unused |= {"bloc", "uneven"} - {flag for each in results["entrants"] for flag in each["flags"]}
    page.add("h2", "Terms")
    page.definitions(
        {TITLES[term]: sentence for term, sentence in explanations(results).items() if term not in unused}
    )
