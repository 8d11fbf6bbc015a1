"""Gives a match a network and shared memory of its own, where the system allows that.

The shooter's engine listens for UDP on every address, and has no setting against it.
"""

import ctypes
import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

_NEW_MOUNTS, _NEW_USER, _NEW_NETWORK = 0x20000, 0x10000000, 0x40000000
_PRIVATE_RECURSIVELY = 0x40000 | 0x4000
_SET_INTERFACE_FLAGS, _UP = 0x8914, 0x1


def _check(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _enter(as_user: bool) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    uid, gid = os.getuid(), os.getgid()
    _check(libc.unshare(_NEW_MOUNTS | _NEW_NETWORK | (_NEW_USER if as_user else 0)))
    if as_user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{uid} {uid} 1")
        Path("/proc/self/gid_map").write_text(f"{gid} {gid} 1")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    _check(libc.mount(None, b"/", None, ctypes.c_ulong(_PRIVATE_RECURSIVELY), None))
    if not Path.cwd().is_relative_to("/dev/shm"):
        _check(libc.mount(b"tmpfs", b"/dev/shm", b"tmpfs", ctypes.c_ulong(0), None))


def _works(as_user: bool) -> bool:
    # Tried in a throwaway process: some systems grant the namespace and then refuse to bring its loopback up,
    # and there is no way back out.
    if (pid := os.fork()) == 0:
        try:
            _enter(as_user)
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def isolate() -> bool:
    """Call this before any thread starts. False if the process stays on the machine's network."""
    if sys.platform == "linux":
        for as_user in (False, True):
            if _works(as_user):
                _enter(as_user)
                return True
    return False
