"""Reads a file of votes with pandas and fits crowd-kit's Dawid-Skene. It runs in crowd-kit's own environment.

Each line of its input asks for one run, and each line of its output is that run's figures.
"""

import json
import sys
import time

import pandas as pd
from crowdkit.aggregation import DawidSkene


def read(path: str) -> pd.DataFrame:
    """A task is one player in one clip. Ids are whole numbers, which is crowd-kit's quickest case."""
    votes = pd.read_csv(path, usecols=["verdict", "clip", "judge"], dtype="category")
    clip, worker = (votes[name].cat.codes.astype("int64") for name in ("clip", "judge"))
    sides = [
        pd.DataFrame({"task": 2 * clip + n, "worker": worker, "label": votes["verdict"].isin([side, "both"])})
        for n, side in enumerate(("player1", "player2"))
    ]
    return pd.concat(sides, ignore_index=True).astype({"label": int})


if __name__ == "__main__":
    for _ in sys.stdin:
        start = time.process_time()
        judgements = read(sys.argv[1])
        middle = time.process_time()
        DawidSkene().fit(judgements)
        seconds = {"read": middle - start, "total": time.process_time() - start}
        print(json.dumps({**seconds, "seen": [len(judgements), int(judgements["label"].sum())]}), flush=True)
