"""Writes a file so that neither a failure nor a power cut leaves part of it under its name."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

DRAFT = ".draft-"


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A private file, which gets its name only once all of it is on disk."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=DRAFT)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    with suppress(OSError):  # some file systems cannot sync a folder, and the file is in place by now
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
