"""Wall time of a match between two sandboxed builds, over that of the same bots unconfined, in every game.

A match has its game's usual length, and `ratio` is that of the worst game. The yardstick is this file run as a
program. It imports the bots straight into the match's process, so it pays for no second Python, pipe, meter or
supervisor. A third timing has the product's processes without their confinement, which tells what the kernel's checks
cost. Every timing includes starting Python and the engines. The canaries, which a worker runs once in its life, are
timed apart.
"""

import importlib
import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from humanness.arena.games import GAMES, set_up
from humanness.arena.replay import Replay
from humanness.process.group import kill_group
from humanness.process.isolation import isolate

if TYPE_CHECKING:
    from renderer.jobs import MatchSpec

# What the yardstick has no use for is imported in the functions, so that it does not pay for it.


def run(rounds: str = "9", *games: str) -> dict[str, Any]:
    from bots.sandbox.canaries import escapes

    canaries = _timed(escapes)[0]
    costs = {game: _cost(game, int(rounds)) for game in games or GAMES}
    return {
        **costs,
        "canaries_seconds": round(canaries, 3),
        "cpu_ratio": max(each["cpu_ratio"] for each in costs.values()),
        "ratio": max(each["ratio"] for each in costs.values()),
    }


def _cost(game: str, rounds: int) -> dict[str, Any]:
    from bots.builds import read_build
    from bots.starters import starter_files
    from renderer import jobs

    wall = dict.fromkeys(("unconfined", "processes_only", "sandboxed"), 0.0)
    cpu, ticks = wall.copy(), 0
    with tempfile.TemporaryDirectory(prefix="humanness-") as name:
        folder = Path(name)
        for file, content in starter_files(game, "starter").items():
            (folder / file).write_bytes(content)
        build = read_build(folder)
        for seed in range(rounds):
            match = jobs.MatchSpec(game, (build, build), seed, GAMES[game].seconds)
            ways: list[tuple[str, Callable[[], Replay]]] = [
                ("sandboxed", partial(jobs.play, match)),
                ("unconfined", partial(_run_yardstick, folder, match)),
                ("processes_only", partial(jobs.play, replace(match, unconfined=True))),
            ]
            traces = set()
            for way, work in ways[seed % 3 :] + ways[: seed % 3]:  # each goes first as often
                seconds, used, replay = _timed(work)
                wall[way] += seconds
                cpu[way] += used
                traces.add(replay.trace)
            if len(traces) != 1:
                sys.exit(f"In {game} with seed {seed}, the three ways did not play the same match.")
            ticks += replay.ticks
    print(f"{game}: {', '.join(f'{way} {wall[way] / rounds:.2f} s' for way in wall)}", file=sys.stderr)
    added = wall["sandboxed"] - wall["unconfined"]
    return {
        "matches": rounds,
        "mean_ticks": round(ticks / rounds),
        "seconds": {way: round(each / rounds, 3) for way, each in wall.items()},
        "cpu_seconds": {way: round(each / rounds, 3) for way, each in cpu.items()},
        "added_seconds_a_match": round(added / rounds, 3),
        "added_ms_a_tick": round(1000 * added / ticks, 3),
        "cpu_ratio": round(cpu["sandboxed"] / cpu["unconfined"], 3),
        "ratio": round(wall["sandboxed"] / wall["unconfined"], 3),
    }


def _timed(work: Callable[[], Any]) -> tuple[float, float, Any]:
    """Seconds by the clock, CPU seconds of every process, and the result."""
    from benchmarks.recording.measuring import cpu

    def clocked() -> tuple[float, Any]:
        start, result = time.perf_counter(), work()
        return time.perf_counter() - start, result

    used, (seconds, result) = cpu(clocked)
    return seconds, used, result


def _run_yardstick(bot: Path, match: "MatchSpec") -> Replay:
    with tempfile.TemporaryDirectory(prefix="humanness-") as name:
        folder = Path(name)
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-I", __file__, str(bot), match.game, str(match.seed)],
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
        return Replay.from_bytes((folder / "replay").read_bytes())


def _bare_match(bot: str, game_id: str, seed: int) -> None:
    from bots.protocol import BotPlayer
    from humanness.arena.loop import run_match

    sys.path.insert(0, bot)
    factory, game = importlib.import_module("bot").Bot, GAMES[game_id]
    replay = run_match(game, set_up(game, 2, seed, game.seconds), [BotPlayer(factory), BotPlayer(factory)])
    Path("replay").write_bytes(replay.to_bytes())


if __name__ == "__main__":
    isolate()
    _bare_match(sys.argv[1], sys.argv[2], int(sys.argv[3]))
    os._exit(0)  # as the product's child does
