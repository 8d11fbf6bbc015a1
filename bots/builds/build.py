"""The build itself, from a folder, a zip or an upload."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from bots.builds.contents import MAX_UPLOAD_BYTES, BuildError, Files, quoted
from bots.builds.folders import read_folder
from bots.builds.manifest import read_manifest
from bots.builds.zips import read_zip, write_zip


@dataclass(frozen=True)
class Build:
    name: str
    game: str
    hash: str  # of the files' names and bytes alone, so it does not depend on how they were zipped
    archive: bytes = field(repr=False)


def _hash(files: Files) -> str:
    listing = "".join(f"{hashlib.sha256(content).hexdigest()}  {path}\n" for path, content in files.items())
    return hashlib.sha256(listing.encode()).hexdigest()


def _require(name: str, files: Files) -> None:
    if name not in files:
        alike = [path for path in files if path.rpartition("/")[2].lower().startswith(name)]
        hint = f" It has {quoted(alike[0])}: rename or move that." if alike else ""
        raise BuildError(f"the build has no {name} at its top level.{hint}")


def _build(files: Files) -> Build:
    _require("bot.toml", files)
    _require("bot.py", files)
    return Build(*read_manifest(files["bot.toml"]), _hash(files), write_zip(files))


def unpack_upload(data: bytes) -> Build:
    """Safe for any bytes. Nothing is written to disk."""
    return _build(read_zip(data))


def read_build(path: str | os.PathLike[str]) -> Build:
    path = Path(path)
    try:
        if path.is_dir():
            return _build(read_folder(path))
        with path.open("rb") as stream:
            return unpack_upload(stream.read(MAX_UPLOAD_BYTES + 1))
    except OSError as error:
        raise BuildError(f"cannot read {error.filename or path}: {error.strerror}.") from error


def extract(archive: bytes, folder: Path) -> None:
    """Write a build's files into a new folder."""
    for path, content in read_zip(archive).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
