"""What a crowd asks for takes a fixed number of statements. `python -m benchmarks votes` times them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.forms import model_to_dict
from django.test.utils import CaptureQueriesContext

from accounts.throttle import Limit
from benchmarks.voting.votes import Crowd, play
from judging import ballots, standings
from judging.groups.findings import find_groups
from judging.publishing import publish
from studies.models import Participant
from tests import making


def statements(act):
    with CaptureQueriesContext(connection) as queries:
        act()
    return [query["sql"] for query in queries if "SAVEPOINT" not in query["sql"]]


def study_with(votes):
    study = making.study("judging.mix = { bot_person = 0, person_person = 0 }")
    clips = [making.clip(study, "casual", "control") for _ in range(4)]
    for number in range(votes):
        making.vote(clips[number % 4], "player1")
    ballots.recount(study)
    return study


@pytest.mark.django_db
@pytest.mark.parametrize("votes", [4, 80])
def test_a_vote_with_its_next_ballot(votes):
    judge = making.Judge(study_with(votes))
    code, coming = judge.hand()
    assert len(statements(lambda: judge.call(f"{code}/start"))) == 4
    judge.watch()
    assert len(statements(lambda: judge.call(f"{code}/vote", verdict="both", next=coming))) == 8


@pytest.mark.django_db
@pytest.mark.parametrize("votes", [4, 80])
def test_public_pages_and_the_look_for_new_votes_read_no_ballot(client, votes):
    study = study_with(votes)
    standings.refresh(study)
    publish(study)
    for page, count in (("", 2), ("standings/", 2), ("leaderboard/1/", 2), ("leaderboard/", 3)):
        made = statements(lambda page=page: client.get(f"/s/test/{page}"))
        assert (page, len(made), "judging_ballot" in str(made)) == (page, count, False)
    find_groups(study)
    assert "judging_ballot" not in str(statements(standings.refresh_due))


@pytest.mark.django_db
@pytest.mark.sqlite_only
def test_sqlite_finds_everything_by_index_and_commits_to_the_disk():
    judge = making.Judge(study_with(4))
    code = judge.watch()
    made = statements(lambda: (judge.call(f"{code}/vote", verdict="both"), ballots.expire_holds()))
    with connection.cursor() as cursor:
        steps = [row[-1] for sql in made for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()]
        assert cursor.execute("PRAGMA synchronous").fetchone()[0] >= 2  # FULL
    assert not [step for step in steps if step.startswith("SCAN")]
    assert all(any(index in step for step in steps) for index in ("next_clip", "held_ballots"))


@pytest.mark.django_db
def test_a_cookie_gives_the_very_rows_that_the_orm_would():
    found = making.Judge(making.study('instruments = ["van-ham"]')).participant
    stored = Participant.objects.get()
    for ours, theirs in ((found, stored), (found.study, stored.study)):
        assert repr(model_to_dict(ours)) == repr(model_to_dict(theirs))
    assert found.consented_at == stored.consented_at


@pytest.mark.django_db(transaction=True)
def test_a_limit_holds_for_requests_that_come_together():
    def take(_):
        try:
            return Limit("test", 3, timedelta(hours=1)).take("someone")
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(take, range(16))) == 3


@pytest.mark.parametrize("paired", [False, True])
def test_a_small_crowd_on_a_real_site_with_postgresql(tmp_path, postgres, paired):
    crowd = Crowd(tmp_path, postgres, votes=400, clips=80, paired=paired)
    with crowd.seed() as seeding:
        assert seeding.wait() == 0
    try:
        crowd.site.start("serve", 0, "--no-worker")
        asyncio.run(play([crowd], judges=12))
        assert crowd.check() == 120
    finally:
        crowd.site.stop()
