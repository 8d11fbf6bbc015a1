"""Runs games in a child process, where a crash or a hang can fail one match and nothing else."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from renderer import wire

PATIENCE = 45.0  # seconds of silence that count as a hang; a working child reports each game second
_PASSED_ON = ("PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


class MatchFailed(Exception):
    """The child crashed, hung or reported an error."""


class Child:
    """A child in a process group and a scratch folder of its own, both of which end with `close`."""

    def __init__(self, job: wire.Header, body: bytes = b"") -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="humanness-"))
        self._log = self.folder / "log"
        self._hung = False
        self._lock = threading.Lock()
        # The child's watchdog ends the group once nobody holds this pipe, so that nothing outlives even
        # a supervisor that was killed.
        watched, self._lifeline = os.pipe()
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        environment |= {"TMPDIR": str(self.folder), "OPENBLAS_NUM_THREADS": "1"}
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-m", "renderer.child", str(watched)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self.folder,
                env=environment,
                pass_fds=(watched,),
                start_new_session=True,
            )
        os.close(watched)
        self.send(job, body)

    def send(self, header: wire.Header, body: bytes = b"") -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # a child that has gone is reported by `messages`
            self._process.stdin.write(wire.pack(header, body))
            self._process.stdin.flush()

    def messages(self, patience: float | None = None) -> Iterator[tuple[wire.Header, bytes]]:
        """What the child reports, until it is done."""
        assert self._process.stdout
        patience = patience or PATIENCE
        heard, ended = threading.Event(), threading.Event()
        threading.Thread(target=self._watch, args=(heard, ended, patience), daemon=True).start()
        try:
            while message := wire.read(self._process.stdout):
                heard.set()
                if message[0]["type"] == "done":
                    return
                if message[0]["type"] == "error":
                    raise MatchFailed(message[0]["cause"])
                yield message
        finally:
            ended.set()
        if self._hung:
            raise MatchFailed(f"the game hung: no sign of life for {patience:g} seconds")
        raise MatchFailed(f"the game crashed{self._last_words()}")

    def _watch(self, heard: threading.Event, ended: threading.Event, patience: float) -> None:
        while not ended.wait(patience):
            if not heard.is_set():
                self._hung = True
                self.kill()
            heard.clear()

    def _last_words(self) -> str:
        with suppress(OSError):
            if lines := self._log.read_text(errors="replace").strip().splitlines():
                return f"; its last words were: {lines[-1].strip()[:200]}"
        return ""

    def kill(self) -> None:
        """Safe from any thread. Engines ignore SIGTERM."""
        with self._lock, suppress(ProcessLookupError, PermissionError):
            if self._process.returncode is None:  # until it is reaped, the id cannot be another's
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        with self._lock:
            self._process.wait()
        os.close(self._lifeline)
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()
        shutil.rmtree(self.folder, ignore_errors=True)
