"""The rules of `bases-v1`, in the order of section 3.2.3 of Olofsson and Andersson."""

import hashlib
import json
import random
from collections import deque

import pytest

from bots.bases.roster import BOTS
from humanness.arena.bases.game import GAME
from humanness.arena.bases.grid import cell_at, opposite, place
from humanness.arena.bases.maps import MAPS
from humanness.arena.contract import Setup
from humanness.arena.simulation import replayed
from tests.humanness.arena.bases.fields import match, order, position, send, wait, where

A, D = "attacker", "defender"
NEUTRAL = (9, 33)


def base_at(play, x, y):
    return next(base for base in play.battle.bases if base.cell == cell_at(x, y))


@pytest.mark.parametrize("name", MAPS)
def test_a_map_is_an_island_of_64_by_64_that_a_half_turn_keeps(name):
    grid, bases = MAPS[name].grid, MAPS[name].bases
    assert [len(row) for row in grid.rows] == [64] * 64
    assert grid.grass == set(map(opposite, grid.grass)) >= set(bases)
    assert all(0 < x < 63 and 4 < y < 59 for x, y in map(place, grid.grass))


@pytest.mark.parametrize("name", MAPS)
def test_distances_are_those_of_a_plain_search_and_reach_all_grass(name):
    grid, home = MAPS[name].grid, MAPS[name].bases[0]
    steps, queue = {home: 0}, deque([home])
    while queue:
        cell = queue.popleft()
        for near in (cell + 64 * dy + dx for dx in (-1, 0, 1) for dy in (-1, 0, 1)):
            if near in grid.grass and near not in steps:
                steps[near] = steps[cell] + 1
                queue.append(near)
    assert steps == {cell: grid.steps_to(home)[cell] for cell in grid.grass}
    assert grid.steps_to(home)[0] > max(steps.values())


def test_players_start_with_one_unit_on_the_first_map_and_four_on_the_second():
    starts = [GAME.start(Setup(0, name, 300)).battle for name in GAME.maps]
    assert [battle.holdings(seat) for battle in starts for seat in (0, 1)] == [(1, 1, 10)] * 2 + [
        (4, 1, 40)
    ] * 2


@pytest.mark.parametrize("step", [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])
def test_a_unit_walks_a_cell_a_tick_in_eight_directions(step):
    play, unit = position((0, A, 10, 41))
    send(play, unit, 10 + 2 * step[0], 41 + 2 * step[1])
    wait(play)
    assert where(unit) == (10 + step[0], 41 + step[1]) and unit.busy
    wait(play)
    assert where(unit) == (10 + 2 * step[0], 41 + 2 * step[1]) and not unit.busy


def test_a_unit_walks_round_water():
    play, unit = position((0, A, 31, 22))
    send(play, unit, 31, 42)
    while unit.busy:
        wait(play)
        assert unit.cell in play.battle.grid.grass
    assert where(unit) == (31, 42) and play.tick > 20


def test_passing_over_a_base_takes_it_and_a_unit_comes_24_ticks_later():
    play, unit = position((0, A, 8, 33))
    send(play, unit, 12, 33)
    wait(play)
    assert (base_at(play, *NEUTRAL).owner, base_at(play, *NEUTRAL).progress) == (0, 0)
    wait(play, 23)
    assert cell_at(*NEUTRAL) not in play.battle.at
    wait(play)
    assert play.battle.at[cell_at(*NEUTRAL)].health == 10


def test_an_enemy_that_takes_a_base_starts_its_count_again_and_a_friend_does_not():
    play, friend, enemy = position((0, A, 8, 33), (1, A, 10, 33))
    base = base_at(play, *NEUTRAL)
    base.owner, base.progress = 0, 10
    send(play, friend, *NEUTRAL)
    wait(play)
    send(play, friend, 7, 33)
    wait(play)
    assert (base.owner, base.progress) == (0, 12)
    send(play, enemy, *NEUTRAL)
    wait(play)
    assert (base.owner, base.progress) == (1, 0)


