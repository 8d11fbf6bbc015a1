"""`humanness game`: write a game folder, try it, and add it to a site."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from humanness_site.cli.files import save
from humanness_site.cli.output import JsonFlag, err, fail, out, print_json, refuse, warn
from humanness_site.cli.startup import site

if TYPE_CHECKING:
    from humanness.arena.hosted.facts import Facts
    from humanness.arena.hosted.folder import Folder
    from renderer.probing import Report

app = typer.Typer(
    help="Bring a Gymnasium or PettingZoo environment as a game.", no_args_is_help=True, rich_markup_mode=None
)

GameFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder with game.toml.")]
FORMS = {"gymnasium": "Gymnasium", "parallel": "PettingZoo, parallel", "turns": "PettingZoo, turn-based"}


@app.command()
def new(
    path: Annotated[
        Path, typer.Argument(metavar="DIR", help="It may hold your code. Its name becomes the game's.")
    ],
    env: Annotated[
        str, typer.Option("--env", metavar="ID", help="A Gymnasium id, module:ID, or module:function.")
    ],
    python: Annotated[
        str | None,
        typer.Option(
            "--python", metavar="PATH", help="The interpreter that has its packages. Default: this one."
        ),
    ] = None,
) -> None:
    """Write a game folder, with keys guessed from the environment's actions."""
    import os
    import shutil
    import tempfile

    from humanness.arena.errors import SetupError
    from humanness.arena.hosted.folder import FILE, Folder
    from humanness.arena.hosted.spec import checked_spec
    from humanness.arena.hosted.template import fitted_name, write_spec
    from humanness.facade.games import find_facts
    from humanness.process.supervisor import MatchFailed

    if os.path.lexists(path / FILE):
        refuse(f"{path / FILE} already exists. Choose another folder.")
    given = python
    if given and not (python := shutil.which(Path(given).expanduser() if os.sep in given else given)):
        inside = shutil.which(Path(given, "bin", "python").expanduser())
        hint = f" Did you mean {inside}?" if inside else ""
        refuse(f"--python is {given}, which is no program that can be run.{hint}")
    name = fitted_name(path.resolve().name)
    fields = {"format": 1, "name": name, "version": 1, "title": name, "env": env, "tick_rate": 1}
    try:
        spec = checked_spec(fields | {"python": python and str(Path(python).absolute())})
        with tempfile.TemporaryDirectory() as empty:
            facts = find_facts(Folder(path.resolve() if path.is_dir() else Path(empty), spec, (), ""))
        path.mkdir(parents=True, exist_ok=True)
    except (SetupError, MatchFailed) as error:
        refuse(str(error).replace("set python in game.toml to", "give --python"))
    except OSError as error:
        refuse(f"cannot write in {path}: {error.strerror}.")
    save(path / FILE, write_spec(name, spec.env, facts).encode())
    word = shlex.quote(str(path) if os.sep in str(path) else f"./{path}")
    advice = [
        f"Wrote {path / FILE}. Check these in it:",
        f"  [keys] and idle are guesses. The actions are {facts.actions[0]}.",
        '  Give each key its `does`, or players will read "Action 1" and the like.',
        "  tick_rate is the speed at which people must play.",
        "  title, briefing and legend are what players and judges read.",
        *["  seat_names must let a judge find each player in the picture."] * (len(facts.agents) > 1),
        f"Next:\n  humanness game check {word}",
        f"  humanness match {word}{' control' * len(facts.agents)} --out clip.mp4",
    ]
    out.print("\n".join(advice), soft_wrap=True)


@app.command()
def check(path: GameFolder, as_json: JsonFlag = False) -> None:
    """Run the checks that every game must pass, and say what the environment is like."""
    checked(path, as_json)


@app.command()
def add(path: GameFolder) -> None:
    """Check a game folder, and make it available to this site's studies."""
    with site():
        from humanness.arena.hosted.folder import read_folder
        from studies import games

        games.refuse_changed(read_folder(path))
        folder, facts = checked(path)
        done = "Added" if games.add(folder, facts) else "This site already has"
        print(
            f'{done} {folder.id}, with the hash {folder.hash}. A study file names it as game = "{folder.id}".'
        )


def checked(path: Path, as_json: bool = False) -> "tuple[Folder, Facts]":
    """Prints the report, and ends the command unless the game has passed."""
    from bots.sandbox.log import printable
    from humanness.arena.errors import SetupError
    from humanness.arena.hosted.folder import read_folder
    from renderer.probing import check_game

    try:
        folder = read_folder(path)
        err.print(f"Trying {folder.id}.")
        report = check_game(folder)
    except SetupError as error:
        refuse(error)
    if as_json:
        print_json(_as_json(folder, report))
    else:
        out.print(printable("\n".join(_as_lines(folder, report))), soft_wrap=True)
    warn(map(printable, report.warnings))
    if not (report.ok and report.facts):
        fail(printable(next(each.detail for each in report.checks if not each.ok)))
    return folder, report.facts


def _as_json(folder: "Folder", report: "Report") -> dict[str, Any]:
    found = report.facts.model_dump(mode="json") if report.facts else {}
    return {
        "ok": report.ok,
        "id": folder.id,
        "hash": folder.hash,
        "seats": report.facts and len(report.facts.agents),
        **{
            key: found.get(key) for key in ("form", "agents", "actions", "observations", "picture", "repeats")
        },
        "tick_rate": folder.spec.tick_rate,
        "speed": report.speed and round(report.speed, 1),
        "checks": [each._asdict() for each in report.checks],
        "warnings": report.warnings,
    }


def _as_lines(folder: "Folder", report: "Report") -> list[str]:
    rows, rate = {"hash": folder.hash}, folder.spec.tick_rate
    if facts := report.facts:
        shown = " × ".join(map(str, report.game.picture_size)) if report.game else ""
        kept = f"no: {facts.why_not}. Its pictures are kept as it is played, and it has no plays"
        rows |= {
            "form": FORMS[facts.form],
            "seats": f"{len(facts.agents)}: {', '.join(facts.agents)}" if facts.agents[1:] else "1",
            "actions": "; ".join(dict.fromkeys(map(str, facts.actions))),
            "observations": "; ".join(dict.fromkeys(facts.observations))[:400],
            "picture": " × ".join(map(str, facts.picture)) + (shown and f", shown at {shown}"),
            "repeats": "yes, from a seed" if facts.repeats else kept,
        }
    if speed := report.speed:
        rows["speed"] = (
            f"{speed:,.0f} ticks a second, which is {speed / rate:,.1f} times its tick rate of {rate}"
        )
    return [
        f"{folder.id}: {folder.spec.title}",
        *(f"  {noun:13}{text}" for noun, text in rows.items()),
        "",
        *(f"  ok      {name}" if ok else f"  FAILED  {name}: {detail}" for name, ok, detail in report.checks),
    ]
