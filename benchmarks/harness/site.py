"""A real site in a process of its own, and a real browser. Benchmarks and end-to-end tests both use these."""

import hashlib
import http.cookiejar
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg
from playwright.sync_api import Browser, sync_playwright

from judging.proof import proof_of

COMMAND = (sys.executable, "-m", "humanness")
_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def wait_for(condition: Callable[[], Any], what: str, seconds: float = 120) -> Any:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds:g} s for {what}")
        time.sleep(0.1)
    return result


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium(*arguments: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[*_QUIET, *arguments])
        with closing(browser):
            yield browser


class Site:
    url = ""

    def __init__(
        self, folder: Path, command: tuple[str, ...] = COMMAND, environment: Mapping[str, str] | None = None
    ) -> None:
        self.folder, self.data, self._command = folder, folder / "data", command
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("HUMANNESS", "DJANGO"))
        }
        # Nothing beyond this machine is asked: neither a cloud for its credentials, nor an index for recordings.
        own = {"HUMANNESS_DATA": str(self.data), "AWS_EC2_METADATA_DISABLED": "true", "PIP_NO_INDEX": "1"}
        self.environment = {**inherited, **own, **(environment or {})}
        folder.mkdir(parents=True, exist_ok=True)
        self.process: subprocess.Popen[bytes] | None = None
        self._log = folder / "site.log"

    def run(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = [*self._command, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)
        if check and done.returncode:
            raise RuntimeError(f"{arguments} ended with status {done.returncode}: {done.stderr}")
        return done

    def open_study(self, slug: str, settings: str) -> None:
        (file := self.folder / f"{slug}.toml").write_text(
            f'format = 1\nslug = "{slug}"\ntitle = "{slug}"\n{settings}'
        )
        self.run("study", "create", file)
        self.run("study", "open", slug)

    def start(self, verb: str = "serve", port: int = 0, *options: object) -> None:
        """Start `serve`, `demo`, or `worker`, which has no port, and wait until it is ready."""
        self.launch(verb, port, *options)
        self.wait_until_ready()

    def launch(self, verb: str = "serve", port: int = 0, *options: object) -> None:
        listening = () if verb == "worker" else ("--port", port)
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*self._command, verb, *map(str, (*listening, *options))],
                env=self.environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def wait_until_ready(self) -> None:
        if address := wait_for(self._greeting, "the process to start")[1]:
            self.url = address
            urllib.request.urlopen(f"{self.url}/healthz", timeout=60).close()

    def _greeting(self) -> re.Match[str] | None:
        if self.has_ended:
            raise RuntimeError(f"the site ended: {self.log}")
        return re.search(r"Humanness is at (https?://[^/]+)/|The worker is waiting", self.log)

    @property
    def has_ended(self) -> bool:
        return self.process is not None and self.process.poll() is not None

    @property
    def log(self) -> str:
        return self._log.read_text()

    def stop(self) -> int | None:
        if self.process is None:
            return None
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    def rows(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        """Run one statement, with `?` for each value, on whichever database the site has."""
        if url := self.environment.get("HUMANNESS_DATABASE_URL"):
            with psycopg.connect(url, autocommit=True) as server:
                cursor = server.execute(sql.replace("%", "%%").replace("?", "%s"), values)
                return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(self.data / "humanness.sqlite3", timeout=20)) as database, database:
            return database.execute(sql, values).fetchall()


def prove(ballot: Mapping[str, Any], fetch: Callable[[str], bytes]) -> str:
    """The proof for a verdict on one of a deal's `ballots`. `fetch` gives the bytes at a video's address."""
    videos = map(fetch, filter(None, (ballot["video"], ballot["second"])))
    return proof_of(ballot["code"], [hashlib.sha256(video).hexdigest() for video in videos])


class Visitor:
    """Someone who has consented, without a browser."""

    def __init__(self, site: Site, slug: str) -> None:
        self.base = f"{site.url}/s/{slug}/"
        self._jar = http.cookiejar.CookieJar()
        self._opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(self._jar))
        self.get("consent/")
        self.post("consent/", agree="yes", adult="yes")

    @property
    def cookies(self) -> dict[str, str]:
        return {cookie.name: cookie.value or "" for cookie in self._jar}

    def get(self, path: str, body: bytes | None = None) -> str:
        with self._opener.open(self.base + path, body, timeout=60) as response:
            return str(response.read().decode())

    def post(self, path: str, **fields: object) -> str:
        fields["csrfmiddlewaretoken"] = self.cookies["humanness_csrf"]
        return self.get(path, urllib.parse.urlencode(fields).encode())

    def proof(self, ballot: Mapping[str, Any]) -> str:
        """It fetches the ballot's videos, as the judging page does."""
        return prove(ballot, self._video)

    def _video(self, address: str) -> bytes:
        with self._opener.open(urllib.parse.urljoin(self.base, address), timeout=60) as response:
            return bytes(response.read())

    def socket_request(self, codec: str = "h264") -> dict[str, Any]:
        """The arguments with which the `websockets` library connects as this visitor's browser would."""
        return {
            "uri": f"ws{self.base.removeprefix('http')}play/socket?codec={codec}",
            "origin": self.base.partition("/s/")[0],
            "additional_headers": {
                "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())
            },
            "proxy": None,
        }
