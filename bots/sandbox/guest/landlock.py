"""The files that a bot may open."""

import os
import stat
import struct

from .syscalls import Kernel

WRITE, READ, LIST = 1 << 1, 1 << 2, 1 << 3
_ASK_VERSION, _PATH_BENEATH = 1, 1
_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}  # how many each version knows; later ones know at least 16


def restrict(kernel: Kernel, grants: dict[str, int]) -> None:
    """Each grant covers its path and all beneath it. Everything else is denied, as are TCP and signals."""
    try:
        version = kernel.call("landlock_create_ruleset", 0, 0, _ASK_VERSION)
    except OSError as error:
        raise OSError(f"it needs Linux 5.13 or later with Landlock turned on ({error})") from error
    files = (1 << _FILE_RIGHTS.get(version, 16)) - 1
    handled = struct.pack("QQQ", files, 0b11 if version >= 4 else 0, 0b11 if version >= 6 else 0)
    ruleset = kernel.call("landlock_create_ruleset", handled, len(handled), 0)
    for path, rights in grants.items():
        try:
            handle = os.open(path, os.O_PATH)
        except (FileNotFoundError, PermissionError):
            continue
        if not stat.S_ISDIR(os.fstat(handle).st_mode):
            rights &= ~LIST
        kernel.call("landlock_add_rule", ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
        os.close(handle)
    kernel.call("landlock_restrict_self", ruleset, 0)
    os.close(ruleset)
