"""A Python whose SQLite is too old for `RETURNING`, though not for Django."""

import json
import sys

import pytest

from benchmarks.harness.site import Site
from humanness_site.cli.startup import require_sqlite
from humanness_site.environment import SiteError

WITH_OLD_SQLITE = """
import sqlite3
from humanness_site.cli.main import main
sqlite3.sqlite_version, sqlite3.sqlite_version_info = "3.34.1", (3, 34, 1)
main()
"""
CAUSE = "this Python has SQLite 3.34.1, and the site needs 3.35 or later."


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path, (sys.executable, "-c", WITH_OLD_SQLITE))


def test_it_is_named_before_anything_is_stored(site):
    done = site.run("user", "add", "ada", check=False)
    assert (done.returncode, CAUSE in done.stderr, site.data.exists()) == (2, True, False)


def test_doctor_names_it_and_goes_on(site):
    done = site.run("doctor", "--json", check=False)
    found = {each["name"]: each for each in json.loads(done.stdout)["checks"]}
    assert (done.returncode, found["sqlite"]["status"], found["encoder"]["status"]) == (1, "failure", "ok")
    assert found["sqlite"]["detail"].startswith(CAUSE)


def test_it_does_not_matter_from_3_35_on_or_with_postgresql(monkeypatch):
    monkeypatch.delenv("HUMANNESS_DATABASE_URL", raising=False)
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 35, 0))
    require_sqlite()
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(SiteError):
        require_sqlite()
    monkeypatch.setenv("HUMANNESS_DATABASE_URL", "postgresql://127.0.0.1/site")
    require_sqlite()
