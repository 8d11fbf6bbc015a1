"""Brings Django up for the verbs that need the database."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from humanness.cli.output import refuse
from humanness.environment import SiteError
from scoring.errors import InputError


@contextmanager
def site() -> Iterator[None]:
    """Set Django up on a migrated database, and turn what the user can mend into a short message."""
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.db import DatabaseError

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "humanness.settings")
    try:
        django.setup()
        try:
            with (settings.DATA_FOLDER / "migrate.lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                call_command("migrate", verbosity=0)
        except (DatabaseError, OSError) as error:
            raise SiteError(f"cannot open the database of {settings.DATA_FOLDER}: {error}") from error
        yield
    except (SiteError, InputError) as error:
        refuse(error)
    except OSError as error:
        if not error.filename:
            raise
        refuse(f"cannot use {error.filename}: {error.strerror}.")
