"""The estimate of how much larger a study must be, against simulated studies of that size."""

import math

import numpy as np
import pytest

from benchmarks.scoring.crowd import Crowd
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score
from humanness.scoring.votes.settling import Lead, lead_of, times_needed
from humanness.scoring.votes.shares import Sample


def test_known_answers():
    lead = Lead(True, gap=0.04, judges=0.01, luck=0.06)
    assert times_needed(lead, 1, False) == times_needed(lead, 20, True) == pytest.approx(4)
    assert times_needed(lead, 20, False, as_only_try=True) == pytest.approx(
        4 * (1.645 / 2.807) ** 2, rel=0.01
    )
    assert times_needed(lead, 1, True, once_closed=True) == pytest.approx(4 / 1.67**2, rel=0.02)
    assert times_needed(Lead(False, 0.03, 0, 0.06), 20, False, as_only_try=True) == pytest.approx(4)
    assert times_needed(Lead(True, 0.01, 0.01, 0.06), 1, False) == math.inf


def test_a_running_interval_on_next_to_no_votes_says_nothing():
    sample = Sample(np.array([2.0]), np.ones(1), np.zeros(1, bool), running=True)
    low, high = sample.limits(np.zeros(1), np.array([1e30]))(0.95)
    assert (low[0], high[0]) == (0, 1)


def simulated(seed, size, tries, running=False):
    crowd = Crowd(
        np.random.default_rng(seed), [0.56, 0.05], int(60 * size), people=int(20 * size), baseline=0.6
    )
    crowd.kinds[1] = "control"
    crowd.watch(crowd.record_round(int(20 * size)), 10)
    results = score(crowd.votes(), Method(running=running), list_people=False, tries={"bot0": tries})
    return lead_of(results, results["entrants"][0])


@pytest.mark.parametrize(("tries", "running"), [(1, False), (10, False), (1, True)])
def test_a_study_that_much_larger_allows_about_as_much_for_luck_as_the_bot_leads_by(tries, running):
    needed_over_estimate = []
    for seed in range(16):
        lead = simulated(seed, 1, tries, running)
        if lead.is_above and 1 < (times := times_needed(lead, tries, running, once_closed=True)) < 12:
            larger = simulated(seed + 100, times, tries)
            if larger.is_above:
                needed_over_estimate.append((larger.luck / (lead.gap - lead.judges)) ** 2)
    assert len(needed_over_estimate) >= 5
    assert 0.65 < np.median(needed_over_estimate) < 1.3
    assert max(needed_over_estimate) < 2
