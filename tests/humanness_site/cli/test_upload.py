"""`humanness bot upload`, against a mock of the site's API."""

import email
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from typer.testing import CliRunner

from bots.builds import read_build, unpack_upload
from humanness_site.cli import bot_api
from humanness_site.cli.main import app
from tests import making
from tests.bots.sandbox.building import write_bot


def build(state, cause=""):
    about = {
        "id": "b7",
        "study": "cup",
        "name": "Test",
        "hash": "0",
        "url": "https://site.example/builds/b7/",
    }
    return about | {"state": state, "cause": cause}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.heard.append((f"{self.command} {self.path}", self.headers, body))
        status, reply = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(reply.encode() if isinstance(reply, str) else json.dumps(reply).encode())

    do_GET = do_POST = answer

    def log_message(self, *words):
        pass


@pytest.fixture
def mock():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.replies = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def upload(mock, tmp_path):
    write_bot(tmp_path)

    def run(replies, *words):
        mock.replies += replies
        settings = {"HUMANNESS_URL": f"http://127.0.0.1:{mock.server_port}/", "HUMANNESS_API_KEY": "k3y"}
        words = ["bot", "upload", str(tmp_path), "--study", "cup", *words]
        return CliRunner().invoke(app, words, env=settings | {"no_proxy": "*"})

    return run


def test_it_uploads_and_waits_through_a_restart(upload, mock, tmp_path):
    done = upload([(201, build("checking")), (502, "down"), (200, build("accepted"))], "--json")
    assert (done.exit_code, json.loads(done.stdout)) == (0, build("accepted"))
    lines = [line for line, _, _ in mock.heard]
    assert lines == ["POST /api/v1/studies/cup/builds", *["GET /api/v1/builds/b7"] * 2]
    assert {headers["Authorization"] for _, headers, _ in mock.heard} == {"Bearer k3y"}
    _, headers, body = mock.heard[0]
    (part,) = email.message_from_bytes(
        f"Content-Type: {headers['Content-Type']}\n\n".encode() + body
    ).get_payload()
    assert part.get_param("name", header="Content-Disposition") == "file"
    assert unpack_upload(part.get_payload(decode=True)) == read_build(tmp_path)


def test_a_rejected_build_shows_its_page_cause_and_log(upload):
    done = upload([(200, build("rejected", "KeyError\x1b[2J")), (200, {"log": "last words"})])
    assert done.exit_code == 1 and build("")["url"] in done.stdout
    assert "KeyError" in done.stderr and "last words" in done.stderr and "\x1b" not in done.stderr


def test_a_late_upload_fails_with_the_reason_that_the_site_gives(upload, db):
    study = making.study("entries.deadline = 2021-03-01T23:59:00+01:00", slug="cup")
    sent = {"file": SimpleUploadedFile("build.zip", making.build_zip())}
    late = making.signed_in(making.user("ada", study)).post("/api/v1/studies/cup/builds", sent)
    done = upload([(late.status_code, late.json())])
    assert (done.exit_code, done.stdout) == (2, "") and not study.entrants.exclude(build=None).exists()
    assert "The deadline for entries passed on 1 March 2021, 22:59 UTC." in " ".join(done.stderr.split())


def test_the_wait_has_a_bound(upload, monkeypatch):
    monkeypatch.setattr(bot_api, "WAIT", 0)
    done = upload([(201, build("checking"))])
    assert done.exit_code == 1 and "not checked it yet" in done.stderr and build("")["url"] in done.stdout


@pytest.mark.parametrize(
    ("reply", "status", "cause"),
    [
        ((401, {"error": {"code": "key", "message": "That key was revoked."}}), 2, "That key was revoked."),
        ((503, {"error": {"code": "sandbox", "message": "No sandbox."}}), 1, "No sandbox."),
        ((413, "<html>"), 2, "answered 413"),
        ((200, "<html>"), 1, "does not answer as a Humanness site"),
        ((302, ""), 2, "redirects to /elsewhere"),
        ((307, ""), 2, "redirects to /elsewhere"),
    ],
)
def test_an_error_is_named_and_no_redirect_is_followed(upload, mock, reply, status, cause):
    done = upload([reply], "--json")
    assert (done.exit_code, done.stdout, len(mock.heard)) == (status, "", 1)
    assert cause in done.stderr and "k3y" not in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--url", "site"], "not a site's address"),
        (["--key", " "], "API key"),
        (["--key", "a\nb"], "API key"),
    ],
)
def test_bad_settings_send_nothing(upload, mock, words, cause):
    done = upload([], *words)
    assert done.exit_code == 2 and cause in done.stderr and not mock.heard


def test_a_bad_build_sends_nothing(upload, mock, tmp_path):
    (tmp_path / "bot.py").unlink()
    done = upload([])
    assert done.exit_code == 2 and "no bot.py" in done.stderr and not mock.heard