def test_all_bases_spawn_the_chosen_kind_as_near_as_there_is_room():
    [play] = position()
    base_at(play, *NEUTRAL).owner = 0
    play.advance({0: {"spawn": D}})
    wait(play, 23)
    assert {(unit.kind, where(unit)) for unit in play.battle.enlisted[0][1:]} == {(D, (10, 49)), (D, NEUTRAL)}
    assert play.battle.enlisted[1][1].kind == A


def test_a_player_has_at_most_100_units():
    play, *_ = position(*[(0, A, 12, 41)] * 98)
    base_at(play, *NEUTRAL).owner = 0
    wait(play, 48)
    assert list(map(len, play.battle.armies)) == [100, 3]


def test_a_base_heals_the_unit_on_it_by_one_a_tick_up_to_ten():
    play, on, beside = position((0, A, *NEUTRAL), (0, A, 10, 33))
    on.health = beside.health = 7
    healths = [wait(play) or on.health for _ in range(4)]
    assert healths == [8, 9, 10, 10] and beside.health == 7


@pytest.mark.parametrize(("striker", "victim", "damage"), [(A, A, 3), (A, D, 2), (D, A, 2), (D, D, 1)])
def test_the_damage_table_and_that_an_idle_unit_does_not_hit_back(striker, victim, damage):
    play, unit, enemy = position((0, striker, 10, 40), (1, victim, 11, 41))
    send(play, unit, 11, 41)
    wait(play)
    assert (unit.health, enemy.health) == (10, 10 - damage)


def test_a_unit_walks_or_strikes_but_not_both_and_then_takes_the_dead_enemys_place():
    play, unit, enemy = position((0, A, 10, 40), (1, A, 12, 40))
    send(play, unit, 12, 40)
    story = [wait(play) or (where(unit)[0], enemy.health) for _ in range(6)]
    assert story == [(11, 10), (11, 7), (11, 4), (11, 1), (11, -2), (12, -2)]
    assert enemy.id not in play.battle.armies[1] and not unit.busy
    assert play.finish().contact == [0, 1, 1, 1, 1, 0]


def test_an_attack_follows_its_target():
    play, unit, enemy = position((0, A, 6, 40), (1, D, 10, 40))
    send(play, unit, 10, 40)
    send(play, enemy, 14, 46)
    wait(play, 20)
    assert enemy.health == 0 and where(unit) == (14, 46)


def test_a_walker_fights_an_enemy_in_its_way_and_then_goes_on():
    play, unit, enemy = position((0, A, 10, 40), (1, D, 11, 40))
    send(play, unit, 15, 40)
    wait(play, 5)
    assert (where(unit), enemy.health) == ((10, 40), 0)
    wait(play)
    assert where(unit) == (11, 40)
    wait(play, 4)
    assert where(unit) == (15, 40)


def test_two_that_clear_the_way_together_both_go_on():
    play, one, other, _ = position((0, A, 10, 40), (0, A, 10, 42), (1, A, 11, 41))
    send(play, one, 12, 42)
    send(play, other, 16, 36)
    wait(play, 15)
    assert (where(one), where(other)) == ((12, 42), (16, 36))


def test_a_new_order_ends_a_fight():
    play, unit, enemy = position((0, A, 10, 40), (1, D, 11, 40))
    send(play, unit, 15, 40)
    wait(play)
    send(play, unit, 5, 40)
    wait(play, 5)
    assert (where(unit), enemy.health) == ((5, 40), 8)


def test_blows_fall_at_once_so_equals_kill_each_other():
    play, one, other = position((0, A, 10, 40), (1, A, 11, 40))
    send(play, one, 11, 40)
    send(play, other, 10, 40)
    wait(play, 4)
    assert one.health == other.health == -2


