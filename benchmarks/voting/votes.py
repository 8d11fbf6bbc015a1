"""500 scripted judges vote at once, on SQLite and on PostgreSQL, in a small study, a large one and a paired one.

Each of the six sites is a real `humanness serve`. They take turns, a round at a time, and each round of votes
follows a round of the yardstick on the same site, so that a busy machine weighs on all alike. A cost is the CPU
time of the web process and of every process of PostgreSQL, divided by the number of judges.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import mean, median
from typing import Any

import psutil

from benchmarks.harness.services import Postgres
from benchmarks.harness.site import Site
from benchmarks.voting.crowd import Judge
from benchmarks.voting.seed import CLIPS_EACH, SLUG

JUDGES, READERS = 500, 100
# Votes and clips stored, and whether a ballot shows two clips.
SIZES = {"small": (10_000, 100, False), "large": (1_000_000, 10_000, False), "paired": (10_000, 200, True)}
# A judge's first clip is started by a call of its own, and the others by the vote before them.
# The last two votes deal no ballot, so they are left out of the costs.
USUAL_ROUNDS, LATE_ROUNDS = 6, 2
LATE_SECONDS = 0.5  # before a video that had not been downloaded begins
_ENVIRONMENT = {
    "DJANGO_SETTINGS_MODULE": "benchmarks.voting.settings",
    "PYTHONPATH": str(Path(__file__).parents[2]),
    "OMP_NUM_THREADS": "1",
}


def _cpu(process: subprocess.Popen[bytes] | None) -> float:
    """Seconds, with its children's, whether they are running or have ended."""
    if process is None:
        return 0.0
    total, parent = 0.0, psutil.Process(process.pid)
    for each in (parent, *parent.children()):
        with suppress(psutil.NoSuchProcess):
            total += sum(each.cpu_times()[:4])
    return total


class Crowd:
    """One site, its judges, and what they have cost."""

    def __init__(
        self, folder: Path, postgres: Postgres | None, votes: int, clips: int, paired: bool = False
    ) -> None:
        database = {"HUMANNESS_DATABASE_URL": postgres.new_url()} if postgres else {}
        self.site = Site(folder, environment=_ENVIRONMENT | database)
        self._database, self._size = postgres.process if postgres else None, (votes, clips, int(paired))
        self._judges: list[Judge] = []
        self._web: dict[str, list[float]] = defaultdict(list)  # milliseconds a judge, by what was done
        self._server: dict[str, list[float]] = defaultdict(list)
        self._slowest: dict[str, float] = defaultdict(float)
        self._chores: dict[str, float] = {}

    def _helper(self, *arguments: int) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "benchmarks.voting.seed", *map(str, arguments)]
        return subprocess.Popen(command, env=self.site.environment, stdout=subprocess.PIPE)

    def seed(self) -> subprocess.Popen[bytes]:
        return self._helper(*self._size)

    @contextmanager
    def metered(self, what: str, times: int) -> Iterator[None]:
        """One round, in which `what` is done so many times."""
        web, server = _cpu(self.site.process), _cpu(self._database)
        yield
        self._web[what].append(1000 * (_cpu(self.site.process) - web) / times)
        self._server[what].append(1000 * (_cpu(self._database) - server) / times)

    async def measure(
        self, what: str, act: Callable[[Judge], Awaitable[object]], which: slice = slice(None)
    ) -> None:
        """Connections are made beforehand: their cost would swell the yardstick's as much as a vote's."""
        judges = self._judges[which]
        for judge in judges:
            await judge.connect()
        await judges[-1].ask("/healthz")  # so the server has accepted them all
        with self.metered(what, len(judges)):
            await asyncio.gather(*map(act, judges))
        for judge in judges:
            judge.close()
            self._slowest[what] = max(self._slowest[what], *judge.waits.values())
            judge.waits.clear()

    async def join(self, judges: int) -> None:
        self._judges = [Judge(self.site.url, SLUG, seed) for seed in range(judges)]
        await self.measure("join", Judge.join)
        await self.measure("warm_up", lambda judge: judge.ask("/bare", {}), slice(READERS))

    async def round(self, number: int) -> None:
        await self.measure("bare", lambda judge: judge.ask("/bare", {}))
        what, delay = ("vote", 0.0) if number < USUAL_ROUNDS else ("late_vote", LATE_SECONDS)
        await self.measure(what, lambda judge: judge.vote(delay))

    async def finish(self) -> None:
        """The last votes are cast while another process computes the standings."""
        with self._helper() as chores:
            assert chores.stdout
            chores.stdout.readline()
            for _ in range(CLIPS_EACH - USUAL_ROUNDS - LATE_ROUNDS):
                await self.measure("during_refresh", Judge.vote)
            self._chores = json.loads(chores.stdout.read())
        await self.read("debrief", "debrief/")

    async def read(self, what: str, page: str, most: int = READERS) -> None:
        await self.measure(what, lambda judge: judge.ask(judge.base + page), slice(most))

    def cost(self, what: str) -> float:
        return mean(self._web[what]) + mean(self._server[what])

    def round_costs(self, what: str) -> list[float]:
        return [web + server for web, server in zip(self._web[what], self._server[what], strict=True)]

    def page_cost(self, what: str) -> float:
        """Its rounds are short, so that one pause to collect garbage would sway their mean."""
        return median(self.round_costs(what))

    def check(self) -> int:
        """That every acknowledged vote is stored and tallied once, and no other. Returns how many."""
        rows, seeded = self.site.rows, self._size[0]
        given = sorted(vote for judge in self._judges for vote in judge.votes.items())
        stored = sorted(rows("SELECT code, verdict FROM judging_ballot WHERE id > ?", seeded))
        [tallies] = rows("SELECT SUM(votes), SUM(load) FROM clips_clip")
        if stored != given or len(given) != CLIPS_EACH * len(self._judges):
            raise RuntimeError(f"{len(given)} votes were acknowledged, and the {len(stored)} stored differ")
        if tallies != (seeded + len(given), (seeded + len(given)) * (1 + self._size[2])):
            raise RuntimeError(f"the clips' tallies are {tallies}, for {seeded + len(given)} votes")
        if " ERROR " in self.site.log:
            raise RuntimeError(self.site.log)
        return len(given)

    def figures(self) -> dict[str, Any]:
        costs = ("bare", "vote", "late_vote", "join", "debrief", "standings", "leaderboard")
        spreads = self.site.rows("SELECT MAX(votes) - MIN(votes) FROM clips_clip GROUP BY kind")
        return {
            "ratio": round(self.cost("vote") / self.cost("bare"), 2),
            "late_ratio": round(self.cost("late_vote") / self.cost("bare"), 2),
            "first_ratio": round(self.round_costs("vote")[0] / self.cost("bare"), 2),
            "web_ms": {what: round(mean(self._web[what]), 2) for what in costs},
            "postgresql_ms": {what: round(mean(self._server[what]), 2) for what in costs if self._database},
            "slowest_answer_s": {what: round(self._slowest[what], 1) for what in ("vote", "during_refresh")},
            "widest_gap_in_a_kind": max(spreads)[0],
            "chores_s": self._chores,
        }


