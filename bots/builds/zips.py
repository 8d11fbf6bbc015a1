"""Reads a stranger's zip in memory, and writes the normal one."""

import io
import stat
import zipfile
from contextlib import suppress

from bots.builds.contents import (
    MAX_FILES,
    MAX_UPLOAD_BYTES,
    BuildError,
    Contents,
    Files,
    normal_path,
    quoted,
    refuse_special,
)

_ENCRYPTED, _UTF8 = 0x1, 0x800
_DIRECTORY_ENTRY = b"PK\x01\x02"
_MAX_ENTRIES = 20 * MAX_FILES  # with folders and litter


def _check_size(data: bytes) -> None:
    if len(data) > MAX_UPLOAD_BYTES:
        raise BuildError(f"the build is over {MAX_UPLOAD_BYTES // 10**6} MB zipped.")


def _name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & _UTF8:  # Finder and `zip` write UTF-8 without saying so
        with suppress(UnicodeError):
            return entry.orig_filename.encode("cp437").decode()
    return entry.orig_filename


def _add(contents: Contents, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> None:
    name, kind = _name(entry), stat.S_IFMT(entry.external_attr >> 16)
    path = normal_path(name)
    if path is None or name.endswith(("/", "\\")) or kind == stat.S_IFDIR:
        return
    if kind not in (0, stat.S_IFREG):
        raise refuse_special(path, kind == stat.S_IFLNK)
    if entry.flag_bits & _ENCRYPTED:
        raise BuildError(f"{quoted(path)} is encrypted. Zip the folder without a password.")
    # Python bounds what one read unpacks for these two methods only.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BuildError(f"{quoted(path)} is compressed in an unusual way. Zip the folder with Deflate.")
    with archive.open(entry) as stream:
        contents.add(path, entry.file_size, stream.read)


def read_zip(data: bytes) -> Files:
    _check_size(data)
    if data.count(_DIRECTORY_ENTRY) > _MAX_ENTRIES:  # counted first: listing a million would fill memory
        raise BuildError(f"the build holds more than {MAX_FILES} files.")
    contents = Contents()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Entries that overlap would have the same bytes unpacked a thousand times.
            if sum(entry.compress_size for entry in archive.infolist()) > len(data):
                raise zipfile.BadZipFile
            for entry in archive.infolist():
                _add(contents, archive, entry)
    except BuildError:
        raise
    except Exception as error:  # on damaged input, zipfile raises a dozen unrelated kinds
        problem = "the zip is damaged" if data.startswith(b"PK") else "this is not a zip file"
        raise BuildError(f"{problem}. Zip the folder that holds bot.toml and bot.py.") from error
    return contents.files()


def write_zip(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system, entry.external_attr = 3, (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    _check_size(data := buffer.getvalue())
    return data
