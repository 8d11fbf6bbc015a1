"""`humanness score`: humanness from a vote table."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from humanness_site.cli.output import JsonFlag, err, out, print_json, refuse, warn

ReportOption = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Also write a report with figures and tables.")
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="HEADING=NAME",
        help="Read a column, given by its heading or letter, as NAME. With no NAME, leave it out. May be repeated.",
    ),
]


def tell_reading(sentences: Iterable[str]) -> None:
    err.print("\n  ".join(["How the table was read:", *sentences]))


def score(
    votes: Annotated[Path, typer.Argument(metavar="VOTES", help="A vote table: CSV, TSV or xlsx.")],
    fpa_weight: Annotated[
        float | None,
        typer.Option(
            metavar="W",
            help="Weight of first-person votes, 0 to 1. Default: 0.5 if the table has both kinds.",
        ),
    ] = None,
    margin: Annotated[
        float, typer.Option(metavar="M", help="How far below the human baseline a bot may lie and pass.")
    ] = 0.1,
    judge_weights: Annotated[
        str, typer.Option(metavar="none|attention|reliability", help="How much each judge counts.")
    ] = "none",
    outside_baseline: Annotated[
        Path | None,
        typer.Option(
            metavar="TABLE", help="People's play to leave out of the baseline, by match and player."
        ),
    ] = None,
    unranked: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A bot to give no rank. May be repeated.")
    ] = None,
    column: ColumnOption = None,
    report: ReportOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score a table of votes: humanness, with intervals and ranks."""
    from humanness.scoring.errors import InputError, quote
    from humanness.scoring.report.terminal import results_text
    from humanness.scoring.tables.reading import Hints
    from humanness.scoring.votes import results
    from humanness.scoring.votes.table import read_plays, read_votes, stray_plays

    try:
        method = results.Method(fpa_weight, judge_weights.strip().lower(), margin)
        if report:
            from humanness.scoring.report.page import check_report

            check_report(report, [votes, outside_baseline])
        table = read_votes(votes, Hints(column or ()), may_be_empty=True)
        tell_reading(table.reading)
        warn(table.warnings)
        if strangers := set(unranked or ()) - set(table.names):
            raise InputError(f"--unranked names {quote(min(strangers))}, who is not in {votes}.")
        outside = read_plays(outside_baseline) if outside_baseline else []
        warn(strays := stray_plays(table, outside) if outside else [])
        scored = results.score(table, method, outside_baseline=outside, unranked=unranked or ())
        if report:
            from humanness.scoring.report.page import report_html, save_report

            html = report_html(
                scored,
                title=f"Humanness: {votes.name}",
                warnings=table.warnings + strays,
                reading=table.reading,
            )
            save_report(report, html)
            err.print(f"Wrote {report}")
    except InputError as error:
        refuse(error)
    if as_json:
        print_json(scored)
    else:
        out.print(results_text(scored), soft_wrap=True)
