"""`humanness games` and `humanness match`: the built-in games, and one match between bots."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from humanness_site.cli.files import append_line, check_writable, save
from humanness_site.cli.game_option import game_named, with_hint
from humanness_site.cli.output import JsonFlag, err, fail, out, print_json, refuse
from humanness_site.cli.viewing import check_out, is_viewer, save_viewer

if TYPE_CHECKING:
    from bots.builds import Build
    from bots.hosted.agent import Agent
    from humanness.arena.plays import Player

ATTEMPTS = 3
Result = TypeVar("Result")
NoSandboxFlag = Annotated[
    bool,
    typer.Option("--no-sandbox", help="Run the bot with all your own rights. Only for code that you trust."),
]


def games(as_json: JsonFlag = False) -> None:
    """List the games, with their maps and built-in bots."""
    from bots.builtin import BUILTIN
    from humanness.arena.games import GAMES, missing

    if as_json:
        print_json(
            [
                {"id": game.id, "seats": max(game.seats), "bots": list(BUILTIN[game.id])}
                for game in GAMES.values()
            ]
        )
        return
    for game in GAMES.values():
        out.print(f"{game.id}: {game.title}")
        facts = {"seats": game.seats, "bots": BUILTIN[game.id], "maps": game.maps, "views": game.views}
        for noun, names in facts.items():
            out.print(f"  {noun:6} {', '.join(map(str, names))}", soft_wrap=True)
        out.print(f"  length {game.seconds} s in a study, shown at speed {game.clip_speed:g}")
        if lack := missing(game):
            out.print(f"  {lack}", soft_wrap=True)


def match(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="An id that `humanness games` lists, or a game folder.")
    ],
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT BOT...",
            help="Built-in names, folders or zips, or module:function for a game folder. The first is Player 1.",
        ),
    ],
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same match. Default: random.")
    ] = None,
    seconds: Annotated[
        float,
        typer.Option(
            metavar="S", help="Game time; in a game of turns, moves. `humanness games` lists whole lengths."
        ),
    ] = 20,
    map_name: Annotated[
        str | None, typer.Option("--map", metavar="NAME", help="Default: the seed picks one.")
    ] = None,
    view: Annotated[
        str | None, typer.Option(metavar="NAME", help="The clip's camera. Default: the game's first.")
    ] = None,
    speed: Annotated[
        float, typer.Option(metavar="X", help="Seconds of game time in one second of the clip.")
    ] = 1,
    clip_path: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="CLIP.mp4",
            help="Write the whole match as a video, of Players 1 and 2. A name in .html gets the replay viewer.",
        ),
    ] = None,
    plays_path: Annotated[
        Path | None, typer.Option("--plays", metavar="PLAYS", help="Add the match to this plays file.")
    ] = None,
    no_sandbox: NoSandboxFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Play one match between bots, and record it if asked."""
    from bots.builds import Build
    from humanness.arena.errors import SetupError
    from humanness.arena.games import MAX_SECONDS, MAX_SEED, get_game
    from renderer.jobs import BotFailed, ClipSpec, MatchSpec, check_clip, first_seats, record
    from renderer.viewer.journal import Journal
    from renderer.viewer.page import check_length

    if seed is None:
        seed = secrets.randbelow(MAX_SEED + 1)
    game = game_named(game).id
    try:
        players = tuple(_bot(game, word) for word in bots)
        builds = [seat for seat, player in enumerate(players) if isinstance(player, Build)]
        viewer = clip_path if is_viewer(clip_path) else None
        noted = bool(viewer or (plays_path and builds))
        spec = MatchSpec(game, players, seed, seconds, map_name, unconfined=no_sandbox, journal=noted)
        if viewer:
            check_length(spec.setup().ticks)
        clip = ClipSpec(first_seats(len(bots)), MAX_SECONDS, view, speed)
        check_clip(clip, game, len(bots))
    except SetupError as error:
        refuse(error)
    if clip_path:
        check_out(clip_path, apart_from=plays_path)
    named = _named_in(plays_path, game, players) if plays_path else []
    if builds:
        require_sandbox(no_sandbox)
    err.print(
        f"Playing {(' and ' if get_game(game).cooperative else ' against ').join(bots)} with seed {seed}."
    )
    names = [player if isinstance(player, str) else player.name for player in players]
    try:
        recording = retried(lambda report: record(spec, clip if clip_path and not viewer else None, report))
    except BotFailed as failure:
        show_log(failure.log)
        if viewer:
            save_viewer(viewer, Journal.from_bytes(failure.journal), names, seat=failure.seat)
            err.print(f"Wrote {viewer}, which shows the match up to the failure.", soft_wrap=True)
        fail(f"Player {failure.seat + 1}, {bots[failure.seat]}: {failure.cause}")
    replay = recording.replay
    for seat, log in enumerate(recording.logs):
        show_log(log, f"Player {seat + 1}'s log")
    if clip_path and recording.video:
        save(clip_path, recording.video.mp4)
    if viewer:
        save_viewer(viewer, Journal.from_bytes(recording.journal), names, seat=min(builds, default=0))
    if plays_path:
        from humanness.arena.plays import Notes, RecordedPlay

        recorded = RecordedPlay.of(replay, named, spec.setup().ticks)
        kept = Journal.from_bytes(recording.journal).seats if builds else []
        recorded.journal = {seat: Notes(printed=kept[seat].printed, ms=kept[seat].ms) for seat in builds}
        if get_game(game).folder == "hosted":
            recorded.trace = replay.trace
        append_line(plays_path, recorded.to_line())
    if as_json:
        played = {"game": game, "bots": bots, "seed": seed, "map": replay.map}
        print_json(played | {"scores": replay.scores, "trace": replay.trace})
        return
    out.print(f"{game} on {replay.map}, seed {seed}")
    for seat, (name, score) in enumerate(zip(bots, replay.scores, strict=True), 1):
        out.print(f"  Player {seat}  {name:{max(map(len, bots))}}  {score:3}")
    if clip_path:
        out.print(f"Wrote {clip_path}", soft_wrap=True)
    if plays_path:
        out.print(f"Added it to {plays_path}", soft_wrap=True)


