"""The report: one HTML file that holds its figures, tables and downloads, and asks for nothing else."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path

from humanness.scoring.errors import InputError, listing
from humanness.scoring.playstyle.comparison import Comparison, relate
from humanness.scoring.questionnaires.document import Analysis
from humanness.scoring.report import playstyle_figures, playstyle_tables
from humanness.scoring.report.analysis_tables import analysis_tables, design_sentence
from humanness.scoring.report.explain import TITLES, explanations
from humanness.scoring.report.figures import analysis_plots, score_plot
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
from humanness.scoring.report.small_figures import Picture
from humanness.scoring.report.text_table import TextTable, one_line
from humanness.scoring.votes.document import Results
from humanness.scoring.votes.notes import rests_on_picks

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_BOTS_A_TABLE = 4
_MOST_ROWS_A_REASON = 20


def report_html(
    results: Results | None = None,
    analysis: Analysis | None = None,
    *,
    playstyle: Comparison | None = None,
    title: str = "Humanness report",
    excluded: Iterable[tuple[str, str]] = (),
    protocol: Iterable[str] = (),
    warnings: Iterable[str] = (),
    reading: Iterable[str] = (),
) -> str:
    """`excluded` holds (who, reason). `protocol` holds the sentences that open the methods paragraph,
    and `reading` those that say how a file was read.
    """
    page = _Page()
    page.add("h1", title)
    scored = results if results and not rests_on_picks(results) else None
    if scored:
        _scores(page, scored)
    if results and "picks" in results and results["picks"]["options"]:
        page.add("h2", "Picking the human")
        page.table(pick_table(results["picks"]))
    if analysis:
        _questionnaires(page, analysis)
    if playstyle:
        _playstyle(page, playstyle, results)

    left_out = [(each["who"], each["reason"]) for each in analysis["excluded"]] if analysis else []
    gone = dict.fromkeys((who, reason) for who, reason in (*excluded, *left_out))
    page.add("h2", "Exclusions")
    if gone:
        page.table(TextTable("Who was excluded, and why", ["Who", "Reason"], _by_reason(gone), labels=2))
    else:
        page.add("p", "Nobody was excluded from the data given.")
    page.bullets("Warnings about the data", list(warnings))
    page.bullets("How the table was read", list(reading))

    methods = [*protocol]
    methods += scoring_methods(scored) if scored else []
    methods += analysis_methods(analysis) if analysis else []
    methods += playstyle_tables.playstyle_methods(playstyle) if playstyle else []
    if gone:
        people = counted(len({who for who, _ in gone}), "participant")
        methods.append(f"We excluded {people}, for the reasons listed above.")
    page.add("h2", "Methods")
    page.add("p", " ".join(methods))
    if scored:
        _glossary(page, scored)
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f'<link rel="icon" href="data:,">\n<title>{_text(title)}</title>\n<style>\n{style}</style>\n</head>\n'
        f"<body>\n<main>\n{page.html()}\n</main>\n</body>\n</html>\n"
    )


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
            "A browser can print that as a PDF, and its tables have links to CSV and LaTeX."
        )


def save_report(path: Path, html: str) -> None:
    try:
        path.write_text(html, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write the report to {path}: {error.strerror}.") from None


def _scores(page: "_Page", results: Results) -> None:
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


def _passing(page: "_Page", results: Results) -> None:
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


def _questionnaires(page: "_Page", analysis: Analysis) -> None:
    page.add("h2", "Questionnaires")
    page.add("p", design_sentence(analysis))
    pictures = {plot.title: plot.picture() for plot in analysis_plots(analysis)}
    for table in analysis_tables(analysis):
        if table.title in pictures:
            page.figure(pictures[table.title])
        page.table(table)
    page.bullets("What was left out, and why", analysis["notes"])


def _playstyle(page: "_Page", comparison: Comparison, results: Results | None) -> None:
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


def _glossary(page: "_Page", results: Results) -> None:
    unused = {"none", "attention", "reliability"} - {results["method"]["judge_weights"]}
    unused |= {"bloc", "uneven"} - {flag for each in results["entrants"] for flag in each["flags"]}
    page.add("h2", "Terms")
    page.definitions(
        {TITLES[term]: sentence for term, sentence in explanations(results).items() if term not in unused}
    )


class _Page:
    """Builds the body. Every text passes through `_text` here, and nowhere else is markup made from it."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._figures = self._tables = 0

    def html(self) -> str:
        return "\n".join(self._parts)

    def add(self, tag: str, text: str) -> None:
        self._parts.append(f"<{tag}>{_text(text)}</{tag}>")

    def bullets(self, heading: str, sentences: Sequence[str]) -> None:
        if sentences:
            self.add("h3", heading)
            self._parts.append(f"<ul>{''.join(f'<li>{_text(each)}</li>' for each in sentences)}</ul>")

    def definitions(self, terms: dict[str, str]) -> None:
        pairs = "".join(f"<dt>{_text(term)}</dt><dd>{_text(meaning)}</dd>" for term, meaning in terms.items())
        self._parts.append(f"<dl>{pairs}</dl>")

    def figure(self, picture: Picture) -> None:
        self._figures += 1
        # Matplotlib numbers its groups from 1 in every figure, and ids must be unique in a page.
        inline = re.sub(r'<g id="[^"]*"', "<g", picture.svg)
        inline = inline.replace(
            "<svg", f'<svg role="img" aria-label="{_text(picture.description or picture.title)}"', 1
        )
        link = _download("SVG", f"figure-{self._figures}.svg", "image/svg+xml", picture.svg)
        self._parts.append(
            f"<figure>{inline}<figcaption><b>Figure {self._figures}. {_text(picture.title)}.</b> "
            f"{_text(picture.caption)} {link}</figcaption></figure>"
        )

    def figures(self, pictures: Iterable[Picture | None]) -> None:
        """Narrow ones, side by side where there is room."""
        self._parts.append('<div class="sketches">')
        for picture in filter(None, pictures):
            self.figure(picture)
        self._parts.append("</div>")

    def table(self, table: TextTable) -> None:
        self._tables += 1
        name = f"table-{self._tables}"

        def row(cells: list[str], tag: str) -> str:
            opening = [
                f'<{tag} class="label">' if n < table.labels else f"<{tag}>" for n in range(len(cells))
            ]
            marked = (f"{start}{_text(cell)}</{tag}>" for start, cell in zip(opening, cells, strict=True))
            return f"<tr>{''.join(marked)}</tr>"

        links = [
            _download("CSV", f"{name}.csv", "text/csv", "\ufeff" + table.as_csv()),  # Excel needs the mark.
            _download("LaTeX", f"{name}.tex", "application/x-tex", table.as_latex()),
        ]
        self._parts += [
            f'<p class="caption" id="{name}"><b>Table {self._tables}. {_text(table.title)}.</b> '
            f"{_text(table.caption)} {' '.join(links)}</p>",
            f'<div class="scroll" tabindex="0"><table aria-labelledby="{name}">',
            f"<thead>{row(table.header, 'th')}</thead><tbody>",
            *(row(cells, "td") for cells in table.rows),
            "</tbody></table></div>",
        ]


def _text(text: str) -> str:
    return escape(one_line(text))


def _download(label: str, name: str, media_type: str, content: str) -> str:
    data = b64encode(content.encode("utf-8", "replace")).decode()
    return f'<a class="download" download="{name}" href="data:{media_type};base64,{data}">{label}</a>'
