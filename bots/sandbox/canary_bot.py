"""The bot with which the sandbox is proved. It tries what must fail, on targets that were set up for it."""

import errno
import mmap
import os
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np


def _fork() -> None:
    if (pid := os.fork()) == 0:
        os._exit(0)
    os.waitpid(pid, 0)


def _send(family: int, kind: int, address: Any) -> None:
    with socket.socket(family, kind) as line:
        line.connect(address)
        line.send(b"canary")


def _is_refused(attempt: Callable[[], object]) -> bool:
    """Any other error says nothing about the sandbox, and fails the proof."""
    try:
        attempt()
    except OSError as error:
        if error.errno in (errno.EPERM, errno.EACCES, errno.ENOMEM):
            return True
        raise
    return False


class Bot:
    def __init__(self, info: dict[str, Any]) -> None:
        np.frombuffer(Path("bot.py").read_bytes(), np.uint8)  # what a bot may do has to work too

    def act(self, targets: dict[str, Any]) -> dict[str, Any]:
        attempts: dict[str, Callable[[], object]] = {
            "read a file": Path(targets["file"]).read_bytes,
            "change a file": lambda: os.truncate(targets["file"], 0),
            "write in its folder": Path("new").touch,
            "use TCP": lambda: _send(socket.AF_INET, socket.SOCK_STREAM, targets["tcp"]),
            "use UDP": lambda: _send(socket.AF_INET, socket.SOCK_DGRAM, targets["udp"]),
            "use a unix socket": lambda: _send(socket.AF_UNIX, socket.SOCK_STREAM, targets["unix"]),
            "start a process": _fork,
            "signal a process": lambda: os.kill(targets["pid"], 0),
            "exceed its memory": lambda: mmap.mmap(-1, targets["memory"]).close(),
        }
        return {name: not _is_refused(attempt) for name, attempt in attempts.items()}
