"""While an entrant is catching up, 30% of every judge's ballots show only older ones."""

import re
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from clips.models import Appearance, Clip, Job
from judging import ballots, standings
from judging.models import Ballot
from judging.quality import control_places, is_older_place
from studies.models import Participant
from studies.roster import enter_imported
from tests import making
from tests.judging.test_costs import statements
from tests.judging.test_pairs import MAPS, kitchen

pytestmark = pytest.mark.django_db
BOTS_ONLY = "judging.mix = { bot_person = 0, person_person = 0 }"


def judged(study, load=8):
    study.clips.update(load=load, votes=load)
    standings.refresh(study)


def behind(study):
    standings.refresh(study)
    return set(study.entrants.filter(catching_up=True).values_list("name", flat=True))


def sitting(study, new):
    """For each ballot that a new judge casts, whether it showed none of `new`. This verdict needs no proof."""
    judge, older = making.participant(study), []
    hand = ballots.deal(judge)
    while hand.ballots:
        ballot = hand.ballots[0]
        shown = Appearance.objects.filter(clip__in=[clip.pk for clip in ballot.clips])
        older.append(not shown.filter(entrant__name__in=new).exists())
        Ballot.objects.filter(pk=ballot.pk).update(started_at=timezone.now() - timedelta(minutes=1))
        hand = ballots.cast(judge, ballot.code, ballots.Vote("broken"))
    return older


def holds(older):
    return all(10 * sum(older[:count]) >= 3 * count for count in range(2, len(older) + 1))


@pytest.mark.parametrize("allocation", ["even", "widest", "best"])
@pytest.mark.parametrize("ballot", ["two players", "one player", "paired"])
def test_every_late_judge_gets_older_clips_wherever_they_stop(ballot, allocation):
    rules = f'{BOTS_ONLY}\njudging.clips = 7\njudging.allocation = "{allocation}"\nquality.controls = 1\n'
    study = kitchen(rules) if ballot == "paired" else making.study(rules)

    def record(first, second):
        if ballot == "paired":
            return making.views(study, first, first, map_name=MAPS[0])
        return making.clip(study, first, second, seats=(0,) if ballot == "one player" else (0, 1))

    for _ in range(14 if ballot == "paired" else 7):  # so that no judge can run out
        record("control", "control")
    judged(study)
    build = making.build(study, making.user("ada", study), game=study.protocol.game)
    new = [build.name, enter_imported(study, "late", "bot").name]
    for name in new * 6:
        record(name, "control")
    sittings = [sitting(study, new)]  # before the standings have heard of them
    assert behind(study) == set(new)
    sittings += [sitting(study, new) for _ in range(2)]
    assert [(len(older), holds(older)) for older in sittings] == [(7, True)] * 3
    assert not all(map(all, sittings))


@pytest.mark.parametrize("clips", [2, 3, 4, 10, 20, 41])
def test_the_places_are_enough_and_none_can_be_guessed(clips):
    study, counts = making.study(f"judging.clips = {clips}"), Counter()
    for number in range(200):
        judge = Participant(study=study, code="a judge", token_hash=str(number))
        older = [is_older_place(judge, place) for place in range(clips)]
        assert holds(older) and sum(older) == -(-3 * clips // 10)
        counts.update(place for place in range(clips) if older[place])
    assert max(counts.values()) < 135


def test_a_control_is_given_another_place_if_there_is_one():
    study = making.study("quality.controls = 1")
    for number in range(50):
        judge = Participant(study=study, token_hash=str(number))
        assert not is_older_place(judge, *control_places(judge))


def late_build(settings="judging.clips = 4", old=4, new=("late",)):
    study = making.study(f"{BOTS_ONLY}\n{settings}")
    for _ in range(old):
        making.clip(study, "casual", "control")
    judged(study, 20)
    for name in new:
        enter_imported(study, name, "bot")
        for _ in range(4):
            making.clip(study, name, "casual")
    return study


def load(study, name, ballots):
    Clip.objects.filter(appearances__entrant__name=name).update(load=ballots)


def test_it_has_caught_up_once_it_is_recorded_and_its_clips_are_level():
    study = late_build()
    load(study, "late", 19)
    assert behind(study) == {"late"}
    load(study, "late", 20)
    (coming := making.match(study, "late", "casual")).state = Job.State.QUEUED
    coming.save()
    assert behind(study) == {"late"}
    coming.delete()
    assert behind(study) == set()


def test_nobody_is_behind_before_the_first_ballot():
    study = late_build()
    study.clips.update(load=0)
    assert behind(study) == set()


def test_an_early_bot_whose_clips_come_late_catches_up_too():
    study = late_build(new=())
    for _ in range(4):
        making.clip(study, "scripted", "casual")
    assert behind(study) == {"scripted"}
    assert holds(sitting(study, ["scripted"]))


def test_a_few_older_clips_do_not_take_30_percent_for_ever():
    study = late_build(old=2, new=("first", "second", "third"))
    for ballots_each, names in ((9, {"first", "second", "third"}), (10, {"second", "third"})):
        for name in ("first", "second", "third"):
            load(study, name, ballots_each)
        assert behind(study) == names


def test_a_judge_who_has_seen_every_older_clip_goes_on():
    assert sum(older := sitting(late_build(old=1), ["late"])) == 1
    assert len(older) == 4


def test_a_lapsed_ballot_does_not_take_an_older_place_with_it():
    study = late_build("judging.clips = 2")
    for _ in range(8):
        judge = making.participant(study)
        Ballot.objects.filter(pk=ballots.deal(judge).ballots[0].pk).update(held_until=None)
        clips = [ballot.clips[0].pk for ballot in ballots.deal(judge).ballots]
        assert Appearance.objects.filter(clip__in=clips, entrant__name="late").count() == 1


def test_it_costs_no_statement():
    judge = making.Judge(late_build("judging.clips = 7"))
    for _ in range(4):
        coming = judge.hand()[1]
        vote = f"{judge.watch()}/vote"
        assert len(statements(lambda: judge.call(vote, verdict="both", next=coming))) == 8  # noqa: B023


def test_an_older_clip_is_chosen_without_reading_other_entrants_appearances():
    judge = making.Judge(late_build())
    older = next(sql for sql in statements(judge.hand) if "catching_up" in sql)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # as its planner leans when many entrants are catching up
            cursor.execute("SET LOCAL enable_nestloop = off; SET LOCAL enable_seqscan = off")
            explain, look_up = "EXPLAIN", r"clips_appearance\S* [^)]*\)\s+Index Cond: \(entrant_id = "
        else:
            explain, look_up = "EXPLAIN QUERY PLAN", "SEARCH a USING INDEX clips_appearance_entrant_id"
        cursor.execute(f"{explain} {older}")
        assert re.search(look_up, "\n".join(row[-1] for row in cursor.fetchall()))
