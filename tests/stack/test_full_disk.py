"""A site with nothing configured, whose database, queue, videos and scratch folders share a small disk."""

import errno
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.fleet import JOBS, Machine
from benchmarks.site import COMMAND, wait_for
from tests.conftest import need
from tests.stack.crowd import Crowd, jobs, seconds_of, study, wait_for_clips

MOUNT = 'mount -t tmpfs -o size=96m none "$0" && mkdir "$0/tmp" && echo mounted && read _'
QUERY = """
import json, sqlite3, sys
with sqlite3.connect(sys.argv[1], timeout=20) as database:
    print(json.dumps(database.execute(sys.argv[2], sys.argv[3:]).fetchall()))
"""


class SmallMachine(Machine):
    """Its disk is mounted in a namespace that `holder` keeps, so the mount cannot outlast the test."""

    def __init__(self, folder, holder):
        self._enter = (
            "nsenter",
            f"--target={holder}",
            "--user",
            "--mount",
            "--preserve-credentials",
            f"--wd={folder}",
        )
        places = {"HUMANNESS_DATA": f"{folder}/disk/data", "TMPDIR": f"{folder}/disk/tmp"}
        super().__init__(folder, places, (*self._enter, *COMMAND))
        self.data, self.scratch = folder / "disk/data", folder / "disk/tmp"
        self.disk = Path(f"/proc/{holder}/root{folder}/disk")  # as seen from outside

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

    @contextmanager
    def full(self):
        with (self.disk / "filler").open("wb", buffering=0) as filler:
            with pytest.raises(OSError) as refusal:
                while True:
                    filler.write(bytes(2**20))
            assert refusal.value.errno == errno.ENOSPC
        try:
            yield
        finally:
            (self.disk / "filler").unlink()


@pytest.fixture
def small(tmp_path):
    hint = "This needs unshare and nsenter, of util-linux, and a kernel that allows user namespaces."
    need(shutil.which("unshare") and shutil.which("nsenter"), hint)
    (tmp_path / "disk").mkdir()
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, tmp_path / "disk"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        need(holder.stdout.readline(), hint)
        machine = SmallMachine(tmp_path, holder.pid)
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
