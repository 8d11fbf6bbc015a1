"""Which files belong to a build, under which names, and how much it may hold."""

import re
import unicodedata
from collections.abc import Callable

MAX_UPLOAD_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_FILES = 1000
MAX_PATH_BYTES = 255

Files = dict[str, bytes]
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r"}


class BuildError(ValueError):
    """What was offered is not a build. The message says why, in words for its author."""


def quoted(text: str) -> str:
    """A stranger's text, short and with nothing in it that a terminal would obey."""
    return repr(text if len(text) <= 80 else f"{text[:77]}...")


def is_litter(name: str) -> bool:
    """Hidden files go too: `.git` and `.env` are not meant for a server."""
    return name.startswith(".") or name.lower() in _LITTER


def normal_path(raw: str) -> str | None:
    """The name under which a file is kept, or None for litter."""
    path = unicodedata.normalize("NFC", raw).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if ".." in parts or re.match(r"/|[A-Za-z]:", path):
        raise BuildError(f"the path {quoted(raw)} leaves the bot's folder.")
    if not parts or any(map(is_litter, parts)):
        return None
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in path):
        raise BuildError(f"the file name {quoted(raw)} holds a character that is not text. Rename the file.")
    if len(path.encode()) > MAX_PATH_BYTES:
        raise BuildError(f"the path {quoted(raw)} is longer than {MAX_PATH_BYTES} bytes.")
    return "/".join(parts)


class Contents:
    """Gathers files, and refuses before it holds more than a build may."""

    def __init__(self) -> None:
        self._files: Files = {}
        self._room = MAX_UNPACKED_BYTES

    def add(self, path: str, size: int, read: Callable[[int], bytes]) -> None:
        """`size` is only a claim, so no more than that is read."""
        if path in self._files:
            raise BuildError(f"the build holds {quoted(path)} twice.")
        if len(self._files) == MAX_FILES:
            raise BuildError(f"the build holds more than {MAX_FILES} files.")
        if size > self._room:
            raise BuildError(
                f"the build is over {MAX_UNPACKED_BYTES // 10**6} MB unpacked, counting {quoted(path)}."
            )
        self._files[path] = read(size)
        self._room -= size

    def files(self) -> Files:
        """In order of name, without any folders that merely wrap the rest."""
        files = dict(sorted(self._files.items()))
        for folder in {path[: cut.start()] for path in files for cut in re.finditer("/", path)}:
            if folder in files:
                raise BuildError(f"the build holds {quoted(folder)} both as a file and as a folder.")
        while all("/" in path for path in files) and len({path.split("/")[0] for path in files}) == 1:
            files = {path.split("/", 1)[1]: content for path, content in files.items()}
        return files


def refuse_special(path: str, link: bool) -> BuildError:
    kind = "a link" if link else "not a plain file"
    return BuildError(f"{quoted(path)} is {kind}. A build holds only plain files and folders.")