def test_two_that_hunt_each_other_meet_though_a_lake_lies_between():
    [play] = position()
    [one], [other] = play.battle.enlisted
    send(play, one, *where(other))
    send(play, other, *where(one))
    wait(play, 35)
    assert one.health == other.health == -2


def test_a_coin_gives_a_cell_that_both_want():
    winners = []
    for seed in range(200):
        play, one, other = position((0, A, 10, 40), (1, A, 12, 40), seed=seed)
        play.advance({0: {"orders": [order([one], 11, 40)]}, 1: {"orders": [order([other], 11, 40)]}})
        winners.append(play.battle.at[cell_at(11, 40)].seat)
        assert one.moves + other.moves == 1
    assert 80 <= sum(winners) <= 120


def test_a_unit_walks_round_idle_friends():
    play, unit, *_ = position((0, A, 6, 36), (0, D, 7, 37), (0, D, 8, 37), (0, D, 7, 38))
    send(play, unit, 9, 39)
    wait(play, 10)
    assert where(unit) == (9, 39)


@pytest.mark.parametrize(("size", "goal", "within"), [(20, (40, 14), 5), (99, (4, 8), 16)])
def test_a_crowd_comes_to_rest_round_its_goal(size, goal, within):
    play, *units = position(*[(0, A, 12, 41)] * size)
    play.battle.send(units, cell_at(*goal))
    wait(play, 90)
    assert not any(unit.busy for unit in units)
    assert max(play.battle.grid.steps_to(cell_at(*goal))[unit.cell] for unit in units) <= within


def test_a_point_each_goes_to_most_units_most_bases_and_most_health():
    play, *_ = position()
    assert play.scores() == [0, 0]
    play, first, second, _ = position((0, A, 10, 40), (0, A, 11, 40), (1, A, 15, 40))
    assert play.scores() == [2, 0]
    base_at(play, *NEUTRAL).owner = 1
    assert play.scores() == [2, 1]
    first.health = second.health = 5
    assert play.scores() == [1, 1]
    first.health = 4
    assert play.scores() == [1, 2]


def test_losing_every_unit_loses_at_once_even_with_most_bases_and_a_unit_due():
    play, unit = position((0, A, 52, 13))
    [last] = play.battle.enlisted[1]
    last.health = 1
    base = base_at(play, *NEUTRAL)
    base.owner, base.progress = 1, 23
    send(play, unit, *where(last))
    wait(play)
    assert play.over and play.scores() == [2, 1]


def test_if_the_last_two_units_kill_each_other_the_bases_decide():
    play, unit = position((0, A, 52, 13))
    battle = play.battle
    home, last = battle.armies[0].pop(0), battle.armies[1][1]
    del battle.at[home.cell]
    unit.health = last.health = 1
    base_at(play, *NEUTRAL).owner = 1
    send(play, unit, *where(last))
    send(play, last, *where(unit))
    wait(play)
    assert play.over and not battle.at and play.scores() == [0, 1]


def test_a_negative_id_names_no_unit():
    [play] = position()
    play.advance({0: GAME.clean({"orders": [{"units": [-3], "x": 5, "y": 40}]})})
    assert not play.battle.armies[0][0].busy and "has the id -1" in play.ignored(0)[0]


def test_illegal_orders_are_ignored_and_logged():
    play, unit, enemy = position((0, A, 10, 40), (1, A, 15, 40))
    play.advance({0: {"orders": [order([unit], 0, 0), order([enemy], 5, 40)]}})
    assert not unit.busy and not enemy.busy
    play.advance({0: {"orders": [order([unit, enemy], 5, 40)]}})
    assert unit.busy and not enemy.busy
    assert play.ignored(0) == [
        "Ignored at tick 0: (0, 0) is water.",
        "Ignored at tick 0: no living unit of yours has the id 3.",
        "Ignored at tick 1: no living unit of yours has the id 3.",
    ]


