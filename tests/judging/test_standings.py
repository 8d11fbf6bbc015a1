import time
from datetime import timedelta

import pytest
from django.utils import timezone

from clips.models import Match
from humanness_site.workflows.chores import refresh_standings
from humanness_site.workflows.lifecycle import close_study
from judging import results, standings
from judging.ballots import recount
from judging.models import Standings
from judging.totals import totals
from surveys.models import Answer, Response
from tests import making

pytestmark = pytest.mark.django_db


def by_name(study):
    results = standings.refresh(study).results
    return {entrant["name"]: entrant for entrant in results["entrants"]} | {"baseline": results["baseline"]}


def chore(study):
    recount(study)  # made-up votes are in no tally
    Standings.objects.update(rest_until=None)
    refresh_standings()
    return Standings.objects.get(study=study).results


def test_humanness_as_worked_by_hand():
    study = making.study("scoring.fpa_weight = 0.25")
    clip = making.clip(study, "casual", "person")
    for verdict in ("player1", "both", "player2", "unsure", "broken"):
        making.vote(clip, verdict)
    for verdict in ("human", "human", "human", "unsure"):
        making.trial(making.participant(study), "casual", verdict)
    making.trial(making.participant(study), "person", "human")
    scores = by_name(study)
    assert [scores["casual"][part]["value"] for part in ("tpa", "fpa", "humanness")] == [0.4, 0.75, 0.4875]
    assert [scores["baseline"][part]["value"] for part in ("tpa", "fpa", "humanness")] == [0.4, 1, 0.55]
    assert scores["control"]["tpa"] is scores["control"]["humanness"] is None
    assert not any(name.startswith("person") for name in scores)


def test_standings_move_in_whole_batches_until_the_study_closes():
    study = making.study("standings.batch = 3")
    clip = making.clip(study, "casual", "control")
    counted = []
    for _ in range(7):
        making.vote(clip, "player1")
        counted.append(chore(study)["crowd"]["votes"])
    assert counted == [0, 0, 3, 3, 3, 6, 6]
    close_study(study)
    assert chore(study)["crowd"]["votes"] == 7


def while_computing(monkeypatch, meanwhile):
    """`meanwhile` happens once, when a refresh has read the votes and has not yet stored its results."""
    compute, waiting = results.compute, [meanwhile]

    def interrupted(*arguments, **options):
        computed = compute(*arguments, **options)
        while waiting:
            waiting.pop()()
        return computed

    monkeypatch.setattr(results, "compute", interrupted)


def test_one_worker_computes_and_then_all_rest(monkeypatch):
    study, others = making.study(), []
    standings.mark_stale(study)
    while_computing(monkeypatch, lambda: others.append(standings.refresh_due()))
    seconds = iter(range(0, 600, 30))
    monkeypatch.setattr(time, "thread_time", lambda: next(seconds))
    assert (len(standings.refresh_due()), others) == (1, [[]])
    assert Standings.objects.get().rest_until > timezone.now() + timedelta(seconds=240)
    standings.mark_stale(study)
    assert standings.refresh_due() == []


