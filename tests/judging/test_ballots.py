import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from clips.models import Clip
from humanness_site.workflows.lifecycle import close_study
from judging import ballots, choice
from judging.ballot_store import Over
from judging.exclusions import exclude_judges
from judging.models import Ballot, Standings, Tell
from studies.models import Participant
from tests import making
from tests.making import Judge

pytestmark = pytest.mark.django_db


def with_clips(count, settings=""):
    study = making.study(settings)
    for _ in range(count):
        making.clip(study, "casual", "scripted")
    return study


def let_holds_lapse():
    Ballot.objects.exclude(held_until=None).update(held_until=timezone.now() - timedelta(seconds=1))
    ballots.expire_holds()


def test_no_verdict_before_the_clip_could_have_been_watched():
    judge = Judge(with_clips(3))
    code = judge.hand()[0]
    assert judge.call(f"{code}/vote", verdict="both").status_code == 409
    judge.watch(seconds=15)
    for verdict in ("both", "broken"):
        refused = judge.call(f"{code}/vote", verdict=verdict)
        assert (refused.status_code, round(refused.json()["wait"])) == (409, 5)
    judge.watch(seconds=20)
    assert judge.call(f"{code}/vote", verdict="both").json()["done"] == 1


def test_the_preloaded_clip_cannot_be_timed_alongside():
    judge = Judge(with_clips(3))
    judge.watch()
    assert judge.call(f"{judge.hand()[1]}/start").status_code == 409


def test_a_vote_can_start_the_next_clock_which_runs_in_full():
    judge = Judge(with_clips(4))
    coming = judge.hand()[1]
    now, later = judge.vote(next=coming).json()["ballots"]
    assert (now["code"], round(now["wait"]), "wait" in later) == (coming, 20, False)
    assert judge.call(f"{coming}/vote", verdict="both").status_code == 409
    assert list(Ballot.objects.filter(cast_at=None).exclude(started_at=None)) == [
        Ballot.objects.get(code=coming)
    ]


def test_the_time_that_a_video_took_to_begin_does_not_count_as_watching():
    judge = Judge(with_clips(3))
    code = judge.watch(seconds=23)
    refused = judge.call(f"{code}/vote", verdict="both", delay=8)
    assert (refused.status_code, round(refused.json()["wait"])) == (409, 5)
    assert judge.call(f"{code}/vote", verdict="both", delay=3).json()["saved"] == "now"


@pytest.mark.parametrize("delay", ["-20", "nan", "inf"])
def test_no_delay_shortens_the_clock(delay):
    judge = Judge(with_clips(3))
    refused = judge.call(f"{judge.watch(seconds=1)}/vote", verdict="both", delay=delay)
    assert (refused.status_code, refused.json()["error"].split(":")[0]) == (400, "delay")


def test_a_repeated_vote_leaves_the_next_clock_running():
    judge = Judge(with_clips(4))
    first, coming = judge.hand()
    judge.vote(next=coming)
    judge.watch(seconds=12)
    assert 0 < judge.call(f"{first}/vote", verdict="both", next=coming).json()["ballots"][0]["wait"] < 8


@pytest.mark.parametrize("hindrance", ["not asked", "refused", "lapsed", "check"])
def test_no_clock_starts_for_a_clip_that_will_not_play_at_once(hindrance):
    judge = Judge(with_clips(4, "judging.clips = 2\nquality.checks = 2" if hindrance == "check" else ""))
    code, coming = judge.watch(seconds=1 if hindrance == "refused" else 20), judge.hand()[1]
    if hindrance == "lapsed":
        let_holds_lapse()
    judge.call(f"{code}/vote", verdict="both", next="" if hindrance == "not asked" else coming)
    assert Ballot.objects.exclude(started_at=None).get().code == code


def test_a_reload_keeps_the_clip_and_its_clock():
    judge = Judge(with_clips(5))
    hand = judge.hand()
    judge.watch(seconds=12)
    assert [each["code"] for each in judge.page("judge/").context["state"]["ballots"]] == hand
    assert round(judge.call(f"{hand[0]}/start").json()["wait"]) == 8


def test_the_first_verdict_stands():
    judge = Judge(with_clips(3))
    code = judge.watch()
    answers = [judge.call(f"{code}/vote", verdict=verdict).json() for verdict in ("player1", "player2")]
    assert [answer.pop("saved") for answer in answers] == ["now", "earlier"]
    assert answers[0] == answers[1]
    ballot = Ballot.objects.get(code=code)
    assert (ballot.verdict, ballot.clip.votes, ballot.clip.load) == ("player1", 1, 1)


@pytest.mark.django_db(transaction=True)
def test_tabs_that_vote_at_once_leave_one_vote():
    judge = Judge(with_clips(6))
    code, participant = judge.watch(), judge.participant

    def cast(_):
        try:
            return ballots.cast(participant, code, making.proven(code)).done
        finally:
            connection.close()

    assert list(ThreadPoolExecutor(6).map(cast, range(6))) == [1] * 6
    assert Ballot.objects.count() == sum(Clip.objects.values_list("load", flat=True)) == 3


