"""`humanness train clone` and `humanness train mimic`."""

import os
from pathlib import Path
from typing import Any

from humanness_site.cli.output import JsonFlag, err, out, print_json, warn
from humanness_site.cli.plays import Plays
from humanness_site.cli.train.verbs import Out, Seed, reported


def clone(path: Plays, folder: Out, seed: Seed = 0, as_json: JsonFlag = False) -> None:
    """Train a cook for `kitchen-v1` on the people in a plays file."""
    _train("clone", path, folder, seed, as_json)


def mimic(path: Plays, folder: Out, seed: Seed = 0, as_json: JsonFlag = False) -> None:
    """Train a cook for `kitchen-v1` that also learns people's rhythm and styles. It takes longer than a clone."""
    _train("mimic", path, folder, seed, as_json)


def _train(design: str, path: Path, folder: Path, seed: int, as_json: bool) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads: on products this small, more only spin
    from bots.kitchen.training.trainer import train

    with reported(folder):
        result = train(design, path, folder, seed, err.print)
    warn(result["warnings"])
    if as_json:
        print_json(result)
    else:
        out.print(_summary(result), soft_wrap=True)


def _summary(result: dict[str, Any]) -> str:
    matches, samples = result["matches"], result["samples"]
    lines = [
        f"Learnt from {samples['training']} samples of {matches['training']} matches.",
        f"Held out, with {samples['held_out']} samples of {matches['held_out']} matches:",
        *(f"  {' and '.join(names)}" for names in result["held_out"]),
        *(_marks(result["clone"], result["baseline"]) if "clone" in result else ()),
        f"Wrote the build {result['build']}",
    ]
    return "\n".join([*lines, *result["credits"]])


def _marks(clone: dict[str, float], baseline: dict[str, float]) -> list[str]:
    return [
        "On those, against a baseline that knows only how common each action is:",
        f"  log-loss              {clone['log_loss']:.3f}  ({baseline['log_loss']:.3f})",
        f"  accuracy              {clone['accuracy']:.1%}  ({baseline['accuracy']:.1%})",
        f"  accuracy when acting  {clone['accuracy_when_acting']:.1%}  ({baseline['accuracy_when_acting']:.1%})",
    ]
