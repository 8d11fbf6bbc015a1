"""Ends whatever a guest leaves behind. `guest.py` runs this file first, on Linux, under the game's interpreter.

The supervisor ends a process group, and an environment may start its engine outside it, as Unity's does. So the
process splits here: the guest goes on in the group, and its parent waits outside and adopts every orphan.
"""

from __future__ import annotations

import ctypes
import os
import signal
from contextlib import suppress
from pathlib import Path

_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER


def split(pipes: list[int]) -> None:
    """Returns only in the guest. Its parent exits as a shell would, with 128 more than a signal's number."""
    ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    if (guest := os.fork()) == 0:
        return
    signal.signal(signal.SIGTERM, lambda *_: _kill_children())
    os.setpgid(0, 0)
    for pipe in pipes:
        os.close(pipe)
    while (ended := os.wait())[0] != guest:
        pass
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                _kill_children()  # whose own children then become ours
                os.wait()
    status = ended[1]
    os._exit(128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status))


def _kill_children() -> None:
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if int((process / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                os.kill(int(process.name), signal.SIGKILL)
