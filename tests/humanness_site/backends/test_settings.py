"""The three services' variables, and what an operator is told when one cannot work."""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.harness.services import free_port
from benchmarks.harness.site import Site
from humanness_site import environment
from humanness_site.backends import services

ROOT = Path(__file__).parents[3]
READERS = {
    "DATABASE_URL": lambda: services.database(Path("data")),
    "BROKER_URL": lambda: services.broker(Path("data")),
    "STORAGE_URL": services.storage,
}


@pytest.fixture
def read(monkeypatch):
    def read(name, url):
        monkeypatch.setenv(f"HUMANNESS_{name}", url)
        return READERS[name]()

    return read


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("DATABASE_URL", "mysql://me:hunter@db.example/site"),
        ("DATABASE_URL", "postgresql://me:hunter@db.example"),
        ("DATABASE_URL", "postgresql://me:hunter@db.example:port/site"),
        ("DATABASE_URL", "postgresql://me:12/hunter@db.example/site"),
        ("DATABASE_URL", "postgresql://me:12/a#hunter@db.example/site"),
        ("DATABASE_URL", "postgresql://me:hunter@[db.example/site"),
        ("DATABASE_URL", "postgresql://me:hunter@one:5432,two:port/site"),
        ("DATABASE_URL", "postgresql://me:hunter@db.example/site?ssl_mode=require"),
        ("DATABASE_URL", "postgresql://[db.example/site?password=hunter"),
        ("BROKER_URL", "redis://:hunter@queue.example/0?ssl_cert_reqs=required"),
        ("BROKER_URL", "rediss://:hunter@queue.example/0?ssl_cert_req=required"),
        ("BROKER_URL", "amqp://me:hunter@queue.example"),
        ("BROKER_URL", "redis://:hunter@queue.example/first"),
        ("BROKER_URL", "redis://:?hunter@queue.example/0"),
        ("BROKER_URL", "rediss://:hunter@queue.example/0?ssl_cert_reqs=none"),
        ("STORAGE_URL", "https://me:hunter@bucket"),
        ("STORAGE_URL", "s3://me:hunter/2@bucket"),
        ("STORAGE_URL", "s3://me:hunter@store.example:9000/bucket"),
        ("STORAGE_URL", "s3://hunter@bucket"),
        ("STORAGE_URL", "s3://me:hunter@bucket?endpoint=store.example"),
        ("STORAGE_URL", "s3://me:hunter@bucket?endpont=https://store.example"),
    ],
)
def test_a_bad_url_is_named_without_its_password(read, name, url):
    with pytest.raises(environment.SiteError, match=f"HUMANNESS_{name} must look like") as refusal:
        read(name, url)
    assert "hunter" not in str(refusal.value)


def test_what_the_urls_say(read):
    database = read("DATABASE_URL", "postgres://me:p%2Fw@db.example:6543/site?sslmode=verify-full")
    assert [database[key] for key in ("USER", "PASSWORD", "HOST", "PORT", "NAME")] == [
        "me",
        "p/w",
        "db.example",
        6543,
        "site",
    ]
    assert database["OPTIONS"]["sslmode"] == "verify-full"
    assert read("BROKER_URL", "rediss://queue.example")["broker_use_ssl"]["ssl_cert_reqs"] == "required"
    assert read("STORAGE_URL", "s3://bucket")["OPTIONS"] == {"bucket_name": "bucket"}
    assert read("STORAGE_URL", "s3://Me:p%2Fw+@bucket/a/b/?endpoint=https://store.example&region=auto")[
        "OPTIONS"
    ] == {
        "bucket_name": "bucket",
        "location": "a/b",
        "access_key": "Me",
        "secret_key": "p/w+",
        "endpoint_url": "https://store.example",
        "region_name": "auto",
    }


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("me:pw@one:5432,two:5433/site", ["me", "pw", "one,two", "5432,5433", "site"]),
        ("one,two:5433/site", ["", "", "one,two", ",5433", "site"]),
        (
            "[2001:db8::1]:5432,[2001:db8::2]:5433/site",
            ["", "", "2001:db8::1,2001:db8::2", "5432,5433", "site"],
        ),
        ("/site?host=one,two&port=1,2&user=me", ["me", "", "one,two", "1,2", "site"]),
        ("%2Fvar%2FRun?dbname=my%20site", ["", "", "/var/Run", "", "my site"]),
        ("me@home:p@s s:%@one/site?options=-c%20search_path=x", ["me@home", "p@s s:%", "one", "", "site"]),
    ],
)
def test_a_databases_url_is_read_as_libpq_documents(read, url, expected):
    database = read("DATABASE_URL", f"postgresql://{url}")
    assert [database[key] for key in ("USER", "PASSWORD", "HOST", "PORT", "NAME")] == expected


def test_a_sign_in_link_has_the_sites_address_or_names_the_setting(tmp_path):
    assert "set HUMANNESS_URL" in Site(tmp_path).run("user", "add", "ada").stderr
    done = Site(tmp_path, environment={"HUMANNESS_URL": "http://127.0.0.1:8123"}).run("user", "link", "ada")
    assert ("http://127.0.0.1:8123/account/link/" in done.stdout, done.stderr) == (True, "")


def test_a_missing_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "redis", None)
    with pytest.raises(environment.SiteError, match=r"needs the package redis.*'\.\[server\]'"):
        read("BROKER_URL", "redis://queue.example")


def test_machines_that_share_no_disk_must_be_given_the_key(read, tmp_path):
    read("DATABASE_URL", "postgresql://db.example/site")
    assert environment.secret_key(tmp_path)
    read("STORAGE_URL", "s3://bucket")
    with pytest.raises(environment.SiteError, match="set HUMANNESS_SECRET_KEY"):
        environment.secret_key(tmp_path)


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("DATABASE_URL", "postgresql://me:hunter@127.0.0.1:{}/site"),
        ("BROKER_URL", "redis://:hunter@127.0.0.1:{}/0"),
        ("STORAGE_URL", "s3://me:hunter@bucket?endpoint=http://127.0.0.1:{}&region=here"),
    ],
)
def test_a_service_out_of_reach_is_named(tmp_path, name, url):
    site = Site(tmp_path, environment={f"HUMANNESS_{name}": url.format(free_port())})
    done = site.run("serve", "--port", 0, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"HUMANNESS_{name}" in done.stderr
    assert "hunter" not in done.stderr


@pytest.mark.django_db
def test_an_unknown_queue_is_named():
    from humanness_site.worker import usable_queues

    assert usable_queues("clips, matches") == ["clips", "matches", "console"]
    assert usable_queues("matches") == ["matches"]
    with pytest.raises(environment.SiteError, match="there is no queue 'bots'"):
        usable_queues("clips,bots")


def test_djangos_deployment_checks_pass(tmp_path):
    site = Site(tmp_path, environment={"HUMANNESS_URL": "https://example.org"})
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    assert "no issues" in subprocess.check_output(command, env=site.environment, text=True)
