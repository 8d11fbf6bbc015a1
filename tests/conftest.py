import os

import pytest

from benchmarks.site import Site, chromium, find_chromium

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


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


@pytest.fixture
def site(tmp_path):
    """A data folder and the command. Call `start` for the server."""
    site = Site(tmp_path)
    yield site
    site.stop()
