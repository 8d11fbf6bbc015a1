"""Runs games and decoders in a child process, where a crash or a hang can fail one job and nothing else."""

import os
import select
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import cast

from humanness.process import wire
from humanness.process.group import kill_group, remove_folder

PATIENCE = 45.0  # seconds of silence that count as a hang; a working child reports each game second
SCRATCH_BYTES = 32 * 2**20  # a match needs a few megabytes
LIBRARY_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")  # without which some Pythons do not start
_LOOK_EVERY = 250  # milliseconds


class MatchFailed(RuntimeError):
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


def inherited(*names: str) -> dict[str, str]:
    """Those of these environment variables that are set."""
    return {name: os.environ[name] for name in names if name in os.environ}


def _wait_for(pipe: FileIO, event: int, waiting: Callable[[], None]) -> None:
    poll = select.poll()
    poll.register(pipe, event)
    waiting()
    while not poll.poll(_LOOK_EVERY):
        waiting()


class Child:
    """Calls `run(link, job, body)` of `module`, in a process group and a scratch folder that end with `close`.

    The child keeps the descriptors in `files` open. `environment` takes the place of our PATH, HOME and LANG.
    Only a child that runs no game and reads no video may ask not to be `isolated` from the network.
    This starts no thread, and a fork of this process, such as a data loader's, cannot end the child.
    """

    def __init__(
        self,
        module: str,
        job: wire.Header,
        body: bytes = b"",
        *,
        files: Sequence[int] = (),
        environment: Mapping[str, str] | None = None,
        isolated: bool = True,
    ) -> None:
        _require_room()
        self.folder = Path(tempfile.mkdtemp(prefix="humanness-"))
        self._log = self.folder / "log"
        self._owner = os.getpid()
        self._lock = threading.RLock()
        self._closed = False
        own = inherited("PATH", "HOME", "LANG") if environment is None else environment
        # The child's watchdog ends the group once nobody holds this pipe, so that nothing outlives even
        # a supervisor that was killed.
        watched, self._lifeline = os.pipe()
        try:
            self._process = self._spawn(module, watched, files, own, isolated)
        except BaseException:
            os.close(self._lifeline)
            remove_folder(self.folder)
            raise
        finally:
            os.close(watched)
        self._input, self._output = cast(FileIO, self._process.stdin), cast(FileIO, self._process.stdout)
        try:
            os.set_blocking(self._input.fileno(), False)
            self.send(job, body)
        except BaseException:
            self.close()
            raise

    def _spawn(
        self, module: str, watched: int, files: Sequence[int], own: Mapping[str, str], isolated: bool
    ) -> subprocess.Popen[bytes]:
        shared = inherited(*LIBRARY_PATHS) | {"TMPDIR": str(self.folder), "OPENBLAS_NUM_THREADS": "1"}
        arguments = [module, str(watched), *([] if isolated else ["connected"])]
        with self._log.open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-I", "-m", "humanness.process.child", *arguments],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self.folder,
                env={**shared, **own},
                pass_fds=(watched, *files),
                start_new_session=True,
            )

    @property
    def group(self) -> int:
        """The id of the child, and of its process group."""
        return self._process.pid

    def _deadline(self, patience: float) -> Callable[[], None]:
        """It starts now, so time that the caller has spent elsewhere is not the child's."""
        due = time.monotonic() + patience

        def check() -> None:
            if time.monotonic() > due:
                self.kill()
                _require_room()
                raise MatchFailed(f"the game hung: no sign of life for {patience:g} seconds")

        return check

    def send(self, header: wire.Header, body: bytes = b"") -> None:
        unsent, waiting = memoryview(wire.pack(header, body)), self._deadline(PATIENCE)
        with suppress(OSError, ValueError):  # a child that has gone is reported by `receive`
            while unsent:
                _wait_for(self._input, select.POLLOUT, waiting)
                unsent = unsent[self._input.write(unsent) or 0 :]

    def read(self, size: int, waiting: Callable[[], None]) -> bytearray:
        """So many bytes, or fewer if the child has gone. `waiting` is called often meanwhile, and may raise."""
        data = bytearray()
        while len(data) < size:
            _wait_for(self._output, select.POLLIN, waiting)
            if not (part := self._output.read(min(size - len(data), 1 << 16))):
                break
            data += part
        return data

    def receive(self, patience: float = PATIENCE) -> tuple[wire.Header, bytes]:
        """The next message, which is trusted. Raises if the child has crashed or hung."""
        waiting = self._deadline(patience)
        if message := wire.read(lambda size: bytes(self.read(size, waiting))):
            return message
        _require_room()
        raise MatchFailed(f"the game crashed: {self._cause_of_death()}")

    def messages(self, patience: float = PATIENCE) -> Iterator[tuple[wire.Header, bytes]]:
        """What the child reports, until it is done."""
        while (message := self.receive(patience))[0]["type"] not in ("done", "error"):
            yield message
        _require_room()  # on a full disk, an engine cuts its recording short without a word
        if message[0]["type"] == "error":
            raise MatchFailed(message[0]["cause"])

    def _cause_of_death(self) -> str:
        if (status := self.end()) < 0:
            return f"its process was ended by signal {-status}"
        with suppress(OSError):
            if lines := self._log.read_text(errors="replace").strip().splitlines():
                return lines[-1].strip()[:200]
        return f"its process ended with status {status}"

    def kill(self) -> None:
        """Safe from any thread."""
        with self._lock:
            # Until its parent reaps it, the id cannot be another's.
            if self._process.returncode is None and os.getpid() == self._owner:
                kill_group(self.group)

    def end(self) -> int:
        """Kill what is left of the group. Gives the child's exit status, or its signal as a negative number."""
        with self._lock:
            self.kill()
            return self._process.wait()

    def close(self) -> None:
        if os.getpid() != self._owner:
            return
        with self._lock:
            if self._closed:
                return
            self._closed = True
            self.end()
        os.close(self._lifeline)
        self._input.close()
        self._output.close()
        remove_folder(self.folder)
