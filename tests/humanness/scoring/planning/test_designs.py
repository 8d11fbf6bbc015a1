import numpy as np
import pytest

from benchmarks.scoring.choosing import choose
from humanness.scoring.choices.ranking import rank
from humanness.scoring.choices.table import choices_from_rows
from humanness.scoring.errors import InputError
from humanness.scoring.planning.designs import plan_choices
from humanness.scoring.planning.sizing import Design

THETAS = (0.0, 0.0, -1.0, -1.8)


@pytest.mark.parametrize("running", [False, True])
def test_a_study_of_the_planned_size_has_the_precision(running):
    planned = plan_choices(Design(bots=3), precision=0.08, running=running)
    size = planned["matches_per_bot"], planned["judges"], planned["votes"]
    widths = [
        each["preferred"]["high"] - each["preferred"]["low"]
        for seed in range(12)
        for each in rank(choose(np.random.default_rng(seed), THETAS, *size), running=running)["entrants"]
        if each["name"] == "bot1"
    ]
    assert np.mean(widths) / 2 == pytest.approx(0.08, rel=0.06)


def test_a_pilot_of_the_typical_crowd_gives_about_the_typical_plan():
    planned = plan_choices(pilot=choose(np.random.default_rng(0), THETAS, 150, 150, 6000))
    assert not planned["notes"]
    assert planned["votes"] == pytest.approx(plan_choices()["votes"], rel=0.2)


def test_a_small_pilot_says_what_it_cannot_measure():
    row = {"first": "a", "second": "b", "winner": "first"}
    assert len(plan_choices(pilot=choices_from_rows([row]))["notes"]) == 2
    with pytest.raises(InputError, match="no choices"):
        plan_choices(pilot=choices_from_rows([]))
