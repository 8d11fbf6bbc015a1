"""`humanness rank`: strengths from a table of forced choices."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import humanness
from humanness_site.cli.output import JsonFlag
from humanness_site.cli.score import ByOption, ColumnOption, ParticipantsOption, ReportOption, show


def rank(
    choices: Annotated[Path, typer.Argument(metavar="TABLE", help="A table of choices: CSV, TSV or xlsx.")],
    running: Annotated[
        bool, typer.Option("--running", help="Widen the intervals, for choices that are still coming in.")
    ] = False,
    unranked: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="An entrant to give no rank. May be repeated.")
    ] = None,
    by: ByOption = None,
    participants: ParticipantsOption = None,
    column: ColumnOption = None,
    report: ReportOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Rank entrants from forced choices of which is more human."""
    compute = partial(
        humanness.rank,
        choices,
        running=running,
        unranked=unranked,
        by=by,
        participants=participants,
        column=column,
        report=report,
    )
    show(compute, report, as_json)
