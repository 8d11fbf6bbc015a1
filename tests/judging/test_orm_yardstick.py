"""`python -m benchmarks ballot_sql` is fair only while the ORM's vote does what the hand-written one does."""

import random
from unittest.mock import patch

import pytest
from django.db import transaction

from benchmarks.voting.orm_vote import by_orm
from clips.models import Clip
from judging import choice
from judging.models import Ballot
from studies.sql import Sql
from tests import making
from tests.judging.test_pairs import MAPS, stocked

RULES = "judging.clips = 3\nquality.controls = 1"


def stored_by(judge):
    """Three votes by seeded dice. They are then undone, and of codes and times only the presence is kept."""
    dice = random.Random(1)
    with (
        transaction.atomic(),
        patch.object(choice, "_dice", dice),
        patch.multiple(random, random=dice.random, choice=dice.choice),
    ):
        for verdict in ("both", "neither", "player1"):
            assert judge.vote(verdict, watched=20, stalls=1).json()["saved"] == "now"
        ballots = list(Ballot.objects.order_by("pk").values())
        clips = list(Clip.objects.order_by("pk").values())
        transaction.set_rollback(True)
    varying = ("id", "code", "held_until", "started_at", "cast_at")
    return [ballot | {name: bool(ballot[name]) for name in varying} for ballot in ballots], clips


@pytest.mark.django_db
@pytest.mark.parametrize("paired", [False, True])
def test_both_ways_store_the_same(paired):
    judge = making.Judge(study := stocked(RULES) if paired else making.study(RULES))
    for players in (("control", "control"), (judge.participant, "control")):
        making.views(study, *players, map_name=MAPS[0]) if paired else making.clip(study, *players)
    for players in [] if paired else [("casual", "casual"), ("casual", "person")] * 3:
        making.clip(study, *players)
    for _ in range(4):  # the least loaded, which the place of an older clip must pass over
        making.views(study, "late", "late", map_name=MAPS[0]) if paired else making.clip(
            study, "late", "person"
        )
    study.entrants.filter(name="late").update(catching_up=True)
    Clip.objects.exclude(appearances__entrant__name="late").update(load=1)
    for clip in Clip.objects.values_list("pk", flat=True):
        Clip.objects.filter(pk=clip).update(lot=1 / clip)  # or each plan would break ties in its own way
    by_hand = stored_by(judge)
    with (
        by_orm(),
        patch.object(Sql, "run", side_effect=AssertionError("a statement that the yardstick lacks")),
    ):
        assert stored_by(judge) == by_hand
    assert [ballot["second_id"] is not None for ballot in by_hand[0]] == [paired] * 3
