"""Clips a minute from one `humanness worker` and from two, each pinned to a core, on a site's real queue.

`python -m benchmarks.recording.workers [CLIPS]` runs this part alone. It is timed by the clock, so it needs a quiet
machine.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import harmonic_mean
from typing import Any

from benchmarks.harness.site import COMMAND, Site, wait_for
from benchmarks.recording.measuring import SECONDS

CLIPS = 6  # for each worker: every arena equally often


@contextmanager
def _worker(site: Site, core: int) -> Iterator[subprocess.Popen[bytes]]:
    with (site.folder / f"worker{core}.log").open("wb") as log:
        process = subprocess.Popen(
            [*COMMAND, "worker", "--jobs", "1"],
            env=site.environment,
            cwd=site.folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            preexec_fn=partial(os.sched_setaffinity, 0, {core}),  # which its children and engines inherit
        )
    try:
        yield process
    finally:
        process.send_signal(signal.SIGTERM)
        try:
            process.wait(60)
        finally:
            process.kill()


def _clips_a_minute(cores: Sequence[int], each: int) -> float:
    """From the moment that a worker takes the first match until the last clip is stored."""
    clips = each * len(cores)
    with tempfile.TemporaryDirectory(prefix="humanness-") as folder, ExitStack() as stack:
        site = Site(Path(folder))
        site.open_study(
            "bench",
            'game = "duel-v1"\nbots = ["casual", "scripted"]\n'
            f"[matches]\nseconds = {SECONDS + 1}\nper_pair = {clips}\nmax_per_pair = {clips}\n",
        )
        workers = [stack.enter_context(_worker(site, core)) for core in cores]

        def reached(table: str, condition: str, count: int) -> bool:
            time.sleep(0.3)  # with two workers on two cores, whatever this process spends is taken from them
            failed = site.rows(
                "SELECT error FROM clips_match WHERE error != '' "
                "UNION SELECT error FROM clips_clip WHERE error != ''"
            )
            if failed or any(worker.poll() is not None for worker in workers):
                logs = "".join(path.read_text() for path in site.folder.glob("worker*.log"))
                sys.exit(f"A job or a worker failed: {failed}\n{logs[-2000:]}")
            return len(site.rows(f"SELECT 1 FROM {table} WHERE {condition}")) >= count

        wait_for(partial(reached, "clips_match", "state != 'queued'", 1), "the first match")
        started = time.monotonic()
        wait_for(partial(reached, "clips_clip", "state = 'done'", clips), "the clips", 120 * each)
        seconds = time.monotonic() - started
    print(f"{clips} clips on {len(cores)} of the cores: {seconds:.1f} s", file=sys.stderr)
    return 60 * clips / seconds


def run(each: int = CLIPS) -> dict[str, Any] | None:
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        print("There is one core, so the comparison of workers is left out.", file=sys.stderr)
        return None
    # In this order, a steady drift in the machine's speed weighs on both alike.
    rates = [_clips_a_minute(cores[:count], each) for count in (1, 2, 2, 1)]
    one, two = harmonic_mean(rates[::3]), harmonic_mean(rates[1:3])
    return {
        "one_clips_a_minute": round(one, 1),
        "two_clips_a_minute": round(two, 1),
        "gain": round(two / one, 2),
    }


if __name__ == "__main__":
    print(json.dumps(run(*map(int, sys.argv[1:2]))))
