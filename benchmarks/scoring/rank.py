"""CPU to fit a table of forced choices with intervals, over that of evalica's Bradley-Terry bootstrap.

Each side has a process of its own, with one thread, its libraries imported and the table already read. They take
turns, and the median of the rounds counts. evalica runs its quickest kind of interval, percentiles, with its default
of 1,000 resamples. Without a table, a simulated one of 9,000 choices among 60 entrants is used.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.scoring.choosing import choose
from humanness.scoring.choices.ranking import rank
from humanness.scoring.choices.table import Choices, read_choices
from humanness.scoring.errors import InputError

_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


def run(table: str = "", rounds: str = "5") -> dict[str, Any]:
    from benchmarks.harness.needs import YARDSTICK_PYTHON  # not in the process that is timed

    try:
        choices = _choices(table)
    except InputError as error:
        sys.exit(str(error))
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder) / "choices.npz", pair=choices.pair, outcome=choices.outcome)
        theirs = [YARDSTICK_PYTHON, "-I", Path(__file__).with_name("rank_yardstick.py"), path]
        sides = {"ours": [sys.executable, "-m", "benchmarks.scoring.rank", table], "evalica": theirs}
        runs = [{name: _timed(command) for name, command in sides.items()} for _ in range(int(rounds))]
    seconds = {name: median(each[name]["seconds"] for each in runs) for name in sides}
    apart = np.abs(np.subtract(runs[0]["ours"]["strengths"], runs[0]["evalica"]["strengths"])).max()
    return {
        "choices": len(choices),
        "entrants": len(choices.names),
        **{name: round(each, 3) for name, each in seconds.items()},
        "strengths_differ_by": float(f"{apart:.1g}"),
        "ratio": round(seconds["ours"] / seconds["evalica"], 4),
    }


def _choices(table: str) -> Choices:
    if table:
        return read_choices(table)
    return choose(np.random.default_rng(0), list(np.linspace(1, -1, 60)), 13, 120, 9000, shared=True)


def _timed(command: Any) -> dict[str, Any]:
    return json.loads(subprocess.check_output(command, env=os.environ | _ONE_THREAD))


if __name__ == "__main__":
    choices = _choices(sys.argv[1])
    start = time.process_time()
    ranking = rank(choices)
    seconds = time.process_time() - start
    found = {each["name"]: each["strength"] for each in ranking["entrants"]}
    print(json.dumps({"seconds": seconds, "strengths": [found[name] for name in choices.names]}))
