"""Wall time of a duel between two sandboxed builds, over that of the same bots unconfined.

The yardstick is this file run as a program. It imports the bots straight into the match's process, so it pays for
no second Python, pipe, meter or supervisor. A third timing has the product's processes without their confinement,
which tells what the kernel's checks cost. Every timing includes starting Python and the engines. The canaries, which
a worker runs once in its life, are timed apart.
"""

import importlib
import os
import select
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from humanness.process.group import kill_group
from humanness.process.isolation import isolate

GAME, SECONDS, ROUNDS = "duel-v1", 20, 18


def run() -> dict[str, Any]:
    from bots.builds import read_build
    from bots.sandbox import why_unavailable
    from bots.starters import starter_files
    from renderer import jobs

    canaries, reason = _timed(why_unavailable)
    if reason:
        sys.exit(f"This benchmark cannot run: {reason}.")

    def product(match: jobs.MatchSpec) -> str:
        return jobs.play(match).trace

    times: dict[str, list[float]] = {"sandboxed": [], "unconfined": [], "processes_only": []}
    with tempfile.TemporaryDirectory(prefix="humanness-") as name:
        folder = Path(name)
        for file, content in starter_files(GAME, "starter").items():
            (folder / file).write_bytes(content)
        build = read_build(folder)
        for seed in range(ROUNDS):
            match = jobs.MatchSpec(GAME, (build, build), seed, SECONDS)
            ways = [
                ("sandboxed", partial(product, match)),
                ("unconfined", partial(_run_yardstick, folder, seed)),
                ("processes_only", partial(product, replace(match, unconfined=True))),
            ]
            traces = set()
            for way, work in ways[seed % 3 :] + ways[: seed % 3]:  # each goes first as often
                seconds, trace = _timed(work)
                times[way].append(seconds)
                traces.add(trace)
            if len(traces) != 1:
                sys.exit(f"With seed {seed}, the three ways did not play the same match.")
            print(", ".join(f"{way} {each[-1]:.2f} s" for way, each in times.items()), file=sys.stderr)
    ratios = [ours / bare for ours, bare in zip(times["sandboxed"], times["unconfined"], strict=True)]
    return {
        "matches": ROUNDS,
        **{f"{way}_seconds": round(statistics.mean(each), 3) for way, each in times.items()},
        "canaries_seconds": round(canaries, 3),
        "median_ratio": round(statistics.median(ratios), 3),
        "ratio": round(sum(times["sandboxed"]) / sum(times["unconfined"]), 3),
    }


def _timed(work: Callable[[], str]) -> tuple[float, str]:
    start, result = time.perf_counter(), work()
    return time.perf_counter() - start, result


def _run_yardstick(bot: Path, seed: int) -> str:
    with tempfile.TemporaryDirectory(prefix="humanness-") as name:
        folder = Path(name)
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-I", __file__, str(bot), str(seed)],
                stdout=log,
                stderr=log,
                cwd=folder,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "TMPDIR": name},
                start_new_session=True,
            )
        ended = os.pidfd_open(process.pid)  # `wait` with a timeout polls, and would add up to 50 ms
        try:
            select.select([ended], [], [], 300)
        finally:
            os.close(ended)
            kill_group(process.pid)
        if process.wait():
            sys.exit(f"The yardstick failed:\n{(folder / 'log').read_text(errors='replace')[-2000:]}")
        return (folder / "trace").read_text()


def _bare_match(bot: str, seed: int) -> None:
    from bots.protocol import BotPlayer
    from humanness.arena.games import get_game, set_up
    from humanness.arena.loop import run_match

    sys.path.insert(0, bot)
    factory, game = importlib.import_module("bot").Bot, get_game(GAME)
    replay = run_match(game, set_up(game, 2, seed, SECONDS), [BotPlayer(factory), BotPlayer(factory)])
    Path("replay").write_bytes(replay.to_bytes())
    Path("trace").write_text(replay.trace)


if __name__ == "__main__":
    isolate()
    _bare_match(sys.argv[1], int(sys.argv[2]))
    os._exit(0)  # as the product's child does
