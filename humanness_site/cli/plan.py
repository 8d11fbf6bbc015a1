"""`humanness plan`: matches, judges and cost for a wanted precision, and for a pass."""

from pathlib import Path
from typing import Annotated, Any

import typer

from humanness_site.cli.output import JsonFlag, out, print_json, refuse, warn


def _given(**options: float | None) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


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
    method: Annotated[int, typer.Option(metavar="1|2", help="The study's method of scoring.")] = 2,
    running: Annotated[
        bool, typer.Option("--running", help="Plan to decide before the close, on running intervals.")
    ] = False,
    margin: Annotated[
        float | None, typer.Option(metavar="M", help="The margin of a pass. Default: 0.1.")
    ] = None,
    reach: Annotated[
        float | None, typer.Option(metavar="R", help="The reach of a pass. Default: 0.82.")
    ] = None,
    tries: Annotated[
        int | None, typer.Option(metavar="N", help="Builds that an author tries. Default: 1.")
    ] = None,
    people: Annotated[
        int | None,
        typer.Option(metavar="N", help="People whose play you can get. Default: one a match of a bot."),
    ] = None,
    players_per_clip: Annotated[
        int | None, typer.Option(metavar="1|2", help="1 if each player is shown alone. Default: 2.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Plan a clip study: matches, judges, minutes and cost."""
    from humanness.scoring.errors import InputError
    from humanness.scoring.planning import sizing
    from humanness.scoring.report.terminal import plan_text
    from humanness.scoring.votes.method import Method
    from humanness.scoring.votes.table import read_votes

    test = _given(margin=margin, reach=reach)
    entry = _given(tries=tries, people=people, players_per_clip=players_per_clip)
    try:
        if method == 1 and (named := next(iter(test | entry), "").replace("_", "-")):
            raise InputError(f"Method 1 plans no pass test. Leave out --{named}, or use method 2.")
        scoring = Method(version=method, running=running, **test)
        design = sizing.Design(
            bots, bots_per_clip, votes_per_match, clips_per_judge, clip_seconds, hourly_pay, **entry
        )
        votes = read_votes(pilot) if pilot else None
        planned = sizing.plan(design, precision=precision, difference=difference, pilot=votes, method=scoring)
    except InputError as error:
        refuse(error)
    warn(votes.warnings if votes else ())
    if as_json:
        print_json(planned)
    else:
        out.print(plan_text(planned), soft_wrap=True)
