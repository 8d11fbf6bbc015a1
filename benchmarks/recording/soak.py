"""Puts many short duels, and a clip of each, through four workers on PostgreSQL, Redis and S3.

`python -m benchmarks soak [MATCHES]`. It fails if a job does, if nothing ends for two minutes,
or if an engine, a scratch folder, shared memory or a stray file is left.
"""

import json
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.harness.fleet import JOBS, Fleet
from benchmarks.harness.services import S3, Postgres, Redis, production

MATCHES, WORKERS = 200, 4
MATCH_SECONDS, CLIP_SECONDS = 3, 1
HANG_SECONDS = 120


def _watch(fleet: Fleet, matches: int) -> list[str]:
    ended, moved = 0, time.monotonic()
    while True:
        states = Counter(state for state, *_ in fleet.operator.rows(JOBS))
        if not states["queued"] + states["running"]:
            return []
        for worker in fleet.workers:
            worker.has_engines()
        if (now := states["done"] + states["failed"]) > ended:
            if now // 50 > ended // 50:
                print(f"{now} jobs have ended", file=sys.stderr)
            ended, moved = now, time.monotonic()
        elif time.monotonic() - moved > HANG_SECONDS:
            return [f"no job has ended for {HANG_SECONDS} s: {dict(states)}"]
        time.sleep(1)


def _soak(fleet: Fleet, s3: S3, matches: int) -> dict[str, object]:
    for _ in range(WORKERS):
        fleet.add_worker()
    fleet.wait_until_ready()
    began = time.monotonic()
    fleet.operator.open_study(
        "soak",
        f'game = "duel-v1"\nbots = ["control", "casual"]\nclips.seconds = {CLIP_SECONDS}\n'
        'clips.encoding = "quick"\n'
        f"[matches]\nseconds = {MATCH_SECONDS}\nper_pair = {matches}\nmax_per_pair = {matches}",
    )
    faults = _watch(fleet, matches)
    seconds = round(time.monotonic() - began)
    jobs = fleet.operator.rows(JOBS)
    faults += [f"a job has failed: {error}" for state, _, error in jobs if state == "failed"]
    statuses = [worker.stop() for worker in fleet.workers]
    faults += [f"a worker ended with status {status}" for status in statuses if status]
    faults += [f"left over: {each}" for each in fleet.leftovers()]
    clips = fleet.operator.rows("SELECT count(*) FROM clips_clip WHERE on_show")[0][0]
    pages = s3.client().get_paginator("list_objects_v2").paginate(Bucket="site0")
    files = sum(page["KeyCount"] for page in pages)
    if (clips, files) != (matches, 2 * matches):
        faults.append(f"{matches} matches gave {clips} clips and {files} files")
    for worker in fleet.workers:
        sys.stderr.writelines(re.findall(r".* (?:WARNING|ERROR) .*\n", worker.log))
    retried = sum(attempts > 1 for _, attempts, _ in jobs)
    return {"matches": matches, "jobs": len(jobs), "retried": retried, "seconds": seconds, "faults": faults}


def main(matches: int) -> int:
    print(f"{matches} duels of {MATCH_SECONDS} s, each with a clip of {CLIP_SECONDS} s", file=sys.stderr)
    with (
        tempfile.TemporaryDirectory(prefix="soak-") as name,
        Postgres(Path(name)) as postgres,
        Redis(Path(name)) as broker,
        S3(Path(name)) as s3,
        Fleet(Path(name), production(postgres, broker, s3)) as fleet,
    ):
        result = _soak(fleet, s3, matches)
    print(json.dumps(result))
    return 1 if result["faults"] else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else MATCHES))
