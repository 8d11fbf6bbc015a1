import errno
import json
import os
import shutil
import stat
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from accounts.codes import new_code
from accounts.credentials import new_key
from accounts.models import ApiKey, Attempt
from accounts.throttle import Limit
from clips.files import finish_deleting, store
from clips.leases import Interrupted, claim
from clips.models import Clip, Job, LooseFile, Match
from clips.scheduling import new_match
from humanness.scoring.errors import InputError
from humanness_site.upkeep import backup, schema
from humanness_site.upkeep.backup import back_up
from humanness_site.upkeep.rows import dump, load
from humanness_site.workflows import withdrawal
from judging.models import Ballot
from live import sharing
from live.models import Trial
from studies.models import FormerRecruit, Participant, Recruit, Study, Withdrawal
from tests import making
from tests.humanness_site.upkeep.looking import files, restored, rows


@pytest.fixture
def path(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups/site.zip"


def meanwhile(monkeypatch, step, change):
    """Have another connection make a change just after the backup's first such step."""
    real, changes = getattr(backup, step), [change]

    def run():
        try:
            changes.pop()()
        finally:
            connection.close()

    def stepping(*arguments):
        result = real(*arguments)
        if changes:
            with ThreadPoolExecutor(1) as other:
                other.submit(run).result()
        return result

    monkeypatch.setattr(backup, step, stepping)


def test_a_site_comes_back_as_it_was(world, path, settings):
    (translation := settings.DATA_FOLDER / "locale/pt_BR/LC_MESSAGES/django.po").parent.mkdir(parents=True)
    translation.write_text("# words")
    before, stored, secret = rows(), files(), settings.SECRET_KEY
    assert back_up(path).files == len(stored)
    assert path.stat().st_mode & 0o777 == 0o600

    newer = making.clip(world.study, "person", "casual")
    Ballot.objects.all().delete()
    default_storage.delete(world.own.video.name)
    (settings.MEDIA_ROOT / world.other.video.name).write_bytes(b"rotten 123")
    translation.unlink()
    settings.SECRET_KEY = "another"
    # As an upgrade that is to be taken back would leave it.
    MigrationRecorder(connection).record_applied("later", "0001_initial")
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE later_table (id integer)")
    with pytest.raises(InputError, match="--replace"):
        restored(path, replace=False)
    assert not restored(path).unfinished

    assert (rows(), files()) == (before, stored)
    assert schema.applied() == schema.known()
    assert "later_table" not in connection.introspection.table_names()
    assert translation.read_text() == "# words"
    assert (settings.DATA_FOLDER / "secret").read_text() == secret
    assert making.clip(world.study, "casual", "scripted").pk > newer.pk


def test_it_is_one_moment_and_holds_up_no_vote(world, path, monkeypatch):
    meanwhile(monkeypatch, "_write_table", lambda: making.vote(world.other, "neither"))
    back_up(path)
    assert Ballot.objects.count() == 3
    with zipfile.ZipFile(path) as archive:
        tables = json.loads(archive.read("manifest.json"))["tables"]
    assert (tables["judging.ballot"]["rows"], tables["studies.participant"]["rows"]) == (2, 2)


def test_it_holds_no_session_and_no_hash_of_an_address(world, path):
    Limit("joins", 1, timedelta(hours=1)).take("192.0.2.7")
    private = [making.signed_in(world.author).session.session_key, Limit("joins", 1, None)._key("192.0.2.7")]
    back_up(path)
    with zipfile.ZipFile(path) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"PANEL-1" in everything
    assert not [each for each in private if each.encode() in everything]


def test_a_full_disk_leaves_the_last_backup_and_no_draft(world, path, monkeypatch):
    back_up(path)
    last = path.read_bytes()

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(backup, "_write_file", full)
    with pytest.raises(OSError, match="No space"):
        back_up(path)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [last]


def test_it_can_go_to_a_share_that_cannot_sync_a_folder(world, path, monkeypatch):
    def sync(handle):
        if stat.S_ISDIR(os.fstat(handle).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", sync)
    assert back_up(path).files == len(files())


def test_it_replaces_no_other_file(path):
    path.write_text("my thesis")
    with pytest.raises(InputError, match="is not a backup"):
        back_up(path)
    assert path.read_text() == "my thesis"


def test_a_lost_video_is_reported_and_never_dealt(world, path):
    default_storage.delete(world.other.video.name)
    assert back_up(path).lost == [world.other.video.name]
    assert "lacks: 1" in restored(path).warnings[0]
    assert list(Clip.objects.filter(on_show=True)) == [world.own]


def assert_is_gone(world, code, private):
    assert not Participant.objects.filter(code=code).exists()
    assert not Recruit.objects.exists()
    assert FormerRecruit.objects.get().token_hash == world.player.token_hash
    assert list(Ballot.objects.values_list("verdict", flat=True)) == ["player1"]
    assert not private & files().keys()
    assert Withdrawal.objects.filter(code=code).count() == 1
    assert world.other.video.name in files()


@pytest.mark.parametrize("lost", ["the database", "the files"])
def test_withdrawals_since_are_repeated(world, path, settings, lost):
    back_up(path)
    code, private = world.player.code, {world.own.video.name, world.own.match.replay.name}
    withdrawal.withdraw(world.player)
    withdrawal.withdraw(making.participant(world.study))  # who joined after the backup
    made = sorted(withdrawal.recorded())
    if lost == "the database":
        call_command("flush", interactive=False)
    else:
        shutil.rmtree(settings.MEDIA_ROOT)
    assert restored(path).withdrawn == 1
    assert_is_gone(world, code, private)
    assert sorted(withdrawal.recorded()) == sorted(withdrawal.noted()) == made


def test_a_withdrawal_is_repeated_though_the_study_was_renamed(world, path):
    back_up(path)
    code, private = world.player.code, {world.own.video.name, world.own.match.replay.name}
    Study.objects.update(slug="renamed")
    withdrawal.withdraw(Participant.objects.get(code=code))
    assert restored(path).withdrawn == 1
    assert_is_gone(world, code, private)


def test_a_withdrawal_during_the_backup_holds_on_a_new_site(world, path, settings, monkeypatch):
    code, private = world.player.code, {world.own.video.name, world.own.match.replay.name}
    meanwhile(monkeypatch, "_write_file", lambda: withdrawal.withdraw(world.player))
    assert back_up(path).lost == []
    call_command("flush", interactive=False)
    shutil.rmtree(settings.MEDIA_ROOT)
    assert restored(path, replace=False).warnings == []
    assert_is_gone(world, code, private)


def test_what_has_lapsed_since_stays_so(world, path, settings, monkeypatch):
    new_key(world.author, "leaked")
    Recruit.objects.update(erase_at=timezone.now())
    running = [
        new_match(world.study, [world.player.entrant] * 2, "any", each) for each in ("scheduled", "live")
    ]
    lease, _ = (claim(Match, each.pk) for each in running)
    world.player.trials.create(number=2, state=Trial.State.PLAYING, seat=running[1].seats.first())
    back_up(path)
    ApiKey.objects.update(revoked_at=timezone.now())
    settings.SECRET_KEY = "another"
    monkeypatch.setenv("HUMANNESS_SECRET_KEY", "another")

    assert "unzip -p FILE secret" in restored(path).warnings[0]
    assert ApiKey.objects.get().revoked_at
    assert not Recruit.objects.exists()
    assert Participant.objects.get(pk=world.player.pk).token_hash != world.player.token_hash
    scheduled, live = (Match.objects.get(pk=each.pk) for each in running)
    assert (scheduled.state, scheduled.attempts, live.state) == (Job.State.QUEUED, 0, Job.State.FAILED)
    assert scheduled.due < timezone.now()
    assert world.player.trials.get(number=2).state == Trial.State.VOID
    with pytest.raises(Interrupted), lease.finishing():
        pass


def test_play_that_has_since_been_made_private_stays_so(world, path):
    sharing.answer(world.player, shares=True)
    back_up(path)
    sharing.answer(world.player, shares=False)
    restored(path)
    assert Participant.objects.get(pk=world.player.pk).shares_play is False
    assert list(Clip.objects.filter(on_show=True)) == [world.other]


def test_a_restore_that_is_stopped_at_its_last_step_loses_nothing(world, path, monkeypatch):
    back_up(path)
    withdrawal.withdraw(world.player)
    making.vote(making.clip(world.study, "person", "casual"), "both")
    before = rows(), files(), schema.applied()

    def failing():
        raise KeyboardInterrupt

    monkeypatch.setattr("humanness_site.upkeep.restore.erase_expired_ids", failing)
    with pytest.raises(KeyboardInterrupt):
        restored(path)
    assert (rows(), files(), schema.applied()) == before


def test_a_restore_that_is_killed_brings_back_no_file_of_someone_who_withdrew(world, path, monkeypatch):
    back_up(path)
    withdrawal.withdraw(world.player)
    before = files()
    with monkeypatch.context() as killed, pytest.raises(ZeroDivisionError):
        killed.setattr("humanness_site.upkeep.restore.erase_expired_ids", lambda: 1 / 0)
        killed.setattr("clips.files.discard", lambda names: None)
        restored(path)
    assert world.own.video.name in files()
    LooseFile.objects.update(due=timezone.now())
    finish_deleting()
    assert files() == before


def test_what_was_to_be_deleted_is_not_forgotten_and_what_a_restore_needs_is_kept(world, path):
    back_up(path)
    before = files()
    in_flight = store("videos", ".mp4", ContentFile(b"0"))
    Clip.objects.filter(pk=world.other.pk).update(video="")
    LooseFile.objects.create(name=world.other.video.name)  # given up while the storage was away
    restored(path)
    assert files().keys() == {*before, in_flight}
    LooseFile.objects.update(due=timezone.now())
    finish_deleting()
    assert files() == before


def test_files_that_are_newer_than_the_backup_of_a_lost_database_go_only_with_replace(world, path):
    back_up(path)
    default_storage.save("videos/not-ours.mp4", ContentFile(b"0"))
    before = files()
    newer = default_storage.save(f"videos/{new_code(26)}.mp4", ContentFile(b"0"))
    call_command("flush", interactive=False)
    assert "does not know: 1." in restored(path, replace=False).warnings[0]
    finish_deleting()
    assert files().keys() == {*before, newer}
    assert restored(path).warnings == []
    assert files() == before


def test_a_replay_that_the_database_holds_comes_back(world, path):
    Match.objects.filter(pk=world.own.match_id).update(replay="", held_replay=bytes(range(256)))
    back_up(path)
    restored(path)
    assert Match.objects.get(pk=world.own.match_id).read_replay() == bytes(range(256))


def test_rows_are_streamed_both_ways(db, monkeypatch):
    monkeypatch.setattr("humanness_site.upkeep.rows._BATCH", 20)
    lines = (json.dumps([n, f"{n:064}", "2030-01-01T00:00:00+00:00"]).encode() for n in range(1, 5001))
    tracemalloc.start()
    try:
        load(Attempt, schema.columns(Attempt), lines)
        count = sum(batch.count(b"\n") for batch in dump(Attempt, ["id", "key", "expires_at"]))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 5000
    assert peak < 600_000  # all the rows would take over twice that


def test_every_table_that_is_left_out_exists():
    assert set(backup.LEFT_OUT) <= {model._meta.label_lower for model in apps.get_models()}
