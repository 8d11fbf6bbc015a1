"""Matches against several opponents. The players are made up, and no game is played."""

import csv

import pytest
from django.http import QueryDict
from django.urls import reverse
from django.utils import timezone

from clips.models import Clip
from humanness.arena.replay import Replay
from humanness.scoring.errors import InputError
from humanness_site.workflows import design
from humanness_site.workflows.export import export
from humanness_site.workflows.participant_table import participant_rows
from humanness_site.workflows.reporting import report_of
from humanness_site.workflows.withdrawal import withdraw
from judging import results, standings
from judging.picks import counted_picks, pick_results
from live import lineup, lobby, outcomes, plans
from live.models import Pick, Trial
from surveys.forms import QuestionnaireForm
from tests import making
from tests.live.test_lobby import AT_ONCE, GOOD, turn, waiting

pytestmark = pytest.mark.django_db
BOTS = 'bots = ["control", "rules-simple", "fuzzy-simple"]\n'


def pick_study(settings="live.human_share = 0\nlive.matches = 0", matches=1):
    return making.study(
        f"{BOTS}{AT_ONCE}live.pick = {{ matches = {matches}, opponents = 3 }}\n{settings}", game="planets-v1"
    )


def finish(start):
    replay = Replay("planets-v1", "none", 1, start.map, [[{}] * 4], [0], [4, 3, 2, 1], None, {})
    outcomes.played(start, replay, dict.fromkeys(start.trials, GOOD))


def after_a_match(study, player=None):
    player = player or making.Judge(study)
    player.page("play/")
    player.participant.trials.filter(number=0).update(state=Trial.State.PLAYED)
    trial = lobby.join(player.participant)
    finish(*turn(trial).starts)
    return player, trial


def pick(player, trial, name):
    seat = next(seat for seat in trial.opponent_seats() if seat.entrant.name == name)
    return player.send("play/", {"step": f"pick-{trial.number}", "seat": seat.index, "confidence": 4}).text


@pytest.mark.parametrize(
    ("game", "settings", "cause"),
    [
        ("duel-v1", "live.pick.matches = 1", "needs 4 seats, and duel-v1 has at most 2"),
        ("planets-v1", "live.pick = { matches = 1, opponents = 6 }", "needs 7 seats"),
        ("planets-v1", "live.matches = 0", "nothing to play"),
        ("planets-v1", "live.enabled = false\nlive.pick.matches = 1", "needs live play"),
    ],
)
def test_a_test_that_cannot_be_played_is_refused(game, settings, cause):
    with pytest.raises(InputError, match=cause):
        making.draft(f'bots = ["control"]\n{settings}', game=game)


def test_they_follow_the_matches_against_one_and_pair_only_with_their_like():
    study = pick_study("live.human_share = 1\nlive.matches = 1")
    early, late = waiting(study), waiting(study)
    assert [trial.opponents for trial in early.participant.trials.all()] == [1, 1, 3]
    Trial.objects.filter(pk=late.pk).update(state=Trial.State.VOID)
    starts = turn(early, lobby.join(late.participant)).starts
    assert sorted((len(start.trials), len(start.bots)) for start in starts) == [(1, 1), (1, 3)]


def test_two_people_sit_among_bots_and_the_match_makes_no_clip():
    study = pick_study("live.human_share = 1\nlive.matches = 0")
    first, second = waiting(study), waiting(study)
    [start] = turn(first, second).starts
    assert sorted([*start.trials, *start.bots]) == [0, 1, 2, 3]
    assert len(set(start.bots.values())) == 2 and start.map in study.protocol.pick_maps
    assert second.seat in first.opponent_seats()
    finish(start)
    assert not Clip.objects.exists()


def test_a_pick_is_reported_against_chance_and_apart_from_humanness(client, tmp_path):
    study = pick_study()
    player, trial = after_a_match(study)
    page = player.page("play/").text
    assert "Which one was human?" in page and "rules-simple" not in page
    own = {"step": "pick-1", "seat": trial.seat.index, "confidence": 4}
    assert "Please pick an opponent" in player.send("play/", own).text and not Pick.objects.exists()

    debrief = pick(player, trial, "rules-simple")
    assert "Nobody else in this study was human" in debrief and debrief.count("The bot “") == 3
    pick(player, trial, "control")  # too late
    export(study, tmp_path)
    rows = csv.DictReader((tmp_path / "picks.csv").read_text().splitlines())
    assert {row["player"]: row["picked"] for row in rows} == {
        "control": "0",
        "fuzzy-simple": "0",
        "rules-simple": "1",
    }
    assert "Picked as the human" in report_of(study)

    found = standings.refresh(study).results
    assert found["crowd"]["votes"] == 0 and not any(entrant["humanness"] for entrant in found["entrants"])
    assert found["method"]["weights"]["fpa"] == 0
    top = found["picks"]["options"][0]
    assert (top["name"], top["picked"], top["confidence"]) == ("rules-simple", 1, 4)
    assert "1 of 1; chance 33.3%" in client.get("/s/test/standings/").text


