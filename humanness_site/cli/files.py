"""Writes a verb's files: whole, or not at all."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from humanness_site.cli.output import fail, refuse


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """A name beside `path` to write under, which is gone afterwards."""
    draft = path.resolve().with_name(f".humanness-{secrets.token_hex(4)}.part")
    draft.touch(exist_ok=False)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def check_writable(path: Path, apart_from: Path | None = None) -> None:
    """Before the work, so that none is wasted. `apart_from` is another file of the verb's."""
    try:
        if apart_from and path.resolve() == apart_from.resolve():
            refuse(f"cannot write {path}: that would overwrite {apart_from}. Choose another name.")
        if path.exists() and not path.is_file():  # renaming would replace a device or a pipe
            refuse(f"cannot write {path}: it is {'a folder' if path.is_dir() else 'not a plain file'}.")
        if path.exists() and not os.access(path, os.W_OK):
            refuse(f"cannot write {path}: it is read-only.")
        with _draft(path):
            pass
    except OSError as error:
        refuse(f"cannot write {path}: {error.strerror}.")


def save(path: Path, content: bytes) -> None:
    try:
        with _draft(path) as draft:
            draft.write_bytes(content)
            draft.replace(path.resolve())
    except OSError as error:
        fail(f"cannot write {path}: {error.strerror}.")


def append_line(path: Path, line: bytes) -> None:
    """Several commands may add to one file at once."""
    try:
        with path.open("a+b", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            size = file.seek(0, os.SEEK_END)
            rest = b"\n" + line if size and os.pread(file.fileno(), 1, size - 1) != b"\n" else line
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                file.truncate(size)
                raise
    except OSError as error:
        fail(f"cannot write {path}: {error.strerror}.")
