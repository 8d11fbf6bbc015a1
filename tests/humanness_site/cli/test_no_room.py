"""Verbs that meet a full disk end with status 1 and the cause, wherever they were writing."""

import subprocess
from pathlib import Path

import pytest

from benchmarks.harness.site import COMMAND, Site
from tests.conftest import need
from tests.humanness_site.backends.test_full_disk import small_disk

VOTES = Path(__file__).parents[2] / "releases/0.1.0/votes.csv"
STUDY = 'game = "planets-v1"'


def assert_ends_with(done, cause):
    assert done.returncode == 1, done.stderr
    assert "Traceback" not in done.stderr and "Exception ignored" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith("humanness: ") and done.stderr.count(cause) == 1


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk") as disk:
        yield disk


@pytest.fixture
def site(tmp_path, disk):
    """The command sees the small disk as the folder `disk`, by its absolute path."""
    return Site(tmp_path, (*disk.enter, f"--wd={tmp_path}", *COMMAND))


@pytest.mark.parametrize(
    ("command", "unbuffered"), [("games", ""), ("games --json", ""), ("games --json", "1"), ("--help", "")]
)
def test_standard_output(command, unbuffered, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    need(Path("/dev/full").exists(), "This needs /dev/full.")
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *command.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert_ends_with(done, "cannot write the output: No space left on device.")


def test_a_report(site, disk):
    with disk.full():
        done = site.run("score", VOTES, "--report", site.folder / "disk/report.html", check=False)
    assert_ends_with(done, "No space left on device")


def test_an_export(site, disk):
    site.open_study("small", STUDY)
    with disk.full():
        done = site.run("study", "export", "small", site.folder / "disk/export", check=False)
    assert_ends_with(done, "No space left on device")


def test_a_new_bot_can_be_written_once_there_is_room(site, disk):
    command = ("bot", "new", site.folder / "disk/mine", "--game", "planets-v1")
    with disk.full():
        assert_ends_with(site.run(*command, check=False), "No space left on device")
    site.run(*command)
    assert "class Bot" in (disk.seen / "mine/bot.py").read_text()


def test_the_database(site, disk):
    site.environment["HUMANNESS_DATA"] = str(site.folder / "disk/data")
    site.run("user", "add", "ada")
    with disk.full():
        done = site.run("user", "add", "grace", check=False)
    assert_ends_with(done, "the disk of the data folder is full")
    site.run("user", "add", "grace")
