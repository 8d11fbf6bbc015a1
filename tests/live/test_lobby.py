import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.utils import timezone

from clips.leases import Interrupted
from clips.models import Clip, Match
from humanness.arena.replay import Replay
from humanness_site.workflows import design
from humanness_site.workflows.reporting import protocol_sentences
from humanness_site.workflows.withdrawal import withdraw
from live import lobby, outcomes, plans, waits
from live.models import Trial
from studies.roster import enter_builtin
from tests import making

pytestmark = pytest.mark.django_db
AT_ONCE = "live.min_wait = 0\nlive.max_wait = 0\n"
PEOPLE = AT_ONCE + "live.human_share = 1\n"
GOOD = {"latency_ms": 40, "dropped": 0.01, "idle": 0.1}
REPLAY = Replay("duel-v1", "none", 1, "courtyard", [[{}, {}]], [0], [2, 1], None, {})


def waiting(study, invitation=None, planned=None, **fields):
    player = making.participant(study, **{"shares_play": True} | fields)
    if invitation:
        assert plans.accept(player, invitation.code)
    plans.plan(player)
    player.trials.filter(number=0).update(state=Trial.State.PLAYED)
    for number, name in enumerate(planned or (), 1):
        player.trials.filter(number=number).update(planned=study.entrants.filter(name=name).first())
    return lobby.join(player)


def turn(*trials, room=4):
    result = lobby.turn({trial.pk for trial in trials}, room)
    for trial in trials:
        trial.refresh_from_db()
    return result


def test_two_visitors_meet():
    study = making.study(PEOPLE)
    first, second = waiting(study), waiting(study)
    (start,) = turn(first, second).starts
    assert first.opponent_seat() == second.seat
    assert first.human_available
    assert second.human_available
    assert start.match.seconds == study.protocol.matches.seconds


def test_alone_a_bot_stands_in_and_both_are_recorded():
    trial = waiting(making.study(PEOPLE))
    turn(trial)
    assert (trial.planned, trial.human_available) == (None, False)
    assert trial.opponent_seat().entrant.builtin


def test_someone_who_left_or_previews_is_not_paired():
    study = making.study(PEOPLE)
    gone, preview, here = waiting(study), waiting(study, preview=True), waiting(study)
    Trial.objects.filter(pk=gone.pk).update(seen_at=timezone.now() - timedelta(seconds=10))
    assert [len(start.trials) for start in turn(preview, here).starts] == [1, 1]


@pytest.mark.parametrize(("order", "matches"), [("random", 1), ("counterbalanced", 2)])
def test_only_a_random_order_brings_a_person_forward(order, matches):
    study = making.study(f'{AT_ONCE}live.order = "{order}"')
    trials = waiting(study, planned=["person"]), waiting(study, planned=["casual", "person"])
    assert len(turn(*trials).starts) == matches


def test_nobody_is_let_in_before_the_shortest_wait():
    study = making.study("live.human_share = 1\nlive.min_wait = 4\nlive.max_wait = 9")
    trials = waiting(study), waiting(study)
    assert turn(*trials).starts == []
    assert trials[0].due_at == trials[1].due_at
    assert all(4 <= (trial.due_at - trial.joined_at).total_seconds() <= 9 for trial in trials)


def test_waits_for_bots_copy_real_waits_once_there_are_enough():
    study = making.study("live.min_wait = 4\nlive.max_wait = 9")
    player = making.participant(study)
    for count in range(waits.ENOUGH):
        assert 4 <= waits.for_bot(study).total_seconds() <= 9
        trial = player.trials.create(number=count + 1, waited=31 + count % 2, joined_at=timezone.now())
        Trial.objects.filter(pk=trial.pk).update(partner=trial)
    assert {waits.for_bot(study).total_seconds() for _ in range(40)} == {31, 32}
    assert waits.for_bot(study, picks=True).total_seconds() <= 9
    player.trials.update(opponents=3)
    assert waits.for_bot(study).total_seconds() <= 9 < waits.for_bot(study, picks=True).total_seconds()


def test_a_full_server_queues_in_order():
    study = making.study(AT_ONCE + "live.human_share = 0")
    trials = [waiting(study) for _ in range(3)]
    result = turn(*trials, room=1)
    assert (len(result.starts), result.queue) == (1, [trials[1].pk, trials[2].pk])


