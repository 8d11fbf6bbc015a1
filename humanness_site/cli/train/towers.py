"""`humanness train hrl`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from humanness_site.cli.output import JsonFlag, err, out, print_json, refuse
from humanness_site.cli.train.verbs import Out, Seed, reported


def hrl(
    folder: Out,
    layers: Annotated[int, typer.Option(metavar="N", min=2, max=3, help="2 or 3.")] = 3,
    rounds: Annotated[
        int,
        typer.Option(metavar="N", min=1, help="Of whole games. Raise it to carry a finished run on."),
    ] = 1,
    updates: Annotated[int, typer.Option(metavar="N", min=1, help="For each layer in each round.")] = 20,
    games: Annotated[int, typer.Option(metavar="N", min=2, max=1000, help="For each update.")] = 32,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Train a hierarchical learner for `towers-v1`. The same command resumes a run."""
    if not find_spec("sb3_contrib"):
        refuse(
            "train hrl needs sb3-contrib, which comes with the extra `train`. "
            "In Humanness's folder: pip install '.[train]'"
        )
    from bots.towers.training.run import Settings
    from bots.towers.training.trainer import train

    with reported(folder):
        result = train(folder, Settings(layers, seed, updates, games), rounds, err.print)
    if as_json:
        print_json(result)
    else:
        out.print(f"At its best check it won {result['win_rate']:.0%} of its games against baseline.")
        out.print(f"Wrote the build {result['build']} and the plot {result['plot']}", soft_wrap=True)