def tallies():
    return list(Clip.objects.order_by("pk").values_list("load", "votes"))


@pytest.mark.django_db(transaction=True)
def test_judges_sweeps_and_exclusions_at_once_keep_true_tallies():
    """Few clips, so that on PostgreSQL transactions keep meeting at the same rows."""
    study = with_clips(4)
    Clip.objects.update(seconds=0)

    def judge(participant):
        this = Participant.objects.filter(pk=participant.pk)
        try:
            while hand := ballots.deal(participant).ballots:
                ballots.start(participant, hand[0].code)
                if participant.pk % 3 == 0:
                    participant.ballots.exclude(held_until=None).update(held_until=study.created_at)
                ballots.expire_holds()
                if participant.pk % 4 == 0:
                    exclude_judges(study, this, "" if participant.exclusion else "a script")
                ballots.cast(participant, hand[0].code, making.proven(hand[0].code))
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(judge, [making.participant(study) for _ in range(24)]))
    assert tallies() == [(24, 24)] * 4  # whoever was excluded has been restored
    assert Ballot.objects.filter(counts=True, verdict="both").count() == Ballot.objects.count() == 96


def test_an_exclusion_gives_up_the_judges_places_and_a_restoral_takes_back_their_votes():
    study = with_clips(3)
    for judge in (Judge(study), Judge(study)):
        judge.vote()
    this = study.participants.filter(pk=judge.participant.pk)
    for reason, load, votes in (("a script", 3, 1), ("", 4, 2)):
        exclude_judges(study, this, reason)
        assert [sum(each) for each in zip(*tallies(), strict=True)] == [load, votes]


def test_a_sweep_takes_every_lapsed_hold_and_no_other(monkeypatch):
    monkeypatch.setattr(ballots, "_SWEEP", 2)
    study = with_clips(3)
    for _ in range(5):
        ballots.deal(making.participant(study))
    Ballot.objects.update(held_until=study.created_at)
    ballots.deal(making.participant(study))
    ballots.expire_holds()
    assert sum(load for load, _ in tallies()) == Ballot.objects.exclude(held_until=None).count() == 2


@pytest.mark.parametrize("end", [lambda judge: close_study(judge.study), lambda judge: judge.delete()])
def test_a_vote_that_is_under_way_at_the_close_or_a_withdrawal_is_not_stored(end):
    judge = Judge(with_clips(2))
    code, participant = judge.watch(), judge.participant
    end(judge.participant)
    with pytest.raises(Over):
        ballots.cast(participant, code, ballots.Vote("both"))
    assert not Ballot.objects.exclude(cast_at=None).exists()


def test_imported_clips_are_dealt_once_each():
    study = with_clips(3)
    Clip.objects.update(match=None)
    judge = Judge(study)
    assert ["go" in judge.vote().json() for _ in range(3)] == [False, False, True]
    assert tallies() == [(1, 1)] * 3


def test_nobody_gets_a_clip_twice_and_the_end_leads_to_the_debrief():
    judge = Judge(with_clips(4))
    answers = [judge.vote().json() for _ in range(4)]
    assert answers[-1] == {"go": "/s/test/debrief/", "saved": "now"}
    assert sorted(Ballot.objects.values_list("clip", flat=True)) == sorted(
        Clip.objects.values_list("pk", flat=True)
    )


def test_a_judge_gets_no_more_than_the_study_asks():
    judge = Judge(with_clips(5, "judging.clips = 2"))
    judge.vote()
    assert "go" in judge.vote().json()
    assert Ballot.objects.count() == 2


def test_a_judge_waits_for_clips_that_are_being_recorded():
    assert Judge(making.study("matches.per_pair = 1")).call("deal").json() == {
        "done": 0,
        "total": 10,
        "ballots": [],
    }


def test_votes_stay_balanced_when_people_drop_out():
    study, dice = with_clips(8, "judging.clips = 4"), random.Random(1)
    for _ in range(30):
        judge = Judge(study)
        for _ in range(dice.randint(0, 3)):
            judge.vote()
        judge.watch(seconds=0)
        let_holds_lapse()
    votes = Counter(Ballot.objects.exclude(cast_at=None).values_list("clip", flat=True))
    assert max(votes.values()) - min(votes.values()) <= 1
    assert dict(Clip.objects.values_list("pk", "load")) == votes


def test_someone_who_comes_back_late_still_votes_once():
    judge = Judge(with_clips(3))
    code = judge.watch()
    let_holds_lapse()
    assert judge.call(f"{code}/vote", verdict="both").json()["done"] == 1
    assert Clip.objects.filter(ballots__code=code).values_list("load", "votes").get() == (1, 1)


