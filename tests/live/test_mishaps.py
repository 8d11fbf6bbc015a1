"""What a lost connection, a stop or a changed mind leaves in the database, and what the debrief says of it."""

import pytest

from clips.models import Clip, Job
from humanness_site.workflows.export import export
from humanness_site.workflows.withdrawal import withdraw
from judging.exclusions import exclude_clip
from live import debrief, lobby, outcomes, plans, sharing
from live.models import Guess, Trial
from tests import making
from tests.live.test_lobby import GOOD, PEOPLE, REPLAY, turn, waiting

pytestmark = pytest.mark.django_db
PANEL = """recruitment.panel = "prolific"
recruitment.task = "play"
quality.playback_check = false
recruitment.codes = { finished = "CDONE", no_consent = "CNO", failed_checks = "CFAIL", unsuitable_device = "CDEV" }
"""


def notes(trial):
    plans.reveal(trial.participant)
    return [each.note for each in debrief.reveals(trial.participant)]


def finish(start, report=None):
    outcomes.played(start, REPLAY, dict.fromkeys(start.trials, GOOD) | (report or {}))
    for trial in start.trials.values():
        Guess.objects.create(trial=trial, seat=trial.opponent_seat(), verdict="bot", confidence=3)


def test_a_lost_connection_costs_neither_player_their_trial():
    study = making.study(PEOPLE)
    leaves, stays = trials = waiting(study), waiting(study)
    [start] = turn(*trials).starts
    assert outcomes.cut_off(start, {leaves.seat.index}) == {0, 1}
    assert [lobby.why_not(trial.participant, 1) for trial in trials] == ["again", "again"]
    assert lobby.join(leaves.participant, 1, "resume") is None
    assert [lobby.join(trial.participant, 1) for trial in trials] == [leaves, stays]
    [start] = turn(*trials).starts
    finish(start)
    assert notes(leaves) == ["This match did not count, because your connection was lost.", ""]
    assert "another player left or lost their connection" in notes(stays)[0]
    assert [each.verdict for each in debrief.reveals(stays.participant)] == ["", "bot"]


def test_whoever_was_left_cannot_count_on_a_person_next():
    study = making.study("live.min_wait = 0\nlive.max_wait = 0\nlive.human_share = 0")
    leaves, stays = trials = waiting(study, planned=["person"]), waiting(study, planned=["person"])
    [start] = turn(*trials).starts
    outcomes.cut_off(start, {leaves.seat.index})
    turn(*trials)
    assert leaves.planned is None and stays.planned.builtin


def test_a_line_that_never_holds_uses_the_trial_up_in_the_end():
    trial, again = waiting(making.study(PEOPLE)), []
    for _ in range(outcomes.MAX_RESTARTS + 1):
        [start] = turn(lobby.join(trial.participant, 1)).starts
        again.append(bool(outcomes.cut_off(start, set(start.trials))))
    assert again == [True, True, True, False]
    assert plans.current_trial(trial.participant).number == 2
    assert notes(trial) == ["This match did not count, because your connection was lost."] * 4


def test_someone_who_stops_in_a_match_is_not_given_it_again_but_their_opponent_is():
    study = making.study(PEOPLE)
    stops, stays = waiting(study), waiting(study)
    [start] = turn(stops, stays).starts
    plans.stop(stops.participant)
    assert outcomes.cut_off(start, {stops.seat.index}) == {stays.seat.index}
    assert plans.current_trial(stops.participant) is None
    assert "because you stopped" in notes(stops)[0]


@pytest.mark.parametrize(
    ("cause", "said"),
    [
        (outcomes.SERVER_STOPPED, "a fault on our side"),
        ("the engine crashed at /a/path", "a fault on our side"),
        (outcomes.LOST, "a player's connection was lost"),  # as release 0.1.0 stored it
    ],
)
def test_the_debrief_says_why_a_match_was_void(cause, said):
    trial = waiting(making.study(PEOPLE))
    outcomes.void(turn(trial).starts[0], cause)
    assert said in notes(trial)[0]


