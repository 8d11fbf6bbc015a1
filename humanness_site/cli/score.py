"""`humanness score`: humanness from a vote table."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import humanness
from humanness.scoring.votes.method import LATEST, REACH
from humanness_site.cli.output import JsonFlag, err, out, print_json, refuse, warn

if TYPE_CHECKING:
    from humanness.facade.outcome import Outcome

ReportOption = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Also write a report with figures and tables.")
]
MethodOption = Annotated[
    int, typer.Option(metavar="1|2", help="The version of the statistics. 1 gives what release 0.1.0 gave.")
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="HEADING=NAME",
        help="Read a column, given by its heading or letter, as NAME. With no NAME, leave it out. May be repeated.",
    ),
]
ParticipantsOption = Annotated[
    Path | None, typer.Option(metavar="TABLE", help="One row a judge, with the column for --by.")
]
ByOption = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN", help="Also give results for each group in this column, and compare the groups."
    ),
]


def show(compute: "Callable[[], Outcome[Any]]", report: Path | None, as_json: bool) -> None:
    """Runs one of the library's statistics, and prints what it gives."""
    from humanness.facade.outcome import TableWarning

    try:
        with warnings.catch_warnings(action="ignore", category=TableWarning):  # they are printed below
            outcome = compute()
    except humanness.InputError as error:
        refuse(error)
    err.print("\n  ".join(["How the table was read:", *outcome.reading]))
    warn(outcome.warnings)
    if report:
        err.print(f"Wrote {report}")
    if as_json:
        print_json(outcome.to_dict())
    else:
        out.print(repr(outcome), soft_wrap=True)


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
    method: MethodOption = LATEST,
    reach: Annotated[
        float | None,
        typer.Option(
            metavar="R",
            help=f"How much of the way from the control to people a bot must come. Default: {REACH}. 0 turns it off.",
        ),
    ] = None,
    running: Annotated[
        bool, typer.Option("--running", help="Widen the intervals, for votes that are still coming in.")
    ] = False,
    tries: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="How many builds each author tried: author, builds.")
    ] = None,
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
    by: ByOption = None,
    participants: ParticipantsOption = None,
    column: ColumnOption = None,
    report: ReportOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score a table of votes: humanness, with intervals and ranks."""
    compute = partial(
        humanness.score,
        votes,
        fpa_weight=fpa_weight,
        margin=margin,
        method=method,
        reach=reach,
        running=running,
        tries=tries,
        judge_weights=judge_weights,
        outside_baseline=outside_baseline,
        unranked=unranked,
        by=by,
        participants=participants,
        column=column,
        report=report,
    )
    show(compute, report, as_json)
