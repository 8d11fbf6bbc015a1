"""CPU to score 200,000 simulated votes with `attention`, over that of crowd-kit's Dawid-Skene.

Both start from the same judgements in memory, on one thread, and the quickest of five runs counts. Ours
includes intervals, ranks, differences and the search for blocs. Reading the file is timed separately, and
both again at two million votes. crowd-kit goes into an environment of its own, under `build/`.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.scoring.crowd import Crowd
from humanness.scoring.arrays import cross
from humanness.scoring.votes.judgements import Votes
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score
from humanness.scoring.votes.table import COLUMNS, read_votes

_ROOT = Path(__file__).parents[2]
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_METHOD = Method(judge_weights="attention")


def run() -> dict[str, Any]:
    python = _yardstick_python()
    with tempfile.TemporaryDirectory() as folder:
        votes, small = _measure(Path(folder), 200_000, repeats=5)
        yardstick = _dawid_skene(python, Path(folder), votes, repeats=5)
        _, large = _measure(Path(folder), 2_000_000, repeats=2)
    return {
        "200000": small,
        "2000000": large,
        "growth": {name: round(large[name] / small[name], 1) for name in small},
        "dawid_skene_seconds": round(yardstick, 3),
        "ratio": round(small["score_seconds"] / yardstick, 3),
    }


def _measure(folder: Path, size: int, repeats: int) -> tuple[Votes, dict[str, float]]:
    """Twenty bots, twenty votes a clip and twenty clips a judge, with a fifth of the judges careless."""
    print(f"Scoring {size:,} simulated votes", file=sys.stderr)
    crowd = Crowd(np.random.default_rng(size), list(np.linspace(0.15, 0.7, 20)), size // 20, careless=0.2)
    crowd.watch(crowd.record_round(size // 200), 20)
    path = folder / "votes.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(COLUMNS))
        writer.writeheader()
        writer.writerows(crowd.rows())
    votes = read_votes(path)
    figures = {
        "read_seconds": _cpu(lambda: read_votes(path), repeats),
        "score_seconds": _cpu(lambda: score(votes, _METHOD), repeats),
    }
    tracemalloc.start()
    score(read_votes(path), _METHOD)
    figures["peak_megabytes"] = round(tracemalloc.get_traced_memory()[1] / 1e6)
    tracemalloc.stop()
    return votes, figures


def _cpu(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return round(min(times), 3)


def _dawid_skene(python: Path, folder: Path, votes: Votes, repeats: int) -> float:
    """A task is one player in one clip. Ids are whole numbers, which is crowd-kit's quickest case."""
    judgements, path = votes.judgements, folder / "judgements.csv"
    task = cross(judgements.clip, judgements.player).of_row
    pd.DataFrame({"task": task, "worker": judgements.judge, "label": judgements.human.astype(int)}).to_csv(
        path, index=False
    )
    command = [
        str(python),
        "-I",
        str(Path(__file__).with_name("yardstick.py")),
        str(path),
        str(repeats),
    ]
    return float(subprocess.check_output(command, env=os.environ | _ONE_THREAD))


def _yardstick_python() -> Path:
    home = _ROOT / "build" / "yardstick"
    python, done = home / "bin" / "python", home / ".installed"
    if not done.exists():
        print(f"Installing crowd-kit into {home}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        requirements = _ROOT / "requirements-bench.txt"
        subprocess.run(
            [python, "-m", "pip", "install", "-q", "-r", requirements], check=True, stdout=sys.stderr
        )
        done.touch()
    return python
