"""What the recording benchmarks share: their matches, a count of all CPU, and a folder for a yardstick."""

import base64
import ctypes
import os
import pickle
import resource
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from humanness.arena.duel import rules
from humanness.arena.duel.engine import buttons
from humanness.arena.duel.maps import ARENAS
from humanness.arena.duel.play import WARM_UP
from humanness.arena.duel.wad import build_wad
from humanness.arena.replay import Replay
from humanness.process.group import kill_group
from renderer.video.compose import BATCH, LABEL_HEIGHT, backdrop
from renderer.video.settings import x264_options

SECONDS = 20
MATCHES = (  # each arena once and each bot twice
    ("courtyard", ("casual", "scripted")),
    ("foundry", ("control", "casual")),
    ("cloister", ("scripted", "control")),
)
_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER
Result = TypeVar("Result")


def cpu(work: Callable[[], Result]) -> tuple[float, Result]:
    """The CPU seconds of this process and of every one below it."""
    # A descendant counts only once it is reaped here, so this process must inherit every orphan.
    if sys.platform != "linux" or ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0):
        sys.exit("This benchmark needs Linux, to count the CPU of every engine.")

    def used() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    before, result = used(), work()
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return used() - before, result


def prepare(replay: Replay, folder: Path, **changes: Any) -> None:
    """Work out beforehand everything that a yardstick would need our code for."""
    host, idle = replay.data["host"], [buttons({})]
    hosts = idle + [buttons(tick[host] or {}) for tick in replay.actions[:-1]]
    joiners = [buttons(tick[1 - host] or {}) for tick in replay.actions]
    plan: dict[str, Any] = {
        "seed": replay.data["engine_seed"],
        "buttons": list(zip(hosts, joiners, strict=True)),
        "sides": (1, 2) if host == 0 else (2, 1),
        "end": [[replay.final[seat][f"POSITION_{axis}"] for axis in "XY"] for seat in (host, 1 - host)],
        "warm_up": WARM_UP,
        "batch": BATCH,
        "top": LABEL_HEIGHT,
        "size": rules.CLIP_SIZE,
        "rate": rules.TICK_RATE,
        "ticks": range(replay.ticks),
        "x264": x264_options("small"),
        **changes,
    }
    (folder / "plan").write_bytes(pickle.dumps(plan))
    (folder / "arena.wad").write_bytes(build_wad(ARENAS[replay.map]))
    (folder / "match.lmp").write_bytes(base64.b64decode(replay.data["recording"]))
    labels = backdrop(plan["size"], 2)
    np.save(folder / "backdrop.npy", labels[len(labels) % 2 :])  # H.264 needs an even height


def yardstick(folder: Path, program: str, *arguments: object, python: Path = Path(sys.executable)) -> float:
    """Run a program of this package in `folder`, and give its CPU seconds."""

    def run() -> None:
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                [python, "-I", Path(__file__).with_name(f"{program}.py"), *map(str, arguments)],
                stdout=log,
                stderr=log,
                cwd=folder,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
            )
        try:
            process.wait(600)
        finally:
            kill_group(process.pid)
        if process.returncode:
            sys.exit(f"{program} failed:\n{(folder / 'log').read_text(errors='replace')[-2000:]}")

    return cpu(run)[0]
