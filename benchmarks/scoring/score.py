"""CPU to read and score a file of 200,000 simulated votes, over that of pandas and crowd-kit's Dawid-Skene.

Each side has a process of its own, with one thread and its libraries already imported. They take turns on the same
file, and the median of the rounds counts. Ours is the default method, with and without `attention`, and `ratio` is
the worse. `quoted_ratio` is the same for a file that has quotation marks round every cell. Ours is timed again at
two million votes.
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.scoring.crowd import Crowd
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score
from humanness.scoring.votes.table import COLUMNS, read_votes

SIZE, LARGE, WEIGHTS = 200_000, 2_000_000, ("none", "attention")
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_OURS = (sys.executable, "-m", "benchmarks.scoring.score")


def run(rounds: str = "7") -> dict[str, Any]:
    from benchmarks.harness.needs import YARDSTICK_PYTHON  # not in the process that is timed

    theirs = (str(YARDSTICK_PYTHON), "-I", str(Path(__file__).with_name("yardstick.py")))
    sides = {**dict.fromkeys(WEIGHTS, _OURS), "dawid_skene": theirs}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "votes.csv"
        plain = _measure(_write(path, SIZE), sides, int(rounds))
        quoted = _measure(_write(path, SIZE, quoted=True), sides, int(rounds))
        large = _measure(_write(path, LARGE), {"attention": _OURS}, 1)
    return {
        "200000": plain,
        "200000_quoted": quoted,
        "2000000": large,
        "growth": round(large["attention"]["total"] / plain["attention"]["total"], 1),
        "quoted_ratio": _ratio(quoted),
        "ratio": _ratio(plain),
    }


def _ratio(times: dict[str, dict[str, float]]) -> float:
    return round(max(times[name]["total"] for name in WEIGHTS) / times["dawid_skene"]["total"], 3)


def _write(path: Path, size: int, quoted: bool = False) -> Path:
    """Twenty bots, twenty votes a clip and twenty clips a judge, with a fifth of the judges careless."""
    print(f"Scoring {size:,} simulated votes{', in quotation marks' * quoted}", file=sys.stderr)
    crowd = Crowd(np.random.default_rng(size), list(np.linspace(0.15, 0.7, 20)), size // 20, careless=0.2)
    crowd.watch(crowd.record_round(size // 200), 20)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(COLUMNS), quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL)
        writer.writeheader()
        writer.writerows(crowd.rows())
    return path


def _measure(path: Path, sides: Mapping[str, tuple[str, ...]], rounds: int) -> dict[str, dict[str, float]]:
    runs: dict[str, list[dict[str, Any]]] = {name: [] for name in sides}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        processes = {
            command: stack.enter_context(
                subprocess.Popen([*command, path], env=os.environ | _ONE_THREAD, **pipes)
            )
            for command in set(sides.values())
        }
        for turn in range(rounds):
            for name in list(sides)[:: -1 if turn % 2 else 1]:
                process = processes[sides[name]]
                assert process.stdin and process.stdout
                print(name, file=process.stdin, flush=True)
                runs[name].append(json.loads(process.stdout.readline()))
    if len({tuple(each[0]["seen"]) for each in runs.values()}) != 1:
        sys.exit("The two sides did not read the same judgements.")
    figures = {
        name: {part: round(median(run[part] for run in each), 3) for part in each[0] if part != "seen"}
        for name, each in runs.items()
    }
    print(figures, file=sys.stderr)
    return figures


def _ours(path: str, weights: str) -> dict[str, Any]:
    start = time.process_time()
    votes = read_votes(path)
    middle = time.process_time()
    score(votes, Method(judge_weights=weights))
    seconds = {"read": middle - start, "total": time.process_time() - start}
    seen = [len(votes.judgements), int(votes.judgements.human.sum())]
    # `getrusage` would give the parent's peak, which a child inherits.
    status = Path("/proc/self/status")  # on Linux only
    peak = re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0] if status.exists() else 0
    return {**seconds, "peak_megabytes": round(int(peak) * 1024 / 1e6), "seen": seen}


if __name__ == "__main__":  # our side, which answers as `yardstick.py` does
    for line in sys.stdin:
        print(json.dumps(_ours(sys.argv[1], line.strip())), flush=True)
