"""The host's end of a bot's process. Nothing that comes out of that process is trusted, or waited for blindly.

The host is itself a supervised child. A bot is not one, because it must see none of our packages, and is metered
at every tick.
"""

import importlib.util
import json
import os
import pickle
import random
import select
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from bots.sandbox.faults import BotFault, SandboxError
from bots.sandbox.limits import LOOK_EVERY, Limits, Meter
from bots.sandbox.log import Log, printable
from humanness.process.supervisor import LIBRARY_PATHS, inherited

PACKAGES = ("numpy", "onnxruntime")

_BOOT = "import sys; sys.path.append(sys.argv[1]); from guest.main import main; main()"
# Isolated as by -I, which cannot be used because it would ignore the fixed hash seed. -S keeps out site-packages.
_PYTHON = (sys.executable, "-S", "-s", "-P", "-B", "-X", "utf8")
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # so that a bot that loops over a set plays the same match again
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}
_CHUNK = 1 << 16
_dice = random.Random()


@cache
def _packages() -> dict[str, str]:
    found = {name: importlib.util.find_spec(name) for name in PACKAGES}
    return {name: str(Path(spec.origin).parent) for name, spec in found.items() if spec and spec.origin}


class BotProcess:
    """`start` it once, then `ask` and take the `answer` in turn, and `close` it.

    The kernel ends a confined process with the thread that made it.
    """

    def __init__(self, folder: Path, *, unconfined: bool = False, limits: Limits | None = None) -> None:
        self.log: Log | None = Log()  # set it to None to keep nothing
        self._limits = limits or Limits()
        try:
            self._process = subprocess.Popen(
                [*_PYTHON, "-c", _BOOT, str(Path(__file__).parent)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=_ENVIRONMENT | inherited(*LIBRARY_PATHS),
                # Unconfined, it stays in the match's group, whose end is the end of whatever it started.
                process_group=None if unconfined else 0,
            )
        except OSError as error:
            raise SandboxError(f"a bot's process could not start: {error}") from error
        self._pipes = [
            pipe for pipe in (self._process.stdin, self._process.stdout, self._process.stderr) if pipe
        ]
        self._questions, self._replies, self._output = (pipe.fileno() for pipe in self._pipes)
        for pipe in self._pipes:
            os.set_blocking(pipe.fileno(), False)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)
        self._unsent, self._received = b"", b""
        self._writing = False
        self.meter = Meter(self._process.pid, self._limits)
        memory = None if unconfined else self._limits.memory
        self._send({"packages": _packages(), "memory": memory, "parent": os.getpid()})

    def start(self, info: dict[str, Any]) -> bool:
        """Make the bot. True if it wants pixels."""
        self.meter.begin_start()
        try:
            self.answer()
        except BotFault as fault:
            if self._received.startswith(b'["ok"'):  # the bot starts to run once this first reply is sent
                raise
            raise SandboxError(f"the sandbox could not start: {fault.detail}") from None
        self._send(info)
        return bool(self.answer())

    def ask(self, observation: dict[str, Any]) -> None:
        self.meter.begin_tick()
        self._send(observation)

    def answer(self) -> Any:
        """The reply to the last question."""
        while True:
            # Irregular, so that a sleeper cannot arrange to be awake whenever it is looked at.
            pause = 0 if b"\n" in self._received else LOOK_EVERY * (0.5 + _dice.random())
            self._pump(pause)
            self.meter.charge_cpu()
            slept = self.meter.look()
            if b"\n" in self._received:
                break
            status = self._process.poll()
            moving = self._pump(0)  # it may have answered just before it was seen asleep, or dead
            if b"\n" in self._received:
                break
            if status is not None and not moving:
                raise _death(status)
            self.meter.charge_wait(slept)
        line, _, self._received = self._received.partition(b"\n")
        return self._read(line)

    def _read(self, line: bytes) -> Any:
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case ["ok", value] if not self._unsent:
                    return value
                case ["error", str(text)]:
                    raise BotFault("failed", printable(text[:5000]))
        raise BotFault("returned nonsense", "it wrote to the pipe that carries its actions.")

    def _send(self, question: object) -> None:
        self._unsent = pickle.dumps(question, pickle.HIGHEST_PROTOCOL)
        self._write()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._questions, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # why it has gone is found when its answer is due
            self._unsent = b""
        if self._writing != bool(self._unsent):
            self._writing = not self._writing
            if self._writing:
                self._poll.register(self._questions, select.POLLOUT)
            else:
                self._poll.unregister(self._questions)

    def _pump(self, seconds: float) -> bool:
        """Move what can be moved through the pipes, waiting at most so long. False if nothing could."""
        ready = self._poll.poll(seconds * 1000)
        for pipe, _ in ready:
            if pipe == self._questions:
                self._write()
            elif not (chunk := os.read(pipe, _CHUNK)):
                self._poll.unregister(pipe)
            elif pipe == self._output:
                if self.log:
                    self.log.add(chunk)
                self.meter.charge_output(len(chunk))
            else:
                self._received += chunk
                if len(self._received) > self._limits.reply:
                    raise BotFault("returned nonsense", f"an action is at most {self._limits.reply:,} bytes.")
        return bool(ready)

    def kill(self) -> None:
        """Returns at once, whereas `close` waits for the system to take the memory back."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        if self.log and not self._pipes[2].closed:
            self.log.add(self._pipes[2].read(_CHUNK) or b"")
        for pipe in self._pipes:
            pipe.close()


def _death(status: int) -> Exception:
    if status == -signal.SIGKILL:  # which the sandbox does not let a bot send, even to itself
        return SandboxError(
            "a bot's process was killed from outside, perhaps because the machine ran out of memory"
        )
    if status < 0:
        return BotFault(
            "crashed", f"its process was ended by signal {-status} ({signal.strsignal(-status)})."
        )
    return BotFault("crashed", f"its process ended with status {status}.")
