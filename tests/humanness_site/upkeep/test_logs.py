import logging

import httpx2
import pytest
from celery import Celery

from benchmarks.harness.site import Site, wait_for
from humanness_site.upkeep import logs
from tests import making

PROLIFIC = "5f3a9c0e1b2d4e6f7a8b9c0d"
CODES = '{ finished = "A", no_consent = "B", failed_checks = "C", unsuitable_device = "D" }'
PAID = making.study_text(f'recruitment = {{ panel = "prolific", codes = {CODES} }}', slug="paid")
# What a request may trip over, added to a real site. Each error quotes what it was given.
FAULTY_SITE = """
import threading
from django.db import connection
from django.urls import path
from humanness_site.web.urls import urlpatterns
from studies import recruits
from studies.models import Study

def link(request):
    raise RuntimeError(f"{request.GET['who']} from {request.META['REMOTE_ADDR']}: {request.build_absolute_uri()}")

def cookie(request):
    raise KeyError(recruits.remembered(request, Study.objects.get()).panel_id)

def twice(request):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TEMPORARY TABLE ids (id text UNIQUE)")
        cursor.execute("INSERT INTO ids VALUES (%s), (%s)", [request.body.decode()] * 2)

def thread(request):
    threading.Thread(target=int, args=[request.META["REMOTE_ADDR"]]).start()
    raise RuntimeError("an error at a private address")

urlpatterns = [
    *(path(f"s/paid/{view.__name__}", view) for view in (link, cookie, twice)),
    path("account/link/<int:user>/<token>/", lambda request, **_: thread(request)),
    *urlpatterns,
]
twice.csrf_exempt = True
"""


@pytest.mark.parametrize(
    ("line", "private"),
    [
        ("from ('203.0.113.9', 5123).", "203.0.113"),
        ("from 2001:db8::7:8080: reset", "db8"),
        ("from [2001:db8:1:2:3:4:5:6]:443", "db8"),
        ("from 2001:db8:1:2:3:4:5:6:443", "db8"),
        ("from ::ffff:203.0.113.9", "203"),
        ("Cannot connect to redis://:p@ss:w0rd@broker:6379/0: refused", "ss:w0rd"),
        ("password=hunter2 dbname=site", "hunter2"),
        ("GET /s/a/?PROLIFIC_PID=anything&SESSION_ID=more", "more"),
        ("Internal Server Error: /account/link/1/cxyz12-ab12/", "cxyz12"),
        (f"no participant {PROLIFIC}.", PROLIFIC),
        (f"no participant {PROLIFIC.upper()}.", PROLIFIC.upper()),
        ("key hum_abcdefghjkmnpqrstvwxyzabcdefghjkmnpqrstv", "abcdefgh"),
        ("code 2a4c-6e8g-0j2m-4p6r", "6e8g"),
        ("refused: {'ann@example.org': (550, b'no')}", "ann@"),
        ("violates check\nDETAIL:  Failing row contains (1, first\nsecond).\n\nThe above", "second"),
        ('psycopg.errors.InvalidTextRepresentation: invalid input syntax for type bigint: "who"', "who"),
        ("ValueError: Field 'id' expected a number but got 'who'.", "who"),
    ],
)
def test_what_is_private_goes(line, private):
    assert private in line
    assert private not in logs.scrub(line)


def test_what_an_operator_needs_stays():
    text = """2026-12-25 09:23:14,120 ERROR django.request: Internal Server Error: /s/demo/judge/
  File "/opt/humanness/lib/python3.11/site-packages/django/db/backends/utils.py", line 105, in _execute
    return frames[::2] if std::isnan else None
AttributeError: 'NoneType' object has no attribute 'transparency'
Match 12 will be tried again: the replay was recorded by vizdoom 1.3.2"""
    assert logs.scrub(text) == text


@pytest.mark.parametrize("piece", ["a", "a.", "a@", "://", "1:", "?a", "\nDETAIL:", "abcd-", "input_value="])
def test_a_long_line_is_cut_to_a_length_that_no_pattern_can_choke_on(piece):
    assert len(logs.scrub(piece * 10**5)) <= 2 * logs.LONGEST


def test_a_message_that_cannot_be_formatted_shows_no_argument(capsys):
    logs.Scrubbing().handle(logging.makeLogRecord({"msg": "%d", "args": ("203.0.113.9",)}))
    written = capsys.readouterr().err
    assert "could not be logged" in written
    assert "203.0" not in written


def test_a_real_site_that_fails(tmp_path, postgres, redis_server):
    (tmp_path / "faulty_urls.py").write_text(FAULTY_SITE)
    (tmp_path / "faulty.py").write_text("from humanness.settings import *\nROOT_URLCONF = 'faulty_urls'")
    services = {"HUMANNESS_DATABASE_URL": postgres.new_url(), "HUMANNESS_BROKER_URL": redis_server.new_url()}
    site = Site(
        tmp_path, environment=services | {"DJANGO_SETTINGS_MODULE": "faulty", "PYTHONPATH": str(tmp_path)}
    )
    (tmp_path / "paid.toml").write_text(PAID)
    site.run("study", "create", "paid.toml")
    site.rows("UPDATE studies_study SET state = 'open'")
    worker = Site(tmp_path / "worker", environment=services | {"HUMANNESS_SECRET_KEY": "k" * 50})
    try:
        worker.launch("worker", 0, "--queues", "clips")
        site.start("serve", 0, "--no-worker")
        with httpx2.Client(
            base_url=site.url, headers={"X-Forwarded-For": "203.0.113.9"}, trust_env=False
        ) as web:
            assert web.get("/s/paid/?PROLIFIC_PID=Worker+Seven").status_code == 302
            for address in ("/s/paid/link?who=Zo%C3%AB-17", "/s/paid/cookie", "/account/link/1/one-time/"):
                assert web.get(address).status_code == 500
            assert web.post("/s/paid/twice", content="Somebody Else").status_code == 500
        wait_for(lambda: "Nothing caught this" in site.log, "the thread's traceback")
        worker.wait_until_ready()
        with Celery(broker=services["HUMANNESS_BROKER_URL"], set_as_current=False) as sender:
            sender.send_task("clips.draw_clip", [f"203.0.113.9 {PROLIFIC}"], queue="clips")
            sender.send_task("unknown", [services["HUMANNESS_BROKER_URL"], PROLIFIC], queue="clips")
        wait_for(lambda: "unregistered task" in worker.log and "raised" in worker.log, "Celery's complaints")
    finally:
        site.stop()
        worker.stop()
    for cause in (
        "RuntimeError: [hidden] from [address]",
        "KeyError: '[hidden]'",
        "violates unique constraint",
    ):
        assert cause in site.log
    private = ["203.0.113", "Seven", "Zoë", "Zo%", "Somebody", "one-time", PROLIFIC, redis_server.password]
    assert [each for each in private if each in site.log + worker.log] == []


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("MAIL", "smtp://ann:{}@mail:587/site@example.org"),
        ("BROKER", "redis://:{}@broker/0"),
        ("STORAGE", "s3://key:{}@bucket?endpoint=http://storage:8333"),
    ],
)
def test_a_password_is_known_outside_its_url(monkeypatch, name, url):
    monkeypatch.setenv(f"HUMANNESS_{name}_URL", url.format("open%2Fses@me"))
    assert logs.without_secrets("refused open/ses@me") == "refused [hidden]"