def test_a_refresh_that_dies_is_done_again(monkeypatch):
    study = making.study()
    making.vote(making.clip(study, "casual", "control"), "player1")
    while_computing(monkeypatch, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        chore(study)
    assert chore(study)["crowd"]["votes"] == 1


def test_a_slow_refresh_does_not_undo_the_final_one(monkeypatch):
    study = making.study("standings.batch = 2")
    clip = making.clip(study, "casual", "control")
    for _ in range(3):
        making.vote(clip, "player1")
    while_computing(monkeypatch, lambda: close_study(study))
    assert chore(study)["crowd"]["votes"] == 3


def test_a_change_during_a_refresh_brings_another(monkeypatch):
    study = making.study()
    while_computing(monkeypatch, lambda: standings.mark_stale(study))
    standings.refresh(study)
    assert len(standings.refresh_due()) == 1


def test_a_guess_is_held_back_until_its_player_is_debriefed():
    study = making.study()
    trial = making.trial(making.participant(study), "casual", "human", revealed=False)
    assert chore(study)["crowd"]["votes"] == 0
    trial.revealed = True
    trial.save()
    assert chore(study)["crowd"]["votes"] == 1


def test_previews_and_exclusions_do_not_count():
    study = making.study()
    clip, excluded = making.clip(study, "casual", "control"), making.clip(study, "casual", "control")
    excluded.exclusion = "black picture"
    excluded.save()
    making.vote(clip, "player1")
    making.vote(excluded, "both")
    making.vote(clip, "both", making.participant(study, exclusion="a script"))
    making.vote(clip, "both", making.participant(study, preview=True), counts=False)
    making.trial(making.participant(study, preview=True), "casual", "human")
    assert standings.refresh(study).results["crowd"]["votes"] == 1


def test_fpa_from_an_empty_lobby_is_flagged():
    study = making.study()
    making.trial(making.participant(study), "casual", "bot", human_available=False)
    making.trial(making.participant(study), "scripted", "bot")
    scores = by_name(study)
    assert (scores["casual"]["flags"], scores["scripted"]["flags"]) == (["empty_lobby"], [])


def test_the_study_says_whose_play_is_the_baseline():
    rules = 'instruments = ["van-ham"]\nscoring.baseline = { item = "experience", at_least = 3, max_latency_ms = 100 }'
    study = making.study(rules)
    for experience, latency, verdict in ((4, 50, "player1"), (1, 50, "neither"), (4, 200, "neither")):
        person = making.participant(study)
        response = Response.objects.create(
            participant=person, instrument="van-ham", version=1, moment="intake"
        )
        Answer.objects.create(response=response, item="experience", value=experience)
        clip = making.clip(study, person, "casual")
        clip.match.seats.filter(index=0).update(latency_ms=latency)
        making.vote(clip, verdict)
    baseline = by_name(study)["baseline"]["tpa"]
    assert (baseline["value"], baseline["votes"]) == (1, 1)


def test_more_matches_are_recorded_where_matches_are_the_limit():
    study = making.study('bots = ["control", "casual"]\nmatches.max_per_pair = 7')
    clips = [making.clip(study, "casual", "control") for _ in range(5)]
    judges = [making.participant(study) for _ in range(12)]
    for count, queued in ((4, 0), (12, 2)):
        for judge in judges[:count]:
            for clip in clips if not judge.ballots.exists() else ():
                making.vote(clip, "player1", judge)
        chore(study)
        assert Match.objects.filter(state="queued").count() == queued


def test_the_page_draws_stored_results_and_computes_nothing(client, django_assert_max_num_queries):
    study = making.study()
    for _ in range(5):
        making.vote(making.clip(study, "<i>mine</i>", "control"), "player1")
    standings.refresh(study)
    with django_assert_max_num_queries(2):
        page = client.get("/s/test/standings/").text
    assert "There is no human baseline" in page
    assert 'cx="100.0%"' in page
    assert "No votes on clips" in page
    assert "&lt;i&gt;mine" in page
    assert "<i>" not in page


def test_standings_are_private_unless_the_study_says_otherwise(client):
    making.study("standings.public = false")
    assert client.get("/s/test/standings/").status_code == 404


def test_right_answers_are_totalled_in_blocks():
    study = making.study()
    judge = making.participant(study)
    marks = []
    for verdict in ("player1", "unsure", "both", "neither", "player2", "player1", "player1"):
        making.vote(making.clip(study, "person", "casual"), verdict, judge)
        marks.append((totals(judge).right, totals(judge).marked))
    assert marks == [(0, 0)] * 5 + [(6, 10)] * 2
    assert (totals(judge).called_human, totals(judge).called_bot, totals(judge).abstained) == (6, 6, 1)
