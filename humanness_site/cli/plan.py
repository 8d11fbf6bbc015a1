"""`humanness plan`: matches, judges and cost for a wanted precision, and for a pass."""

from pathlib import Path
from typing import Annotated, Any

import typer

from humanness_site.cli.output import JsonFlag, out, print_json, refuse, warn


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def plan(
    question: Annotated[
        str, typer.Option("--design", metavar="verdict|choice|rating", help="What judges are asked.")
    ] = "verdict",
    precision: Annotated[
        float | None, typer.Option(metavar="W", help="Half-width of each bot's interval. Default: 0.05.")
    ] = None,
    difference: Annotated[
        float | None,
        typer.Option(metavar="D", help="Instead, the gap between two bots to find, such as 0.1."),
    ] = None,
    pilot: Annotated[
        Path | None,
        typer.Option(metavar="VOTES", help="A table of votes or choices to measure the crowd from."),
    ] = None,
    bots: Annotated[int, typer.Option(metavar="N", help="Bots to score.")] = 4,
    bots_per_clip: Annotated[
        int | None, typer.Option(metavar="1|2", help="1 if bots meet people, 2 if each other. Default: 1.")
    ] = None,
    votes_per_match: Annotated[int, typer.Option(metavar="N", help="Votes on each match.")] = 10,
    clips_per_judge: Annotated[
        int, typer.Option(metavar="N", help="Clips, or pairs, that each judge sees.")
    ] = 20,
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
    from humanness.scoring.choices.table import read_choices
    from humanness.scoring.errors import InputError, quote
    from humanness.scoring.planning import designs, sizing
    from humanness.scoring.report.design_plans import design_plan_text
    from humanness.scoring.report.terminal import plan_text
    from humanness.scoring.votes.method import Method
    from humanness.scoring.votes.table import read_votes

    test = _given(margin=margin, reach=reach)
    entry = _given(tries=tries, people=people, players_per_clip=players_per_clip)
    shown = _given(bots_per_clip=bots_per_clip)
    goal = _given(precision=precision, difference=difference)
    question = question.strip().lower()
    unused = {"verdict": {}, "choice": test | entry | shown, "rating": test | entry | _given(pilot=pilot)}
    try:
        if question not in unused:
            raise InputError(f"--design is verdict, choice or rating, not {quote(question)}.")
        if named := next(iter(unused[question]), "").replace("_", "-"):
            raise InputError(f"A plan with --design {question} has no use for --{named}. Leave it out.")
        if method == 1 and (named := next(iter(test | entry), "").replace("_", "-")):
            raise InputError(f"Method 1 plans no pass test. Leave out --{named}, or use method 2.")
        scoring = Method(version=method, running=running, **test)
        design = sizing.Design(
            bots=bots,
            votes_per_match=votes_per_match,
            clips_per_judge=clips_per_judge,
            clip_seconds=clip_seconds,
            hourly_pay=hourly_pay,
            **entry | shown,
        )
        if question == "choice":
            choices = read_choices(pilot) if pilot else None
            planned = designs.plan_choices(design, pilot=choices, running=running, **goal)
            warn(choices.warnings if choices else ())
        elif question == "rating":
            if running:
                raise InputError("Means of ratings have no running intervals. Leave out --running.")
            planned = designs.plan_ratings(design, **goal)
        else:
            votes = read_votes(pilot) if pilot else None
            planned = sizing.plan(design, pilot=votes, method=scoring, **goal)
            warn(votes.warnings if votes else ())
    except InputError as error:
        refuse(error)
    if as_json:
        print_json(planned)
    else:
        out.print(design_plan_text(planned) if "design" in planned else plan_text(planned), soft_wrap=True)
