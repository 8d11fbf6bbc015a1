"""The supervised process: `python -I -m humanness.process.child MODULE LIFELINE [connected]`.

It reads its job from standard input, and hands that to the `run` of the module.
"""

import importlib
import os
import sys
import threading
import time
import traceback
from pathlib import Path

from humanness.process import wire
from humanness.process.group import kill_group, remove_folder
from humanness.process.isolation import isolate


class Link:
    """The child's end of its pipes."""

    def __init__(self) -> None:
        # Engines print to standard output and would hold it open, so the pipes move to private descriptors.
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._lock = threading.Lock()
        self._sent = time.monotonic()

    def read(self) -> tuple[wire.Header, bytes] | None:
        return wire.read(self._input.read)

    def send(self, header: wire.Header, body: bytes = b"") -> None:
        with self._lock:
            self._output.write(wire.pack(header, body))
            self._output.flush()
            self._sent = time.monotonic()

    def pulse(self, **news: object) -> None:
        """Call it often. After a second of silence, it tells the supervisor that the child is still at work."""
        if time.monotonic() > self._sent + 1:
            self.send({"type": "progress", **news})


def _start_watchdog(lifeline: int) -> None:
    if os.getpgrp() != os.getpid():
        sys.exit("humanness.process.child must lead a process group of its own")
    if os.fork() == 0:
        os.closerange(0, 3)
        os.read(lifeline, 1)
        group, folder = os.getpgrp(), Path.cwd()
        os.setpgid(0, 0)  # steps outside, to clear up once nothing writes to the folder any more
        try:
            kill_group(group)
        finally:
            remove_folder(folder)
            os._exit(0)
    os.close(lifeline)


def main() -> None:
    module, lifeline, *connected = sys.argv[1:]
    _start_watchdog(int(lifeline))
    if not connected:
        isolate()
    link = Link()
    if message := link.read():
        try:
            importlib.import_module(module).run(link, *message)
            link.send({"type": "done"})
        except Exception as error:
            traceback.print_exc()
            link.send({"type": "error", "cause": f"{type(error).__name__}: {error}"})
    os._exit(0)


if __name__ == "__main__":
    main()
