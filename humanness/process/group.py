"""Ends a match's process group, and removes what it would leave behind."""

import os
import re
import shutil
import signal
import time
from contextlib import suppress
from pathlib import Path

_ENGINE_MEMORY = re.compile(r"/dev/shm/ViZDoom(?:MQCtr|MQDoom|SM)(\w+)")


def members(group: int) -> list[int]:
    """The ids of a group's processes, where the system has /proc to list them."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getpgid(int(entry.name)) == group:
                found.append(int(entry.name))
    return found


def kill_group(group: int) -> None:
    """SIGKILL, because engines ignore SIGTERM.

    A running engine has already unlinked its shared memory. One that is still starting has not, and the
    random part of the files' names can only be read from its memory map, so the group is frozen for that.
    """
    instances: set[str] = set()
    with suppress(ProcessLookupError, PermissionError):
        try:
            os.killpg(group, signal.SIGSTOP)
            for pid in members(group):
                with suppress(OSError):
                    instances.update(_ENGINE_MEMORY.findall(Path(f"/proc/{pid}/maps").read_text("latin-1")))
        finally:
            os.killpg(group, signal.SIGKILL)
    for instance in instances:
        for path in Path("/dev/shm").glob(f"ViZDoom*{instance}"):
            path.unlink(missing_ok=True)


def remove_folder(folder: Path) -> None:
    for _ in range(5):  # a process that is dying may still add a file
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return
        time.sleep(0.1)
