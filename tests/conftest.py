import os
from urllib.parse import urlsplit

import pytest
from django.conf import settings

from benchmarks.harness.services import S3, Postgres, Redis
from benchmarks.harness.site import Site, chromium, find_chromium

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
ON_POSTGRESQL = os.environ.get("TEST_DATABASE") == "postgresql"
ON_REQUEST = ("recordings", "torch", "unpinned")


def uses_database(item):
    return item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)


def pytest_collection_modifyitems(config, items):
    """Leaves out the tests that run on request and, with TEST_DATABASE=postgresql, those that use no database."""

    def is_wanted(item):
        if any(item.get_closest_marker(name) for name in ON_REQUEST if name not in config.option.markexpr):
            return False
        return not ON_POSTGRESQL or (uses_database(item) and not item.get_closest_marker("sqlite_only"))

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(tmp_path_factory):
    """Each of xdist's processes has a data folder, or a server, of its own."""
    if not ON_POSTGRESQL:
        yield
        return
    need(Postgres.available(), Postgres.HINT)
    with Postgres(tmp_path_factory.mktemp("server"), "fsync=off") as server:
        url = urlsplit(server.new_url())
        settings.DATABASES["default"].update(
            USER=url.username, PASSWORD=url.password, PORT=url.port, NAME=url.path[1:]
        )
        yield


@pytest.fixture(scope="module", autouse=True)
def opened_games():
    """A game folder stays known to the process that opened it, and no file of tests may know those of another."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("humanness.arena.games._registered", {})
        yield


@pytest.fixture(autouse=True)
def added_games(request, monkeypatch):
    """They are in the database, so a test without one knows none, and no test knows those of another."""
    monkeypatch.setattr("studies.games._known", {})
    if not uses_database(request.node):
        monkeypatch.setattr("humanness.arena.games._resolvers", [])


def need(found, how_to_get):
    """Skips where an outside program is missing, except in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(how_to_get)
    return found


@pytest.fixture(scope="module")
def browser():
    need(
        find_chromium(),
        "Chromium is not on PATH. Install it: apt-get install chromium, or brew install chromium",
    )
    with chromium() as running:
        yield running


def _running(kind, tmp_path_factory):
    need(kind.available(), kind.HINT)
    with kind(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    yield from _running(Postgres, tmp_path_factory)


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    yield from _running(Redis, tmp_path_factory)


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    yield from _running(S3, tmp_path_factory)


@pytest.fixture
def site(tmp_path):
    """A data folder and the command. Call `start` for the server."""
    site = Site(tmp_path)
    yield site
    site.stop()
