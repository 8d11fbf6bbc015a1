"""`humanness bot`: start a bot, check it, and upload it."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from humanness_site.cli.detect import NoDetectFlag, PeopleOption, check_people, judge_build
from humanness_site.cli.game_option import GameOption, game_named, use_game
from humanness_site.cli.match import NoSandboxFlag, load_build, require_sandbox, retried, show_log
from humanness_site.cli.output import JsonFlag, err, fail, out, print_json, refuse

app = typer.Typer(help="Start a bot, check it, and upload it.", no_args_is_help=True, rich_markup_mode=None)

BuildPath = Annotated[str, typer.Argument(metavar="PATH", help="A folder or zip with bot.toml and bot.py.")]


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Its name becomes the bot's.")],
    game: Annotated[
        str,
        typer.Option("--game", metavar="GAME", help="An id that `humanness games` lists, or a game folder."),
    ],
) -> None:
    """Write a starter bot."""
    import shlex

    from bots.starters import starter_files

    played = game_named(game)
    files = starter_files(played.id, folder.resolve().name)
    begun = []
    try:
        for path in (folder / name for name in files):
            if path.exists() or path.is_symlink():
                refuse(f"{path} already exists. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            begun.append(folder / name)
            (folder / name).write_bytes(content)
    except OSError as error:
        for path in begun:  # or they would be in the way of the next try
            with suppress(OSError):
                path.unlink()
        refuse(f"cannot write in {folder}: {error.strerror}.")
    out.print(f"Wrote {folder / 'bot.py'} and {folder / 'bot.toml'}. Next:", soft_wrap=True)
    word = shlex.quote(
        str(folder) if "/" in str(folder) else f"./{folder}"
    )  # a bare name might be a built-in bot's
    seconds, speed = played.seconds, played.clip_speed
    whole = f" --seconds {seconds} --speed {speed:g}" if speed > 1 else ""  # a slow game shows little in 20 s
    game, others = shlex.quote(game), " control" * (min(played.seats) - 1)
    where = f" --game {game}" if played.folder == "hosted" else ""
    out.print(
        f"  humanness bot check {word}{where}\n  humanness match {game} {word}{others}{whole} --out clip.mp4",
        soft_wrap=True,
    )


@app.command()
def check(
    path: BuildPath,
    game: GameOption = None,
    people: PeopleOption = None,
    no_detect: NoDetectFlag = False,
    no_sandbox: NoSandboxFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Run a site's build check here. It plays a match against `control`, in the sandbox.

    Where people's plays are at hand, it then plays a few more, and shows what the machine judge makes of them.
    """
    from humanness.arena.games import get_game, missing
    from renderer.build_check import check_build

    check_people(people, judges=not no_detect)
    build = load_build(path, use_game(game))
    if lack := missing(get_game(build.game)):
        refuse(lack)
    require_sandbox(no_sandbox)
    checked = retried(lambda report: check_build(build, progress=report, unconfined=no_sandbox))
    judges = checked.ok and not no_detect
    if as_json:
        detection = judge_build(build, people, unconfined=no_sandbox) if judges else None
        about = {"name": build.name, "game": build.game, "hash": build.hash, "detection": detection}
        print_json(
            {"ok": checked.ok, **about, "cause": checked.cause, "log": checked.log, "scores": checked.scores}
        )
    else:
        show_log(checked.log)
    if not checked.scores:
        fail(checked.cause)
    if not as_json:
        own, *rest = checked.scores
        where = "outside the sandbox" if no_sandbox else "in the sandbox"
        control = f", and control {max(rest)}" if rest else ""
        out.print(f"{build.name} passed {where}. It scored {own}{control}.", soft_wrap=True)
        out.print(f"Build {build.hash}", soft_wrap=True)
        if judges and (detection := judge_build(build, people, unconfined=no_sandbox)):
            from humanness.scoring.report.detection import detection_text

            out.print(f"\nThe machine judge\n{detection_text(detection)}", soft_wrap=True)


@app.command()
def upload(
    path: BuildPath,
    study: Annotated[str, typer.Option(metavar="SLUG", help="The study to enter.")],
    url: Annotated[str, typer.Option("--url", metavar="URL", envvar="HUMANNESS_URL", help="The site.")] = "",
    key: Annotated[
        str,
        typer.Option("--key", metavar="KEY", envvar="HUMANNESS_API_KEY", help="Your API key on that site."),
    ] = "",
    game: GameOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Enter a bot in a study, and wait for the site's check."""
    from bots.sandbox.log import printable
    from humanness_site.cli.bot_api import Refused, Site, Unreachable

    build = load_build(path, use_game(game))
    if not url.strip():
        refuse("name the site with --url or HUMANNESS_URL.")
    if not key.strip():
        refuse("give your API key in HUMANNESS_API_KEY or with --key.")
    try:
        site = Site(url, key)
        if site.exposes_key:
            err.print("Warning: this address is not HTTPS, so the key travels unencrypted.")
        err.print(f"Uploading {build.name} ({len(build.archive):,} bytes).")
        entered = site.upload(study, build.archive)
        if entered["state"] == "checking":
            err.print("Waiting for the site's build check.")
        entered = site.wait(entered, lambda news: err.print(printable(news)))
    except Refused as error:
        refuse(printable(str(error)))
    except Unreachable as error:
        fail(printable(str(error)))
    if as_json:
        print_json(entered)
    else:
        out.print(printable(f"{entered.get('name')}: {entered['state']}\n{entered['url']}"), soft_wrap=True)
    if entered["state"] == "checking":
        fail("the build is uploaded, but the site has not checked it yet. Its page will show the result.")
    if entered["state"] == "rejected":
        with suppress(Refused, Unreachable):
            show_log(printable(site.log(entered)))
        fail(printable(str(entered.get("cause"))))
