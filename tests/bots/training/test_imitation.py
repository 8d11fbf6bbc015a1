"""Labels, sampling and the networks, on staged play by no person and with no engine."""

import random
from collections import Counter

import numpy as np
import pytest

from bots.duel.geometry import towards
from bots.duel.imitator import CHOICES, imitator
from bots.duel.states import State
from bots.training.errors import TrainingError
from bots.training.imitate import balanced, imitate
from bots.training.samples import label, sample
from tests.bots.duel.stage import ARMED, info, observation, opponent, pivot, situation


def moving(course, *visible, **changes):
    vx, vy = (0, 0) if course is None else towards((0, 0), course, 9)
    return observation(*visible, vx=vx, vy=vy, **changes)


def staged_match(seed, ticks=700):
    """A made-up player who charges when healthy, and otherwise backs off from afar and dodges nearby."""
    dice, log = random.Random(seed), []
    for tick in range(ticks):
        if tick % 20 == 0:
            distance, health = dice.uniform(100, 900), dice.randint(1, 100)
        course = 0 if health > 50 else 180
        log.append(moving(course, opponent(distance), tick=tick, health=health, **ARMED))
    return sample(info(), log)


@pytest.fixture(scope="module")
def learnt():
    return imitate([staged_match(seed) for seed in range(8)], 0)


@pytest.mark.parametrize(
    ("distance", "states"),
    [
        (700, ["ranged attack", "shield self", "tactical shoot", "ranged attack"]),
        (300, ["charging", "tactical shoot", "tactical shoot", "ranged attack"]),
        (100, ["charging", "tactical shoot", "tactical shoot", "ranged attack"]),
    ],
)
def test_table_1_in_sight(distance, states):
    assert [
        label(situation(moving(course, opponent(distance)))).value for course in (0, 180, 90, None)
    ] == states


def test_table_1_out_of_sight():
    def state(course, tick):
        return label(situation(observation(opponent(300)), moving(course, tick=tick))).value

    assert [state(0, 20), state(90, 20), state(None, 20), state(0, 500)] == ["hunting", *["roaming"] * 3]


def test_a_second_gives_ten_samples_that_each_know_the_state_before():
    samples = staged_match(0, ticks=350)
    assert len(samples) == 100
    assert [each.before for each in samples] == [State.ROAMING, *(each.state for each in samples[:-1])]


def test_balancing_evens_the_classes_and_drops_nothing():
    samples = staged_match(0)
    examples = balanced(samples, np.random.default_rng(0))
    assert set(Counter(each.state for each in examples).values()) == {2500}
    assert {id(each) for each in examples} == {id(each) for each in samples}


def test_both_networks_beat_the_majority_rate_on_held_out_matches(learnt):
    assert (learnt.matches, learnt.samples) == ((6, 2), (1200, 400))
    assert min(learnt.feedforward.accuracy, learnt.recurrent.accuracy) > learnt.majority_rate + 0.3
    assert learnt.recurrent.accuracy > learnt.repeat_rate > 0.75


def states(weights, recurrent, seen, seed=0):
    bot, log = imitator(info(seed), {"recurrent": recurrent, "weights": weights}), []
    pivot(bot, lambda tick: log.append(bot.state) or seen, 200)
    return set(log[1:])


def test_the_feedforward_bot_plays_as_it_was_shown_and_roams_alone(learnt):
    weights = learnt.feedforward.weights
    assert states(weights, False, observation(opponent(200), **ARMED)) == {State.CHARGING}
    assert states(weights, False, observation(opponent(800), health=10, **ARMED)) == {State.SHIELD_SELF}
    assert states(weights, False, observation()) == {State.ROAMING}


def test_the_recurrent_bot_draws_its_state_by_roulette(learnt):
    undecided = [np.zeros_like(layer) for layer in learnt.recurrent.weights]
    assert states(undecided, True, observation(opponent(200))) == set(CHOICES)


@pytest.mark.parametrize("matches", [[], [[], []], [staged_match(0)], [staged_match(0, 70)] * 4])
def test_too_little_data_is_refused(matches):
    with pytest.raises(TrainingError, match="too little data"):
        imitate(matches, 0)
