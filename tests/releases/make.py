"""Keeps this release's files for later ones to open: `python -m tests.releases.make`, once, when it is final."""

import argparse
import io
import os
import shutil
import socket
import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).parent
MAX_BYTES, MAX_FILE_BYTES = 900_000, 500_000


def compact(data):
    """Leave what a stopped site needs. Small pages, since most tables hold a row or two."""
    with closing(sqlite3.connect(data / "humanness.sqlite3", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode=DELETE; PRAGMA page_size=1024; VACUUM")
    shutil.rmtree(data / "queue", ignore_errors=True)  # its messages name the machine, and are sent again
    for path in data.glob("*.lock"):
        path.unlink()


def unpacked(content):
    yield content
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from unpacked(archive.read(name))


def faults(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    local = [f"{each}/" for each in (HERE.parents[1], sys.prefix, folder.parent)] + [
        f"@{socket.gethostname()}"
    ]
    if (total := sum(path.stat().st_size for path in files)) > MAX_BYTES:
        yield f"it has {total:,} bytes"
    for path in files:
        if path.stat().st_size > MAX_FILE_BYTES:
            yield f"{path.name} has {path.stat().st_size:,} bytes"
        if any(each.encode() in content for content in unpacked(path.read_bytes()) for each in local):
            yield f"{path.name} names this machine"


def make(folder):
    for name in [name for name in os.environ if name.startswith("HUMANNESS_")]:
        del os.environ[name]
    os.environ |= {"HUMANNESS_DATA": str(folder / "data"), "DJANGO_SETTINGS_MODULE": "humanness.settings"}
    (folder / "data").mkdir(parents=True)
    (folder / "data/secret").write_text("this-secret-is-public-and-belongs-to-a-made-up-site")

    from django.db import connection

    from humanness_site.cli.startup import site

    with site():
        from tests.releases.contents import fill

        fill(folder)
        connection.close()
    compact(folder / "data")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="only for a release that has not gone out")
    replace, target = parser.parse_args(arguments).replace, HERE / version("humanness")
    if target.exists() and not replace:
        parser.error(
            f"{target} exists, and later releases must open it as it is. If it is unreleased: --replace"
        )
    with tempfile.TemporaryDirectory(prefix="release-") as scratch:
        make(folder := Path(scratch, target.name))
        if found := list(faults(folder)):
            sys.exit(f"Nothing was kept, since {', and '.join(found)}.")
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(folder, target, copy_function=shutil.copyfile)
    size = sum(path.stat().st_size for path in target.rglob("*") if path.is_file())
    print(f"Wrote {size:,} bytes to {target}.")


if __name__ == "__main__":
    main()
