"""Playstyle on a site: the job, who counts, who sees what, and the export."""

import csv
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from clips import leases, tasks
from clips.models import Match, Measurement, Playstyle
from clips.recording import keep, store_held_replays
from clips.scheduling import new_match
from humanness.arena.duel.game import GAME
from humanness.arena.games import GAMES
from humanness_site.workflows.chores import sweep_jobs
from humanness_site.workflows.export import export
from humanness_site.workflows.export_columns import tables
from humanness_site.workflows.reporting import report_of
from humanness_site.workflows.withdrawal import withdraw
from judging import records, results, standings
from judging.playstyle import comparison_of, measured_seats
from tests import jobs, making
from tests.humanness.arena.duel.test_measures import replay_of
from tests.humanness.scoring.playstyle.made_up import measured_match

pytestmark = pytest.mark.django_db
REPLAY = replay_of({"x": 110}, {})


@pytest.fixture
def study():
    return making.study()


def kept(study, *players, no_clip=""):
    match = new_match(study, [making.entrant(study, who) for who in players], "courtyard", "live")
    keep(match, leases.claim(Match, match.pk), REPLAY, no_clip)
    store_held_replays()
    return match


def with_people(study, count, bot="casual", first=0):
    return [measured_match(study, "person", bot, seed=first + n) for n in range(count)]


def page(who, entrant):
    answer = jobs.page(making.signed_in(who), entrant.get_absolute_url())
    assert answer.status_code == 200
    section = answer.text.partition('id="playstyle"')[2].partition("</section>")[0]
    return section.split("data-job=")[-1].partition("<form")[0]


def test_a_match_is_measured_once_and_by_the_job_alone(study, monkeypatch):
    calls, real = [], GAME.measure
    monkeypatch.setattr(GAME, "measure", lambda replay: calls.append(1) or real(replay))
    match = kept(study, "person", "casual", no_clip="a player did not agree to be shown")
    page(making.user("owner", study, "organiser"), study.entrants.get(name="casual"))
    assert not calls
    tasks.measure_match(match.measurement.pk)
    tasks.measure_match(match.measurement.pk)
    assert len(calls) == 1
    assert [seat.playstyle.measures["advancing"] for seat in match.seats.all()] == [0.5, 0]
    assert comparison_of(study).people == 1


def test_a_match_of_more_than_two_is_not_measured(study):
    kept(study, "person", "casual", "control", no_clip="it had more than two players")
    assert not Measurement.objects.exists()


def test_a_dead_workers_job_is_taken_back(study):
    job = kept(study, "casual", "control").measurement
    leases.claim(Measurement, job.pk)
    Measurement.objects.update(due=timezone.now() - timedelta(seconds=1))
    sweep_jobs()
    tasks.measure_match(job.pk)
    assert Playstyle.objects.count() == 2


def test_slow_measuring_keeps_its_lease(study, monkeypatch):
    renewed, real = [], GAME.measure

    def slow(replay):
        deadline = time.monotonic() + 60
        while not renewed and time.monotonic() < deadline:
            time.sleep(0.01)
        return real(replay)

    monkeypatch.setattr(GAME, "measure", slow)
    monkeypatch.setattr(leases.Lease, "renew", lambda lease: renewed.append(1))
    tasks.measure_match(kept(study, "casual", "control").measurement.pk)
    assert renewed and Playstyle.objects.count() == 2


def test_a_failure_is_shown_and_can_be_tried_again(study, monkeypatch):
    job, owner = kept(study, "casual", "control").measurement, making.user("owner", study, "organiser")
    with monkeypatch.context() as broken:
        broken.setattr(GAME, "measure", lambda replay: 1 / 0)
        for _ in range(leases.MAX_ATTEMPTS):
            tasks.measure_match(job.pk)
    assert "division by zero" in making.signed_in(owner).get("/console/s/test/").text
    making.signed_in(owner).post("/console/s/test/", {"do": "retry"})
    tasks.measure_match(job.pk)
    assert Playstyle.objects.count() == 2


@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_withdrawal_leaves_no_measure_of_the_person(study, monkeypatch, when):
    person = making.participant(study)
    job, finishing = kept(study, person, "casual").measurement, leases.Lease.finishing
    if when == "before":
        withdraw(person)
    if when == "during":
        monkeypatch.setattr(leases.Lease, "finishing", lambda lease: withdraw(person) or finishing(lease))
    tasks.measure_match(job.pk)
    if when == "after":
        withdraw(person)
    assert Measurement.objects.get().state == "done"
    assert not Playstyle.objects.filter(seat__index=0).exists()
    assert comparison_of(study).bots == []


@pytest.mark.parametrize(
    ("person", "seat", "cause"),
    [
        ({}, {"idle": 0.5, "dropped": 0.2, "latency_ms": 20}, ""),
        ({"exclusion": "careless"}, {}, "a player's answers do not count"),
        ({}, {"idle": 0.6}, "a player was idle"),
        ({}, {"dropped": 0.3}, "a player was lagging"),
        ({}, {"latency_ms": 5000}, "a player was lagging"),
        ({}, {"fault": "It crashed."}, "a bot failed"),
    ],
)
def test_a_spoilt_match_counts_for_neither_seat(study, person, seat, cause):
    match = measured_match(study, making.participant(study, **person), "casual")
    match.seats.filter(index=int("fault" in seat)).update(**seat)
    assert [each.left_out for each in measured_seats(study)] == [cause] * 2
    comparison = comparison_of(study)
    assert comparison.people == len(comparison.bots) == (0 if cause else 1)


