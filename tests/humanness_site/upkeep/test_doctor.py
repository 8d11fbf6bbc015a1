import json
import socket
import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from benchmarks.harness.site import Site
from clips.leases import claim
from clips.models import Match
from clips.scheduling import new_match
from humanness_site.upkeep import checks, doctor


def examined(site):
    done = site.run("doctor", "--json", check=False)
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["ok"] else 1)
    assert "Traceback" not in done.stderr
    assert all(each["advice"] for each in report["checks"] if each["status"] in ("warning", "failure"))
    return {each["name"]: each for each in report["checks"]}


def test_a_running_site_is_well(site):
    site.start()
    found = examined(site)
    del found["udp"], found["sandbox"], found["disk"]  # these depend on the machine
    assert {name: each["status"] for name, each in found.items()} == dict.fromkeys(
        (
            "database",
            "migrations",
            "broker",
            "storage",
            "secret",
            "url",
            "mail",
            "jobs",
            "engine",
            "games",
            "encoder",
        ),
        "ok",
    )
    assert not list(site.data.glob("files/doctor/*"))


def test_services_that_refuse_are_reported(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        where = f"127.0.0.1:{closed.getsockname()[1]}"
        environment = {
            "HUMANNESS_DATABASE_URL": f"postgresql://me:hunter2@{where}/site",
            "HUMANNESS_BROKER_URL": f"redis://:hunter2@{where}/0",
            "HUMANNESS_STORAGE_URL": f"s3://key:hunter2@bucket?endpoint=http://{where}&region=us-east-1",
            "HUMANNESS_MAIL_URL": f"smtp://me:hunter2@{where}/site@example.org",
            "HUMANNESS_SECRET_KEY": "guessable",
            "HUMANNESS_URL": "http://humanness.example.org",
        }
        found = examined(Site(tmp_path, environment=environment))
    statuses = {name: each["status"] for name, each in found.items()}
    assert [statuses[name] for name in ("database", "broker", "storage", "secret", "mail")] == ["failure"] * 5
    assert [statuses[name] for name in ("migrations", "jobs", "url")] == ["skipped", "skipped", "warning"]
    assert "refused" in found["database"]["detail"]
    assert "hunter2" not in json.dumps(found)


def test_a_bad_setting_is_reported(tmp_path):
    found = examined(Site(tmp_path, environment={"HUMANNESS_URL": "example.org"}))
    assert "HUMANNESS_URL must look like" in found["settings"]["detail"]


def test_a_check_that_hangs_holds_up_no_other(monkeypatch):
    def database():
        over.wait()

    over = threading.Event()
    monkeypatch.setattr(
        doctor, "CHECKS", [doctor.Check(database, "Mend it.", 0.01), doctor.Check(checks.url, "")]
    )
    found = dict(doctor.examine())
    over.set()
    assert found["database"] == checks.Finding("failure", "No answer in 0.2 s.", "Mend it.")
    assert found["url"].status == "ok"


def test_jobs_that_nobody_takes(world, monkeypatch):
    monkeypatch.setattr(checks, "WATCH_SECONDS", 0)
    assert "No worker" in checks.jobs().detail
    pair = [world.study.entrants.get(name=name) for name in ("casual", "scripted", "mine")]
    plain, uploaded = (new_match(world.study, pair[n : n + 2], "any", Match.Origin.SCHEDULED) for n in (0, 1))
    Match.objects.update(created_at=timezone.now() - timedelta(minutes=5))
    found = checks.jobs()
    assert (found.status, found.advice.rpartition(" ")[2]) == ("failure", "matches,builds")
    claim(Match, plain.pk)
    found = checks.jobs()
    assert (found.status, found.advice.rpartition(" ")[2]) == ("warning", "builds")
    claim(Match, uploaded.pk)
    assert checks.jobs().status == "ok"


def test_a_database_of_a_later_release(db):
    MigrationRecorder.Migration.objects.create(app="clips", name="9999_future")
    found = checks.migrations()
    assert (found.status, "clips.9999_future" in found.detail) == ("failure", True)


@pytest.mark.parametrize(("free", "status"), [(10**8, "failure"), (10**9, "warning"), (10**10, "ok")])
def test_disk_space(monkeypatch, free, status):
    monkeypatch.setattr(checks.shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    assert checks.disk().status == status