@pytest.mark.parametrize(("bots", "people"), [('["casual"]', 1), ("[]", 2)])
def test_a_newcomer_sends_nobody_from_the_queue_back_to_waiting(bots, people):
    """Without bots there is nothing to give away, and nobody else to play."""
    study = making.study(f"{PEOPLE}bots = {bots}")
    first = waiting(study)
    turn(first, room=0)
    (start,) = turn(first, waiting(study), room=1).starts
    assert first in start.trials.values()
    assert len(start.trials) == people


@pytest.mark.parametrize("share", [0, 1])
def test_an_invited_pair_wait_alike_for_each_other_and_for_bots(share, monkeypatch):
    monkeypatch.setattr(waits, "from_range", lambda study: timedelta(seconds=11))
    study = making.study(f"live.human_share = {share}")
    links = plans.invite_pair(study)
    early = waiting(study, links[0])
    Trial.objects.filter(pk=early.pk).update(joined_at=timezone.now() - timedelta(minutes=1))
    turn(early)
    late = waiting(study, links[1])
    turn(early, late)
    assert early.due_at == late.due_at == late.joined_at + timedelta(seconds=11)


def test_a_partner_who_was_excluded_while_waiting_takes_no_seat_twice():
    study = making.study(PEOPLE)
    first, second = waiting(study), waiting(study)
    turn(first, second, room=0)
    study.participants.filter(pk=second.participant_id).update(exclusion="a reason")
    assert [len(start.trials) for start in turn(first, second).starts] == [1, 1]


def test_an_invited_pair_wait_for_each_other_and_ignore_strangers(monkeypatch):
    study = making.study(PEOPLE)
    links = plans.invite_pair(study)
    first, stranger = waiting(study, links[0]), waiting(study)
    assert [list(start.trials.values()) for start in turn(first, stranger).starts] == [[stranger]]
    assert not plans.accept(making.participant(study), links[0].code)
    second = waiting(study, links[1])
    turn(first, second)
    assert first.opponent_seat() == second.seat
    assert first.pair == second.pair != ""


def test_a_counterbalanced_roster_is_fixed_when_the_study_opens():
    study = making.study('bots = ["casual", "control"]\nlive.order = "counterbalanced"\nlive.human_share = 0')
    enter_builtin(study, "scripted")
    plans_made = [
        [t.planned.name for t in waiting(study).participant.trials.exclude(number=0)] for _ in range(2)
    ]
    assert plans_made == [["casual", "control"], ["control", "casual"]]


@pytest.mark.parametrize(
    ("person", "bot", "shares", "cause"),
    [
        ({}, {}, True, ""),
        ({}, {}, False, "a player did not agree to be shown"),
        ({"idle": 0.8}, {}, True, "a player was idle"),
        ({"latency_ms": 400}, {}, True, "a player was lagging"),
        ({"dropped": 0.4}, {}, True, "a player was lagging"),
        ({}, {"fault": "crashed"}, True, "a bot failed"),
    ],
)
def test_which_live_matches_become_clips(person, bot, shares, cause):
    trial = waiting(making.study(PEOPLE), shares_play=shares)
    (start,) = turn(trial).starts
    outcomes.played(start, REPLAY, {trial.seat.index: GOOD | person, 1 - trial.seat.index: bot})
    trial.refresh_from_db()
    assert (trial.state, trial.seat.match.no_clip) == ("played", cause)
    assert trial.seat.latency_ms == (GOOD | person)["latency_ms"]
    assert list(Clip.objects.values_list("kind", flat=True)) == ([] if cause else ["bot_person"])
    assert plans.current_trial(trial.participant) == trial  # its verdict is owed in every case


def test_the_matches_of_a_dead_server_become_void():
    trial = waiting(making.study(PEOPLE))
    turn(trial)
    Match.objects.update(due=timezone.now() - timedelta(seconds=1))
    outcomes.void_abandoned()
    trial.refresh_from_db()
    assert trial.state == "void"
    assert plans.current_trial(trial.participant).number == 2


def test_someone_who_leaves_gives_their_row_of_the_square_back():
    study = making.study('live.order = "counterbalanced"')
    stays, stops, vanishes, last = (waiting(study) for _ in range(4))
    assert [trial.row for trial in (stays, stops, vanishes, last)] == [0, 1, 2, 3]
    stops.participant.trials.filter(number__gt=1).update(state=Trial.State.SKIPPED)
    long_ago = timezone.now() - timedelta(hours=2)
    study.participants.update(consented_at=long_ago)
    vanishes.participant.trials.update(seen_at=long_ago)
    assert [waiting(study).row for _ in range(3)] == [1, 2, 4]


