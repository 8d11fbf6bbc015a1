"""CPU of `humanness analyse` on 600 people × 10 opponents × 10 items, over that of `humanness score` on 427 votes.

Both are whole commands, with their start-up, on one thread. They take turns, and each one's median counts. The
answers are simulated. They name no instrument, so every item is a scale of its own, with its own ANOVA and mixed
model, and 45 pairs are correlated. `python -m benchmarks analyse ROUNDS VOTES` takes another number of rounds, and
another vote table.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

_VOTES = Path(__file__).parents[2] / "tests/humanness/scoring/data/mora-constructed-votes.csv"
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_PEOPLE, _OPPONENTS, _ITEMS = 600, 10, 10


def run(rounds: str = "5", votes: str = str(_VOTES)) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        long, wide = write_answers(Path(folder))
        commands = {
            "score": ["score", votes],
            "long": ["analyse", long],
            "wide": ["analyse", wide],
            "long_method_1": ["analyse", long, "--method", "1"],
        }
        times = [{name: command_cpu(words) for name, words in commands.items()} for _ in range(int(rounds))]
    seconds = {name: median(each[name] for each in times) for name in commands}
    ratios = {name: round(each / seconds["score"], 1) for name, each in seconds.items() if name != "score"}
    return {
        "seconds": {name: round(each, 2) for name, each in seconds.items()},
        "ratios": ratios,
        "ratio": max(ratios.values()),
    }


def write_answers(folder: Path) -> tuple[str, str]:
    """The same ratings from 1 to 7, as a long table and as a wide one."""
    dice = np.random.default_rng(0)
    lean, quality = dice.normal(0, 0.7, (_PEOPLE, 1, 1)), np.linspace(3, 5, _OPPONENTS)[:, None]
    taste = dice.normal(0, 0.5, (_PEOPLE, _OPPONENTS, 1))
    ratings = dice.normal(lean + quality + taste, 1, (_PEOPLE, _OPPONENTS, _ITEMS)).round().clip(1, 7)
    rows = [(f"p{who}", n + 1, f"bot-{n}") for who in range(_PEOPLE) for n in range(_OPPONENTS)]
    wide = pd.DataFrame(
        ratings.astype(int).reshape(-1, _ITEMS),
        pd.MultiIndex.from_tuples(rows, names=["judge", "trial", "opponent"]),
        pd.Index([f"quality_{letter}" for letter in "abcdefghij"], name="item"),
    )
    wide.to_csv(folder / "wide.csv")
    wide.stack().rename("value").to_csv(folder / "long.csv")
    return str(folder / "long.csv"), str(folder / "wide.csv")


def command_cpu(words: list[str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before, command = used(), Path(sys.executable).with_name("humanness")
    subprocess.run([command, *words], env=os.environ | _ONE_THREAD, check=True, capture_output=True)
    return used() - before
