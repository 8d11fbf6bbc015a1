"""`humanness train`: what every trainer shares, and the duel's three."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from humanness_site.cli.output import JsonFlag, err, fail, out, print_json, refuse

app = typer.Typer(help="Train a bot, and write a build.", no_args_is_help=True, rich_markup_mode=None)

Out = Annotated[
    Path, typer.Option("--out", metavar="DIR", help="Where to write. Its name becomes the bot's.")
]
Seed = Annotated[int, typer.Option(metavar="N", min=0, help="The same seed gives the same bot.")]
Seconds = Annotated[int, typer.Option(metavar="S", min=1, max=3600, help="The length of each match.")]
Generations = Annotated[int, typer.Option(metavar="N", min=1, help="Raise it to carry a finished run on.")]


@contextmanager
def reported(folder: Path) -> Iterator[None]:
    from tempfile import TemporaryFile

    from bots.training.errors import TrainingError
    from humanness.arena.errors import SetupError
    from humanness.process.supervisor import MatchFailed
    from humanness.scoring.errors import InputError

    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        refuse(f"cannot write in {folder}: {error.strerror}.")
    try:
        yield
    except (TrainingError, SetupError, InputError) as error:
        refuse(error)
    except MatchFailed as error:
        fail(f"a match failed: {error}")
    except OSError as error:
        fail(f"{error.filename or folder}: {error.strerror}.")
    except KeyboardInterrupt:
        if (folder / "checkpoint.json").exists():
            err.print("Interrupted. The same command resumes the run.")
        raise


@app.command()
def evolve(
    folder: Out,
    generations: Generations = 50,
    population: Annotated[int, typer.Option(metavar="N", min=2, max=10_000, help="Individuals.")] = 30,
    seconds: Seconds = 60,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Evolve the duel's `mirror` against `expert`. The same command resumes a run."""
    from bots.training.checkpoint import Settings
    from humanness_site.cli.train.evolution import evolve_mirror

    with reported(folder):
        result = evolve_mirror(folder, Settings("evolve", seed, population, seconds), generations)
    _show_evolved(result, as_json)


@app.command()
def interactive(
    folder: Out,
    generations: Generations = 15,
    population: Annotated[int, typer.Option(metavar="N", min=6, max=10_000, help="Individuals.")] = 20,
    pause_every: Annotated[int, typer.Option(metavar="N", min=1, help="Generations between pauses.")] = 5,
    seconds: Seconds = 60,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Evolve the duel's `expert`, and lock genes that look human. The same command resumes a run."""
    from bots.training.checkpoint import Settings
    from humanness_site.cli.train.evolution import evolve_expert

    with reported(folder):
        result = evolve_expert(
            folder, Settings("interactive", seed, population, seconds), generations, pause_every
        )
    _show_evolved(result, as_json)


def _show_evolved(result: dict[str, object], as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        out.print(f"The play-off's winner had a mean fitness of {result['fitness']:.0f}.")
        out.print(f"Wrote the build {result['build']} and the plot {result['plot']}", soft_wrap=True)


@app.command()
def imitate(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="An export of duels, with replays, or one of the duel's built-in bots."
        ),
    ],
    folder: Out,
    player: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whom to imitate in an export. Default: all its people."),
    ] = None,
    matches: Annotated[
        int,
        typer.Option(metavar="N", min=2, max=10_000, help="How many a built-in bot plays, of a minute each."),
    ] = 12,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Train two networks for the duel on recorded play."""
    from humanness_site.cli.train.imitation import summary, train_networks

    with reported(folder):
        result = train_networks(source, folder, player, matches, seed)
    if as_json:
        print_json(result)
    else:
        out.print(summary(result), soft_wrap=True)
