"""What a bot may use, and the account of what it has used.

Time is not judged by the clock, which would blame a bot for a busy machine. A bot pays for the CPU that it gets,
and for the time in which it owes an answer but asks for no CPU.
"""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bots.sandbox.faults import BotFault, SandboxError

LOOK_EVERY = 0.02  # seconds
_TOO_SLOW = "was too slow"


@dataclass(frozen=True)
class Limits:
    """Each tick adds its allowance to a reserve, up to the reserve's size. Times are in seconds."""

    memory: int = 1 << 30  # of address space
    threads: int = 256
    start_cpu: float = 5
    tick_cpu: float = 0.02
    cpu_reserve: float = 2
    tick_sleep: float = 0.05
    sleep_reserve: float = 5
    output: int = 1_000_000
    tick_output: int = 1000
    reply: int = 64_000
    starvation: float = 30  # an answer that takes this long within the other limits is the machine's fault


class Meter:
    def __init__(self, pid: int, limits: Limits) -> None:
        self._limits = limits
        self._clock = ~pid << 3 | 2  # as clock_getcpuclockid makes it: all of the process's threads
        self._proc = Path(f"/proc/{pid}")
        self._blind = not Path("/proc/self/stat").exists()  # as on macOS, where only the clock is left
        self._starting = True
        self._used = 0.0
        self.spent = 0.0  # of CPU and sleep together, on the latest tick
        self._cpu, self._sleep, self._output = limits.start_cpu, limits.sleep_reserve, limits.output
        self._asked = self._looked = time.monotonic()

    def begin_start(self) -> None:
        self._asked = self._looked = time.monotonic()

    def begin_tick(self) -> None:
        limits = self._limits
        self._cpu = (
            limits.cpu_reserve if self._starting else min(self._cpu + limits.tick_cpu, limits.cpu_reserve)
        )
        self._sleep = min(self._sleep + limits.tick_sleep, limits.sleep_reserve)
        self._output = min(self._output + limits.tick_output, limits.output)
        self._starting, self.spent = False, 0
        self._asked = time.monotonic()

    def charge_output(self, size: int) -> None:
        self._output -= size
        if self._output < 0:
            limits = self._limits
            raise BotFault(
                "flooded its output",
                f"the limit is {limits.tick_output:,} bytes a tick, with {limits.output:,} in reserve.",
            )

    def charge_cpu(self) -> None:
        if self._blind:
            return
        try:
            used = time.clock_gettime(self._clock)
        except OSError:  # it has ended
            return
        self._cpu -= used - self._used
        self.spent += used - self._used
        self._used = used
        if self._cpu >= 0:
            return
        limits = self._limits
        if self._starting:
            raise BotFault(_TOO_SLOW, f"the limit is {limits.start_cpu:g} s of CPU to start.")
        raise BotFault(
            _TOO_SLOW,
            f"the limit is {limits.tick_cpu * 1000:g} ms of CPU a tick, with {limits.cpu_reserve:g} s in reserve.",
        )

    def look(self) -> float:
        """Now and then, look at the process. Gives the time that this look stands for, if it was asleep."""
        now = time.monotonic()
        if now - self._looked < LOOK_EVERY:
            return 0
        # Capped, because a longer gap means that we were held up ourselves.
        span = min(now - max(self._looked, self._asked), 3 * LOOK_EVERY)
        self._looked = now
        return span if self._blind or self._asleep() else 0

    def charge_wait(self, slept: float) -> None:
        """For a bot that still owes its answer."""
        self._sleep -= slept
        self.spent += slept
        if self._sleep < 0:
            raise BotFault("hung", f"it slept or waited past the limit of {self._limits.sleep_reserve:g} s.")
        if time.monotonic() - self._asked > self._limits.starvation:
            raise SandboxError("the machine is too busy to run a bot")

    def _asleep(self) -> bool:
        with suppress(OSError):  # a thread, or the process, has just ended
            fields = _status(self._proc)
            if (threads := int(fields[17])) > self._limits.threads:
                raise BotFault("started too many threads", f"the limit is {self._limits.threads}.")
            others = (self._proc / "task").iterdir() if threads > 1 else ()
            return fields[0] not in b"RD" and all(_status(task)[0] not in b"RD" for task in others)
        return False


def _status(task: Path) -> list[bytes]:
    """The fields after the name, of which the first is the state: R wants the CPU, and D waits for the disk."""
    return (task / "stat").read_bytes().rpartition(b")")[2].split()
