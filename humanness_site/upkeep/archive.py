"""The backup's format: a zip of tables and stored files, with a manifest that holds a checksum of each."""

import hashlib
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Literal

from pydantic import BaseModel, ValidationError

from humanness.scoring.errors import InputError, quote
from humanness_site.whole_files import whole_file

FORMAT = 1
MANIFEST, SECRET, TABLES, FILES, LOCALE = "manifest.json", "secret", "tables/", "files/", "locale/"
MAX_MANIFEST_BYTES, MAX_ROW_BYTES, MAX_SECRET_BYTES = 256 * 10**6, 256 * 10**6, 4096
_CHUNK = 2**20
_PART = r"[\w@-][\w@.-]{0,199}"
_STORED = re.compile(rf"{_PART}(/{_PART}){{0,5}}", re.ASCII)
_MEMBER = re.compile(
    rf"secret|tables/\w+\.\w+\.jsonl|files/{_STORED.pattern}|locale/{_PART}/LC_MESSAGES/{_PART}\.[mp]o",
    re.ASCII,
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


class Member(BaseModel):
    size: int
    sha256: str


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: Literal[1] = 1
    release: str
    created_at: datetime
    migrations: list[tuple[str, str]]  # those that had been applied, which fix the tables' shape
    tables: dict[str, Table]
    members: dict[str, Member]
    missing: list[str]  # files that the tables name, and that were gone when their turn came
    withdrawals: list[tuple[str, str, str]]  # made while the backup was being written


def table_member(label: str) -> str:
    return f"{TABLES}{label}.jsonl"


def is_stored_name(name: str) -> bool:
    """Plain, and inside the storage."""
    return bool(_STORED.fullmatch(name))


def is_backup(path: Path) -> bool:
    with suppress(*_DAMAGE), zipfile.ZipFile(path) as archive:
        return {MANIFEST, SECRET} <= set(archive.namelist())
    return False


def chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, _CHUNK), b"")


def measure(content: Iterable[bytes]) -> Member:
    size, checksum = 0, hashlib.sha256()
    for chunk in content:
        size += len(chunk)
        checksum.update(chunk)
    return Member(size=size, sha256=checksum.hexdigest())


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._zip = archive
        self.members: dict[str, Member] = {}

    def add(self, name: str, content: Iterable[bytes]) -> None:
        entry = zipfile.ZipInfo(name)
        entry.external_attr = 0o600 << 16
        # Videos, replays and builds are compressed already.
        entry.compress_type = zipfile.ZIP_STORED if name.startswith(FILES) else zipfile.ZIP_DEFLATED
        with self._zip.open(entry, "w", force_zip64=True) as member:

            def written() -> Iterator[bytes]:
                for chunk in content:
                    member.write(chunk)
                    yield chunk

            self.members[name] = measure(written())


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    with whole_file(path) as file, zipfile.ZipFile(file, "w") as archive:
        yield Writer(archive)


class Archive:
    """A backup whose every name, size and checksum has been checked."""

    def __init__(self, archive: zipfile.ZipFile, size: int) -> None:
        self._zip = archive
        self._check_entries(size)
        self.manifest = self._read_manifest()
        self._check_members()
        self.secret = self._zip.read(SECRET).decode()
        if not self.secret.strip():
            raise InputError("its secret is empty")

    def _check_entries(self, size: int) -> None:
        entries = self._zip.infolist()
        if len({entry.filename for entry in entries}) < len(entries):
            raise InputError("it holds a name twice")
        if not {MANIFEST, SECRET} <= set(self._zip.namelist()):
            raise InputError("it is a zip, but not a backup of Humanness")
        if sum(entry.compress_size for entry in entries) > size:
            raise InputError("its members overlap")
        for entry in entries:
            limit = {MANIFEST: MAX_MANIFEST_BYTES, SECRET: MAX_SECRET_BYTES}.get(entry.filename)
            if entry.filename.startswith(FILES):
                limit = entry.compress_size
            if limit is not None and entry.file_size > limit:
                raise InputError(f"{quote(entry.filename)} unpacks to more than it may")
            if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(f"{quote(entry.filename)} is encrypted, or packed in an unknown way")

    def _read_manifest(self) -> Manifest:
        class Versioned(BaseModel):
            format: int

        text = self._zip.read(MANIFEST)
        try:
            if (version := Versioned.model_validate_json(text).format) != FORMAT:
                raise InputError(f"it has format {version}, and this release reads format {FORMAT}. Upgrade")
            return Manifest.model_validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                f"its manifest is damaged at {quote(str(first['loc']))}: {first['msg']}"
            ) from None

    def _check_members(self) -> None:
        listed, held = self.manifest.members, set(self._zip.namelist()) - {MANIFEST}
        for name in sorted(held | listed.keys() | set(map(table_member, self.manifest.tables))):
            if not _MEMBER.fullmatch(name):
                raise InputError(f"{quote(name)} is not a name that a backup may hold")
            if name not in held or name not in listed:
                raise InputError(f"{quote(name)} is {'not in its manifest' if name in held else 'missing'}")
        for name, member in listed.items():
            if self._zip.getinfo(name).file_size != member.size:
                raise InputError(f"{quote(name)} has the wrong size")
        unpacked = self.size_of(TABLES) + self.size_of(LOCALE)
        if unpacked > max(10**8, 200 * sum(entry.compress_size for entry in self._zip.infolist())):
            raise InputError(f"its tables unpack to {unpacked // 10**6:,} MB, over 200 times its own size")
        for name, member in listed.items():
            with self.open(name) as file:
                if measure(chunks(file)) != member:
                    raise InputError(f"{quote(name)} does not match its checksum")

    def names(self, folder: str) -> list[str]:
        return [name.removeprefix(folder) for name in self.manifest.members if name.startswith(folder)]

    def size_of(self, folder: str) -> int:
        return sum(each.size for name, each in self.manifest.members.items() if name.startswith(folder))

    def open(self, name: str) -> IO[bytes]:
        return self._zip.open(name)

    def copy(self, name: str, target: IO[bytes]) -> None:
        with self.open(name) as file:
            shutil.copyfileobj(file, target, _CHUNK)

    def lines(self, label: str) -> Iterator[bytes]:
        with self.open(table_member(label)) as file:
            while line := file.readline(MAX_ROW_BYTES):
                if not line.endswith(b"\n"):
                    raise InputError(f"a row of {label} is cut off, or over {MAX_ROW_BYTES // 10**6} MB")
                yield line


@contextmanager
def reading(path: Path) -> Iterator[Archive]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from error
    with file:
        try:
            archive = Archive(zipfile.ZipFile(file), os.fstat(file.fileno()).st_size)
        except InputError as error:
            raise InputError(f"cannot restore {path}: {error}.") from error
        except (*_DAMAGE, OSError, ValueError) as error:
            raise InputError(f"{path} is damaged, or not a backup: {error}.") from error
        yield archive
