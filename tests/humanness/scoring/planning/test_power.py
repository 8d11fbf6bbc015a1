from dataclasses import replace

import numpy as np
import pytest

from benchmarks.scoring.crowd import Crowd
from humanness.scoring.planning.sizing import Design, plan
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score


def simulated(seed, size, careless=0.0):
    """A control, and bots that are level with people, each of which meets people."""
    rng, bots = np.random.default_rng([7, seed]), size["bots"]
    crowd = Crowd(
        rng,
        [0.05] + [0.6] * (bots - 1),
        size["judges"],
        people=size["people"],
        baseline=0.6,
        careless=careless,
    )
    crowd.kinds[0] = "control"
    first = rng.permutation(np.repeat(np.arange(bots), size["matches_per_bot"]))
    crowd.watch(crowd.record(np.column_stack([first, bots + np.arange(len(first)) % size["people"]])), 10)
    return crowd.votes()


@pytest.mark.parametrize(("tries", "running"), [(1, False), (5, True)])
def test_a_level_bot_passes_as_often_as_planned(tries, running):
    method = Method(fpa_weight=0, running=running)
    size, passes = plan(Design(bots=8, tries=tries), method=method)["passing"], []
    for seed in range(25):
        votes = simulated(seed, size)
        results = score(votes, method, list_people=False, tries=dict.fromkeys(votes.names, tries))
        passes += [each["passes"] for each in results["entrants"] if each["kind"] == "bot"]
    assert 0.88 <= size["chance"] < 0.9
    assert 0.8 < np.mean(passes) < 0.95


def matches(design=None, **options):
    return plan(design, **options)["passing"]["matches_per_bot"]


def test_whatever_makes_a_pass_harder_makes_the_study_larger():
    harder = [
        matches(Design(tries=20)),
        matches(Design(people=10)),
        matches(Design(players_per_clip=1)),
        *(
            matches(method=replace(Method(), **each))
            for each in ({"running": True}, {"reach": 0.9}, {"margin": 0.05})
        ),
    ]
    assert min(harder) > matches()


def test_a_careless_pilot_brings_the_floor_closer():
    pilot = simulated(0, plan()["passing"], careless=0.3)
    passing, baseline = plan(pilot=pilot)["passing"], score(pilot, Method())["baseline"]["tpa"]["value"]
    assert (passing["baseline"], passing["floor"] > 0.15) == (round(baseline, 3), True)
    assert passing["matches_per_bot"] > 1.3 * matches()


@pytest.mark.parametrize(
    ("design", "method", "cause"),
    [(Design(people=5, tries=20), Method(), "only 5 people"), (Design(), Method(reach=1), "a reach of 1,")],
)
def test_it_says_why_no_study_would_do(design, method, cause):
    planned = plan(design, method=method)
    assert planned["passing"] is None and cause in planned["notes"][-1]


def test_running_intervals_take_over_twice_the_votes():
    # At n_eff = 995: x = 40.8 and z = 3.154, and 3.154² · 0.25 / 0.05² = 995.
    independent = Design(votes_per_match=1, clips_per_judge=1)
    assert plan(independent)["votes_per_bot"] == 385
    assert plan(independent, method=Method(running=True))["votes_per_bot"] == pytest.approx(995, abs=2)


def test_method_1_has_the_same_figures_and_nothing_more():
    first, second = plan(method=Method(version=1)), plan()
    assert second.keys() - first.keys() == {"method", "running", "passing"}
    assert first.items() <= second.items()
