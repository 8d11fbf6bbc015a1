"""Notices an engine that has died.

Its partner would wait for it for ever, inside a call that nothing can interrupt. So the lookout ends this
whole process, and its supervisor reports a crash at once instead of a hang much later. It needs /proc.
"""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path

_watched: dict[str, Path] = {}  # an engine's instance id, and the file that holds its command line
_lock = threading.Lock()


def watch(instance: str) -> None:
    for command_line in Path("/proc").glob("[0-9]*/cmdline"):
        if _runs(instance, command_line):
            with _lock:
                _watched[instance] = command_line
            threading.Thread(target=_keep_watch, args=(instance,), daemon=True).start()
            return


def dismiss(instance: str) -> None:
    """Call this before stopping an engine on purpose."""
    with _lock:
        _check()
        _watched.pop(instance, None)


def _runs(instance: str, command_line: Path) -> bool:
    with suppress(OSError):
        return instance.encode() in command_line.read_bytes()
    return False


def _check() -> None:
    if not all(_runs(instance, command_line) for instance, command_line in _watched.items()):
        os.write(2, b"\nan engine died in mid-game\n")
        os._exit(1)


def _keep_watch(instance: str) -> None:
    while instance in _watched:
        with _lock:
            _check()
        time.sleep(0.5)
