"""`humanness score`: humanness from a vote table."""

from pathlib import Path
from typing import Annotated

import typer

from humanness.cli.output import JsonFlag, err, out, print_json, refuse

ReportOption = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Also write a report with figures and tables.")
]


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
    report: ReportOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score a table of votes: humanness, with intervals and ranks."""
    from scoring import results
    from scoring.errors import InputError
    from scoring.terminal import results_text
    from scoring.votes import read_votes

    try:
        method = results.Method(fpa_weight, judge_weights.strip().lower(), margin)
        table = read_votes(votes)
        for warning in table.warnings:
            err.print(f"Warning: {warning}")
        scored = results.score(table, method)
        if report:
            from scoring.report import report_html, save_report

            html = report_html(scored, title=f"Humanness: {votes.name}", warnings=table.warnings)
            save_report(report, html, [votes])
            err.print(f"Wrote {report}")
    except InputError as error:
        refuse(error)
    if as_json:
        print_json(scored)
    else:
        out.print(results_text(scored), soft_wrap=True)
