"""Any verb can meet a full disk, wherever it writes. All of them then end alike: one line, and status 1."""

import errno
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_ERRNOS = (errno.ENOSPC, errno.EDQUOT)
# SQLite calls it an I/O error when there is no room for the index of its log.
_SQLITE_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)


def _lack_of_room(error: BaseException | None) -> BaseException | None:
    """The error, or the one behind it, that comes of a full disk."""
    while error:
        if isinstance(error, OSError) and error.errno in _ERRNOS:
            break
        if isinstance(error, FileNotFoundError) and "No usable temporary directory" in str(error):
            break
        if getattr(error, "sqlite_errorcode", None) in _SQLITE_CODES:
            break
        error = error.__cause__ or error.__context__
    return error


def _in_words(lack: BaseException) -> str:
    if not isinstance(lack, OSError):
        return "the disk of the data folder is full."
    if isinstance(lack, FileNotFoundError):
        return "there is no room for temporary files. Make some, or set TMPDIR to a folder that has it."
    return f"cannot write {lack.filename or 'the output'}: {lack.strerror}."


@contextmanager
def full_disk_reported() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            with suppress(BrokenPipeError):
                print(end="", flush=True)  # or results that did not fit would be noticed only as Python exits
    except (Exception, SystemExit) as error:
        if not (lack := _lack_of_room(error)):
            raise
        # A verb that gave up has passed the error on in its own message, but only the system's names the cause.
        if not (isinstance(error, SystemExit) and getattr(lack, "errno", None) in _ERRNOS):
            with suppress(OSError):
                print(f"humanness: {_in_words(lack)}", file=sys.stderr, flush=True)
        for stream in (1, 2):  # Python would try again to write what is left in their buffers
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        sys.exit(1)
