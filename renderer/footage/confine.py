"""Shuts the decoder in, once it has imported all that it needs and while it has one thread."""

import resource
import struct
from contextlib import suppress

from bots.sandbox.guest import landlock, seccomp
from bots.sandbox.guest.syscalls import Kernel

_SET_DEATH_SIGNAL, _SIGKILL, _NO_NEW_PRIVILEGES = 1, 9, 38
_CAPABILITIES_V3 = 0x20080522


def confine(memory: int, cpu_seconds: int) -> list[str]:
    """Afterwards no file can be opened. Gives those of Landlock and seccomp that this system lacks."""
    _limit(resource.RLIMIT_CPU, cpu_seconds, grace=1)  # SIGXCPU comes first, and tells the parent why
    _limit(resource.RLIMIT_FSIZE, 0)
    _limit(resource.RLIMIT_CORE, 0)
    with suppress(ValueError, OSError):  # macOS may refuse this one
        _limit(resource.RLIMIT_AS, memory)
    lacking = ["Landlock", "seccomp"]
    with suppress(OSError):
        kernel = Kernel()
        kernel.call("prctl", _SET_DEATH_SIGNAL, _SIGKILL)
        kernel.call("prctl", _NO_NEW_PRIVILEGES, 1)
        with suppress(OSError):
            kernel.call("capset", struct.pack("Ii", _CAPABILITIES_V3, 0), bytes(24))
        with suppress(OSError):
            landlock.restrict(kernel, {})
            lacking.remove("Landlock")
        seccomp.restrict(kernel)
        lacking.remove("seccomp")
    return lacking


def _limit(kind: int, value: int, grace: int = 0) -> None:
    ceiling = resource.getrlimit(kind)[1]
    hard = value + grace if ceiling == resource.RLIM_INFINITY else min(value + grace, ceiling)
    resource.setrlimit(kind, (min(value, hard), hard))
