"""Writes a backup of a site, which may be running. It changes nothing, and holds up no vote."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone

from humanness.scoring.errors import InputError
from humanness_site.environment import SiteError
from humanness_site.upkeep import archive, rows, schema
from humanness_site.workflows import withdrawal

# With the secret beside them, the hashes of addresses and networks would give them away. A session that was ended must
# stay ended. A sandbox's proof holds for one machine, and a loose file is in one site's storage. A console job's result
# is kept for a day, and can be computed again.
LEFT_OUT = (
    "accounts.attempt",
    "studies.network",
    "sessions.session",
    "clips.sandboxproof",
    "clips.loosefile",
    "clips.consolejob",
)
Progress = Callable[[str], None]


@dataclass(frozen=True)
class Written:
    rows: int
    files: int
    lost: list[str]  # files that the site refers to, and does not have


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SET LOCAL statement_timeout = 0")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            connection.connection.rollback()


def _migrations() -> set[schema.Key]:
    if not (applied := schema.applied()):
        raise SiteError("there is no site here yet, so nothing to back up. Check the HUMANNESS_ variables.")
    if later := applied - schema.known():
        raise SiteError(
            f"a later release has migrated this site ({schema.named(later)}). Back it up with that."
        )
    return applied


def _write_table(writer: archive.Writer, label: str, model: Any) -> archive.Table:
    table = archive.Table(columns=[field.attname for field in schema.columns(model)], rows=0)

    def counted() -> Iterator[bytes]:
        for batch in rows.dump(model, table.columns):
            table.rows += batch.count(b"\n")
            yield batch

    writer.add(archive.table_member(label), counted())
    return table


def _write_file(writer: archive.Writer, name: str) -> bool:
    if not archive.is_stored_name(name):
        raise SiteError(f"the site refers to a file named {name!r}, which a backup cannot hold.")
    try:
        file = default_storage.open(name, "rb")
    except FileNotFoundError:
        return False
    with file:
        writer.add(archive.FILES + name, archive.chunks(file))
    return True


def _check_target(path: Path) -> None:
    """Last night's backup may be replaced, but a slip must not replace the database or a study file."""
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}.")
    if path.exists() and not (path.is_file() and (not path.stat().st_size or archive.is_backup(path))):
        raise InputError(f"{path} exists, and is not a backup. Choose another name.")


def back_up(path: Path, progress: Progress = lambda stage: None) -> Written:
    _check_target(path)
    with archive.writing(path) as writer:
        with _snapshot():
            began, migrations = timezone.now(), _migrations()
            models, tables = schema.tables_after(migrations), {}
            models = {label: model for label, model in models.items() if label not in LEFT_OUT}
            progress("Copying the tables")
            for label in sorted(models):
                tables[label] = _write_table(writer, label, models[label])
            names, earlier = schema.stored_files(models), set(withdrawal.recorded())
        progress(f"Copying {len(names):,} files")
        missing = [name for name in sorted(names) if not _write_file(writer, name)]
        # The site went on meanwhile. A file that it no longer refers to was rightly deleted.
        lost = sorted(schema.stored_files(models).intersection(missing)) if missing else []
        writer.add(archive.SECRET, [settings.SECRET_KEY.encode()])
        for file in sorted(settings.DATA_FOLDER.glob(f"{archive.LOCALE}*/LC_MESSAGES/*.[mp]o")):
            if archive.is_stored_name(name := file.relative_to(settings.DATA_FOLDER).as_posix()):
                writer.add(name, [file.read_bytes()])
        manifest = archive.Manifest(
            release=version("humanness"),
            created_at=began,
            migrations=sorted(migrations),
            tables=tables,
            members=writer.members,
            missing=missing,
            withdrawals=sorted(set(withdrawal.recorded()) - earlier),
        )
        writer.add(archive.MANIFEST, [manifest.model_dump_json(indent=1).encode()])
    return Written(sum(table.rows for table in tables.values()), len(names) - len(missing), lost)
