"""Prometheus metrics. Requests are counted by each web process; the rest is the site's, and read when asked for.

No figure is by study, entrant or verdict, and sockets are not counted: beside the live matches, their number would
say whether two people are playing each other.
"""

import asyncio
import hmac
import logging
import re
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from time import perf_counter
from typing import Any

from django.db import close_old_connections
from django.db.models import Sum
from django.utils import timezone
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.core import Metric
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from clips.models import Clip, Job, Match
from humanness_site.environment import variable
from humanness_site.upkeep import logs, work

log = logging.getLogger(__name__)
PATIENCE = 5.0  # seconds for the database; Prometheus gives a scrape ten
_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_PAGES = re.compile(
    r"/s/[^/]*/(?:(?P<vote>judge/[^/]*/vote$)|(?P<judge>judge/)|(?P<results>standings/|leaderboard/)|(?P<study>))"
    r"|/(?:(?P<video>videos/)|(?P<static>static/)|(?P<api>api/)|(?P<console>console/|account/)|(?P<health>healthz$))"
)


def page_of(path: str) -> str:
    found = _PAGES.match(path)
    return (found and found.lastgroup) or "other"


def site_figures() -> list[Metric]:
    """None of these reads the votes themselves."""
    now, piles = timezone.now(), work.piles()
    jobs = Gauge("humanness_jobs", "Jobs, by queue and state.", labels=["queue", "state"])
    oldest = Gauge("humanness_oldest_job_seconds", "The age of the oldest waiting job.", labels=["queue"])
    for (queue, state), pile in piles.items():
        jobs.add_metric([queue, state], pile.count)
        if state == Job.State.QUEUED:
            oldest.add_metric([queue], (now - (pile.oldest or now)).total_seconds())
    live = Match.objects.filter(origin=Match.Origin.LIVE, state=Job.State.RUNNING).count()
    votes = Clip.objects.aggregate(votes=Sum("votes"))["votes"] or 0
    return [
        jobs,
        oldest,
        Gauge("humanness_live_matches", "Live matches under way.", live),
        Gauge("humanness_votes", "Votes on clips that count.", votes),
    ]


def _read_site() -> list[Metric]:
    close_old_connections()
    return site_figures()


class _Figures:
    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


class _Watched:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._token = app, variable("METRICS_TOKEN").encode()
        self._registry = own = CollectorRegistry()
        disable_created_metrics()  # in this format they would double the series
        ProcessCollector(registry=own)
        counts = Counter("humanness_requests", "Requests answered.", ["page", "status"], registry=own)
        times = Histogram(
            "humanness_request_seconds",
            "Time until the answer began.",
            ["page"],
            buckets=_BUCKETS,
            registry=own,
        )
        self._meters = cache(lambda page, status: (counts.labels(page, f"{status}xx"), times.labels(page)))
        self._reader = ThreadPoolExecutor(1, "metrics")
        self._reading: Future[list[Metric]] | None = None

    def _count(self, path: str, status: int, began: float) -> None:
        count, time = self._meters(page_of(path), status // 100)
        count.inc()
        time.observe(perf_counter() - began)

    def _is_scrape(self, scope: Scope) -> bool:
        scheme, _, token = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
        return bool(self._token) and scheme.lower() == b"bearer" and hmac.compare_digest(token, self._token)

    async def _scrape(self) -> Response:
        # Scrapes do not pile up behind a database that hangs.
        if self._reading is None or self._reading.done():
            self._reading = self._reader.submit(_read_site)
        try:
            site = await asyncio.wait_for(asyncio.shield(asyncio.wrap_future(self._reading)), PATIENCE)
        except Exception as error:
            log.warning("The metrics could not read the database: %r", error)
            site = []
        up = Gauge("humanness_database_up", "Whether the database answered.", bool(site))
        figures: Any = _Figures([*self._registry.collect(), *site, up])
        return Response(
            generate_latest(figures),
            headers={"Cache-Control": "no-store"},
            media_type="text/plain; version=0.0.4",
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            logs.serving.set(scope)
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path = scope["path"]
        if path == "/metrics" and self._is_scrape(scope):  # for anyone else, there is no such page
            return await (await self._scrape())(scope, receive, send)
        began = perf_counter()

        def counting(message: Message) -> Any:
            if message["type"] == "http.response.start":
                self._count(path, message["status"], began)
            return send(message)

        return await self._app(scope, receive, counting)


def watched(app: ASGIApp) -> ASGIApp:
    """Count its requests, answer `/metrics`, and tell the log what each request must keep private."""
    logs.catch_strays()
    return _Watched(app)