def test_a_seat_has_six_orders_in_a_row_and_two_a_second_and_a_change_of_spawn_is_one():
    play, unit = position((0, A, 10, 40))
    play.advance({0: {"spawn": D, "orders": [order([unit], 4, y) for y in range(36, 42)]}})
    assert unit.goal == cell_at(4, 40)
    assert play.ignored(0) == ["Ignored at tick 0: more than 120 orders a minute, or 6 in a row."]
    left = [play.observe(0)["orders_left"]]
    for _ in range(3):
        play.advance({0: {"spawn": D}})
        left.append(play.observe(0)["orders_left"])
    assert left == [2, 4, 6, 6]


def test_cleaning_bounds_orders():
    odd = [None, {}, {"units": [], "x": 1, "y": 1}, {"units": [1], "x": float("nan"), "y": 1}, {"units": 3}]
    sound = {"units": [4, 2.2, 4, "6", None], "x": -3, "y": 10**400, "other": 1}
    assert GAME.clean({"orders": [*odd, sound], "spawn": "king"}) == {
        "orders": [{"units": [2, 4], "x": 0, "y": 63}]
    }
    many = GAME.clean({"orders": [{"units": list(range(500)), "x": 1, "y": 1}] * 500})["orders"]
    assert (len(many), len(many[0]["units"])) == (20, 100)


def random_orders(play, dice):
    """By seat. These tests must not change when a bot does."""

    def pick(things):
        return things[int(dice.random() * len(things))]

    actions = {}
    for seat in (0, 1):
        seen = play.observe(seat)
        aim = pick(seen["bases"] + seen["enemies"][:2])
        units = [unit["id"] for unit in seen["units"] if dice.random() < (0.02 if unit["busy"] else 0.6)]
        orders = [{"units": units, "x": aim["x"], "y": aim["y"]}]
        actions[seat] = GAME.clean({"orders": orders, "spawn": pick([A, D])})
    return actions


class OtherSide(random.Random):
    def random(self):
        return 1 - super().random()


@pytest.mark.parametrize("name", MAPS)
@pytest.mark.parametrize("seed", range(4))
def test_swapping_the_seats_and_the_coins_gives_the_same_match_turned_round(name, seed):
    play, twin = (GAME.start(Setup(seed, name, 300)) for _ in range(2))
    twin.battle.dice, dice = OtherSide(seed), random.Random(seed)
    while not play.over:
        actions = random_orders(play, dice)
        play.advance(actions)
        for action in actions.values():
            action["orders"] = [
                {"units": [number ^ 1 for number in each["units"]], "x": 63 - each["x"], "y": 63 - each["y"]}
                for each in action.get("orders", ())
            ]
        twin.advance({1 - seat: action for seat, action in actions.items()})
        living = [unit for army in play.battle.armies for unit in army.values()]
        assert {unit.cell: unit for unit in living} == play.battle.at and len(living) == len(play.battle.at)
        assert {(unit.id ^ 1, opposite(unit.cell), unit.health) for unit in living} == {
            (unit.id, unit.cell, unit.health) for unit in twin.battle.at.values()
        }
    assert twin.scores() == play.scores()[::-1] and sum(play.finish().contact) > 10


def test_the_rules_and_maps_never_change_since_stored_replays_depend_on_them():
    record = []
    for name in MAPS:
        play, dice = GAME.start(Setup(5, name, 300)), random.Random(5)
        while not play.over:
            play.advance(random_orders(play, dice))
        record += [play.info(0)["map"], play.finish().trace]
    assert hashlib.sha256(json.dumps(record).encode()).hexdigest()[:16] == "3ca719c98db8cf8b"


@pytest.mark.parametrize("name", MAPS)
def test_a_whole_match_replays_exactly(name):
    replay, _ = match(BOTS["genetic"], BOTS["scripted"], 3, name)
    *_, play = replayed(GAME, type(replay).from_bytes(replay.to_bytes()))
    assert play.finish() == replay and play.over
