"""`humanness recordings` and `humanness replay`: recorded play, with no database."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from humanness_site.cli.detect import NoDetectFlag, PeopleOption, check_people, marks_for
from humanness_site.cli.files import check_writable, save
from humanness_site.cli.game_option import GameOption, use_game, with_hint
from humanness_site.cli.match import retried
from humanness_site.cli.output import JsonFlag, err, fail, out, print_json, refuse, warn
from humanness_site.cli.viewing import check_out, is_viewer, save_viewer

Plays = Annotated[Path, typer.Argument(metavar="PLAYS", help="A plays file: JSON Lines, one match a line.")]


def recordings(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A game that has them: kitchen-v1.")],
    path: Annotated[Path, typer.Option("--out", metavar="PLAYS", help="The plays file to write.")],
    archive: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="ARCHIVE", help="The authors' archive. Default: fetch it as pip would."
        ),
    ] = None,
) -> None:
    """Get a game's public recordings of people, and write a plays file."""
    from humanness.arena.errors import SetupError
    from humanness_site.recordings.archives import get_recordings, how_to_get
    from humanness_site.recordings.package_index import NotFetched

    check_writable(path, apart_from=archive)
    try:
        plays = get_recordings(game, archive)
    except SetupError as error:
        refuse(error)
    except NotFetched as error:
        fail(f"cannot fetch the recordings: {error}.\n{how_to_get(shlex.quote(str(path)))}")
    save(path, b"".join(play.to_line() for play in plays))
    people = {player.name for play in plays for player in play.players}
    out.print(f"Wrote {len(plays)} matches of {len(people)} people to {path}", soft_wrap=True)
    err.print(plays[0].credit)


def replay(
    path: Plays,
    line: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only the match on this line, counted from 1.")
    ] = None,
    clip_path: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="CLIP.mp4",
            help="Write that match as a video, or as the replay viewer if the name ends in .html.",
        ),
    ] = None,
    game: GameOption = None,
    people: PeopleOption = None,
    no_detect: NoDetectFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Play each match of a plays file again, and give its scores."""
    from humanness.arena.errors import SetupError
    from humanness.arena.games import MAX_SECONDS
    from humanness.arena.plays import read_plays
    from humanness.scoring.report.text_table import one_line
    from renderer.jobs import ClipSpec, draw, first_seats, journal_of, replay_plays
    from renderer.viewer.page import check_length

    check_people(people, judges=is_viewer(clip_path) and not no_detect)
    given = use_game(game)
    try:
        every = read_plays(path)
        plays = [play for play in every if line in (None, play.line)]
        if not plays:
            refuse(f"no match starts on line {line} of {path}. Its last is on line {every[-1].line}.")
        if clip_path and len(plays) > 1:
            refuse(f"{path} holds {len(plays)} matches. Choose one for --out with --line N.")
        if clip_path:
            check_out(clip_path, apart_from=path)
        if is_viewer(clip_path):
            check_length(len(plays[0].actions))
        replays = retried(lambda report: replay_plays(plays, path, report))
    except SetupError as error:
        refuse(with_hint(error))
    warn(
        f"line {play.line} of {path} does not play as it was recorded, so this is another match. "
        "The game's folder or its packages have changed since, or the line has."
        for play, each in zip(plays, replays, strict=True)
        if play.game == given and play.trace not in (None, each.trace)
    )
    if clip_path and is_viewer(clip_path):
        journal, players = retried(lambda report: journal_of(plays[0], path, report)), plays[0].players
        bots = [*plays[0].journal, *(seat for seat, each in enumerate(players) if each.kind == "bot"), 0]
        seat = next(seat for seat in bots if 0 <= seat < len(players))
        marked = {} if no_detect else marks_for(path, every, plays[0], replays[0], people)
        save_viewer(clip_path, journal, [each.name for each in players], seat=seat, **marked)
    elif clip_path:
        whole = ClipSpec(first_seats(len(plays[0].players)), MAX_SECONDS, speed=1)
        save(clip_path, retried(lambda report: draw(replays[0].to_bytes(), whole, report)).mp4)
    if as_json:
        print_json([{"scores": each.scores, "trace": each.trace} for each in replays])
        return
    for play, each in zip(plays, replays, strict=True):
        scores = ", ".join(
            f"{one_line(who.name)} {score}" for who, score in zip(play.players, each.scores, strict=True)
        )
        out.print(
            f"Line {play.line}: {play.game} on {play.map}, {each.ticks} ticks: {scores}", soft_wrap=True
        )
    if clip_path:
        out.print(f"Wrote {clip_path}", soft_wrap=True)
