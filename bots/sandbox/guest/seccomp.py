"""The system calls that a bot may make. Every other one fails with EPERM."""

import ctypes
import errno
import os
import struct

from .syscalls import HARMLESS, Kernel, numbers

ALLOW, KILL = 0x7FFF0000, 0x80000000
REFUSE, ABSENT = 0x50000 | errno.EPERM, 0x50000 | errno.ENOSYS
ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

_LOAD, _AND, _IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # offsets in struct seccomp_data
_ALL = 0xFFFFFFFF
_THREAD, _FILES, _VFORK = 0x10000, 0x400, 0x4000
_ACCESS_MODE, _TRUNCATE = 0o3, 0o1000
_SIGKILL = 9
_FCNTL = (0, 1, 2, 3, 1030)  # duplicate, and read flags; not F_SETOWN, which aims signals at any process
_SET_FLAGS, _ASYNC = 4, 0o20000
_IOCTL = (0x5401, 0x5421, 0x5450, 0x5451)  # TCGETS, FIONBIO, FIONCLEX, FIOCLEX
_SET_SECCOMP, _FILTER = 22, 2

Test = tuple[int, int, int]  # the 32 bits at this offset, under this mask, have this value
Rule = tuple[str, list[Test], int]


def _argument(index: int, value: int, mask: int = _ALL, high: bool = False) -> Test:
    return _ARGUMENTS + 8 * index + 4 * high, mask, value


def _rules(pid: int) -> list[Rule]:
    """The first that fits decides."""
    rules: list[Rule] = [(name, [], ALLOW) for name in HARMLESS]
    # Landlock judges an open by whether it reads or writes. Before Linux 6.2 it overlooks one that truncates.
    for name, flags in ("open", 1), ("openat", 2):
        rules.append((name, [_argument(flags, os.O_RDONLY, _ACCESS_MODE | _TRUNCATE)], ALLOW))
        rules += [(name, [_argument(flags, mode, _ACCESS_MODE)], ALLOW) for mode in (os.O_WRONLY, os.O_RDWR)]
    rules += [("fcntl", [_argument(1, command)], ALLOW) for command in _FCNTL]
    rules += [("ioctl", [_argument(1, request)], ALLOW) for request in _IOCTL]
    return [
        *rules,
        ("fcntl", [_argument(1, _SET_FLAGS), _argument(2, 0, _ASYNC)], ALLOW),
        ("clone", [_argument(0, _THREAD | _FILES, _THREAD | _FILES | _VFORK)], ALLOW),
        ("clone3", [], ABSENT),  # a filter cannot see its flags; the C library then falls back on clone
        ("tgkill", [_argument(2, _SIGKILL)], REFUSE),  # so a death by SIGKILL is never the bot's doing
        ("tgkill", [_argument(0, pid)], ALLOW),
        ("prlimit64", [_argument(0, 0), _argument(2, 0), _argument(2, 0, high=True)], ALLOW),
    ]


def program(machine: str, pid: int) -> bytes:
    """Classic BPF. Calls are matched by their whole number, so those of the x32 interface fit no rule."""
    known = numbers(machine)
    code = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, ARCHITECTURES[machine]), (_RETURN, 0, 0, KILL)]
    for name, tests, verdict in _rules(pid):
        if name not in known:
            continue
        block = [(_RETURN, 0, 0, verdict)]
        for offset, mask, value in reversed([(_NUMBER, _ALL, known[name]), *tests]):
            block[:0] = [(_LOAD, 0, 0, offset), (_AND, 0, 0, mask), (_IF_EQUAL, 0, len(block), value)]
        code += block
    return b"".join(struct.pack("HBBI", *line) for line in [*code, (_RETURN, 0, 0, REFUSE)])


def restrict(kernel: Kernel) -> None:
    code = program(kernel.machine, os.getpid())
    buffer = ctypes.create_string_buffer(code)
    kernel.call("prctl", _SET_SECCOMP, _FILTER, struct.pack("HP", len(code) // 8, ctypes.addressof(buffer)))