def test_previews_and_other_studies_are_not_listed(study):
    measured_match(study, making.participant(study, preview=True), "casual")
    measured_match(making.study(slug="other"), "person", "casual")
    assert list(measured_seats(study)) == []


def test_people_are_those_of_the_baseline():
    study = making.study("scoring.baseline.max_latency_ms = 50")
    measured_match(study, "person", "casual").seats.filter(index=0).update(latency_ms=60)
    assert [each.left_out for each in measured_seats(study)] == ["outside the baseline", ""]


def test_an_author_sees_people_pooled_and_five_at_a_time(study):
    author, owner = making.user("author", study), making.user("owner", study, "organiser")
    mine = making.build(study, author)
    assert "None of its matches" in page(author, mine)
    measured_match(study, "mine", "casual", reaction=123)
    alone = page(author, mine)
    assert "not enough human play" in alone and ">123<" in alone and "<svg" not in alone
    with_people(study, 4, "mine")
    assert page(author, mine) == alone
    assert ">People<" in page(owner, mine)

    with_people(study, 1, "mine", first=4)
    five = page(author, mine)
    assert "5 people, over 5 matches" in five and five.count("<svg") == 2
    keen = making.participant(study)
    for seed in range(6):
        measured_match(study, keen, "mine", seed=10 + seed)
    assert page(author, mine) == five
    assert not any(secret in five for secret in ('class="person"', 'class="match"', "casual", "person-"))
    everything = page(owner, mine)
    assert "6 people, over 11 matches" in everything and "person-" not in everything
    assert everything.count('class="person"') == 6 + 1  # and one in the key


@pytest.mark.parametrize("public", [True, False])
def test_other_bots_scores_are_drawn_only_for_those_who_may_see_them(public):
    study = making.study(f"standings.public = {str(public).lower()}")
    author, owner = making.user("author", study), making.user("owner", study, "organiser")
    mine = making.build(study, author)
    with_people(study, 5)
    making.vote(making.clip(study, of=measured_match(study, "mine", "casual")), "player1")
    standings.refresh(study)
    assert (">casual<" in page(author, mine)) == ("judged humanness" in page(author, mine)) == public
    assert page(owner, study.entrants.get(name="casual")).count("<svg") == 3


def test_playstyle_never_enters_a_score():
    study = making.study("scoring.fpa_weight = 0")
    for match in with_people(study, 6):
        making.vote(making.clip(study, of=match), "both")
    before = results.compute(study)
    assert [each["humanness"]["value"] for each in before["entrants"] if each["name"] == "casual"] == [1]
    assert "Distance and judged humanness" in report_of(study)
    Playstyle.objects.all().delete()
    assert results.compute(study) == before
    assert "No match has been measured" in report_of(study)


def test_a_study_of_videos_says_why_it_has_none(tmp_path):
    study = making.study(game="external")
    assert "imported videos have none" in report_of(study)
    assert "imported videos have none" in page(
        making.user("o", study, "organiser"), making.entrant(study, "a")
    )
    export(study, tmp_path)
    assert (tmp_path / "playstyle.csv").read_text().split() == ["match,seat,player,kind,left_out"]


def test_the_export_has_a_row_a_seat(study, tmp_path):
    match = measured_match(study, "casual", "person", reaction=250.0, accuracy=None)
    match.seats.filter(index=1).update(idle=0.9)
    export(study, tmp_path)
    with (tmp_path / "playstyle.csv").open() as file:
        bot, person = csv.DictReader(file)
    wanted = {"match": match.code, "seat": "0", "player": "casual", "reaction": "250.0", "accuracy": ""}
    assert bot.items() >= wanted.items()
    assert (person["kind"], person["left_out"]) == ("human", "a player was idle")
    assert (
        "| range | Firing range (units). Less means more aggressiveness. |"
        in (tmp_path / "codebook.md").read_text()
    )


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_no_measure_takes_another_columns_name(game):
    columns = tables(making.draft('bots = ["control"]', game=game.id))["playstyle.csv"][1]
    assert len(columns) == 5 + len(game.measures)


@pytest.mark.parametrize("method", [1, 2])
def test_a_study_is_compared_and_analysed_by_its_own_method(method, monkeypatch):
    study = making.study(f"scoring.method = {method}")
    for n in range(10):
        measured_match(study, "casual", "person", seed=n, **{GAME.measures[0].key: 99})
    shown = page(making.user("owner", study, "organiser"), study.entrants.get(name="casual"))
    assert (f"It differs most on “{GAME.measures[0].label}”" in shown) == (method == 2)
    assert ("is outside people" in shown) or method == 1
    answer = {"judge": "j", "trial": "1", "opponent": "casual", "item": "fun", "value": "3"}
    monkeypatch.setattr(records, "answer_rows", lambda study: [answer])
    report = report_of(study)
    assert ("analysed by method 2" in report) == ("Outside it: casual (“" in report) == (method == 2)