def test_a_ballot_is_its_own_judges():
    study = with_clips(2)
    code = Judge(study).watch()
    assert Judge(study).call(f"{code}/vote", verdict="both").status_code == 409


@pytest.mark.parametrize("verdict", ["", "human", "a", "x" * 99, "\x00"])
def test_an_unknown_verdict_is_refused(verdict):
    assert Judge(with_clips(1)).vote(verdict).status_code == 400
    assert not Ballot.objects.exclude(cast_at=None).exists()


def test_a_closed_study_takes_no_vote():
    study = with_clips(2)
    judge = Judge(study)
    code = judge.watch()
    close_study(study)
    assert judge.call(f"{code}/vote", verdict="both").json() == {"go": "/s/test/debrief/"}
    assert not Ballot.objects.exclude(cast_at=None).exists()


def test_nobody_judges_their_own_match_or_one_match_twice():
    study = making.study()
    judge = Judge(study)
    own, other = making.match(study, judge.participant, "casual"), making.match(study, "person", "casual")
    for match in (own, other):
        for seat in (0, 1):
            making.clip(study, of=match, seats=[seat])
    assert "go" in judge.vote("human").json()
    assert Ballot.objects.get().clip.match == other


def test_the_mix_follows_the_study_and_not_what_is_plentiful(monkeypatch):
    monkeypatch.setattr(choice, "_dice", random.Random(2))
    study = with_clips(20, "judging.mix = { bot_bot = 1, bot_person = 3, person_person = 0 }")
    making.clip(study, "person", "casual")
    making.clip(study, "person", "person")
    judge = making.participant(study)
    kinds = Counter(Clip.objects.get(pk=choice.choose_clips(judge, 0, [])[0].pk).kind for _ in range(200))
    assert set(kinds) == {"bot_bot", "bot_person"}
    assert 130 < kinds["bot_person"] < 170


def test_adaptive_allocation_favours_the_bot_that_the_standings_name():
    study = with_clips(5, 'judging.allocation = "widest"')
    wanted = making.clip(study, "control", "casual")
    Clip.objects.filter(pk=wanted.pk).update(load=50)
    Standings.objects.update(allocation={study.entrants.get(name="control").pk: 1})
    assert [clip.pk for clip in choice.choose_clips(making.participant(study), 0, [])] == [wanted.pk]


def test_tells_are_stored_where_the_study_asks():
    judge = Judge(with_clips(3, 'judging.ask = ["confidence", "reason", "moment"]'))
    judge.vote("player1", confidence=4, reason2="aim", words2="<b>snaps</b>", moment2=3.5)
    tell = Tell.objects.get()
    assert (tell.position, tell.reason, tell.words, tell.moment) == (2, "aim", "<b>snaps</b>", 3.5)
    assert tell.ballot.confidence == 4
    for bad in ({"moment1": 99}, {"moment1": "nan"}, {"confidence": 6}, {"reason1": "luck"}):
        assert judge.vote(**bad).status_code == 400


def test_progress_counts_only_the_videos_that_a_study_has():
    study = making.study("judging.clips = 20", game="external")
    for _ in range(4):
        making.clip(study, "walker", "person")
    assert Judge(study).call("deal").json()["total"] == 4


def test_a_verdict_survives_a_clock_that_is_set_back():
    judge = Judge(with_clips(2))
    code = judge.watch(seconds=-3600)
    assert judge.call(f"{code}/vote", verdict="both").status_code == 409
    assert 19 < judge.call(f"{code}/start").json()["wait"] <= 20
    assert judge.vote("both").json()["saved"] == "now"


def imported(study, match, players=1):
    made = study.clips.create(
        kind="bot_bot", state="done", players=players, seconds=20, on_show=True, source_match=match
    )
    for position in range(1, players + 1):
        made.appearances.create(position=position, entrant=making.entrant(study, "rusher"))


def test_imported_clips_of_one_match_are_not_both_shown():
    study = making.study(game="external")
    for match in ("final", "final", "1", "1", "1", "", ""):
        imported(study, match)
    judge = Judge(study)
    assert judge.call("deal").json()["total"] == 4
    while judge.hand():
        judge.vote("bot")
    assert sorted(Ballot.objects.values_list("clip__source_match", flat=True)) == ["", "", "1", "final"]
    assert judge.page("debrief/").context["participant"].outcome == "finished"


@pytest.mark.parametrize(
    ("players", "words"), [(1, ("A human", "A bot")), (2, ("Player", "Both", "Neither"))]
)
def test_a_check_is_worded_as_the_ballots_are(players, words):
    study = making.study("judging.clips = 1\nquality.checks = 1", game="external")
    imported(study, "", players)
    judge = Judge(study)
    judge.vote("unsure")
    page = judge.page("judge/")
    assert str(page.context["check"].wanted.label).startswith(words)
    assert ("Player 1" in page.text) == (players == 2)
