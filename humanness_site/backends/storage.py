"""Files in the data folder, and the clearing up of what a failure left behind."""

import os
import shutil
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage

from clips.files import StorageError
from humanness_site.whole_files import DRAFT, whole_file

ABANDONED_AFTER = 24 * 3600  # seconds


class WholeFileStorage(FileSystemStorage):
    """A file appears under its name only once all of it is on disk."""

    def _save(self, name: str, content: "File[bytes]") -> str:
        path = Path(self.path(name))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(path) as file:
                file.writelines(content.chunks())
        except OSError as error:
            raise StorageError(f"cannot write to {self.location}: {error.strerror}") from error
        return name


def remove_abandoned() -> None:
    """Half-written files, and copies of uploaded videos, of processes that were killed."""
    drafts = Path(settings.MEDIA_ROOT).glob(f"*/{DRAFT}*")
    for path in (*drafts, *Path(tempfile.gettempdir()).glob("humanness-import-*")):
        with suppress(OSError):
            if time.time() - path.lstat().st_mtime > ABANDONED_AFTER:
                (shutil.rmtree if path.is_dir() else os.unlink)(path)


def _keep_tidy() -> None:
    while True:
        with suppress(OSError):
            remove_abandoned()
        time.sleep(3600)


def keep_tidy() -> None:
    """Every web process and worker does this for its own machine."""
    threading.Thread(target=_keep_tidy, daemon=True).start()
