"""System call numbers, from the kernel's headers: on x86_64, then on aarch64, which lacks the oldest calls."""

import ctypes
import os

MACHINES = ("x86_64", "aarch64")
Table = dict[str, tuple[int, int | None]]

# These act on the process itself or on files that it already has open, or only look a path up.
HARMLESS: Table = {
    "read": (0, 63),
    "write": (1, 64),
    "readv": (19, 65),
    "writev": (20, 66),
    "pread64": (17, 67),
    "lseek": (8, 62),
    "close": (3, 57),
    "fstat": (5, 80),
    "newfstatat": (262, 79),
    "stat": (4, None),
    "lstat": (6, None),
    "statx": (332, 291),
    "getdents64": (217, 61),
    "getcwd": (79, 17),
    "chdir": (80, 49),
    "readlink": (89, None),
    "readlinkat": (267, 78),
    "access": (21, None),
    "faccessat": (269, 48),
    "faccessat2": (439, 439),
    "dup": (32, 23),
    "dup2": (33, None),
    "dup3": (292, 24),
    "pipe2": (293, 59),
    "poll": (7, None),
    "ppoll": (271, 73),
    "select": (23, None),
    "pselect6": (270, 72),
    "mmap": (9, 222),
    "munmap": (11, 215),
    "mremap": (25, 216),
    "mprotect": (10, 226),
    "madvise": (28, 233),
    "brk": (12, 214),
    "futex": (202, 98),
    "set_robust_list": (273, 99),
    "rseq": (334, 293),
    "set_tid_address": (218, 96),
    "membarrier": (324, 283),
    "sched_getaffinity": (204, 123),
    "getcpu": (309, 168),
    "rt_sigaction": (13, 134),
    "rt_sigprocmask": (14, 135),
    "rt_sigreturn": (15, 139),
    "sigaltstack": (131, 132),
    "restart_syscall": (219, 128),
    "setitimer": (38, 103),
    "getitimer": (36, 102),
    "alarm": (37, None),
    "pause": (34, None),
    "clock_gettime": (228, 113),
    "clock_getres": (229, 114),
    "gettimeofday": (96, 169),
    "time": (201, None),
    "times": (100, 153),
    "nanosleep": (35, 101),
    "clock_nanosleep": (230, 115),
    "getrusage": (98, 165),
    "getrlimit": (97, 163),
    "getrandom": (318, 278),
    "getpid": (39, 172),
    "gettid": (186, 178),
    "getuid": (102, 174),
    "geteuid": (107, 175),
    "getgid": (104, 176),
    "getegid": (108, 177),
    "uname": (63, 160),
    "sysinfo": (99, 179),
    "exit": (60, 93),
    "exit_group": (231, 94),
}
OTHERS: Table = {
    "open": (2, None),
    "openat": (257, 56),
    "fcntl": (72, 25),
    "ioctl": (16, 29),
    "clone": (56, 220),
    "clone3": (435, 435),
    "tgkill": (234, 131),
    "prlimit64": (302, 261),
    "capset": (126, 91),
    "prctl": (157, 167),
    "landlock_create_ruleset": (444, 444),
    "landlock_add_rule": (445, 445),
    "landlock_restrict_self": (446, 446),
}


def numbers(machine: str) -> dict[str, int]:
    column = MACHINES.index(machine)
    return {name: number for name, row in (HARMLESS | OTHERS).items() if (number := row[column]) is not None}


class Kernel:
    """Makes the calls that Python has no function for."""

    def __init__(self) -> None:
        system = os.uname()
        if system.sysname != "Linux" or system.machine not in MACHINES or ctypes.sizeof(ctypes.c_long) != 8:
            raise OSError(
                f"it needs 64-bit Linux on x86_64 or aarch64, not {system.sysname} on {system.machine}"
            )
        self.machine = system.machine
        self._numbers = numbers(self.machine)
        self._syscall = ctypes.CDLL(None, use_errno=True).syscall

    def call(self, name: str, *arguments: int | bytes) -> int:
        padded = (self._numbers[name], *arguments, *[0] * (5 - len(arguments)))
        result: int = self._syscall(
            *(ctypes.c_long(each) if isinstance(each, int) else each for each in padded)
        )
        if result < 0:
            raise OSError(f"{name}: {os.strerror(ctypes.get_errno())}")
        return result
