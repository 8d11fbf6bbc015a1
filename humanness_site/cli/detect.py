"""`humanness detect`, and the machine judge's part in `bot check` and `replay`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from humanness.scoring.errors import InputError
from humanness_site.cli.game_option import GameOption, with_hint
from humanness_site.cli.match import progress_bar, retried
from humanness_site.cli.output import JsonFlag, err, out, print_json, refuse, warn
from humanness_site.cli.score import ReportOption

if TYPE_CHECKING:
    from bots.builds import Build
    from humanness.arena.plays import RecordedPlay
    from humanness.arena.replay import Replay
    from humanness.scoring.detection.document import Detection
    from humanness.scoring.detection.play import Watched

PeopleOption = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="PLAYS",
        help="People's plays, for the machine judge. May be repeated. Default: the recordings, once fetched.",
    ),
]
NoDetectFlag = Annotated[bool, typer.Option("--no-detect", help="Leave out the machine judge.")]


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


def check_people(people: Sequence[Path] | None, *, judges: bool) -> None:
    if people and not judges:
        refuse(
            "--people is for the machine judge. Leave out --no-detect, and give `replay` an --out NAME.html."
        )


def watch_people(game_id: str, named: Sequence[Path] | None, *more: Path) -> "list[Watched]":
    """The matches of the files that are `named`, or else of the recordings, and of `more`.

    Unless files were named, nobody asked for the machine judge, so bad ones give a warning and no matches.
    """
    from humanness_site.recordings.archives import fetched_recordings

    paths = [str(each) for each in (*(fetched_recordings(game_id) if named is None else named), *more)]
    if not paths:
        return []
    from humanness.facade.watching import distinct, watch_plays
    from humanness.process.supervisor import MatchFailed

    err.print(f"The machine judge reads {' and '.join(paths)}. --no-detect leaves it out.", soft_wrap=True)
    try:
        with progress_bar() as told:
            game, matches = watch_plays(paths, game_id, told)
        if game.id != game_id:
            raise InputError(f"{paths[0]} holds plays of {game.id}, and not of {game_id}.")
    except (InputError, MatchFailed) as error:
        if named and isinstance(error, InputError):
            refuse(error)
        warn([f"The machine judge is left out: {error}"])
        return []
    return distinct(matches)[0]


def judge_build(build: "Build", named: Sequence[Path] | None, *, unconfined: bool) -> "Detection | None":
    """None without people's plays, or if a match fails. That fails no check, since a site's would not see it."""
    if not (others := watch_people(build.game, named)):
        return None
    from humanness.arena.games import get_game
    from humanness.facade.detection import detection_of
    from humanness.process.supervisor import MatchFailed
    from humanness.scoring.detection.play import Player
    from renderer.jobs import BotFailed
    from renderer.sparring import matches_like, people_only

    people = people_only(others)
    try:
        with progress_bar() as told:
            own = matches_like(people, build, told, unconfined=unconfined)
    except MatchFailed as failure:
        cause = failure.cause if isinstance(failure, BotFailed) else failure
        warn([f"The machine judge has no figure, since the bot's match with itself failed: {cause}"])
        return None
    return detection_of(get_game(build.game), [*people, *own], [Player(build.name, "bot")])


def marks_for(
    path: Path,
    every: "Sequence[RecordedPlay]",
    play: "RecordedPlay",
    replay: "Replay",
    people: list[Path] | None,
) -> dict[str, Any]:
    """The viewer's `moments` and `notice`, for one `play` of the file that holds `every`."""
    from humanness.facade.watching import moments_in, players_of
    from humanness_site.recordings.archives import fetched_recordings

    seats = players_of(play)
    if not (bots := [each for each in dict.fromkeys(seats) if each.kind != "human"]):
        return {}
    if len({each.game for each in every}) > 1:
        return {"notice": f"The machine judge takes plays of one game, and {path.name} holds several."}
    if any(who.kind == "human" for each in every for who in each.players):
        people = people or []
    elif not people and not fetched_recordings(play.game):
        return {"notice": "For the machine judge's moments, name people's plays with --people."}
    from humanness.scoring.detection.verdicts import verdict_on
    from humanness.scoring.report.detection import viewer_notice

    if not (matches := watch_people(play.game, people, path)):
        return {"notice": "There are no moments of the machine judge, which could not read the plays."}
    verdicts = {bot: verdict_on(matches, bot) for bot in bots}
    moments = [
        mark
        for seat, who in enumerate(seats)
        if who in bots
        for mark in moments_in(replay, seat, verdicts[who]["tells"])
    ]
    return {"moments": moments, "notice": viewer_notice(list(verdicts.values()))}
