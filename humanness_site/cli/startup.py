"""Brings Django up for the verbs that need the database."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from humanness.arena.errors import SetupError
from humanness.scoring.errors import InputError
from humanness_site.cli.output import fail, refuse
from humanness_site.environment import SiteError, variable

_MIGRATING = 0x68756D616E  # the number of PostgreSQL's lock
_OLDEST_SQLITE = (3, 35)  # for RETURNING


def require_sqlite() -> None:
    if not variable("DATABASE_URL") and sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise SiteError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and the site needs 3.35 or later. Use a Python with "
            "a newer one, such as conda-forge's or uv's, or set HUMANNESS_DATABASE_URL to use PostgreSQL."
        )


def _migrate() -> None:
    """One process at a time, since many may start together."""
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection

    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATING])
        try:
            call_command("migrate", verbosity=0)
        finally:
            connection.close()  # which gives the lock up
    else:
        with (settings.DATA_FOLDER / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            call_command("migrate", verbosity=0)


def _database_fault(error: Exception) -> str:
    from django.conf import settings

    which = "that HUMANNESS_DATABASE_URL names" if variable("DATABASE_URL") else f"of {settings.DATA_FOLDER}"
    return f"the database {which}: {' '.join(str(error).split())}"


def _refuse_later_release() -> None:
    from humanness_site.upkeep import schema

    if later := schema.applied() - schema.known():
        raise SiteError(
            f"a later release has migrated this site ({schema.named(later)}). Install that release, or restore a "
            "backup that this one made."
        )


@contextmanager
def site(*, restoring: bool = False) -> Iterator[None]:
    """Set Django up on a migrated database, and turn what the user can mend into a short message."""
    import django
    from django.db import DatabaseError, OperationalError

    from clips.files import StorageError

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "humanness.settings")
    try:
        require_sqlite()
        django.setup()
        try:
            _migrate()
        except (DatabaseError, OSError) as error:
            raise SiteError(f"cannot open {_database_fault(error)}") from error
        if not restoring:
            _refuse_later_release()
        yield
    except (SiteError, InputError, SetupError) as error:
        refuse(error)
    except OperationalError as error:
        fail(f"cannot use {_database_fault(error)}")
    except StorageError as error:
        fail(f"cannot use the site's storage: {error}")
    except OSError as error:
        if not error.filename:
            raise
        refuse(f"cannot use {error.filename}: {error.strerror}.")
