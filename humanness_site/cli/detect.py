"""`humanness detect`: the machine judge."""

from pathlib import Path
from typing import Annotated

import typer

from humanness.scoring.errors import InputError
from humanness_site.cli.game_option import GameOption, with_hint
from humanness_site.cli.match import retried
from humanness_site.cli.output import JsonFlag, err, out, print_json, refuse, warn
from humanness_site.cli.score import ReportOption


def detect(
    plays: Annotated[
        list[Path], typer.Argument(metavar="PLAYS…", help="Plays files, with people's matches and the bots'.")
    ],
    report: ReportOption = None,
    game: GameOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Let a machine tell each bot's play from people's, and list its tells."""
    from humanness.facade.detection import judged
    from humanness.scoring.report.detection import detection_text

    try:
        detection, reading, doubts = retried(
            lambda told: judged(plays, game=game, report=report, progress=told)
        )
    except InputError as error:
        refuse(with_hint(error))
    err.print(*reading)
    warn(doubts)
    if report:
        err.print(f"Wrote {report}")
    if as_json:
        print_json(detection)
    else:
        out.print(detection_text(detection), soft_wrap=True)
