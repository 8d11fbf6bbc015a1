"""`doctor`, `backup` and `restore`."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from humanness.scoring.errors import InputError
from humanness_site.cli.output import JsonFlag, err, fail, print_json, refuse, warn
from humanness_site.cli.startup import require_sqlite, site
from humanness_site.environment import SiteError

File = Annotated[Path, typer.Argument(metavar="FILE")]


def _set_up() -> None:
    """Without migrating: whoever has just installed a new release looks, and backs up, before that."""
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "humanness.settings")
    django.setup()


@contextmanager
def _undone_on_failure(outcome: str) -> Iterator[None]:
    from django.db import Error

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleared away
    try:
        yield
    except (SiteError, InputError) as error:
        refuse(f"{str(error).removesuffix('.')}. {outcome}")
    except (Error, OSError) as error:
        fail(f"{' '.join(str(error).split()).removesuffix('.')}. {outcome}")


def _findings() -> Iterator[dict[str, str]]:
    try:
        require_sqlite()
    except SiteError as error:
        advice = "Until then the site does not start. See docs/operators/requirements.md."
        yield {"name": "sqlite", "status": "failure", "detail": str(error), "advice": advice}
    try:
        _set_up()
    except (SiteError, OSError) as error:
        advice = "Mend that, and run this again for the other checks."
        yield {"name": "settings", "status": "failure", "detail": str(error), "advice": advice}
    else:
        from humanness_site.upkeep.doctor import examine

        yield from ({"name": name, **asdict(finding)} for name, finding in examine())


def doctor(as_json: JsonFlag = False) -> None:
    """Check what this machine and its services can do. Exits 1 on a failure."""
    found = []
    for each in _findings():
        found.append(each)
        if not as_json:
            print(f"{each['status']:<8} {each['name']:<11} {each['detail']}", flush=True)
            if each["advice"]:
                print(f"{'':<20} {each['advice']}", flush=True)
    failed = [each["name"] for each in found if each["status"] == "failure"]
    if as_json:
        print_json({"ok": not failed, "checks": found})
    if failed:
        fail(f"failed: {', '.join(failed)}")


def backup(file: File) -> None:
    """Write the database, the stored files and the secret to one file. The site may be running."""
    with _undone_on_failure("No backup was written."):
        _set_up()
        from humanness_site.upkeep.backup import back_up

        written = back_up(file, err.print)
    print(f"Backed up {written.rows:,} rows and {written.files:,} files to {file}. Keep it private.")
    if written.lost:
        fail(f"the site has lost stored files ({len(written.lost):,}), such as {written.lost[0]}.")


def restore(
    file: File,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Take the place of a site that has data, and lose what is newer."),
    ] = False,
) -> None:
    """Make this site what a backup holds. People who have withdrawn since are erased again."""
    from humanness_site.upkeep.archive import reading

    with _undone_on_failure("Nothing was changed."), reading(file) as archive, site(restoring=True):
        from humanness_site.upkeep import restore as restoring

        with _undone_on_failure("Nothing was changed."):
            done = restoring.restore(archive, replace=replace, progress=err.print)
    warn(done.warnings)
    made = f"{archive.manifest.created_at:%Y-%m-%d %H:%M} UTC"
    print(f"Restored the backup of {made}. Withdrawals repeated: {done.withdrawn:,}.")
    if done.unfinished:
        fail(f"{'; '.join(done.unfinished)}. Mend that, and restore again with --replace.")
