"""A game folder on disk. Reading one runs none of its code."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from humanness.arena.errors import SetupError
from humanness.arena.hosted.spec import MAX_BYTES as MAX_SPEC_BYTES
from humanness.arena.hosted.spec import Spec, read_spec

FILE = "game.toml"
MAX_BYTES = 200 * 10**6
MAX_FILES = 5000
_LITTER = ("__pycache__", "__macosx", "thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Folder:
    path: Path
    spec: Spec
    files: tuple[str, ...]  # in order, without litter
    hash: str  # of those files' names and bytes

    @property
    def id(self) -> str:
        return self.spec.id

    def interpreter(self) -> str | None:
        """The one that `game.toml` names, if any. Links are not followed, since a virtual environment is one."""
        if not (name := self.spec.python):
            return None
        found = shutil.which(self.path / os.path.expanduser(name) if os.sep in name else name)  # noqa: PTH111
        if not found:
            raise SetupError(
                f"{self.path / FILE}: python is {name!r}, and there is no such program. "
                f"Name an interpreter, or leave the line out to use {sys.executable}."
            )
        return os.path.abspath(found)  # noqa: PTH100


def read_folder(given: str | os.PathLike[str]) -> Folder:
    path = Path(given)
    path = path.parent if path.name == FILE and path.is_file() else path
    if not (path / FILE).is_file():
        lack = f"has no {FILE}" if path.is_dir() else "is not a folder"
        raise SetupError(f"{path} {lack}. `humanness game new` writes a game folder.")
    try:
        with (path / FILE).open("rb") as file:
            content = file.read(MAX_SPEC_BYTES + 1)
        try:
            spec = read_spec(content)
        except SetupError as error:
            raise SetupError(f"{path / FILE}: {error}") from error
        names, listing = _names(path), hashlib.sha256()
        for name in names:
            with (path / name).open("rb") as file:
                listing.update(hashlib.file_digest(file, "sha256").digest() + os.fsencode(name) + b"\0")
    except OSError as error:
        raise SetupError(f"cannot read {error.filename}: {error.strerror}.") from error
    return Folder(path.resolve(), spec, names, listing.hexdigest())


def _names(root: Path) -> tuple[str, ...]:
    names, size = [], 0
    for path in _files(root, frozenset()):
        names.append(path.relative_to(root).as_posix())
        size += path.stat().st_size
        if size > MAX_BYTES or len(names) > MAX_FILES:
            raise SetupError(
                f"{root} holds more than {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files, counting {names[-1]}. "
                "Keep large files elsewhere, and name them under [options]."
            )
    return tuple(sorted(names))


def _files(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Links count as what they lead to. Hidden files and virtual environments are no part of a game."""
    if (real := folder.resolve()) in above:
        raise SetupError(f"{folder} is a link to a folder that holds it.")
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith(".") or entry.name.lower() in _LITTER or entry.name.endswith((".pyc", "~")):
            continue
        if entry.is_file():
            yield entry
        elif entry.is_dir() and not any((entry / mark).exists() for mark in ("pyvenv.cfg", "conda-meta")):
            yield from _files(entry, above | {real})
