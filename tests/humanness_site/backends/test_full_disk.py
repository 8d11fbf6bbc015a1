"""Small disks that fill: one under the whole of a site with nothing configured, and one under PostgreSQL."""

import errno
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from benchmarks.harness.fleet import JOBS, Machine
from benchmarks.harness.services import Postgres
from benchmarks.harness.site import COMMAND, wait_for
from tests.conftest import need
from tests.humanness_site.backends.crowd import Crowd, jobs, seconds_of, study, wait_for_clips

MOUNT = 'mount -t tmpfs -o size=96m none "$0" && echo mounted && read _'
QUERY = """
import json, sqlite3, sys
with sqlite3.connect(sys.argv[1], timeout=20) as database:
    print(json.dumps(database.execute(sys.argv[2], sys.argv[3:]).fetchall()))
"""


class SmallDisk:
    """Mounted in a namespace that `holder` keeps, so the mount cannot outlast the test."""

    def __init__(self, path, holder):
        self.enter = ("nsenter", f"--target={holder}", "--user", "--mount", "--preserve-credentials")
        self.seen = Path(f"/proc/{holder}/root{path}")  # from outside

    @contextmanager
    def full(self):
        with (self.seen / "filler").open("wb", buffering=0) as filler:
            with pytest.raises(OSError) as refusal:
                while True:
                    filler.write(bytes(2**20))
            assert refusal.value.errno == errno.ENOSPC
        try:
            yield
        finally:
            (self.seen / "filler").unlink()


@contextmanager
def small_disk(path):
    hint = "This needs unshare and nsenter, of util-linux, and a kernel that allows user namespaces."
    need(shutil.which("unshare") and shutil.which("nsenter"), hint)
    path.mkdir(parents=True)
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        need(holder.stdout.readline(), hint)
        yield SmallDisk(path, holder.pid)


class SmallMachine(Machine):
    def __init__(self, folder, disk):
        self._enter = (*disk.enter, f"--wd={folder}")
        places = {"HUMANNESS_DATA": f"{folder}/disk/data", "TMPDIR": f"{folder}/disk/tmp"}
        super().__init__(folder, places, (*self._enter, *COMMAND))
        self.data, self.scratch = folder / "disk/data", folder / "disk/tmp"
        self.disk, self.full = disk.seen, disk.full
        (self.disk / "tmp").mkdir()

    def rows(self, sql, *values):
        command = [
            *self._enter,
            sys.executable,
            "-IS",
            "-c",
            QUERY,
            self.data / "humanness.sqlite3",
            sql,
            *values,
        ]
        return [tuple(row) for row in json.loads(subprocess.check_output(command))]


@pytest.fixture
def small(tmp_path):
    with small_disk(tmp_path / "disk") as disk:
        machine = SmallMachine(tmp_path, disk)
        yield machine
        machine.stop()


def test_the_disk_fills_during_a_match_and_during_voting(small):
    small.start()
    small.open_study("full", study(match_seconds=15))
    wait_for(small.has_engines, "the match")
    with small.full():
        wait_for(lambda: " is waiting: " in small.log, "the job to meet the full disk")
    wait_for_clips(small, "full", 1)
    assert jobs(small, "full", "match") == jobs(small, "full", "clip") == [("done", 1)]

    wait_for(lambda: {state for state, *_ in small.rows(JOBS)} == {"done"}, "every job to end")
    crowd = Crowd([small], "full", 12)
    link = json.loads(crowd.judges[0].post("judge/deal"))["ballots"][0]["video"]
    small.rows("UPDATE clips_clip SET seconds = 0.25")
    small.rows("PRAGMA wal_checkpoint(TRUNCATE)")  # or SQLite would have room left within its log

    crowd.vote(fault=small.full())
    with small.full():
        assert seconds_of(small.url + link) == 1
    crowd.check_stored(small, clips=1)
    assert small.rows("PRAGMA integrity_check") == [("ok",)]
    assert small.stop() == 0
    assert small.leftovers() == list(small.disk.glob("tmp/humanness-*")) == []
    stored = {str(path.relative_to(small.disk / "data/files")) for path in small.disk.glob("data/files/*/*")}
    named = small.rows("SELECT replay FROM clips_match UNION SELECT video FROM clips_clip")
    assert stored == {name for (name,) in named}


@pytest.fixture
def cramped(tmp_path):
    """A site, its PostgreSQL, and the disk that holds nothing but that server's data."""
    need(Postgres.available(), Postgres.HINT)
    with small_disk(tmp_path / "postgres/data") as disk:
        not_root = (*disk.enter, "unshare", "--map-user=1", "--map-group=1")
        with Postgres(tmp_path, "wal_recycle=off", through=not_root) as server:
            site = Machine(tmp_path / "site", {"HUMANNESS_DATABASE_URL": server.new_url()})
            yield site, server, disk
            site.stop()


def test_the_disk_of_postgresql_fills_during_voting(cramped):
    site, server, disk = cramped
    site.start()
    site.open_study("full", study())
    wait_for_clips(site, "full", 1)
    site.rows("UPDATE clips_clip SET seconds = 0.25")
    # So that each ballot needs a page of its own.
    site.rows("ALTER TABLE judging_ballot SET (fillfactor = 10), ADD padding text DEFAULT repeat('x', 900)")

    @contextmanager
    def no_room_for_its_log():
        """Which stops the server, until its operator makes room and starts it."""
        with disk.full():
            with pytest.raises(psycopg.OperationalError):
                for _ in range(10):
                    site.rows("SELECT pg_switch_wal(), txid_current()")
            yield
        server.kill()
        server.start()

    log = server.folder.with_suffix(".log")
    for fault, said in ((disk.full, "ERROR:  could not extend file"), (no_room_for_its_log, "PANIC:  ")):
        site.rows("TRUNCATE judging_ballot CASCADE")
        site.rows("UPDATE clips_clip SET votes = 0, load = 0")
        crowd = Crowd([site], "full", 5)
        crowd.vote(fault=fault())
        crowd.check_stored(site, clips=1)
        assert any(said in line and "No space left" in line for line in log.read_text().splitlines())