@pytest.mark.parametrize("is_over", [False, True])
def test_the_debrief_says_that_an_opponent_withdrew(is_over):
    study = making.study(PEOPLE)
    leaves, stays = waiting(study), waiting(study)
    [start] = turn(leaves, stays).starts
    if is_over:
        finish(start)
    withdraw(leaves.participant)
    outcomes.void(start, "")
    assert notes(stays) == ["This match did not count, because another player withdrew from the study."]


@pytest.mark.parametrize(
    ("flaw", "said"), [({"idle": 0.9}, "you were idle"), ({"dropped": 0.9}, "your connection")]
)
def test_the_debrief_blames_only_the_player_who_spoilt_a_clip(flaw, said):
    study = making.study(PEOPLE)
    spoils, other = waiting(study), waiting(study)
    finish(turn(spoils, other).starts[0], {spoils.seat.index: GOOD | flaw})
    assert said in notes(spoils)[0]
    assert "the other player's play cannot be shown" in notes(other)[0]


def test_a_change_of_mind_holds_for_clips_that_exist_and_for_those_that_do_not_yet():
    study = making.study(PEOPLE)
    first, second = waiting(study, shares_play=False), waiting(study)
    finish(turn(first, second).starts[0])
    assert not Clip.objects.exists()
    sharing.answer(first.participant, shares=True)
    Clip.objects.update(state=Job.State.DONE, video="videos/made.mp4", on_show=True)
    shown = []
    for trial, shares in ((first, False), (second, False), (first, True), (second, True), (second, True)):
        sharing.answer(trial.participant, shares=shares)
        shown.append(Clip.objects.get().on_show)
    assert shown == [False, False, False, True, True]

    Clip.objects.update(exclusion="an organiser's reason", on_show=False)
    for shares in (False, True):
        sharing.answer(first.participant, shares=shares)
    assert Clip.objects.values_list("exclusion", "on_show").get() == ("an organiser's reason", False)


def test_no_organiser_can_show_or_export_what_a_player_took_back(tmp_path):
    study = making.study(PEOPLE)
    player = making.participant(study, shares_play=True)
    clip = making.clip(study, of=making.trial(player, "casual", "bot").seat.match)
    exclude_clip(clip, "an organiser's reason")
    sharing.answer(player, shares=False)
    exclude_clip(clip, "")
    assert not Clip.objects.get().on_show
    console = making.signed_in(making.user("olga", study, "organiser"))
    assert "<video" not in console.get("/console/s/test/review/?clips=all").text
    export(study, tmp_path, videos=True, replays=True)
    assert not [*tmp_path.glob("videos/*"), *tmp_path.glob("replays/*")]
    sharing.answer(player, shares=True)
    assert Clip.objects.get().on_show


def test_someone_who_stops_after_a_match_was_cut_off_is_told_of_it():
    study = making.study(PEOPLE)
    leaves, _ = trials = waiting(study), waiting(study)
    outcomes.cut_off(turn(*trials).starts[0], {leaves.seat.index})
    plans.stop(leaves.participant)
    assert "your connection was lost" in debrief.reveals(leaves.participant)[0].note


@pytest.mark.parametrize("verdict", [None, "bot"], ids=["at the verdict", "at the last questions"])
@pytest.mark.parametrize("is_paid", [False, True])
def test_stopping_leads_to_the_debrief_and_earns_no_completion_code(verdict, is_paid):
    study = making.study('instruments = ["soni-hingston"]\n' + PANEL * is_paid)
    player = making.Judge(study, "?PROLIFIC_PID=" + "a" * 24)
    participant = player.participant
    participant.responses.create(instrument="soni-hingston", version=1, moment="intake")
    making.trial(participant, "casual", verdict, revealed=False)
    assert "Stop playing" in player.send("play/", {"share": "no"}).text
    page = player.send("play/stop").text
    assert "Thank you" in page and "CDONE" not in page
    assert ("The bot “casual”" in page) != (is_paid and bool(verdict))
    assert Trial.objects.get().state == ("played" if verdict else "skipped")
