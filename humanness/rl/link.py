"""The training environment's line to its child.

This runs in a researcher's process, where `arena`, `bots` and `renderer` may be the researcher's own. So it imports
none of them, and repeats the little that it needs of `humanness.process.supervisor` and `humanness.process.wire`.
"""

import json
import os
import pickle
import select
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

PATIENCE = 60  # seconds
_LENGTHS = struct.Struct("<II")
_PASSED_ON = ("PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise ValueError(f"an action cannot hold a {type(value).__name__}.")


def _end(owner: int, process: "subprocess.Popen[bytes]", lifeline: int, folder: Path) -> None:
    if os.getpid() != owner:  # a fork, such as a data loader's, is exiting
        return
    with suppress(OSError):
        os.write(lifeline, b".")  # tells the child's watchdog to end the group; a fork may hold the pipe open
    os.close(lifeline)
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()
    shutil.rmtree(folder, ignore_errors=True)


class Link:
    """The child and its engines end with `close`, with this object, or with this process, however it dies."""

    def __init__(self) -> None:
        folder = Path(tempfile.mkdtemp(prefix="humanness-"))
        self._log = folder / "log"
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        watched, lifeline = os.pipe()
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-m", "humanness.process.child", str(watched)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=folder,
                env=environment | {"TMPDIR": str(folder), "OPENBLAS_NUM_THREADS": "1"},
                pass_fds=(watched,),
                start_new_session=True,
            )
        os.close(watched)
        self.close = weakref.finalize(self, _end, os.getpid(), self._process, lifeline, folder)

    @property
    def open(self) -> bool:
        return self.close.alive

    def call(self, name: str, **arguments: Any) -> Any:
        """ValueError for a request that is refused. After any other error the link is closed."""
        request = json.dumps(
            {"job": "training", "call": name, "arguments": arguments}, default=_plain
        ).encode()
        try:
            header, body = self._exchange(request)
            if header["type"] == "error":
                raise RuntimeError(f"the game failed: {header['cause']}")
        except BaseException:  # an interrupt too, since the reply would be taken for that of the next call
            self.close()
            raise
        if header["type"] == "refused":
            raise ValueError(header["cause"])
        return pickle.loads(body)

    def _exchange(self, request: bytes) -> tuple[dict[str, Any], bytes]:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # reading then finds out why
            self._process.stdin.write(_LENGTHS.pack(len(request), 0) + request)
            self._process.stdin.flush()
        text_size, body_size = _LENGTHS.unpack(self._read(_LENGTHS.size))
        return json.loads(self._read(text_size)), self._read(body_size)

    def _read(self, size: int) -> bytes:
        assert self._process.stdout
        poll, data = select.poll(), b""
        poll.register(self._process.stdout, select.POLLIN)
        while len(data) < size:
            if not poll.poll(PATIENCE * 1000):
                raise RuntimeError(f"the game hung: no sign of life for {PATIENCE} seconds")
            if not (chunk := os.read(self._process.stdout.fileno(), size - len(data))):
                last_words = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise RuntimeError(f"the game crashed: {last_words or 'its process ended'}")
            data += chunk
        return data
