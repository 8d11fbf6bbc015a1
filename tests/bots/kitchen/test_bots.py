import math
from functools import cache, partial

import pytest

from benchmarks.bots.kitchen_bots import WEAKEST_PAIR
from bots.kitchen.clone import STUCK, Clone, load
from bots.kitchen.hesitant import Hesitant
from bots.kitchen.planner import Planner
from bots.kitchen.roster import BOTS, SHIPPED
from bots.protocol import BotPlayer
from humanness.arena.contract import Setup
from humanness.arena.kitchen.game import GAME
from humanness.arena.kitchen.kitchen import Pot
from humanness.arena.loop import run_match
from humanness.arena.simulation import replayed
from tests.humanness.arena.kitchen.staging import staged

SHARED_FLOORS = ("cramped-room", "coordination-ring", "counter-circuit")


class Still:
    def __init__(self, info):
        pass

    def act(self, observation):
        return {}


class Stubborn(Planner):
    """Cooks, and never gives way."""

    def _walk(self, scene, target, theirs):
        return self._step(scene.me, target, None)

    def _wait(self, scene, chore, theirs):
        return chore and self._step(scene.me, chore.target, None)


@cache
def match(first, second, map_name, ticks, seed=0):
    return run_match(GAME, Setup(seed, map_name, ticks), [BotPlayer(first), BotPlayer(second)])


def carry_on(play, first, second, ticks):
    cooks = [first(play.info(0)), second(play.info(1))]
    for _ in range(ticks):
        play.advance({seat: cook.act(play.observe(seat)) for seat, cook in enumerate(cooks)})
    return cooks


def test_the_roster():
    assert list(BOTS) == ["control", "planner", "hesitant", "clone", "mimic"]


@pytest.mark.parametrize("map_name", GAME.maps)
@pytest.mark.parametrize("name", ["planner", "hesitant", "clone", "mimic"])
def test_two_copies_serve_as_many_as_the_weakest_recorded_pair(name, map_name):
    assert match(BOTS[name], BOTS[name], map_name, 1200).scores[0] >= WEAKEST_PAIR[map_name]


@pytest.mark.parametrize("name", ["hesitant", "clone"])
def test_they_pause_about_as_much_as_people(name):
    ticks = [both for each in GAME.maps for both in match(BOTS[name], BOTS[name], each, 1200).actions]
    assert 0.5 < sum(not action for both in ticks for action in both) / (2 * len(ticks)) < 0.67


@pytest.mark.parametrize("name", BOTS)
def test_the_seed_decides_the_match(name):
    first, again, other = (
        match.__wrapped__(BOTS[name], BOTS[name], "forced-coordination", 100, seed).actions
        for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("map_name", SHARED_FLOORS)
@pytest.mark.parametrize(("partner", "least"), [(BOTS["control"], 3), (Stubborn, 6)])
def test_the_planner_gets_past_a_partner_who_takes_no_notice(partner, least, map_name, seat):
    cooks = (Planner, partner) if seat == 0 else (partner, Planner)
    assert match(*cooks, map_name, 400).scores[0] >= least


@pytest.mark.parametrize("cell", [(2, 1), (5, 1), (6, 1), (1, 1), (2, 3), (3, 3), (3, 1)])
def test_the_planner_goes_round_a_partner_who_stands_still(cell):
    play = staged([(6, 3)], [cell], map_name="counter-circuit")
    carry_on(play, Planner, Still, 300)
    assert play.kitchen.soups >= 2


def test_the_planner_does_not_wait_for_a_partner_who_walked_off_with_a_dish():
    play = staged([(1, 2)], [(3, 1), "east", "dish"])
    carry_on(play, Planner, Still, 150)
    assert play.kitchen.soups >= 2


def test_the_planner_leaves_the_pot_to_a_partner_with_a_dish():
    play = staged([(2, 1), "north", "onion"], [(1, 1), "east", "dish"])
    play.kitchen.pots[2, 0] = Pot(3, 20)
    carry_on(play, Planner, Stubborn, 15)
    assert play.kitchen.soups == 1


@pytest.mark.parametrize("item", ["onion", "dish"])
def test_planners_clear_counters_that_are_full_of_the_wrong_thing(item):
    play = staged(map_name="forced-coordination")
    play.kitchen.counters = {(2, y): item for y in (1, 2, 3)}
    if item == "onion":
        play.kitchen.pots = {cell: Pot(3, 20) for cell in play.kitchen.pots}
    carry_on(play, Planner, Planner, 200)
    assert play.kitchen.soups >= 3


def test_planners_pass_onions_over_the_island():
    passed, left_by = 0, {}
    for play in replayed(GAME, match(Planner, Planner, "counter-circuit", 1200)):
        facing = {cook.ahead: seat for seat, cook in enumerate(play.kitchen.cooks)}
        for cell in [cell for cell in left_by if cell not in play.kitchen.counters]:
            passed += facing.get(cell) != left_by.pop(cell)
        for cell in play.kitchen.counters:
            left_by.setdefault(cell, facing.get(cell))
    assert passed >= 10


def test_hesitant_keeps_the_rhythm_that_it_is_given():
    kinds = load(SHIPPED).learnt["rhythm"]["cramped-room"]
    slow = partial(Hesitant, rhythm={"asymmetric-advantages": {kind: [0, 0, 0, 1] for kind in kinds}})
    acted = [
        tick for tick, both in enumerate(match(slow, Still, "asymmetric-advantages", 40).actions) if both[0]
    ]
    assert acted == list(range(3, 40, 4))


def test_a_clone_that_is_stuck_is_rescued_until_the_next_onion_is_in():
    model = load(SHIPPED)
    aimless = model._replace(weights=model.weights | {"score": 0 * model.weights["score"]})
    play = staged(map_name="counter-circuit")
    clone, _ = carry_on(play, partial(Clone, model=aimless), Still, 2 * STUCK)
    assert sum(pot.onions for pot in play.kitchen.pots.values()) == 1
    assert 0 < clone.rescued < STUCK
    play = staged(map_name="counter-circuit")
    clone, _ = carry_on(play, partial(Clone, model=aimless, stuck=math.inf), Still, 2 * STUCK)
    assert clone.rescued == sum(pot.onions for pot in play.kitchen.pots.values()) == 0


def test_the_manual_names_the_pairs_that_the_shipped_model_held_out():
    learnt, manual = load(SHIPPED).learnt, (SHIPPED.parents[1] / "docs/games/kitchen-bots.md").read_text()
    held, taught = (
        [int(names[0].split("-")[1]) for names in learnt[key]] for key in ("held_out", "learnt_from")
    )
    assert len(held) == 6 and len({*held, *taught}) == 17
    assert f"| Held out | {', '.join(map(str, held))} |" in manual
    assert f"| Learnt from | {', '.join(map(str, taught))} |" in manual
