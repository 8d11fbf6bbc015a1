import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route
from starlette.testclient import TestClient

from humanness_site.backends import services
from humanness_site.web.downloads import handing_over
from tests import jobs, making

GREEDY = """
from types import SimpleNamespace
from unittest.mock import patch
import django
django.setup()
from humanness_site.jobs import child
with patch("clips.models.ConsoleJob"), patch("humanness_site.jobs.kinds.perform", lambda *_: len(bytes(3 * 10**9))):
    child.run(SimpleNamespace(send=print), {"pk": 1, "memory": 2 * 10**9}, b"")
"""


@pytest.mark.django_db
def test_a_result_is_downloaded_from_a_bucket(s3, settings, monkeypatch):
    monkeypatch.setenv("HUMANNESS_STORAGE_URL", s3.new_url())
    settings.STORAGES = {**settings.STORAGES, "default": services.storage()}
    owner = making.signed_in(making.user("owner", making.study(), "organiser"))
    job = jobs.done(owner, owner.post("/console/s/test/data/", {"do": "export"}, follow=True)).context["job"]
    # The view answers here, since another thread could not see the test's transaction.
    page = owner.get(job.get_absolute_url() + "file")
    route = Route("/", handing_over(Response(page.content, page.status_code, dict(page.headers))))
    web = TestClient(Starlette(routes=[route]))

    whole = web.get("/")
    assert "test/votes.csv" in zipfile.ZipFile(io.BytesIO(whole.content)).namelist()
    assert int(whole.headers["Content-Length"]) == job.size and "X-Stored-File" not in whole.headers
    assert whole.headers["Content-Disposition"] == 'attachment; filename="test.zip"'
    rest = web.get("/", headers={"Range": "bytes=100-"})
    assert (rest.status_code, rest.content) == (206, whole.content[100:])
    default_storage.delete(job.file.name)
    assert "no longer kept" in web.get("/").text


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_job_that_wants_too_much_memory_is_refused_with_that_cause(tmp_path):
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "humanness.settings",
        "HUMANNESS_DATA": str(tmp_path),
    }
    done = subprocess.run([sys.executable, "-c", GREEDY], env=environment, capture_output=True, text=True)
    assert "'refused'" in done.stdout and "more than the 2.0 GB of memory" in done.stdout, done.stderr


@pytest.mark.skipif(not Path("/proc/self/autogroup").exists(), reason="the kernel does not group by session")
def test_a_job_keeps_its_workers_niceness_in_a_session_of_its_own():
    code = (
        "import os; from humanness_site.jobs import child; os.nice(10); child._give_way(); print(os.nice(0))"
    )
    code += "; print(open('/proc/self/autogroup').read().split()[-1])"
    own, group = subprocess.check_output([sys.executable, "-c", code], start_new_session=True).split()
    assert own == group != b"0"
