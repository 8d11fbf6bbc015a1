"""A sender who stalls holds up nobody."""

import asyncio
import errno
import json
import socket
import urllib.request
from contextlib import ExitStack
from urllib.parse import urlsplit

from accounts.codes import digest
from benchmarks.harness.site import Visitor
from humanness_site.web import whole_bodies
from humanness_site.web.middleware import ASKING
from tests import making

PART = {"type": "http.request", "body": b"verdict=bo", "more_body": True}
REST = {"type": "http.request", "body": b"th"}


def send_in_parts(parts, length=12, path="/", allowed=True):
    """A part that is a number is a pause. Gives the bodies that each pool got, and what the sender was told."""
    coming, got, told = list(parts), [], []

    async def receive():
        while isinstance(part := coming.pop(0), float):
            await asyncio.sleep(part)
        return part

    def pool(name):
        async def page(scope, receive, send):
            if scope.get(ASKING):
                return await send({"type": "http.response.start", "status": 100 if allowed else 401})
            assert not coming
            body = (message := await receive())["body"]
            while message["more_body"]:
                body += (message := await receive())["body"]
            return got.append((name, body))

        return page

    async def send(message):
        told.append(message.get("status") or message["body"])

    scope = {"type": "http", "path": path, "headers": [(b"content-length", b"%d" % length)]}
    asyncio.run(whole_bodies.with_whole_bodies(pool("pages"), pool("uploads"))(scope, receive, send))
    return got, told


def test_a_page_gets_a_form_only_once_all_of_it_has_come():
    assert send_in_parts([PART, REST]) == ([("pages", b"verdict=both")], [])
    assert send_in_parts([PART, {"type": "http.disconnect"}]) == ([], [])


def test_a_body_that_stalls_is_ended(monkeypatch):
    monkeypatch.setattr(whole_bodies, "STALL_SECONDS", 0.05)
    got, (status, body) = send_in_parts([PART, 30.0, REST], path="/api/v1/x")
    assert (got, status, json.loads(body)["error"]["code"]) == ([], 408, "request_timeout")


def test_a_slow_but_steady_upload_arrives(monkeypatch):
    monkeypatch.setattr(whole_bodies, "STALL_SECONDS", 1)
    parts = [each for n in range(32) for each in (0.05, PART | {"body": bytes([n]) * 2**16})]
    whole = b"".join(part["body"] for part in parts[1::2])
    assert send_in_parts([*parts, {"type": "http.request"}], len(whole)) == ([("uploads", whole)], [])


def test_nothing_of_a_large_body_is_read_until_its_sender_is_known():
    assert send_in_parts([], 10**7, allowed=False) == ([], [401])


def test_a_full_disk_is_named(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(whole_bodies.SpooledTemporaryFile, "write", full)
    got, (status, body) = send_in_parts([PART, REST])
    assert (got, status) == ([], 507) and b"No space left" in body


def test_the_site_answers_past_200_stalled_posts(site):
    site.open_study("test", 'game = "duel-v1"\nbots = []\nmatches.per_pair = 0')
    site.run("user", "add", "ada", "--study", "test")
    key = "hum_made_up"
    site.rows(
        "INSERT INTO accounts_apikey (user_id, name, start, hash, created_at) VALUES (1, '', '', ?, '2026-01-01')",
        digest(key),
    )
    site.start("serve", 0, "--no-worker")
    address, judge = urlsplit(site.url), Visitor(site, "test")
    routes = ["/s/test/consent/", "/account/login/", "/api/v1/studies/test/builds", "/console/", "/nowhere"]
    with ExitStack() as stack:
        for n in range(200):
            connection = stack.enter_context(socket.create_connection((address.hostname, address.port)))
            headers = [
                f"POST {routes[n % 5]} HTTP/1.1",
                f"Host: {address.netloc}",
                f"Content-Length: {(500, 10**6, 10**7)[n % 3]}",
                "Content-Type: multipart/form-data; boundary=x",
                f"Cookie: humanness_csrf={judge.cookies['humanness_csrf']}",
                f"Authorization: Bearer {key}",
            ]
            connection.sendall("\r\n".join([*headers, "", "--x"]).encode())
        assert "go" in json.loads(judge.post("judge/deal"))
        assert "test" in Visitor(site, "test").get("")

        build = making.build_zip(code="class Bot: ...\n#" + "x" * 3_000_000)
        part = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.zip"\r\n\r\n'
        upload = urllib.request.Request(
            f"{site.url}/api/v1/studies/test/builds",
            part + build + b"\r\n--x--\r\n",
            {"Authorization": f"Bearer {key}", "Content-Type": "multipart/form-data; boundary=x"},
        )
        assert urllib.request.urlopen(upload, timeout=60).status == 201
