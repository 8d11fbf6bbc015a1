"""The seccomp program of each architecture, run by a small interpreter, since a machine can only run its own."""

import os
import struct

import pytest

from bots.sandbox.guest.seccomp import ABSENT, ALLOW, ARCHITECTURES, KILL, REFUSE, program
from bots.sandbox.guest.syscalls import MACHINES, numbers

PID = 4321
# read, socket, execve, kill, ptrace and io_uring_setup
READ = {"x86_64": 0, "aarch64": 63}
DANGEROUS = {"x86_64": (41, 59, 62, 101, 425), "aarch64": (198, 221, 129, 117, 425)}
PTHREAD, FORK = 0x3D0F00, 0x1200011


def verdict(machine, number, *arguments, architecture=None):
    padded = [*arguments, *[0] * (6 - len(arguments))]
    data = struct.pack("<IIQ6Q", number, architecture or ARCHITECTURES[machine], 0, *padded)
    code, line, value = list(struct.iter_unpack("HBBI", program(machine, PID))), 0, 0
    while True:
        operation, if_so, if_not, constant = code[line]
        line += 1
        match operation:
            case 0x20:
                (value,) = struct.unpack_from("<I", data, constant)
            case 0x54:
                value &= constant
            case 0x15:
                line += if_so if value == constant else if_not
            case 0x06:
                return constant


@pytest.mark.parametrize("machine", MACHINES)
def test_the_filter_decides_by_call_and_arguments(machine):
    call = numbers(machine)
    assert len(set(call.values())) == len(call)
    assert verdict(machine, READ[machine]) == ALLOW
    assert {verdict(machine, number) for number in DANGEROUS[machine]} == {REFUSE}
    assert verdict(machine, READ[machine] | 0x40000000) == REFUSE
    assert verdict(machine, READ[machine], architecture=0x40000003) == KILL
    assert verdict(machine, call["clone3"]) == ABSENT
    for name, allowed, refused in [
        ("clone", [PTHREAD], [FORK]),
        ("clone", [PTHREAD], [PTHREAD | 0x4000]),
        ("tgkill", [PID, PID, 6], [PID + 1, PID + 1, 6]),
        ("tgkill", [PID, PID, 6], [PID, PID, 9]),
        ("prlimit64", [0, 9, 0], [0, 9, 1 << 32]),
        ("openat", [0, 0, os.O_RDONLY], [0, 0, 0o1000]),
        ("openat", [0, 0, os.O_WRONLY | 0o1000], [0, 0, 0o1003]),
        ("ioctl", [0, 0x5401], [0, 0x5412]),
    ]:
        assert (verdict(machine, call[name], *allowed), verdict(machine, call[name], *refused)) == (
            ALLOW,
            REFUSE,
        )