def _named_in(path: Path, game_id: str, bots: "tuple[str | Build | Agent, ...]") -> "list[Player]":
    """The bots as players of a plays file, which must be able to take them."""
    from bots.builtin import CONTROL
    from humanness.arena.errors import SetupError
    from humanness.arena.games import get_game
    from humanness.arena.plays import Player, check_room, require_plays

    check_writable(path)
    players = [
        Player(name=bot if isinstance(bot, str) else bot.name, kind="control" if bot == CONTROL else "bot")
        for bot in bots
    ]
    try:
        require_plays(get_game(game_id))
        check_room(path, players)
    except SetupError as error:
        refuse(with_hint(error, "Give this game's matches a file of their own."))
    return players


def _bot(game_id: str, word: str) -> "str | Build | Agent":
    """A built-in name wins over a folder of that name, which `./NAME` still reaches."""
    from bots.builtin import known_bots
    from bots.hosted.agent import Agent, is_agent_name
    from humanness.arena.errors import SetupError
    from humanness.arena.games import get_game

    if is_agent_name(word) and not os.path.lexists(word):
        return Agent(word, (str(Path.cwd()),))
    is_path = os.sep in word or word.lower().endswith(".zip") or os.path.lexists(word)
    if word in (known := known_bots(game_id)):
        return word
    if get_game(game_id).folder == "hosted" and (word.endswith(".py") or not is_path):
        unknown = SetupError.unknown(f"{game_id} bot", word, known)
        refuse(f"{unknown} Or give a build's folder, or an agent as module:function, such as agents:act.")
    return load_build(word, game_id) if is_path else word


def load_build(path: str, game_id: str | None) -> "Build":
    """`game_id` is the game that the command names, if it names one."""
    from bots.builds import BuildError, read_build

    try:
        build = read_build(path)
    except BuildError as error:
        cause = with_hint(error, f"The game here is {game_id}.") if game_id else with_hint(error)
        refuse(error if isinstance(error.__cause__, OSError) else f"{path}: {cause}")
    if game_id not in (None, build.game):
        refuse(f"{path}: {build.name} plays {build.game}, not {game_id}. Its bot.toml names the game.")
    return build


def require_sandbox(waived: bool) -> None:
    from bots.sandbox import why_unavailable

    if not waived and (reason := why_unavailable()):
        fail(f"{reason}. To run a bot that you trust without it, add --no-sandbox.")


def show_log(log: str, heading: str = "The bot printed") -> None:
    if log:
        err.print(f"{heading}:\n{log.rstrip()}\n")


def retried(work: Callable[[Callable[[str, float], None]], Result]) -> Result:
    """Run a match with a progress bar, and again if it fails by a fault of ours."""
    from humanness.process.supervisor import MatchFailed, NoRoom
    from renderer.jobs import BotFailed

    attempt = 1
    while True:
        try:
            with progress_bar() as report:
                return work(report)
        except BotFailed:
            raise
        except NoRoom as error:
            fail(error)
        except MatchFailed as error:
            err.print(f"Attempt {attempt} of {ATTEMPTS} failed: {error}")
        if attempt == ATTEMPTS:
            fail(f"the match failed {ATTEMPTS} times.")
        attempt += 1


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal, and a line for each quarter in a log."""
    from rich.progress import Progress

    shown = set()
    with Progress(console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task("Starting", total=1)

        def report(stage: str, share: float) -> None:
            bar.update(task, description=stage, completed=share)
            if not err.is_terminal and (quarter := (stage, int(share * 4))) not in shown:
                shown.add(quarter)
                err.print(f"{stage}: {share:.0%}")

        yield report
