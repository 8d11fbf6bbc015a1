"""`humanness analyse`: questionnaire statistics from an answer table."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import humanness
from humanness.scoring.votes.method import LATEST
from humanness_site.cli.output import JsonFlag
from humanness_site.cli.score import ByOption, ColumnOption, MethodOption, ReportOption, show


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
    method: MethodOption = LATEST,
    by: ByOption = None,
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
    """Analyse questionnaire answers or ratings of clips: means, scales and tests."""
    compute = partial(
        humanness.analyse,
        answers,
        instrument=instrument,
        participants=participants,
        finished_only=finished_only,
        method=method,
        by=by,
        column=column,
        missing=missing,
        grid_rows=grid_rows,
        report=report,
    )
    show(compute, report, as_json)
