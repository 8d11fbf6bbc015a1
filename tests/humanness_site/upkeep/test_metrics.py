from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families
from starlette.responses import Response
from starlette.testclient import TestClient

from clips.leases import claim
from clips.models import Match
from clips.scheduling import new_match
from humanness_site.upkeep import metrics
from humanness_site.web.middleware import POLICY
from studies.models import Study

TOKEN = {"Authorization": "Bearer sesame"}


async def pages(scope, receive, send):
    await Response(status_code=404 if "m" in scope["path"] else 200)(scope, receive, send)


@pytest.fixture
def process(monkeypatch):
    """Makes web processes."""
    monkeypatch.setenv("HUMANNESS_METRICS_TOKEN", "sesame")
    made = []
    yield lambda: made.append(metrics.watched(pages)) or TestClient(made[-1])
    for each in made:
        each._reader.submit(lambda: connection.close()).result()


def scrape(web):
    families = text_string_to_metric_families(web.get("/metrics", headers=TOKEN).text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_there_is_no_such_page_without_the_token(process, monkeypatch):
    web = process()
    for given in ("", "Bearer", "Bearer sesam", "Basic sesame", "sesame"):
        assert web.get("/metrics", headers={"Authorization": given}).status_code == 404
    monkeypatch.delenv("HUMANNESS_METRICS_TOKEN")
    assert process().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


def test_each_process_counts_its_own_requests_and_all_see_the_site(world, process):
    match = new_match(world.study, [world.player.entrant] * 2, "any", Match.Origin.SCHEDULED)
    Match.objects.filter(pk=match.pk).update(created_at=timezone.now() - timedelta(hours=1))
    first, second = process(), process()
    for n in range(3):
        first.post(f"/s/study-{n}/judge/code{n}/vote")
        first.get(f"/made-up-{n}")
    second.get("/s/test/leaderboard/1/")
    one, other = scrape(first), scrape(second)
    assert {key[1:]: n for key, n in one.items() if key[0] == "humanness_requests_total"} == {
        ("vote", "2xx"): 3,
        ("other", "4xx"): 3,
    }
    assert other["humanness_request_seconds_count", "results"] == 1
    assert not [key for key in one if key[0].endswith("_created")]
    for figures in (one, other):
        assert figures["humanness_jobs", "matches", "queued"] == 1
        assert figures["humanness_jobs", "clips", "done"] == 2
        assert 3600 <= figures["humanness_oldest_job_seconds", "matches"] < 4000
        assert figures["humanness_oldest_job_seconds", "clips"] == 0
        assert (figures["humanness_votes",], figures["humanness_database_up",]) == (2, 1)


def test_a_live_match_looks_the_same_whoever_plays(world):
    seen = []
    for opponent in ("casual", "mine", world.player.name):
        seated = [world.player.entrant, world.study.entrants.get(name=opponent)]
        match = new_match(world.study, seated, "any", Match.Origin.LIVE)
        claim(Match, match.pk)
        seen.append({each.name: each.samples for each in metrics.site_figures()})
        match.delete()
    assert seen[0] == seen[1] == seen[2]
    assert seen[0]["humanness_live_matches"][0].value == 1


def test_no_vote_is_read(db):
    with CaptureQueriesContext(connection) as queries:
        metrics.site_figures()
    assert queries
    assert not [query for query in queries if "judging_" in query["sql"]]


def test_a_lost_database_shows(process, client, monkeypatch):
    def lost(*_):
        raise OperationalError("gone")

    monkeypatch.setattr(metrics, "_read_site", lost)
    monkeypatch.setattr(Study.objects, "exists", lost)
    (web := process()).get("/healthz")
    figures = scrape(web)
    assert (figures["humanness_database_up",], figures["humanness_requests_total", "health", "2xx"]) == (0, 1)
    assert client.get("/healthz").status_code == 503


def test_pages_allow_nothing_inline_and_nothing_from_elsewhere(world, client):
    rules = {rule.split()[0]: set(rule.split()[1:]) for rule in POLICY.split(";")}
    assert rules.pop("img-src") <= {"'self'", "data:"}
    assert rules.pop("media-src") <= {"'self'", "blob:"}
    assert set().union(*rules.values()) == {"'self'", "'none'"}
    assert rules["default-src"] == rules["form-action"] == {"'self'"}
    assert rules["object-src"] == rules["base-uri"] == rules["frame-ancestors"] == {"'none'"}
    pages = (
        "/",
        "/s/test/",
        "/s/test/consent/",
        "/s/test/standings/",
        "/account/sign-in/",
        "/api/v1/",
        "/none",
    )
    assert {client.get(page)["Content-Security-Policy"] for page in pages} == {POLICY}
