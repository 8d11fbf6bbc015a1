"""Who meets whom in a study with many builds."""

import json
from collections import Counter

import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from clips.scheduling import matches_by_pair, schedule
from studies.models import Study
from studies.roster import enter_builtin
from tests import making

pytestmark = pytest.mark.django_db


def enter(study, builds, authors=6, at_once=False, per_pair=1):
    users = [making.user(f"{study.slug}{n}") for n in range(authors)]
    for n in range(builds):
        build = making.build(study, users[n * authors // builds], name=f"build {n}")
        if not at_once:
            schedule(study, per_pair, only=build)
    schedule(study, per_pair)
    return matches_by_pair(study)


@pytest.mark.parametrize("at_once", [False, True])
def test_matches_grow_with_the_builds_and_not_with_their_square(at_once):
    few = enter(making.study(slug="few"), 6, at_once=at_once)
    many = enter(study := making.study(slug="many"), 60, at_once=at_once)
    assert many.total() <= 12 * few.total()
    met = Counter(bot for pair in many for bot in pair)
    builds = study.entrants.exclude(build=None)
    assert len(met) == 63 and all(4 <= met[build.pk] <= 10 for build in builds)
    ends = tuple(zip(*(map(list(met).index, pair) for pair in many), strict=True))
    assert connected_components(coo_array(([1] * len(many), ends), (63, 63)), directed=False)[0] == 1
    assert schedule(study, 1) == 0


def test_a_build_meets_other_authors_bots_from_both_sides():
    pairs = enter(study := making.study(), 8, authors=2, per_pair=6)
    authors = dict(study.entrants.exclude(build=None).values_list("pk", "author"))
    assert set(pairs.values()) == {6}
    later = {build for build, author in authors.items() if author == max(authors.values())}
    assert len(later) == 4 and not any(pair <= later for pair in pairs)
    seats = Counter(study.matches.values_list("seats__entrant", "seats__index"))
    assert all(seats[build, 0] == seats[build, 1] for build in authors)


def test_a_study_that_the_first_release_opened_keeps_its_schedule():
    settings = json.loads((study := making.study()).settings)
    del settings["matches"]["opponents"]
    Study.objects.update(settings=json.dumps(settings))
    study.refresh_from_db()
    assert len(enter(study, 6)) == 9 * 8 // 2


def test_with_one_opponent_each_all_are_still_linked():
    assert len(enter(making.study("bots = []\nmatches.opponents = 1"), 12, at_once=True)) == 11


def test_a_built_in_bot_that_enters_late_gets_opponents():
    enter(study := making.study("bots = []"), 6)
    assert schedule(study, 1, only=enter_builtin(study, "control")) == 4
