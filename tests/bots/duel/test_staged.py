"""The duel's bots in staged situations, with no engine."""

import ast
import random
import sys
from pathlib import Path
from statistics import mean

import pytest

import bots.duel
from bots.builtin import BUILTIN, get_bot
from bots.duel.aiming import MouseAim, SteadyAim
from bots.duel.errands import Errands
from bots.duel.geometry import towards, turn_between
from bots.duel.scripted import Scripted, choose_by_rules
from bots.duel.states import Conduct, State
from bots.duel.weapons import better_weapon, worth_firing
from humanness.arena.duel import rules
from humanness.arena.errors import SetupError
from tests.bots.duel.stage import ARMED, MAP, PLAN, info, observation, opponent, pivot, situation


def test_the_folder_imports_only_itself_numpy_and_the_standard_library():
    imported = set()
    for path in Path(bots.duel.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported.add("." * node.level + (node.module or "").split(".")[0])
    assert imported - sys.stdlib_module_names == {"numpy"}


def test_an_unknown_bot_gets_a_hint():
    with pytest.raises(SetupError, match="Did you mean 'casual'"):
        get_bot(rules.ID, "causal")


def test_control_aims_in_one_tick_and_does_not_overshoot():
    log = pivot(get_bot(rules.ID, "control")(info()), lambda tick: observation(opponent(200, 30)), 5)
    assert log[0][1]["fire"]
    assert [angle for angle, _ in log[1:]] == pytest.approx([30] * 4, abs=0.02)


def test_casual_takes_a_persons_time_to_shoot_and_never_the_same():
    def first_shot(seed):
        bot = get_bot(rules.ID, "casual")(info(seed))
        log = pivot(bot, lambda tick: observation(*[opponent(200)] * (tick >= 1), **ARMED), 90)
        return next(tick for tick, (_, action) in enumerate(log) if action.get("fire")) / rules.TICK_RATE

    delays = [first_shot(seed) for seed in range(12)]
    assert min(delays) > 0.15 and 0.25 < mean(delays) < 0.8 and len(set(delays)) > 3


@pytest.mark.parametrize("name", BUILTIN[rules.ID])
@pytest.mark.parametrize("attacker", [-120, 110, 180])
def test_a_bot_turns_to_where_a_hit_came_from(name, attacker):
    vx, vy = towards((0, 0), attacker, -8)

    def scene(tick):
        shove = {"vx": vx, "vy": vy} if tick == 20 else {}
        return observation(health=100 if tick < 20 else 40, **shove)

    log = pivot(get_bot(rules.ID, name)(info()), scene, 60)
    assert min(abs(turn_between(angle, attacker)) for angle, _ in log[20:]) < 25


@pytest.mark.parametrize("name", BUILTIN[rules.ID])
@pytest.mark.parametrize("side", range(0, 360, 45))
def test_a_bot_beside_a_weapon_keeps_going_whichever_way_it_is_looking(name, side):
    x, y = towards((0, 0), side, 60)  # the plasma gun lies in the middle
    log = pivot(get_bot(rules.ID, name)(info()), lambda tick: observation(x=x, y=y), 120)
    assert sum("forward" in action or "strafe" in action for _, action in log[50:]) > 30


def swing(turn):
    """The headings on the way from 0° to 60°."""
    angles = [0.0]
    for _ in range(50):
        angles.append(angles[-1] - turn(angles[-1]))
    return angles


def test_a_motor_settles_without_overshoot_and_a_hand_mostly_overshoots_first():
    motor = SteadyAim()
    assert max(swing(lambda angle: motor.turn(angle, 60))) == pytest.approx(60, abs=0.1)
    hands = [MouseAim(random.Random(seed)) for seed in range(40)]
    swings = [swing(lambda angle, hand=hand: hand.turn(angle, 60, urgent=True)) for hand in hands]
    assert all(abs(angles[-1] - 60) < 1 for angles in swings)
    assert 10 < sum(max(angles) > 61 for angles in swings) < 40


@pytest.mark.parametrize(
    ("observations", "state"),
    [
        ([observation()], State.ROAMING),
        ([observation(opponent(600))], State.ROAMING),
        ([observation(opponent(200), **ARMED), observation(**ARMED)], State.HUNTING),
        ([observation(opponent(200), **ARMED), observation(frags=1, **ARMED)], State.ROAMING),
        ([observation(opponent(600), **ARMED)], State.RANGED_ATTACK),
        ([observation(opponent(300), **ARMED)], State.CHARGING),
        ([observation(opponent(300), health=20, **ARMED)], State.SHIELD_SELF),
        ([observation(opponent(300, firing=True), **ARMED)], State.TACTICAL_SHOOT),
    ],
)
def test_the_scripted_transitions(observations, state):
    assert choose_by_rules(situation(*observations), State.ROAMING) is state


@pytest.mark.parametrize(
    ("state", "least", "most"),
    [(State.CHARGING, 0, 5), (State.TACTICAL_SHOOT, 45, 115), (State.SHIELD_SELF, 135, 180)],
)
def test_each_fighting_state_faces_the_opponent_and_moves_its_own_way(state, least, most):
    intent = Conduct(info(), PLAN, random.Random(0)).intent(state, situation(observation(opponent(200))))
    assert intent.look == pytest.approx(0)
    assert least <= abs(turn_between(0, intent.run)) <= most


def test_the_chooser_can_be_swapped():
    bot = Scripted(info(), choose=lambda now, state: State.RANGED_ATTACK)
    log = pivot(bot, lambda tick: observation(opponent(200)), 10)
    assert [action for _, action in log] == [{"fire": True}] * 10


@pytest.mark.parametrize(
    ("changes", "wanted"),
    [
        ({}, "weapon"),
        ({"health": 15, "armour": 100}, "health"),
        ({"x": 500, "y": -48}, "armour"),
        ({"ammo": {"bullets": 0, "shells": 20, "rockets": 5, "cells": 50}}, "ammo"),
    ],
)
def test_an_errand_fetches_what_is_lacking(changes, wanted):
    arsenal = {"weapons": list(rules.WEAPONS)} if changes else {}
    goal = Errands(info(), PLAN, random.Random(0)).goal(situation(observation(**arsenal, **changes)))
    assert [item["kind"] for item in MAP["items"] if (item["x"], item["y"]) == goal] == [wanted]


def test_a_rocket_launcher_is_put_away_at_close_range():
    launcher = {"weapon": "rocket_launcher", "weapons": ["pistol", "shotgun", "rocket_launcher"]}
    near, far = (situation(observation(opponent(distance), **launcher)) for distance in (100, 300))
    assert (better_weapon(near), worth_firing(near, 0, 1)) == ("shotgun", False)
    assert (better_weapon(far), worth_firing(far, 0, 1)) == (None, True)
