"""`humanness train genetic`."""

from humanness_site.cli.output import JsonFlag, err, out, print_json
from humanness_site.cli.train.verbs import Generations, Out, Seconds, Seed, reported


def genetic(
    folder: Out,
    generations: Generations = 1000,
    seconds: Seconds = 300,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Coevolve two gene pools for `bases-v1`, and keep the better. The same command resumes a run."""
    from bots.bases.training import train

    with reported(folder):
        result = train(folder, seed, seconds, generations, err.print)
    if as_json:
        print_json(result)
    else:
        out.print(
            "The pools won {} and {} of {matches} matches in the play-off.".format(*result["wins"], **result)
        )
        out.print(f"Wrote the build {result['build']} and the plot {result['plot']}", soft_wrap=True)