def test_an_invited_pair_stay_in_step_however_long_one_of_their_matches_lasts():
    study = making.study(AT_ONCE + "live.human_share = 0")
    quick, slow = (waiting(study, link) for link in plans.invite_pair(study))
    starts = {next(iter(start.trials.values())): start for start in turn(quick, slow).starts}
    outcomes.played(starts[quick], REPLAY, {quick.seat.index: GOOD})
    Trial.objects.filter(pk=quick.pk).update(revealed=True)
    second, long_ago = lobby.join(quick.participant), timezone.now() - 2 * lobby.PARTNER_PATIENCE
    Trial.objects.filter(pk=second.pk).update(joined_at=long_ago)
    Trial.objects.filter(pk=slow.pk).update(seen_at=long_ago)
    assert turn(second).starts == []
    outcomes.played(starts[slow], REPLAY, {slow.seat.index: GOOD})
    Trial.objects.filter(pk=second.pk).update(due_at=long_ago)
    assert turn(second).starts == []
    Trial.objects.filter(pk=slow.pk).update(seen_at=long_ago)
    Trial.objects.filter(pk=second.pk).update(due_at=long_ago)
    assert len(turn(second).starts) == 1


def test_the_front_page_times_a_game_of_turns_by_its_players(client):
    study = making.study('bots = ["control"]\nlive.matches = 1', game="towers-v1")
    assert "Up to about 33 min" in client.get("/s/test/").text
    for _ in range(waits.FEWEST_MATCHES):
        making.trial(making.participant(study), "control", pauses=[(True, 3)] * 100)
    assert "Up to about 13 min" in client.get("/s/test/").text
    assert "1800 moves, with 30 s for a turn" in (said := " ".join(protocol_sentences(study)))
    assert "at 2 moves a second" in said


@pytest.mark.parametrize(("speed", "seconds", "warned"), [(4, 60, True), (3, 60, False), (0.5, 15, False)])
def test_an_organiser_is_told_of_a_speed_at_which_no_match_fills_a_clip(speed, seconds, warned):
    study = making.draft(f"clips.speed = {speed}\nmatches.seconds = {seconds}")
    assert any(each.startswith("Short clips") for each in design.warnings(study)) == warned


def test_the_report_does_not_say_that_nobody_met_a_person_where_two_did():
    study = making.study(AT_ONCE + "live.human_share = 0\nbots = []")
    assert "No opponent was a person" in " ".join(protocol_sentences(study))
    turn(waiting(study), waiting(study))
    assert "No opponent was a person" not in " ".join(protocol_sentences(study))


def test_no_replay_is_kept_of_someone_who_withdrew_just_as_their_match_began():
    trial = waiting(making.study(PEOPLE))
    (start,) = turn(trial).starts
    trial.participant.delete()
    with pytest.raises(Interrupted):
        outcomes.played(start, REPLAY, {trial.seat.index: GOOD})
    assert not Match.objects.get().replay


def at_once(*calls):
    barrier = threading.Barrier(len(calls))

    def run(call):
        with closing(connection):
            barrier.wait()
            return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


@pytest.mark.django_db(transaction=True)
def test_two_web_processes_start_a_match_once_and_it_can_end_during_a_withdrawal():
    study = making.study(PEOPLE)
    for _ in range(5):
        pair = waiting(study), waiting(study)
        later = timezone.now() + timedelta(minutes=1)  # so that a slow machine takes neither for absent
        Trial.objects.filter(state=Trial.State.WAITING).update(seen_at=later, due_at=later)
        turns = at_once(*(partial(lobby.turn, {trial.pk}, 1, f"host {trial.pk}") for trial in pair))
        [start], [relayed] = (
            [x for each in turns for x in getattr(each, key)] for key in ("starts", "elsewhere")
        )
        assert [trial.host for trial in start.trials.values()] == [relayed.host] * 2

        def end(start=start):
            with suppress(Interrupted):
                outcomes.played(start, REPLAY, {0: GOOD, 1: GOOD})

        at_once(end, partial(withdraw, pair[0].participant))
    assert list(Match.objects.values_list("replay", flat=True)) == [""] * 5


def test_builds_can_be_kept_off_the_web_machines(settings):
    study = making.study()
    making.build(study, making.user("author", study))
    settings.LIVE_BUILDS = False
    assert [bot.name for bot in plans.live_bots(study)] == ["control", "scripted", "casual"]
