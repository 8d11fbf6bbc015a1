"""Two web processes and two workers on PostgreSQL, Redis and S3, sharing no disk: the main job, then faults."""

import csv
import json
import re
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import redis

from benchmarks.harness.fleet import JOB_TABLES, Fleet, Machine
from benchmarks.harness.services import production
from benchmarks.harness.site import Visitor, wait_for
from humanness_site.cli import bot_api
from tests import making
from tests.bots.sandbox.building import need_sandbox
from tests.humanness_site.backends.crowd import Crowd, jobs, seconds_of, study, wait_for_clips

RESEARCHER = """
import django; django.setup()
from accounts.credentials import new_key
from accounts.models import User
from studies.models import Study
user = User.objects.create_user("ada")
Study.objects.get(slug="cup").members.create(user=user, role="researcher")
print(new_key(user, "tests"))
"""


@pytest.fixture(scope="module")
def running_fleet(tmp_path_factory, postgres, redis_server, s3):
    with Fleet(tmp_path_factory.mktemp("fleet"), production(postgres, redis_server, s3)) as fleet:
        for _ in range(2):
            fleet.add_web()
            fleet.add_worker("--queues", "clips,matches")
        fleet.wait_until_ready()
        yield fleet


@pytest.fixture
def fleet(running_fleet, s3):
    """After each test, every process is alive, and nothing is left on a machine or in the bucket."""
    yield running_fleet
    site = running_fleet.operator
    wait_for(running_fleet.is_idle, "every job to end", 240)
    wait_for(lambda: not running_fleet.leftovers(), "engines and their files to go")
    for machine in (*running_fleet.webs, *running_fleet.workers):
        assert machine.process.poll() is None
        assert [path for path in machine.data.rglob("*") if path.is_file()] == []
    bucket = re.search(r"@(\w+)", site.environment["HUMANNESS_STORAGE_URL"])[1]
    stored = {each["Key"] for each in s3.client().list_objects_v2(Bucket=bucket).get("Contents", [])}
    named = site.rows(
        "SELECT replay FROM clips_match UNION SELECT video FROM clips_clip "
        "UNION SELECT video FROM clips_audition UNION SELECT journal FROM clips_audition "
        "UNION SELECT file FROM studies_build"
    )
    assert stored == {f"files/{name}" for (name,) in named if name}


@pytest.fixture(scope="module")
def recorded(running_fleet):
    """A study with three clips."""
    running_fleet.operator.open_study("three", study(bots=3))
    wait_for_clips(running_fleet.operator, "three", 3)
    return "three"


@pytest.fixture
def crowd(fleet, recorded):
    """Judges of a study that has no votes, and whose clips need not be waited for."""
    site = fleet.operator
    site.rows("DELETE FROM judging_ballot")
    site.rows("UPDATE clips_clip SET votes = 0, load = 0, seconds = 0.25")
    return Crowd(fleet.webs, recorded, 16)


def fetch(url):
    with urllib.request.urlopen(url, timeout=60) as answer:
        return answer.read()


def first_video(web, slug):
    return web.url + json.loads(Visitor(web, slug).post("judge/deal"))["ballots"][0]["video"]


def make_overdue(site, state):
    """In place of waiting for a lease, or a message, to be given up."""
    for table in JOB_TABLES:
        site.rows(f"UPDATE {table} SET due = now() WHERE state = ?", state)


def busy_worker(fleet, is_busy):
    return wait_for(lambda: next(filter(is_busy, fleet.workers), None), "a worker to be at it")


@contextmanager
def down(server):
    server.kill()
    try:
        yield
    finally:
        server.start()


def test_the_main_job(fleet):
    site, (first, second) = fleet.operator, fleet.webs
    site.open_study("main", study(bots=3))
    wait_for_clips(site, "main", 3)
    assert jobs(site, "main", "match") == jobs(site, "main", "clip") == [("done", 1)] * 3
    crowd = Crowd(fleet.webs, "main", 6)
    link = json.loads(crowd.judges[0].post("judge/deal"))["ballots"][0]["video"]
    assert seconds_of(first.url + link) == seconds_of(second.url + link) == 1
    crowd.vote()
    crowd.check_stored(site, clips=3)

    def results(web, which):
        return json.loads(fetch(f"{web.url}/api/v1/studies/main/{which}"))

    wait_for(lambda: results(first, "standings")["crowd"]["votes"] == 18, "the standings")
    site.run("study", "publish", "main")
    board = results(first, "leaderboard")
    assert board == results(second, "leaderboard")
    assert [each["tpa"]["votes"] for each in board["entrants"]] == [12, 12, 12]
    assert b"casual" in fetch(f"{second.url}/s/main/leaderboard/1/")
    site.run("study", "export", "main", "out", "--videos", "--replays")
    with (site.folder / "out/votes.csv").open(encoding="utf-8-sig") as votes:
        assert sorted(row["verdict"] for row in csv.DictReader(votes)) == sorted(crowd.acknowledged.values())
    assert [len(list((site.folder / "out" / each).iterdir())) for each in ("videos", "replays")] == [3, 3]
    assert not any("Traceback" in each.log for each in (*fleet.webs, *fleet.workers))