def start_all(stack: ExitStack, crowds: Collection[Crowd]) -> None:
    """Fill their sites, and serve them until the stack is closed."""
    seeding = [stack.enter_context(crowd.seed()) for crowd in crowds]
    if any(process.wait() for process in seeding):
        raise RuntimeError("a site could not be filled")
    for crowd in crowds:
        stack.callback(crowd.site.stop)
        crowd.site.launch("serve", 0, "--no-worker")
    for crowd in crowds:
        crowd.site.wait_until_ready()


async def play(crowds: Sequence[Crowd], judges: int) -> None:
    def in_turn(number: int) -> Sequence[Crowd]:
        return crowds[::-1] if number % 2 else crowds

    for crowd in crowds:
        await crowd.join(judges)
    for number in range(USUAL_ROUNDS + LATE_ROUNDS):
        for crowd in in_turn(number):
            await crowd.round(number)
    for crowd in crowds:
        await crowd.finish()
    for what, page in (("standings", "standings/"), ("leaderboard", "leaderboard/1/")):
        for crowd in crowds:
            await crowd.read("warm_up", page, 8)
        for number in range(7):
            for crowd in in_turn(number):
                await crowd.read(what, page, READERS // 4)


def run(judges: int | str = JUDGES, sizes: dict[str, tuple[int, int, bool]] = SIZES) -> dict[str, Any]:
    began = time.monotonic()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        databases = {"sqlite": None, "postgresql": stack.enter_context(Postgres(folder))}
        crowds = {
            (database, size): Crowd(folder / f"{database}-{size}", server, *stored)
            for database, server in databases.items()
            for size, stored in sizes.items()
        }
        start_all(stack, crowds.values())
        asyncio.run(play(list(crowds.values()), int(judges)))
        stored = sum(crowd.check() for crowd in crowds.values())
        figures = {"_".join(key): crowd.figures() for key, crowd in crowds.items()}

    def growth(what: str, cost: Callable[[Crowd, str], float], size: str = "large") -> float:
        factors = (cost(crowds[db, size], what) / cost(crowds[db, "small"], what) for db in databases)
        return round(max(factors), 2)

    return {
        "ratio": max(each["ratio"] for each in figures.values()),
        "late_ratio": max(each["late_ratio"] for each in figures.values()),
        "first_ratio": max(each["first_ratio"] for each in figures.values()),
        "growth": growth("vote", Crowd.cost),
        "paired": growth("vote", Crowd.cost, "paired"),
        "leaderboard_growth": growth("leaderboard", Crowd.page_cost),
        "standings_growth": growth("standings", Crowd.page_cost),
        "judges": int(judges),
        "votes_stored": stored,
        "seconds": round(time.monotonic() - began),
        **figures,
    }
