"""Our end of the process that runs `guest.py`.

Use it only in a supervised child. The guest stays in that child's process group, so the supervisor notices when it
hangs, and ends it. `warden.py` then ends whatever it started.
"""

import json
import math
import mmap
import os
import signal
import struct
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from humanness.arena.contract import Frame

LENGTHS = struct.Struct("<II")
ARRAY, TUPLE = "\0array", "\0tuple"  # as in the guest, which cannot share a module with us
MAX_LISTED = 1000  # numbers. A larger array stays an array
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # so that a loop over a set repeats
    "PYTHONUTF8": "1",
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "MPLBACKEND": "Agg",
    "OMP_NUM_THREADS": "1",
}
_DOING = {"make": "to start", "load": "to load"}


class GuestFault(RuntimeError):
    """A game folder's code raised, crashed, or gave something that we cannot use."""


def _shared_file() -> int:
    if hasattr(os, "memfd_create"):
        return os.memfd_create("canvas")
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


class Link:
    def __init__(
        self, python: str, folder: Path, memory_gb: float, who: str = "the environment", prints: bool = False
    ) -> None:
        """With `prints`, stdout is kept too, and `printed` must follow every call."""
        self._who = who
        # It finds the folder's files where it starts, and what it writes there ends with the match.
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        for entry in folder.iterdir():
            Path(self._scratch.name, entry.name).symlink_to(entry)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        (incoming, requests), (replies, outgoing) = os.pipe(), os.pipe()
        self._file, self._canvas = _shared_file(), np.empty(0, np.uint8)
        self._requests, self._replies = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        script = Path(__file__).with_name("guest.py")
        try:
            self._process = subprocess.Popen(
                [python, *map(str, (script, folder, memory_gb, incoming, outgoing, self._file))],
                stdin=subprocess.DEVNULL,
                stdout=self._log if prints else subprocess.DEVNULL,
                stderr=self._log,
                cwd=self._scratch.name,
                env=os.environ | _ENVIRONMENT | ({"PYTHONUNBUFFERED": "1"} if prints else {}),
                pass_fds=(incoming, outgoing, self._file),
            )
        except OSError as error:
            raise GuestFault(f"cannot run {python}: {error.strerror}. Set python in game.toml.") from error
        finally:
            os.close(incoming)
            os.close(outgoing)

    def call(self, method: str, body: bytes = b"", **arguments: Any) -> tuple[Any, bytes]:
        text = json.dumps([method, arguments]).encode()
        with suppress(BrokenPipeError):  # why it has gone is found below
            self._requests.write(LENGTHS.pack(len(text), len(body)) + text + body)
            self._requests.flush()
        doing = _DOING.get(method, f"in {method}")
        try:
            text, body = (self._read(size) for size in LENGTHS.unpack(self._read(LENGTHS.size)))
        except EOFError:
            raise GuestFault(f"{self._who} crashed: {self._cause_of_death()}.") from None
        outcome, value = json.loads(text.decode())
        if outcome == "error":
            raise GuestFault(f"{self._who} failed {doing}: {value}")
        return value, body

    def printed(self, most: int) -> bytes:
        """The start of what it has printed since this was last asked."""
        if output := os.pread(log := self._log.fileno(), most, 0):
            os.ftruncate(log, 0)
            os.lseek(log, 0, os.SEEK_SET)  # the guest shares this position
        return output

    def picture(self, shape: list[int]) -> Frame:
        """The one that the guest drew last, until it draws another in its place."""
        if (size := math.prod(shape)) > len(self._canvas):
            self._canvas = np.frombuffer(mmap.mmap(self._file, size, access=mmap.ACCESS_READ), np.uint8)
        return self._canvas[:size].reshape(shape)

    def _read(self, size: int) -> bytes:
        if len(data := self._replies.read(size)) < size:
            raise EOFError
        return data

    def _cause_of_death(self) -> str:
        status = self._process.wait()
        if (number := -status if status < 0 else status - 128) in signal.valid_signals():  # see warden.py
            return f"its process was ended by signal {number} ({signal.strsignal(number)})"
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 300))
        last = self._log.read().decode(errors="replace").strip().splitlines()[-1:]
        return ", after this: ".join([f"its process ended with status {status}", *last])

    def close(self) -> None:
        """The environment gets a moment for its own `close`."""
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()
        for end in (self._process.terminate, self._process.kill):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            end()
        self._process.wait()
        self._log.close()
        os.close(self._file)
        self._scratch.cleanup()


def unpacked(value: Any, body: bytes) -> Any:
    """An observation as a bot gets it."""
    if isinstance(value, list):
        return [unpacked(each, body) for each in value]
    if not isinstance(value, dict):
        return value
    if ARRAY in value:
        dtype, shape, start, size = value[ARRAY]
        array = np.frombuffer(body, dtype, size, start).reshape(shape)
        return array.copy() if size > MAX_LISTED else array.tolist()
    if TUPLE in value:
        return unpacked(value[TUPLE], body)
    return {key: unpacked(each, body) for key, each in value.items()}
