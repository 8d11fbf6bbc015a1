"""What recording costs: against its floor, against MoviePy, on two workers, and in memory.

`ratio` is the CPU to play, replay and encode a 20 s match, over that of `floor.py`. Both sides pay for
starting Python and importing libraries.
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.harness.needs import YARDSTICK_PYTHON
from benchmarks.recording import memory, workers
from benchmarks.recording.measuring import MATCHES, SECONDS, cpu, prepare, yardstick
from humanness.arena.duel import rules
from humanness.arena.replay import Replay
from renderer import jobs

ROUNDS, MOVIEPY_MATCHES = 2, 3


def run() -> dict[str, Any]:
    return {
        "moviepy": against_moviepy(YARDSTICK_PYTHON),
        "memory": memory.run(),
        "workers": workers.run(),
        **against_floor(),
    }


def _recorded(count: int) -> Iterator[tuple[float, tuple[Replay, jobs.Video]]]:
    """Each match is recorded just before its yardstick runs, since a shared machine's speed drifts."""
    for seed, (arena, bots) in enumerate((MATCHES * ROUNDS)[:count]):
        match = jobs.MatchSpec(rules.ID, bots, seed, SECONDS, arena)
        yield cpu(partial(jobs.play_and_draw, match, jobs.ClipSpec((0, 1), SECONDS)))


def against_floor() -> dict[str, Any]:
    products, floors, sizes = [], [], []
    for ours, (replay, video) in _recorded(len(MATCHES) * ROUNDS):
        with tempfile.TemporaryDirectory(prefix="humanness-") as name:
            prepare(replay, folder := Path(name))
            bare = yardstick(folder, "floor", "play", "draw")
            bare_size = (folder / "clip.mp4").stat().st_size
        print(
            f"{replay.map}: ours {ours:.2f} s, {len(video.mp4):,} bytes; bare {bare:.2f} s, {bare_size:,} bytes",
            file=sys.stderr,
        )
        products.append(ours)
        floors.append(bare)
        sizes.append(len(video.mp4))
    product = mean(products)
    return {
        "matches": len(sizes),
        "product_cpu_seconds": round(product, 2),
        "yardstick_cpu_seconds": round(mean(floors), 2),
        "largest_clip_bytes": max(sizes),
        "ratio": round(product / mean(floors), 3),
    }


def against_moviepy(python: Path) -> dict[str, Any]:
    """Each encoder starts Python, reads the same RGB frames from a file, and writes an MP4."""
    whole, ours, theirs, sizes = [], [], [], []
    for seconds, (replay, _) in _recorded(MOVIEPY_MATCHES):
        whole.append(seconds)
        with tempfile.TemporaryDirectory(prefix="humanness-") as name:
            prepare(replay, folder := Path(name))
            yardstick(folder, "floor", "dump")
            ours.append(yardstick(folder, "floor", "encode"))
            theirs.append(yardstick(folder, "moviepy_yardstick", rules.TICK_RATE, python=python))
            sizes.append((folder / "clip.mp4").stat().st_size)
        print(f"{replay.map}: our encoder {ours[-1]:.2f} s; MoviePy {theirs[-1]:.2f} s", file=sys.stderr)
    job = mean(whole)
    usual_job = job - mean(ours) + mean(theirs)  # the same playing and replaying, with the other encoder
    return {
        "our_encoding_cpu_seconds": round(mean(ours), 2),
        "encoding_cpu_seconds": round(mean(theirs), 2),
        "encoding_ratio": round(mean(ours) / mean(theirs), 3),
        "our_job_cpu_seconds": round(job, 2),
        "job_cpu_seconds": round(usual_job, 2),
        "job_ratio": round(job / usual_job, 3),
        "largest_clip_bytes": max(sizes),
    }
