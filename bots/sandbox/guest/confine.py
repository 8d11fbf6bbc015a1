"""Shuts this process in, for good. It must have one thread, and must not yet have run any of the bot."""

import os
import resource
import struct
import sys
from pathlib import Path

from . import landlock, seccomp
from .landlock import LIST, READ, WRITE
from .syscalls import Kernel

_SET_DEATH_SIGNAL, _SIGKILL, _NO_NEW_PRIVILEGES = 1, 9, 38
_CAPABILITIES_V3 = 0x20080522
_OPEN_FILES, _SPARE_TASKS = 64, 1024
_SYSTEM_FILES = ("/etc/ld.so.cache", "/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu")


def _standard_library() -> dict[str, int]:
    """Entry by entry, because `site-packages` lies inside it. Without `site`, the path holds nothing else."""
    grants = {}
    for folder in map(Path, sys.path):
        if folder.is_dir():
            grants[str(folder)] = LIST
            grants |= {str(entry): READ for entry in folder.iterdir() if not entry.name.endswith("-packages")}
        else:
            grants[str(folder)] = READ
    return grants


def _shared_libraries() -> list[str]:
    mapped = {line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
    folders = {Path(path).parent for path in mapped if path.startswith("/") and ".so" in Path(path).name}
    folders |= {Path(sys.base_prefix, "lib"), Path("/usr/local/lib")}
    folders |= {
        Path(path) for path in os.environ.get("LD_LIBRARY_PATH", "").split(":") if path.startswith("/")
    }
    paths: list[str] = []
    for folder in folders:
        if folder.name.endswith("-linux-gnu"):  # Debian keeps nothing but libraries and their data here
            paths.append(str(folder))
        elif folder.name != "lib-dynload":
            paths += map(str, folder.glob("lib*.so*"))
    return paths


def _limit(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def _limit_resources(memory: int) -> None:
    _limit(resource.RLIMIT_AS, memory)
    _limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
    _limit(resource.RLIMIT_FSIZE, 0)
    _limit(resource.RLIMIT_CORE, 1)  # unlike 0, this also stops a dump that is piped to a crash reporter
    # This one counts all of the user's threads, so it sits above the machine's. The host holds the exact limit.
    tasks = int(Path("/proc/loadavg").read_text().split()[3].split("/")[1])
    _limit(resource.RLIMIT_NPROC, tasks + _SPARE_TASKS)


def confine(packages: list[str], memory: int, parent: int) -> None:
    kernel = Kernel()
    libraries = [f"{folder}.libs" for folder in packages]  # where a wheel keeps the ones that it bundles
    readable = [".", *packages, *libraries, *_shared_libraries(), *_SYSTEM_FILES]
    grants = _standard_library() | dict.fromkeys(readable, READ | LIST) | {os.devnull: READ | WRITE}
    _limit_resources(memory)
    kernel.call("capset", struct.pack("Ii", _CAPABILITIES_V3, 0), bytes(24))
    kernel.call("prctl", _SET_DEATH_SIGNAL, _SIGKILL)
    if os.getppid() != parent:
        raise OSError("its parent has gone")
    kernel.call("prctl", _NO_NEW_PRIVILEGES, 1)
    landlock.restrict(kernel, grants)
    seccomp.restrict(kernel)
