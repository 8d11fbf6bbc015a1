"""Puts a backup in the place of a site.

Files are added first, under names that the site does not use. Then one transaction replaces the database, and only
after it is anything deleted. So a restore that fails or is killed leaves the site as it was.
"""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import DataError, IntegrityError, ProgrammingError, connection
from django.db.models import F
from django.utils import timezone

from accounts.models import ApiKey, User
from clips import files
from clips.models import Clip, Job, LooseFile, Match
from humanness.scoring.errors import InputError, quote
from humanness_site import environment
from humanness_site.upkeep import database, rows, schema
from humanness_site.upkeep.archive import FILES, LOCALE, TABLES, Archive, chunks, is_stored_name, measure
from humanness_site.upkeep.backup import Progress
from humanness_site.whole_files import whole_file
from humanness_site.workflows import withdrawal
from judging.models import Standings
from live import sharing
from live.outcomes import void_abandoned
from studies.erasure import scrub_on_commit
from studies.models import Participant, Study
from studies.recruits import erase_expired_ids

log = logging.getLogger(__name__)
_LONGEST_RESTORE = timedelta(days=1)
_BAD_ROW = (
    DataError,
    IntegrityError,
    ProgrammingError,
    OverflowError,
    TypeError,
    ValidationError,
    ValueError,
)


@dataclass
class Restored:
    withdrawn: int = 0
    warnings: list[str] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)  # what failed after the database had been replaced


def _tables_of(archive: Archive) -> schema.Tables:
    manifest = archive.manifest
    if later := set(manifest.migrations) - schema.known():
        raise InputError(
            f"a later release, {quote(manifest.release)}, made this backup ({schema.named(later)}). Upgrade first."
        )
    tables = schema.tables_after(manifest.migrations)
    for label, table in manifest.tables.items():
        expected = [each.attname for each in schema.columns(tables[label])] if label in tables else None
        if sorted(table.columns) != sorted(expected or [""]):
            raise InputError(f"the backup's table {quote(label)} does not fit the migrations that it names.")
    return tables


def _check_site(replace: bool) -> None:
    if not replace and (Study.objects.exists() or User.objects.exists()):
        raise InputError(
            "this site has data. To put the backup in its place, and lose what is newer, add --replace."
        )


def _check_room(archive: Archive, new_files: list[str]) -> None:
    needed = 3 * archive.size_of(TABLES) if connection.vendor == "sqlite" else 0  # with indexes and the log
    if isinstance(default_storage, FileSystemStorage):
        needed += sum(archive.manifest.members[FILES + name].size for name in new_files)
    if needed > (free := shutil.disk_usage(settings.DATA_FOLDER).free):
        raise InputError(
            f"this backup needs {needed // 10**6:,} MB in {settings.DATA_FOLDER}, and {free // 10**6:,} are free."
        )


def _store(archive: Archive, name: str) -> None:
    with tempfile.SpooledTemporaryFile(2**24, dir=str(settings.DATA_FOLDER)) as copy:
        archive.copy(FILES + name, copy)
        copy.seek(0)
        if (given := default_storage.save(name, File(copy))) != name:  # a running site made it meanwhile
            default_storage.delete(given)


def _mend(archive: Archive, name: str) -> None:
    if default_storage.exists(name):
        with default_storage.open(name, "rb") as file:
            if measure(chunks(file)) == archive.manifest.members[FILES + name]:
                return
        default_storage.delete(name)
    _store(archive, name)


def _current() -> schema.Tables:
    return {model._meta.label_lower: model for model in apps.get_models()}


@contextmanager
def _files_added(archive: Archive, names: list[str]) -> Iterator[None]:
    # Some may show people who have withdrawn since, so they must not outlast a restore that is killed.
    unlinked = set(names) - schema.stored_files(_current())
    files.set_loose(unlinked, timezone.now() + _LONGEST_RESTORE)
    try:
        for name in names:
            _store(archive, name)
        yield
    except BaseException:
        try:
            for name in unlinked:
                files.discard([name])
        except Exception as error:
            log.warning("Could not remove the files that the restore had added: %s", error)
        raise


def _load(archive: Archive, tables: schema.Tables) -> None:
    for label, table in archive.manifest.tables.items():
        fields = {each.attname: each for each in schema.columns(tables[label])}
        try:
            rows.load(tables[label], [fields[name] for name in table.columns], archive.lines(label))
        except _BAD_ROW as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"the database refuses a row of the backup's table {label}: {cause}") from error
        if tables[label]._base_manager.count() != table.rows:
            raise InputError(
                f"the backup's table {label} does not have the {table.rows:,} rows that it should."
            )
    try:
        connection.check_constraints()
    except IntegrityError as error:
        raise InputError("a row of the backup refers to another that it lacks.") from error
    held = {*archive.names(FILES), *archive.manifest.missing}
    for name in schema.stored_files(tables):
        if name not in held or not is_stored_name(name):
            raise InputError(f"the backup refers to the file {quote(name)}, which it does not hold.")


def _forget_files(names: list[str]) -> int:
    """Clear the references to files that are neither in the backup nor here."""
    gone = [name for name in names if is_stored_name(name) and not default_storage.exists(name)]
    cleared = 0
    for name in gone:
        Clip.objects.filter(video=name).update(on_show=False)
        for model in _current().values():
            for each in schema.file_fields(model):
                found = model._base_manager.filter(**{each.name: name})
                cleared += found.update(**{each.name: ""}) if each.blank else found.count()
    return cleared


