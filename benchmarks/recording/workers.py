"""Clips a minute from one `humanness worker` and from two, each pinned to a core, on a site's real queue.

`python -m benchmarks workers [CLIPS]` runs this part alone. It is timed by the clock, so it needs a quiet
machine.
"""

import json
import os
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
def _worker(site: Site, core: int) -> Iterator[Site]:
    pinned = ("taskset", "--cpu-list", str(core), *COMMAND)  # which its children and engines inherit
    worker = Site(site.folder / f"worker{core}", pinned, site.environment)
    worker.launch("worker", 0, "--jobs", 1)
    try:
        yield worker
    finally:
        worker.stop()


def _clips_a_minute(cores: Sequence[int], each: int) -> float:
    """From the moment that a worker takes the first match until the last clip is stored."""
    clips = each * len(cores)
    with tempfile.TemporaryDirectory(prefix="humanness-") as folder, ExitStack() as stack:
        site = Site(Path(folder))
        site.open_study(
            "bench",
            'game = "duel-v1"\nbots = ["casual", "scripted"]\nclips.encoding = "quick"\n'
            f"[matches]\nseconds = {SECONDS + 1}\nper_pair = {clips}\nmax_per_pair = {clips}\n",
        )
        workers = [stack.enter_context(_worker(site, core)) for core in cores]

        def reached(table: str, condition: str, count: int) -> bool:
            time.sleep(0.3)  # with two workers on two cores, whatever this process spends is taken from them
            failed = site.rows(
                "SELECT error FROM clips_match WHERE error != '' "
                "UNION SELECT error FROM clips_clip WHERE error != ''"
            )
            if failed or any(worker.has_ended for worker in workers):
                logs = "".join(worker.log for worker in workers)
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
