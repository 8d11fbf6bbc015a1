"""`humanness plan`: matches, judges and cost for a wanted precision."""

from pathlib import Path
from typing import Annotated

import typer

from humanness_site.cli.output import JsonFlag, out, print_json, refuse, warn


def plan(
    precision: Annotated[
        float | None, typer.Option(metavar="W", help="Half-width of each bot's interval. Default: 0.05.")
    ] = None,
    difference: Annotated[
        float | None,
        typer.Option(metavar="D", help="Instead, the gap between two bots to find, such as 0.1."),
    ] = None,
    pilot: Annotated[
        Path | None, typer.Option(metavar="VOTES", help="A vote table to measure the crowd from.")
    ] = None,
    bots: Annotated[int, typer.Option(metavar="N", help="Bots to score.")] = 4,
    bots_per_clip: Annotated[
        int, typer.Option(metavar="1|2", help="1 if bots meet people, 2 if each other.")
    ] = 1,
    votes_per_match: Annotated[int, typer.Option(metavar="N", help="Votes on each match.")] = 10,
    clips_per_judge: Annotated[int, typer.Option(metavar="N", help="Clips that each judge sees.")] = 20,
    clip_seconds: Annotated[float, typer.Option(metavar="S", help="Length of a clip.")] = 20,
    hourly_pay: Annotated[
        float, typer.Option(metavar="AMOUNT", help="Cost of a judge's hour, with fees.")
    ] = 12,
    as_json: JsonFlag = False,
) -> None:
    """Plan a clip study: matches, judges, minutes and cost."""
    from humanness.scoring.errors import InputError
    from humanness.scoring.planning import sizing
    from humanness.scoring.report.terminal import plan_text
    from humanness.scoring.votes.table import read_votes

    try:
        design = sizing.Design(
            bots, bots_per_clip, votes_per_match, clips_per_judge, clip_seconds, hourly_pay
        )
        votes = read_votes(pilot) if pilot else None
        planned = sizing.plan(design, precision=precision, difference=difference, pilot=votes)
    except InputError as error:
        refuse(error)
    warn(votes.warnings if votes else ())
    if as_json:
        print_json(planned)
    else:
        out.print(plan_text(planned), soft_wrap=True)
