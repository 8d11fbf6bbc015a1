"""Scripted judges, who send what the judging page sends. They fetch no video and no static file.

The site checks their proofs as it does any other, but they know the made-up clips' bytes beforehand.
"""

import asyncio
import json
import random
import re
import time
from typing import Any
from urllib.parse import urlencode, urlsplit

from benchmarks.harness.site import prove
from benchmarks.voting.seed import VIDEO

VERDICTS = ("player1", "player2", "both", "neither", "unsure")
_PATIENCE = 300  # seconds for one answer
_HEADERS = (
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64)\r\nAccept-Language: en-GB,en;q=0.9\r\n"
    "Accept-Encoding: gzip, deflate\r\n"
)


class Browser:
    """One connection and its cookies. It is far lighter than an HTTP library, which would crowd out the server."""

    def __init__(self, url: str) -> None:
        self._url, self._address = url, urlsplit(url)
        self._cookies: dict[str, str] = {}
        self.token = ""  # against cross-site requests, from the last form seen
        self.waits: dict[float, float] = {}  # seconds for each answer, by when it was asked for

    async def connect(self) -> None:
        self._reader, self._writer = await asyncio.open_connection(self._address.hostname, self._address.port)

    def close(self) -> None:
        self._writer.close()

    async def ask(self, path: str, fields: dict[str, Any] | None = None, status: int = 200) -> str:
        """A POST if there are fields. Nothing is tried twice: any other status ends the benchmark."""
        if self._reader.at_eof():  # the server closes a connection that has been idle
            self.close()
            await self.connect()
        cookies = "; ".join(map("=".join, self._cookies.items()))
        head = f"{path} HTTP/1.1\r\nHost: {self._address.netloc}\r\n{_HEADERS}Cookie: {cookies}\r\n"
        if fields is None:
            request = f"GET {head}\r\n"
        else:
            body = urlencode(fields | {"csrfmiddlewaretoken": self.token})
            request = (
                f"POST {head}Origin: {self._url}\r\nAccept: application/json\r\n"
                f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n{body}"
            )
        began = time.monotonic()
        self._writer.write(request.encode())
        async with asyncio.timeout(_PATIENCE):
            head = (await self._reader.readuntil(b"\r\n\r\n")).decode()
            length = re.search(r"\ncontent-length: (\d+)", head)
            text = (await self._reader.readexactly(int(length[1]) if length else 0)).decode()
        self.waits[began] = time.monotonic() - began
        if int(head.split()[1]) != status:
            raise RuntimeError(f"{path} gave {head.splitlines()[0]}: {text[:300]}")
        self._cookies.update(re.findall(r"\nset-cookie: (\w+)=([^;]*)", head))
        if token := re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', text):
            self.token = token[1]
        return text


class Judge(Browser):
    def __init__(self, url: str, slug: str, seed: int) -> None:
        super().__init__(url)
        self.base, self._dice = f"/s/{slug}/", random.Random(seed)
        self.votes: dict[str, str] = {}  # those acknowledged, by their ballot's code
        self._ready_at: float | None = None  # when the clock of the clip on screen runs out

    async def join(self) -> None:
        for page in ("", "consent/"):
            await self.ask(self.base + page)
        await self.ask(f"{self.base}consent/", {"agree": "yes", "adult": "yes"}, status=302)
        await self.ask(f"{self.base}instructions/")
        state = re.search(r'<script id="state"[^>]*>(.*?)</script>', await self.ask(f"{self.base}judge/"))
        assert state
        self._ballots = json.loads(state[1])["ballots"]

    async def vote(self, delay: float = 0) -> None:
        """Watch the clip on screen, whose video took `delay` seconds to begin, and judge it."""
        current, *coming = self._ballots
        path = f"{self.base}judge/{current['code']}"
        if self._ready_at is None:
            self._ready_at = json.loads(await self.ask(f"{path}/start", {}))["wait"] + time.monotonic()
        await asyncio.sleep(self._ready_at + delay - time.monotonic())
        verdict = self._dice.choice(VERDICTS)
        fields = {"verdict": verdict, "watched": current["seconds"], "replays": 0, "stalls": 0, "hidden": 0}
        fields |= {"proof": prove(current, lambda _: VIDEO), "delay": delay}
        fields["next"] = coming[0]["code"] if coming else ""
        self._ballots = json.loads(await self.ask(f"{path}/vote", fields)).get("ballots", [])
        self.votes[current["code"]] = verdict
        wait = self._ballots[0].get("wait") if self._ballots else None
        self._ready_at = None if wait is None else time.monotonic() + wait
