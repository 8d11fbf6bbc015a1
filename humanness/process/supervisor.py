"""Runs games in a child process, where a crash or a hang can fail one match and nothing else."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from humanness.process import wire
from humanness.process.group import kill_group, remove_folder

PATIENCE = 45.0  # seconds of silence that count as a hang; a working child reports each game second
SCRATCH_BYTES = 32 * 2**20  # a match needs a few megabytes
_PASSED_ON = ("PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


class MatchFailed(Exception):
    """The child crashed, hung or reported an error."""


class NoRoom(MatchFailed):
    """The disk that holds scratch folders is full, so any match would fail."""


def _require_room() -> None:
    try:
        folder = tempfile.gettempdir()  # which raises if it can write nowhere
        free = shutil.disk_usage(folder).free
    except OSError as error:
        raise NoRoom(f"there is no folder for temporary files: {error}") from error
    if free < SCRATCH_BYTES:
        raise NoRoom(f"the disk of {folder} is full")


class Child:
    """A child in a process group and a scratch folder of its own, both of which end with `close`."""

    def __init__(self, job: wire.Header, body: bytes = b"") -> None:
        _require_room()
        self.folder = Path(tempfile.mkdtemp(prefix="humanness-"))
        self._log = self.folder / "log"
        self._hung = False
        self._due = time.monotonic() + PATIENCE  # when waiting for the child becomes a hang
        self._closed = threading.Event()
        self._lock = threading.RLock()
        # The child's watchdog ends the group once nobody holds this pipe, so that nothing outlives even
        # a supervisor that was killed.
        watched, self._lifeline = os.pipe()
        try:
            self._process = self._spawn(watched)
        except BaseException:
            os.close(self._lifeline)
            remove_folder(self.folder)
            raise
        finally:
            os.close(watched)
        try:
            threading.Thread(target=self._watch, daemon=True).start()
            self.send(job, body)
        except BaseException:
            self.close()
            raise
        self._due = math.inf

    def _spawn(self, watched: int) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        environment |= {"TMPDIR": str(self.folder), "OPENBLAS_NUM_THREADS": "1"}
        with self._log.open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-I", "-m", "humanness.process.child", str(watched)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self.folder,
                env=environment,
                pass_fds=(watched,),
                start_new_session=True,
            )

    @property
    def group(self) -> int:
        """The id of the child, and of its process group."""
        return self._process.pid

    def send(self, header: wire.Header, body: bytes = b"") -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # a child that has gone is reported by `messages`
            self._process.stdin.write(wire.pack(header, body))
            self._process.stdin.flush()

    def messages(self, patience: float | None = None) -> Iterator[tuple[wire.Header, bytes]]:
        """What the child reports, until it is done."""
        patience = patience or PATIENCE
        while message := self._read(patience):
            if message[0]["type"] == "done":
                _require_room()  # on a full disk, an engine cuts its recording short without a word
                return
            if message[0]["type"] == "error":
                _require_room()
                raise MatchFailed(message[0]["cause"])
            yield message
        _require_room()
        if self._hung:
            raise MatchFailed(f"the game hung: no sign of life for {patience:g} seconds")
        raise MatchFailed(f"the game crashed: {self._cause_of_death()}")

    def _read(self, patience: float) -> tuple[wire.Header, bytes] | None:
        assert self._process.stdout
        self._due = time.monotonic() + patience  # time that the caller spends elsewhere is not the child's
        try:
            return wire.read(self._process.stdout)
        finally:
            self._due = math.inf

    def _watch(self) -> None:
        while not self._closed.wait(0.25):
            if time.monotonic() > self._due:
                self._hung = True
                self.kill()

    def _cause_of_death(self) -> str:
        with self._lock:
            self.kill()
            status = self._process.wait()
        if status < 0:
            return f"its process was ended by signal {-status}"
        with suppress(OSError):
            if lines := self._log.read_text(errors="replace").strip().splitlines():
                return lines[-1].strip()[:200]
        return f"its process ended with status {status}"

    def kill(self) -> None:
        """Safe from any thread."""
        with self._lock:
            if self._process.returncode is None:  # until it is reaped, the id cannot be another's
                kill_group(self.group)

    def close(self) -> None:
        with self._lock:
            if self._closed.is_set():
                return
            self._closed.set()
            self.kill()
            self._process.wait()
        os.close(self._lifeline)
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()
        remove_folder(self.folder)