def test_a_study_of_picks_alone_offers_and_asks_for_no_clips(client):
    study = pick_study(matches=2)
    front, consent = (client.get(f"/s/test/{page}").text for page in ("", "consent/"))
    assert "Play 2 matches in your browser against 3 hidden opponents" in front
    assert "The moves of your matches may be shared" in consent
    player = making.Judge(study)
    practice = player.page("play/").text
    assert "Practice round" in practice and "Tag your opponent" not in practice
    for _ in range(2):
        debrief = pick(*after_a_match(study, player), "control")
    assert debrief.count("in match 2") == 3
    assert not any("clip" in page.lower() for page in (front, consent, practice, debrief))


def test_with_matches_against_one_too_the_front_page_names_both_and_leave_is_asked(client):
    study = pick_study("live.matches = 2")
    front = client.get("/s/test/").text
    assert "Play 2 matches in your browser, and say" in front and "Then play 1 more against 3" in front
    assert "May others judge your play?" in making.Judge(study).page("play/").text


def test_nothing_tells_a_player_in_mid_set_that_there_are_only_bots():
    study = pick_study(matches=2)
    player, trial = after_a_match(study)
    pick(player, trial, "control")
    assert "Nobody else" not in player.page("debrief/").text
    assert results.compute(study, blind=True)["picks"]["picks"] == 0
    plans.reveal(player.participant)
    assert results.compute(study, blind=True)["picks"]["picks"] == 1


def test_a_study_with_its_own_debrief_still_says_that_nobody_was_human():
    player, trial = after_a_match(
        pick_study('live.human_share = 0\nlive.matches = 0\ntexts.debrief = "Bye."')
    )
    assert "Nobody else in this study was human" in pick(player, trial, "control")


def test_a_long_set_is_held_back_while_its_player_is_about():
    study = pick_study(matches=2)
    pick(*after_a_match(study), "control")
    long_ago = timezone.now() - 2 * plans.ABANDONED_AFTER
    Pick.objects.update(created_at=long_ago)
    assert not counted_picks(study, hold_back=True).exists()
    Trial.objects.update(seen_at=long_ago)
    assert counted_picks(study, hold_back=True).exists()


def test_the_console_counts_them_but_not_towards_ranks_or_the_baseline():
    study = pick_study(matches=5)
    player, trial = after_a_match(study)
    for _ in range(4):
        pick(player, trial, "control")
        finish(*turn(trial := lobby.join(player.participant)).starts)
    organiser = making.signed_in(making.user("ada", study, "organiser"))
    seen = organiser.get(reverse("overview", args=["test"])).context
    assert (seen["live"]["all"], seen["picks"]) == (5, 4)
    assert list(design.warnings(study)) == []
    making.clip(study, "control", "rules-simple")  # with which it seeks ranks too
    assert [each.partition(":")[0] for each in design.warnings(study)] == ["No people", "Too few matches"]
    assert [(row["games"], row["wins"]) for row in participant_rows(study)] == [(0, 0)]
    assert organiser.get(reverse("plan", args=["test"])).context["form"].data["bots_per_clip"] == 2


def test_the_last_questions_are_asked_of_someone_who_only_picked():
    study = pick_study('live.human_share = 0\nlive.matches = 0\ninstruments = ["bunting"]')
    player = making.Judge(study)
    QuestionnaireForm(player.participant, "intake").save()
    assert "What led you to it?" in pick(*after_a_match(study, player), "control")
    questionnaire = QuestionnaireForm(player.participant, "end")
    assert questionnaire.fill(QueryDict("q0-confidence=3"))
    questionnaire.save()
    assert "Whom you played" in player.page("play/").text
    assert "Picked as the human" in report_of(study)


def test_they_have_no_say_in_which_bot_stands_in():
    trial = waiting(study := pick_study("live.human_share = 1\nlive.matches = 1"))
    trial.participant.trials.filter(opponents=3).update(planned=study.entrants.first())
    assert len({lineup.bots_for(study, trial, 1)[0] for _ in range(60)}) == 3


def test_without_bots_nobody_is_left_waiting_for_one():
    study = making.study("bots = []\nlive.pick.matches = 1", game="planets-v1")
    assert {trial.opponents for trial in waiting(study).participant.trials.all()} == {1}
    assert any(each.startswith("No picks") for each in design.warnings(study))


@pytest.mark.parametrize(("names", "people"), [(["control"] * 2, 1), (["person"] * 2, 2)])
def test_an_invited_pair_start_together_and_one_may_withdraw(names, people):
    study = pick_study("live.matches = 0")
    first, second = (
        waiting(study, link, [name]) for link, name in zip(plans.invite_pair(study), names, strict=True)
    )
    starts = turn(first, second).starts
    assert [(len(start.trials), len(start.bots)) for start in starts] == [(people, 4 - people)] * (3 - people)
    for start in starts:
        finish(start)
    Pick.objects.create(trial=first, seat=first.opponent_seats()[0], confidence=1)
    withdraw(second.participant)
    found = pick_results(study, hold_back=False)
    assert (found["picks"], found["with_a_person"]) == (1, people - 1)
