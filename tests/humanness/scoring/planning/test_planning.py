import numpy as np
import pytest

from benchmarks.scoring.coverage import study
from benchmarks.scoring.serving import votes_to_place
from humanness.scoring.errors import InputError
from humanness.scoring.planning.allocation import STRATEGIES, ballot_shares, matches_wanted
from humanness.scoring.planning.sizing import Design, from_pilot, plan
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score
from humanness.scoring.votes.table import votes_from_rows


def test_five_points_take_seventy_matches_a_bot():
    planned = plan()
    keys = ("matches_per_bot", "matches", "votes", "judges", "minutes", "cost")
    assert [planned[key] for key in keys] == [70, 280, 2800, 140, 140 * 13, 364]


def test_a_difference_with_independent_votes_is_the_textbook_sample():
    assert plan(Design(votes_per_match=1, clips_per_judge=1), difference=0.1)["votes_per_bot"] == 393


def test_a_plan_from_a_pilot_delivers_its_precision():
    shares = (0.4, 0.45, 0.5, 0.55)
    planned = plan(Design(bots=4, bots_per_clip=2), pilot=study([1], 80, 10, 20, 0, shares).votes())
    assert 0.02 < planned["rho_match"] < 0.09 and 0.05 < planned["rho_judge"] < 0.13
    results = score(study([2], planned["matches_per_bot"], 10, 20, 0, shares).votes(), Method())
    widths = [each["tpa"]["high"] - each["tpa"]["low"] for each in results["entrants"]]
    assert np.mean(widths) / 2 == pytest.approx(0.05, abs=0.008)


def test_a_pilot_too_small_to_measure_says_so():
    rows = [{"player1": "a", "player1_kind": "bot", "clip": "c", "verdict": v} for v in ["bot", "human"] * 20]
    assumed = from_pilot(votes_from_rows(rows))
    assert (assumed.rho_match, assumed.rho_judge, len(assumed.notes)) == (0.05, 0.09, 2)


@pytest.mark.parametrize("goal", [{"precision": 5}, {"difference": 0}, {"precision": 0.1, "difference": 0.1}])
def test_bad_goals(goal):
    with pytest.raises(InputError):
        plan(**goal)


def board(**bots):
    """From each bot's (value, half-width, votes, matches)."""
    entrants = [{"name": "somebody", "kind": "human", "tpa": None}]
    for name, figures in bots.items():
        share = None
        if figures:
            value, reach, votes, matches = figures
            share = {"value": value, "low": value - reach, "high": value + reach, "votes": votes}
            share |= {"matches": matches, "provisional": matches < 5}
        entrants.append({"name": name, "kind": "control" if name == "control" else "bot", "tpa": share})
    return {"entrants": entrants, "method": {}}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_study_without_votes_starts_evenly(strategy):
    assert ballot_shares(board(a=None, b=None), strategy) == pytest.approx({"a": 0.5, "b": 0.5})
    assert ballot_shares(board(), strategy) == {}


def test_widest_serves_the_least_known():
    shares = ballot_shares(board(a=(0.5, 0.1, 100, 20), b=(0.5, 0.05, 400, 50)), "widest")
    assert shares == pytest.approx({"a": 0.95, "b": 0.05})


def test_best_serves_the_leader_and_its_challenger():
    values = {"a": 0.6, "b": 0.58, "c": 0.2, "control": 0.1}
    shares = ballot_shares(board(**{name: (value, 0.05, 400, 50) for name, value in values.items()}), "best")
    assert shares == pytest.approx({"a": 0.475, "b": 0.475, "c": 0.025, "control": 0.025})


def test_matches_are_wanted_where_they_are_the_limit():
    results = board(worn=(0.5, 0.1, 120, 10), fresh=(0.5, 0.1, 120, 40), new=None)
    assert matches_wanted(results) == {"worn": 5, "new": 5}
    assert matches_wanted(results, {"worn": 15, "new": 3}) == {"new": 2}


def test_widest_places_a_new_bot_sooner():
    assert votes_to_place(0, "widest") < votes_to_place(0, "even") / 2


@pytest.mark.parametrize("strategy", ["widest", "best"])
def test_running_intervals_allocate_as_ordinary_ones_do(strategy):
    votes = study([4], 20, 10, 20, 0, (0.3, 0.42, 0.45, 0.5)).votes()
    final, running = (ballot_shares(score(votes, Method(running=each)), strategy) for each in (False, True))
    assert running == pytest.approx(final, abs=0.06)