def test_an_uploaded_bot_waits_for_a_worker_of_its_own(fleet, tmp_path):
    need_sandbox()
    site = fleet.operator
    site.open_study(
        "cup", 'game = "duel-v1"\nclips.seconds = 1\nmatches.per_pair = 0\nmatches.max_per_pair = 0'
    )
    environment = site.environment | {"DJANGO_SETTINGS_MODULE": "humanness.settings"}
    key = subprocess.check_output([sys.executable, "-c", RESEARCHER], env=environment, text=True)
    first, second = (bot_api.Site(web.url, key) for web in fleet.webs)
    code = "class Bot:\n def __init__(self, info): pass\n def act(self, seen): return {}"
    build = first.upload("cup", making.build_zip(code=code))
    with redis.Redis.from_url(environment["HUMANNESS_BROKER_URL"]) as broker:
        assert broker.llen("builds") == 1
    builder = Machine(tmp_path, fleet.environment)
    try:
        builder.start("worker", 0, "--queues", "builds")
        wait_for(builder.has_engines, "the build check, on that worker")
        assert second.wait(build, print)["state"] == "accepted"
    finally:
        assert builder.stop() == 0
    assert builder.leftovers() == []


def test_workers_are_killed_mid_match_and_mid_encode(fleet):
    site = fleet.operator
    site.open_study("killed", study(match_seconds=20, clip_seconds=6))

    def kill(worker, table):
        worker.kill()
        wait_for(lambda: not worker.leftovers(), "its engines and files to go")
        assert jobs(site, "killed", table) == [("running", 1)]
        assert not json.loads(Visitor(fleet.webs[0], "killed").post("judge/deal"))["ballots"]
        make_overdue(site, "running")

    killed = []
    try:
        killed.append(busy_worker(fleet, lambda worker: worker.has_engines()))
        kill(killed[0], "match")
        killed.append(
            busy_worker(fleet, lambda each: each.has_engines() and any(each.scratch.glob("*/*.mp4")))
        )
        kill(killed[1], "clip")
    finally:
        for worker in killed:
            worker.start_again()
    wait_for_clips(site, "killed", 1)
    assert jobs(site, "killed", "match") == jobs(site, "killed", "clip") == [("done", 2)]
    assert seconds_of(first_video(fleet.webs[0], "killed")) == 6


def test_a_web_process_is_killed_during_voting(fleet, crowd):
    web = fleet.webs[0]
    crowd.vote(fault=down(SimpleNamespace(kill=web.kill, start=web.start_again)))
    crowd.check_stored(fleet.operator, clips=3)


def test_postgresql_crashes_during_voting(fleet, crowd, postgres):
    crowd.vote(fault=down(postgres))
    crowd.check_stored(fleet.operator, clips=3)


def waits(fleet):
    """How often a job has met an outage."""
    return sum(worker.log.count(" is waiting: ") for worker in fleet.workers)


def test_postgresql_crashes_during_a_match(fleet, postgres):
    site, before = fleet.operator, waits(fleet)
    site.open_study("no-database", study(match_seconds=15))
    busy_worker(fleet, lambda worker: worker.has_engines())
    with down(postgres):
        wait_for(lambda: waits(fleet) > before, "the job to meet the outage")
    wait_for_clips(site, "no-database", 1)
    assert jobs(site, "no-database", "match") == jobs(site, "no-database", "clip") == [("done", 1)]


def test_redis_is_restarted_and_forgets_every_message(fleet, crowd, redis_server):
    site = fleet.operator
    with down(redis_server):
        site.open_study("no-broker", study())
        crowd.vote()
        assert jobs(site, "no-broker", "match") == [("queued", 0)]
    assert crowd.unanswered == 0
    crowd.check_stored(site, clips=3)
    make_overdue(site, "queued")
    wait_for_clips(site, "no-broker", 1)
    assert jobs(site, "no-broker", "match") == jobs(site, "no-broker", "clip") == [("done", 1)]


def test_the_storage_fails(fleet, recorded, s3):
    site, before = fleet.operator, waits(fleet)
    link = first_video(fleet.webs[0], recorded)
    with down(s3):
        site.open_study("no-storage", study())
        with pytest.raises(urllib.error.HTTPError) as refusal:
            fetch(link)
        assert (refusal.value.code, refusal.value.headers["Cache-Control"]) == (503, "no-store")
        wait_for(lambda: waits(fleet) > before, "the job to meet the outage")
    wait_for_clips(site, "no-storage", 1)
    assert jobs(site, "no-storage", "match") == jobs(site, "no-storage", "clip") == [("done", 1)]
    assert seconds_of(link) == 1
