"""Scripted judges vote in a study of 300,000 votes on SQLite, while its organiser asks for everything heavy at once.

The site is a real `humanness serve` with its own worker. The same judges' waits are taken before, during and after.
"""

import asyncio
import http.cookiejar
import json
import random
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from statistics import quantiles
from typing import Any
from urllib.parse import urlsplit

from benchmarks.growth.write_locks import ROWS, answers_table, votes_table
from benchmarks.harness.site import Site, wait_for
from benchmarks.voting.crowd import Judge
from benchmarks.voting.seed import CLIPS_EACH, SLUG
from humanness.arena.games import get_game

JUDGES, QUIET_SECONDS, PEOPLE = 20, 12, 600
_CONSOLE = f"/console/s/{SLUG}/"
_MEASURES = """INSERT INTO clips_playstyle (seat_id, entrant_id, measures)
SELECT id, entrant_id, json_object({}) FROM clips_seat"""


class Organiser:
    def __init__(self, site: Site) -> None:
        self._url, self.jar = site.url, http.cookiejar.CookieJar()
        self._opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(self.jar))
        link = re.search(r"http\S+", site.run("user", "add", "olga", "--study", SLUG).stdout)
        assert link
        self.ask(path := urlsplit(link[0]).path)
        self.ask(path, {})

    def ask(self, path: str, fields: dict[str, str] | None = None, file: str = "") -> bytes:
        request = urllib.request.Request(self._url + path)
        if fields is not None:
            token = next(each.value for each in self.jar if each.name == "humanness_csrf")
            parts = {
                f'name="{name}"': value for name, value in (fields | {"csrfmiddlewaretoken": token}).items()
            }
            parts |= {'name="file"; filename="table.csv"': file} if file else {}
            body = (
                f"--cut\r\nContent-Disposition: form-data; {head}\r\n\r\n{text}\r\n"
                for head, text in parts.items()
            )
            request.data = "".join([*body, "--cut--\r\n"]).encode()
            request.add_header("Content-Type", "multipart/form-data; boundary=cut")
        with self._opener.open(request, timeout=300) as answer:
            return bytes(answer.read())

    def follow(self, *asked: Any) -> float:
        """As the page does, and then it fetches the file. Gives the seconds that all of it took."""
        began, page = time.monotonic(), self.ask(*asked).decode()
        found = re.search(r'id="job-(\w+)"', page)
        assert found, page
        while f'{found[0]} data-job="done"' not in page:
            if 'data-job="failed"' in page:
                raise RuntimeError(page)
            time.sleep(1)
            page = self.ask(f"/console/jobs/{found[1]}/").decode()
        if (file := f"/console/jobs/{found[1]}/file") in page and not self.ask(file):
            raise RuntimeError(f"{file} is empty")
        return round(time.monotonic() - began, 1)


def _ask_for_everything(organiser: Organiser, asking: dict[str, tuple[Any, ...]]) -> dict[str, float]:
    with ThreadPoolExecutor(len(asking)) as threads:
        return dict(
            zip(asking, threads.map(lambda asked: organiser.follow(*asked), asking.values()), strict=True)
        )


async def _crowd(site: Site, organiser: Organiser, asking: dict[str, tuple[Any, ...]]) -> dict[str, Any]:
    waits: dict[str, list[float]] = {"warming": [], "quiet": [], "busy": []}
    phases, seeds = {0.0: "warming"}, count()  # by when each began

    async def judging() -> None:
        await asyncio.sleep(random.uniform(0, 5))
        while True:  # each who finishes is followed by a newcomer
            await (judge := Judge(site.url, SLUG, next(seeds))).connect()
            for step in range(CLIPS_EACH + 1):
                await (judge.vote() if step else judge.join())
                for began, wait in judge.waits.items():  # a vote is sent a second after its step begins
                    waits[phases[max(each for each in phases if each <= began)]].append(wait)
                judge.waits.clear()
                await asyncio.sleep(random.uniform(0, 0.3))
            judge.close()

    async with asyncio.TaskGroup() as tasks:
        judges = [tasks.create_task(judging()) for _ in range(JUDGES)]
        await asyncio.sleep(6)
        phases[time.monotonic()] = "quiet"
        await asyncio.sleep(QUIET_SECONDS)
        phases[time.monotonic()] = "busy"
        seconds = await asyncio.to_thread(_ask_for_everything, organiser, asking)
        phases[time.monotonic()] = "quiet"
        await asyncio.sleep(QUIET_SECONDS)
        for each in judges:
            each.cancel()
    p95 = {name: quantiles(waits[name], n=20)[-1] for name in ("quiet", "busy")}
    return {
        "ratio": round(p95["busy"] / p95["quiet"], 2),
        "p95_ms": {name: round(1000 * p95[name], 1) for name in p95},
        "slowest_ms": {name: round(1000 * max(waits[name])) for name in p95},
        "answers": {name: len(waits[name]) for name in p95},
        "job_seconds": seconds,
    }


def _helper(site: Site, *arguments: object) -> str:
    command = [sys.executable, "-m", *map(str, arguments)]
    folder = Path(__file__).parents[2]
    return subprocess.run(
        command, env=site.environment, cwd=folder, stdout=subprocess.PIPE, check=True, text=True
    ).stdout


def run(votes: int | str = 300_000) -> dict[str, Any]:
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        _helper(site, "benchmarks.voting.seed", votes, int(votes) // 100, 0)
        measures = (f"'{each.key}', abs(random() % 1000) / 1000.0" for each in get_game("duel-v1").measures)
        site.rows(_MEASURES.format(", ".join(measures)))
        export_cpu = float(_helper(site, "benchmarks.growth.export_job"))
        try:
            site.start()
            organiser = Organiser(site)
            organiser.follow(f"{_CONSOLE}data/", {"do": "import_answers"}, answers_table(PEOPLE, "early"))
            wait_for(lambda: site.rows("SELECT 1 FROM judging_findings"), "the first standings", 600)
            [(bot,)] = site.rows("SELECT code FROM studies_entrant WHERE name = 'casual'")
            asking: dict[str, tuple[Any, ...]] = {
                "report": (f"{_CONSOLE}analysis/?as=report",),
                "analysis": (f"{_CONSOLE}analysis/",),
                "playstyle": (f"/console/bots/{bot}/",),
                "export": (f"{_CONSOLE}data/", {"do": "export"}),
                "import_votes": (f"{_CONSOLE}data/", {"do": "import_votes"}, votes_table(ROWS, "guest")),
                "import_answers": (
                    f"{_CONSOLE}data/",
                    {"do": "import_answers"},
                    answers_table(PEOPLE, "guest"),
                ),
            }
            figures = asyncio.run(_crowd(site, organiser, asking))
        finally:
            site.stop()
        if " ERROR " in site.log:
            raise RuntimeError(site.log)
        locks = json.loads(_helper(site, "benchmarks.growth.write_locks"))
    return figures | {
        "export_cpu_s": export_cpu,
        "longest_lock_s": max(clock for clock, _ in locks.values()),
        "locks_clock_and_cpu_s": locks,
        "seconds": round(time.monotonic() - began),
    }