def _take_back_work() -> None:
    """Whoever was at work when the backup was made knows nothing of this database."""
    past = timezone.now() - timedelta(seconds=1)
    Match.objects.filter(origin=Match.Origin.LIVE, state=Job.State.RUNNING).update(due=past)
    void_abandoned()
    for model in _current().values():
        if issubclass(model, Job):
            jobs = model._base_manager
            jobs.filter(state=Job.State.RUNNING, attempts__gt=0).update(attempts=F("attempts") - 1)
            unfinished = jobs.filter(state__in=(Job.State.QUEUED, Job.State.RUNNING))
            unfinished.update(state=Job.State.QUEUED, token="", due=past)  # the sweep sends them again
    Standings.objects.exclude(rest_until=None).update(rest_until=None, basis="")


def _take_secret(archive: Archive, result: Restored) -> None:
    if archive.secret == settings.SECRET_KEY:
        return
    if environment.variable("SECRET_KEY"):
        result.warnings.append(
            "HUMANNESS_SECRET_KEY is not the backup's secret, so older sign-in links no longer work, and people "
            "from a panel must come back through its link. To keep it, set it to: unzip -p FILE secret"
        )
        return
    with whole_file(settings.DATA_FOLDER / "secret") as file:
        file.write(archive.secret.encode())
    result.warnings.append("The site now has the backup's secret. If it is running, restart it.")


def _take_translations(archive: Archive) -> None:
    for name in archive.names(LOCALE):
        (path := settings.DATA_FOLDER / LOCALE / name).parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as file:
            archive.copy(LOCALE + name, file)


@contextmanager
def _noting(result: Restored, task: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        result.unfinished.append(f"could not {task}: {error}")


def _replace_database(archive: Archive, tables: schema.Tables, progress: Progress) -> None:
    used = database.highest_ids(_current())
    old, loose = schema.stored_files(_current()), list(LooseFile.objects.all())
    revoked = dict(ApiKey.objects.exclude(revoked_at=None).values_list("hash", "revoked_at"))
    private = set(Participant.objects.filter(shares_play=False).values_list("withdrawal_code", flat=True))
    progress("Loading the tables")
    database.drop_tables()
    schema.migrate(archive.manifest.migrations)
    database.empty(tables)
    _load(archive, tables)
    database.continue_ids(tables, used)
    schema.migrate(schema.known())
    for key, at in revoked.items():
        ApiKey.objects.filter(hash=key, revoked_at=None).update(revoked_at=at)
    for participant in Participant.objects.filter(shares_play=True):
        if participant.withdrawal_code in private:
            sharing.answer(participant, shares=False)
    _take_back_work()
    kept = schema.stored_files(_current())
    LooseFile.objects.bulk_create([each for each in loose if each.name not in kept], 400)
    files.set_loose((old | set(archive.names(FILES))) - kept, None)


def _find_strays(listed: set[str], replace: bool, result: Restored) -> None:
    """Files that are newer than the backup, where the database that named them was lost."""
    known = schema.stored_files(_current()).union(LooseFile.objects.values_list("name", flat=True))
    if replace:
        files.set_loose(listed - known, None)
    elif strays := len(listed - known):
        result.warnings.append(
            f"Stored files that this backup does not know: {strays:,}. No withdrawal can erase them. Unless another "
            "site uses this storage, restore again with --replace, which deletes them."
        )


def _settle_files(archive: Archive, added: set[str]) -> None:
    for name in schema.stored_files(_current()).intersection(archive.names(FILES)):
        if name not in added or not default_storage.exists(name):
            _mend(archive, name)
    files.finish_deleting()


def restore(archive: Archive, *, replace: bool = False, progress: Progress = lambda stage: None) -> Restored:
    """The site's database must be migrated. It may be of another kind than the backup was made of."""
    result, tables = Restored(), _tables_of(archive)
    _check_site(replace)
    new = [name for name in archive.names(FILES) if not default_storage.exists(name)]
    _check_room(archive, new)
    listed = files.all_stored()
    withdrawals = [*withdrawal.noted(), *map(withdrawal.Withdrawn._make, archive.manifest.withdrawals)]
    progress(f"Copying {len(new):,} files")
    with _files_added(archive, new), database.alone():
        _check_site(replace)
        withdrawals += withdrawal.recorded()
        _replace_database(archive, tables, progress)
        _find_strays(listed, replace, result)
        result.withdrawn = withdrawal.repeat({each.code: each for each in withdrawals}.values())
        erase_expired_ids()
        if lost := _forget_files(archive.manifest.missing):
            result.warnings.append(
                f"Stored files that the backup lacks: {lost:,}. Their clips are not shown."
            )
        scrub_on_commit()
    progress("Checking the stored files")
    with _noting(result, "take the backup's secret and translations"):
        _take_secret(archive, result)
        _take_translations(archive)
    with _noting(result, "bring the stored files into line"):
        for each in {*withdrawals, *withdrawal.recorded()}:
            withdrawal.note(each)
        _settle_files(archive, set(new))
    return result
