"""A client for the part of a site's API that takes builds."""

import json
import secrets
import time
from collections.abc import Callable
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

TIMEOUT = 60  # seconds that one request may be silent
WAIT = 600  # seconds to wait for the site's check
_MAX_REPLY = 1_000_000
_STATES = ("checking", "accepted", "rejected")


class Refused(Exception):
    """The request was wrong. Sending it again will not help."""


class Unreachable(Exception):
    """The site is down, busy or not making sense."""


class _StayPut(HTTPRedirectHandler):
    """A redirect would take the key along, to wherever it points."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


def _object(content: bytes) -> dict[str, Any]:
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


class Site:
    def __init__(self, url: str, key: str) -> None:
        self.url, self._key = url.strip().rstrip("/"), key.strip()
        try:
            parts = urlsplit(self.url)
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not sound or not self.url.isascii() or any(mark in self.url for mark in " ?#@"):
            raise Refused(f"{url!r} is not a site's address, such as https://humanness.example.org.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise Refused("the API key holds characters that no key has. Copy it again.")
        self.exposes_key = parts.scheme == "http" and parts.hostname not in ("localhost", "127.0.0.1", "::1")

    def _request(self, path: str, body: bytes | None = None, content_type: str = "") -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self._key}", "Accept": "application/json"}
        if body:
            headers["Content-Type"] = content_type
        request = Request(f"{self.url}/api/v1/{path}", body, headers)
        try:
            try:
                with build_opener(_StayPut).open(request, timeout=TIMEOUT) as response:
                    return _object(response.read(_MAX_REPLY))
            except HTTPError as error:
                with error:
                    raise self._explain(error) from None
        except (OSError, HTTPException, ValueError) as error:
            raise Unreachable(f"cannot reach {self.url}: {getattr(error, 'reason', error)}") from error

    def _explain(self, error: HTTPError) -> Exception:
        if error.code < 400:
            return Refused(
                f"{self.url} redirects to {error.headers['Location']}. Give the site's own address."
            )
        match _object(error.read(_MAX_REPLY)):
            case {"error": {"message": str(message)}}:
                pass
            case _:
                message = f"{self.url} answered {error.code} {error.reason}."
        return Unreachable(message) if error.code >= 500 or error.code == 429 else Refused(message)

    def _build(self, reply: dict[str, Any]) -> dict[str, Any]:
        if reply.get("state") not in _STATES or not {"id", "url"} <= reply.keys():
            raise Unreachable(f"{self.url} does not answer as a Humanness site does.")
        return reply

    def upload(self, study: str, archive: bytes) -> dict[str, Any]:
        boundary = secrets.token_hex(16)
        head = (
            f"--{boundary}\r\n"
            'Content-Disposition: form-data; name="file"; filename="build.zip"\r\n'
            "Content-Type: application/zip\r\n\r\n"
        )
        body = head.encode() + archive + f"\r\n--{boundary}--\r\n".encode()
        path = f"studies/{quote(study, safe='')}/builds"
        return self._build(self._request(path, body, f"multipart/form-data; boundary={boundary}"))

    def wait(self, build: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
        """The build once it is checked, or as it stands after `WAIT`. A restart of the site is sat out."""
        give_up, pause = time.monotonic() + WAIT, 0.25
        while build["state"] == "checking" and time.monotonic() < give_up:
            time.sleep(pause)
            pause = min(pause * 1.5, 5)
            try:
                build = self._build(self._request(_path(build)))
            except Unreachable as error:
                report(f"Still waiting: {error}")
        return build

    def log(self, build: dict[str, Any]) -> str:
        return str(self._request(f"{_path(build)}/log").get("log") or "")


def _path(build: dict[str, Any]) -> str:
    return f"builds/{quote(str(build['id']), safe='')}"
