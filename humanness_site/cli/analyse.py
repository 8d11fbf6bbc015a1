"""`humanness analyse`: questionnaire statistics from an answer table."""

from pathlib import Path
from typing import Annotated

import typer

from humanness_site.cli.output import JsonFlag, err, out, print_json, refuse, warn
from humanness_site.cli.score import ColumnOption, ReportOption, tell_reading


def analyse(
    answers: Annotated[
        Path, typer.Argument(metavar="ANSWERS", help="An answer table, long or wide: CSV, TSV or xlsx.")
    ],
    instrument: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="soni-hingston, van-ham, olofsson-andersson, bunting, or a TOML file.",
        ),
    ] = None,
    participants: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="One row a judge: experience, wins, finished and more."),
    ] = None,
    finished_only: Annotated[
        bool, typer.Option("--finished-only", help="Keep only people who finished.")
    ] = False,
    column: ColumnOption = None,
    missing: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CODE",
            help="A value that stands for no answer, such as -99, or none to guess at no code. May be repeated.",
        ),
    ] = None,
    grid_rows: Annotated[
        str | None, typer.Option(metavar="opponents|items", help="What the rows of a grid are.")
    ] = None,
    report: ReportOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Analyse questionnaire answers: means, scales and tests."""
    from humanness.scoring.errors import InputError
    from humanness.scoring.questionnaires.answers import read_answers
    from humanness.scoring.questionnaires.instruments import load_instrument
    from humanness.scoring.questionnaires.participants import read_participants
    from humanness.scoring.report.terminal import analysis_text
    from humanness.scoring.tables.reading import Hints

    try:
        hints = Hints(column or (), missing or (), (grid_rows or "").strip().lower())
        if report:
            from humanness.scoring.report.page import check_report

            check_report(report, [answers, participants, Path(instrument) if instrument else None])
        table = read_answers(answers, load_instrument(instrument) if instrument else None, hints)
        people = read_participants(participants, hints.missing) if participants else None
        tell_reading(reading := table.reading.sentences())
        warn(table.warnings)
        from humanness.scoring.questionnaires import (
            analysis,  # Only now, so that a bad file is refused without waiting for statsmodels.
        )

        analysed = analysis.analyse(table, people, finished_only=finished_only)
        if report:
            from humanness.scoring.report.page import report_html, save_report

            html = report_html(
                analysis=analysed,
                title=f"Questionnaires: {answers.name}",
                warnings=table.warnings,
                reading=reading,
            )
            save_report(report, html)
            err.print(f"Wrote {report}")
    except InputError as error:
        refuse(error)
    if as_json:
        print_json(analysed)
    else:
        out.print(analysis_text(analysed), soft_wrap=True)
