import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from clips import admission, tasks
from clips.models import SandboxProof
from humanness.process.supervisor import MatchFailed
from humanness_site.workflows.lifecycle import close_study
from judging import standings
from judging.ballots import recount
from renderer import jobs
from renderer.build_check import Checked
from tests import making

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return making.study("entries.max_builds = 2\nmatches.per_pair = 2\nlive.enabled = false")


@pytest.fixture
def ada(study):
    return making.user("ada", study)


def upload(author, content):
    return making.signed_in(author).post(
        "/api/v1/studies/test/builds", {"file": SimpleUploadedFile("b.zip", content)}
    )


def build_check(study, monkeypatch, outcome):
    def check(*_, **__):
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    monkeypatch.setattr(admission, "check_build", check)
    entrant = study.entrants.latest("pk")
    for _ in range(3):
        tasks.build_check(entrant.build_check.pk)
    return study.entrants.get(pk=entrant.pk)


def results_of(study, name):
    return next(each for each in standings.refresh(study).results["entrants"] if each["name"] == name)


def test_the_same_build_again_changes_nothing_and_a_new_one_gets_its_own_name(ada):
    first, again = upload(ada, making.build_zip()), upload(ada, making.build_zip(folder="wrapped/"))
    assert (first.status_code, again.status_code, first.json()) == (201, 200, again.json())
    assert first.json()["state"] == "checking"
    assert upload(ada, making.build_zip(code="# changed")).json()["name"] == "mine v2"
    assert "allows an author 2 builds" in upload(ada, making.build_zip("third")).json()["error"]["message"]


def test_an_accepted_build_meets_every_bot_on_even_maps_and_sides(study, ada, monkeypatch):
    upload(ada, making.build_zip())
    assert "mine" not in str(standings.refresh(study).results)
    entrant = build_check(study, monkeypatch, Checked(True, "", "hello\x00"))
    assert (entrant.build_check.verdict, entrant.build_check.log, entrant.plays_live) == (
        "accepted",
        "hello",
        True,
    )
    seats = list(entrant.seats.values_list("match__map", "index", "match__queue"))
    assert sorted(seat[0] for seat in seats) == sorted(study.protocol.matches.maps * 2)
    assert (sum(seat[1] for seat in seats), {seat[2] for seat in seats}) == (3, {"builds"})


def test_a_rejected_build_names_its_cause_and_costs_nothing(study, ada, monkeypatch):
    code = upload(ada, making.build_zip()).json()["id"]
    entrant = build_check(study, monkeypatch, Checked(False, "SyntaxError in bot.py", ""))
    state = making.signed_in(ada).get(f"/api/v1/builds/{code}").json()
    assert (state["state"], state["cause"]) == ("rejected", "SyntaxError in bot.py")
    assert (entrant.seats.count(), admission.counted_builds(study, ada).count()) == (0, 0)


def test_after_a_fault_of_ours_the_build_can_be_sent_again(study, ada, monkeypatch):
    upload(ada, making.build_zip())
    assert "no fault of the build" in build_check(study, monkeypatch, MatchFailed("crash")).build_check.reason
    assert upload(ada, making.build_zip()).json()["state"] == "checking"


def test_uploads_are_refused_with_the_reason(ada):
    assert "not a build" in upload(ada, b"junk").json()["error"]["message"]
    SandboxProof.objects.create(host="one", fault="this kernel has no Landlock")
    refused = upload(ada, making.build_zip())
    assert (refused.status_code, "no Landlock" in refused.text) == (409, True)


def test_failures_are_published_and_above_one_in_twenty_unrank(study, ada, monkeypatch):
    entrant = making.build(study, ada)
    judges = [making.participant(study) for _ in range(5)]
    for n in range(19):
        clip = making.clip(study, "mine", "casual")
        clip.match.seats.update(score=0)
        making.vote(clip, "player1", judges[n % 5])

    def play_one(fault):
        def play(*_):
            raise fault

        monkeypatch.setattr(jobs, "play", play)
        match = making.match(study, "mine", "casual")
        study.matches.filter(pk=match.pk).update(state="queued", attempts=2)
        tasks.play_match(match.pk)
        assert not match.clips.exists()
        results = results_of(study, "mine")
        return results["failure_rate"], results["tpa"]["rank"], results["flags"]

    assert play_one(MatchFailed("our engine crashed")) == (0, 1, [])
    assert play_one(jobs.BotFailed(1, "the other bot hung", "")) == (0, 1, [])
    assert play_one(jobs.BotFailed(0, "ZeroDivisionError", "")) == (0.05, 1, [])
    assert play_one(jobs.BotFailed(0, "ZeroDivisionError", "")) == (0.0952, None, ["unreliable"])
    assert results_of(study, "casual")["tpa"]["rank"] == 1
    assert results_of(study, "mine")["build"] == entrant.build_id


def test_a_build_is_ranked_once_it_has_each_kind_of_clip(study, ada):
    making.build(study, ada)
    for players, flags in ((("casual", "person"), ["incomplete_mix"]), (("mine", "person"), [])):
        making.vote(making.clip(study, "mine", "casual"), "both")
        making.vote(making.clip(study, *players), "both")
        assert results_of(study, "mine")["flags"] == flags


def test_a_verdict_that_is_held_back_moves_no_flag():
    study = making.study("standings.batch = 2")
    making.build(study, making.user("ada", study))
    for _ in range(2):
        making.vote(making.clip(study, "casual", "control"), "both")
    for flags in (["incomplete_mix"], []):
        making.vote(making.clip(study, "mine", "casual"), "both")
        recount(study)
        assert results_of(study, "mine")["flags"] == flags


def test_a_build_does_not_enter_a_study_that_closed_during_its_check(study, ada, monkeypatch):
    upload(ada, making.build_zip())
    close_study(study)
    checked = build_check(study, monkeypatch, Checked(True, "", "")).build_check
    assert (checked.verdict, "study closed" in checked.reason) == ("rejected", True)
