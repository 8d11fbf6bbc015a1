"""The outside programs that benchmarks need. Each check gives one line on what is lacking, or "" if nothing is."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.harness.services import S3, Postgres, Redis
from benchmarks.harness.site import find_chromium
from bots.sandbox import why_unavailable
from humanness.arena.games import get_game, missing

_ROOT = Path(__file__).parents[2]
# MoviePy needs an older Pillow than the project does, so the yardsticks have an environment of their own.
YARDSTICK_PYTHON = _ROOT / "build" / "yardstick" / "bin" / "python"


def _server(kind: type[Postgres | Redis | S3]) -> str:
    return "" if kind.available() else kind.HINT


def _chromium() -> str:
    hint = "Chromium is not installed. Install it: apt-get install chromium, or brew install chromium"
    return "" if find_chromium() else hint


def _taskset() -> str:
    hint = "taskset is not installed. It needs Linux. Install it: apt-get install util-linux"
    return "" if shutil.which("taskset") else hint


def _sandbox() -> str:
    reason = " ".join(why_unavailable().split())
    return f"The sandbox does not work here: {reason}" if reason else ""


def _yardstick(name: str, module: str) -> str:
    """It is installed the first time that it is needed."""
    home = YARDSTICK_PYTHON.parents[1]
    probe = f"import importlib.util; exit(not importlib.util.find_spec({module!r}))"
    if YARDSTICK_PYTHON.exists() and not subprocess.call([YARDSTICK_PYTHON, "-I", "-c", probe]):
        return ""
    if sys.stderr.isatty():
        print(f"Installing {name} into {home}", file=sys.stderr)
    home.mkdir(parents=True, exist_ok=True)
    create = [sys.executable, "-m", "venv", str(home)]
    install = [str(YARDSTICK_PYTHON), "-m", "pip", "install", "-r", str(_ROOT / "requirements-bench.txt")]
    with (home / "install.log").open("wb") as log:
        if any(subprocess.call(command, stdout=log, stderr=log) for command in (create, install)):
            return f"{name} is not installed, and installing it failed. The cause is in {log.name}"
    return ""


# The yardsticks, which may take long, come last.
CHECKS: dict[str, Callable[[], str]] = {
    "ViZDoom": lambda: missing(get_game("duel-v1")),
    "Chromium": _chromium,
    "PostgreSQL": partial(_server, Postgres),
    "Redis": partial(_server, Redis),
    "MinIO": partial(_server, S3),
    "taskset": _taskset,
    "sandbox": _sandbox,
    "MoviePy": partial(_yardstick, "MoviePy", "moviepy"),
    "crowd-kit": partial(_yardstick, "crowd-kit", "crowdkit"),
    "evalica": partial(_yardstick, "evalica", "evalica"),
}


def require(*programs: str) -> None:
    """Ends this process at the first that is lacking."""
    for program in sorted(programs, key=list(CHECKS).index):
        if lack := CHECKS[program]():
            sys.exit(lack)
