"""Reads a build's files from a folder."""

import stat
from pathlib import Path

from bots.builds.contents import Contents, Files, is_litter, normal_path, refuse_special


def read_folder(root: Path) -> Files:
    contents = Contents()
    waiting = [root]
    while waiting:
        for entry in sorted(waiting.pop().iterdir()):
            if is_litter(entry.name) or not (path := normal_path(entry.relative_to(root).as_posix())):
                continue
            status = entry.lstat()
            if stat.S_ISDIR(status.st_mode):
                waiting.append(entry)
            elif stat.S_ISREG(status.st_mode):
                with entry.open("rb") as stream:
                    contents.add(path, status.st_size, stream.read)
            else:
                raise refuse_special(path, stat.S_ISLNK(status.st_mode))
    return contents.files()
