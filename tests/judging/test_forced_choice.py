"""Which two clips a forced choice shows, and what is kept of the answer."""

from collections import Counter
from datetime import timedelta
from itertools import combinations

import pytest
from django.utils import timezone

from humanness_site.workflows.withdrawal import withdraw
from judging import ballots, records, standings
from judging.comparisons import choice_rows
from judging.models import Ballot
from tests import making
from tests.making import Judge

pytestmark = pytest.mark.django_db
MAPS = ("courtyard", "crossfire")


def stock(study, *players, maps=MAPS):
    for who in players:
        for name in maps:
            for _ in range(2):
                making.views(study, who, who, map_name=name)


def choice_study(settings="", players=("control", "scripted", "casual", "person")):
    study = making.study(f'judging.question = "choice"\n{settings}')
    stock(study, *players)
    return study


def side(clip):
    return clip.appearances.get().entrant.pooled_name


def deal_to(study, judges, **fields):
    for _ in range(judges):
        ballots.deal(making.participant(study, **fields))


def pairs(dealt=None):
    dealt = Ballot.objects.all() if dealt is None else dealt
    return Counter(frozenset((side(each.clip), side(each.second))) for each in dealt)


def test_every_pair_of_entrants_meets_as_often_on_one_map_and_on_random_sides():
    deal_to(study := choice_study(), 30)
    assert pairs() == {
        frozenset(each): 10 for each in combinations(("control", "scripted", "casual", "human"), 2)
    }
    dealt = list(Ballot.objects.all())
    assert all(each.clip.pool == each.second.pool and each.clip.match != each.second.match for each in dealt)
    assert {side(each.clip) for each in dealt} == {side(each.second) for each in dealt}
    assert {each.clip.pool for each in dealt} == set(MAPS)
    assert sum(study.pairings.values_list("dealt", flat=True)) == 60


def test_the_mix_weighs_each_pair():
    deal_to(choice_study("judging.mix.bot_bot = 0"), 6)
    assert pairs() == {frozenset((bot, "human")): 4 for bot in ("control", "scripted", "casual")}


def test_builds_that_arrive_together_are_joined_to_the_rest_from_their_first_ballot():
    deal_to(study := choice_study(), 6)
    joined, last = {"control", "scripted", "casual", "human"}, Ballot.objects.latest("pk").pk
    stock(study, *(late := [f"late-{n}" for n in range(6)]))
    deal_to(study, 3)
    for each in Ballot.objects.filter(pk__gt=last).order_by("pk"):
        assert len({side(each.clip), side(each.second)} & joined) == 1
        joined |= {side(each.clip), side(each.second)}
    assert joined >= set(late)


def test_entrants_without_a_map_in_common_never_meet():
    study = choice_study(players=["control"])
    stock(study, "scripted", maps=MAPS[:1])
    stock(study, "casual", maps=MAPS[1:])
    deal_to(study, 4)
    assert set(pairs()) == {frozenset(("control", "scripted")), frozenset(("control", "casual"))}


def test_a_place_that_is_kept_for_a_control_shows_one():
    deal_to(choice_study("judging.clips = 2\nquality.controls = 2"), 5)
    assert all("control" in pair for pair in pairs())


def test_pairs_whose_ballots_lapsed_are_dealt_again():
    deal_to(study := choice_study(), 3)
    left = Ballot.objects.filter(participant=study.participants.filter(ballots__isnull=False).first())
    wanted = pairs(left)
    left.update(held_until=timezone.now() - timedelta(seconds=1))
    ballots.expire_holds()
    standings.refresh(study)
    ballots.deal(judge := making.participant(study))
    assert pairs(judge.ballots.all()) == wanted


def test_a_preview_moves_no_tally():
    deal_to(study := choice_study(), 2, preview=True)
    assert Ballot.objects.count() == 4 and not study.pairings.exists()


@pytest.mark.parametrize(
    ("settings", "verdict", "status"),
    [("", "first", 200), ("", "tie", 400), ("judging.tie = true", "tie", 200), ("", "both", 400)],
)
def test_only_the_choices_on_offer_are_taken(settings, verdict, status):
    assert Judge(choice_study(settings)).vote(verdict).status_code == status


def test_a_choice_is_no_vote_and_goes_when_one_of_its_players_withdraws():
    judge = Judge(study := choice_study("judging.mix.bot_bot = 0"))
    for verdict in ("first", "broken", "second"):
        judge.vote(verdict)
    rows = list(choice_rows(study, records.counted_ballots(study)))
    assert [row["winner"] for row in rows] == ["first", "second"]
    assert not list(records.vote_rows(study))
    person = next(rows[0][each] for each in ("first", "second") if rows[0][f"{each}_kind"] == "human")
    withdraw(study.entrants.get(name=person).participant)
    assert list(choice_rows(study, records.counted_ballots(study))) == rows[1:]
