import random

import pytest

from benchmarks.bots.towers_balance import wins
from humanness.arena.games import get_game, set_up
from humanness.arena.simulation import replayed
from humanness.arena.spaces import objection
from humanness.arena.towers import board, rules
from tests.humanness.arena.towers.staging import END, make, send, staged

GAME = get_game("towers-v1")


def healths(play):
    return [[unit.health for unit in side.units] for side in play.battle.sides]


def test_the_board_is_the_same_from_both_sides_and_by_both_routes():
    for tiles in (board.MOUNTAINS, board.MINES, (*board.YARD, *board.ENEMY_YARD)):
        assert {board.mirror(tile) for tile in tiles} == {(x, 8 - y) for x, y in tiles} == set(tiles)
    assert [y for y in range(9) if (6, y) in board.OPEN] == [0, 1, 2, 6, 7, 8]


def test_a_recruit_costs_gold_appears_behind_the_tower_and_may_walk_at_once():
    play = make(GAME.start(set_up(GAME, 2, 0, 90)), {"recruit": "knight"})
    seen = play.observe(0)
    assert seen["gold"] == 12 + 2 - 8 and seen["recruitable"] == ["pikeman", "archer", "ram"]
    assert (seen["units"][0]["x"], seen["units"][0]["y"]) == (0, 4) and [3, 3] in seen["units"][0]["moves"]
    assert play.observe(1)["enemies"] == [{"id": 1, "kind": "knight", "x": 12, "y": 4, "health": 14}]


@pytest.mark.parametrize(
    ("own", "gold", "move", "cause"),
    [
        ([("ram", (3, y)) for y in range(5)], 20, {"recruit": "ram"}, "at most 5 units"),
        ([("ram", (3, 0))], 7, {"recruit": "knight"}, "costs 8 gold, and there is 7"),
        ([("ram", tile) for tile in board.YARD], 20, {"recruit": "ram"}, "the yard is full"),
        ([], 20, send(1, 0, 0), "no unit 1"),
        ([("ram", (3, 0))], 20, send(1, 7, 0), "neither walk to (7, 0)"),
        ([("ram", (3, 4))], 20, send(1, 4, 4), "neither walk"),
        ([("ram", (3, 0)), ("ram", (4, 0))], 20, send(1, 4, 0), "neither walk"),
        ([("ram", (12, 2))], 20, send(1, 12, 3), "neither walk"),
        ([("ram", (3, 0))], 20, {"unit": 1, "x": 4}, "not unit, x"),
        ([], 20, {"recruit": "ram", "end": 1}, "not recruit, end"),
    ],
)
def test_an_illegal_move_changes_nothing_and_is_logged(own, gold, move, cause):
    play = staged(own, gold=gold)
    before = play.state()
    make(play, move)
    assert play.state() == before and cause in play.ignored(0)[0]


def test_illegal_moves_cannot_hold_the_turn():
    play = make(staged(), *[send(9, 0, 0)] * (rules.MAX_MOVES - 1))
    assert play.acting() == (0,) and play.turn == 0
    assert make(play, send(9, 0, 0)).acting() == (1,) and play.turn == 1
    assert GAME.seconds == 2 * 45 * rules.MAX_MOVES <= 3600


def test_units_pass_friends_but_not_enemies():
    wall = [("ram", (6, y)) for y in range(3)]
    assert [7, 1] in staged([("ram", (5, 1)), *wall]).observe(0)["units"][0]["moves"]
    assert max(x for x, _ in staged([("knight", (5, 1))], wall).observe(0)["units"][0]["moves"]) == 5


def test_a_unit_walks_once_and_then_strikes_once():
    play = make(staged([("pikeman", (2, 0))], [("ram", (5, 0))]), send(1, 4, 0))
    [unit] = play.observe(0)["units"]
    assert not unit["moves"] and unit["targets"] == [{"x": 5, "y": 0, "damage": 8, "damage_back": 1}]
    make(play, send(1, 5, 0), send(1, 5, 0))
    assert healths(play) == [[11], [16]] and len(play.ignored(0)) == 1
    assert play.finish().contact == [0, 1, 0]


def test_a_unit_walks_no_further_than_it_must_to_strike():
    play = make(staged([("archer", (2, 0))], [("pikeman", (6, 0))]), send(1, 6, 0))
    assert play.battle.sides[0].units[0].tile == (4, 0)
    assert healths(play) == [[10], [6]]  # out of the pike's reach


@pytest.mark.parametrize(
    ("strong", "weak"), [("pikeman", "knight"), ("knight", "archer"), ("archer", "pikeman")]
)
def test_the_triangle_and_the_ram(strong, weak):
    damage, ram = rules.KINDS[strong].damage, rules.KINDS["ram"].damage
    assert damage[weak] == damage["ram"] == 2 * damage[strong] > rules.KINDS[weak].damage[strong]
    assert ram["tower"] >= 4 * damage["tower"] and ram[strong] < damage[strong]


def test_the_dead_do_not_hit_back_and_a_striker_can_die():
    assert healths(make(staged([("knight", (2, 0))], [("archer", (3, 0), 8)]), send(1, 3, 0))) == [[14], []]
    assert healths(make(staged([("knight", (2, 0), 4)], [("pikeman", (3, 0))]), send(1, 3, 0))) == [[], [8]]


def test_gold_comes_each_turn_with_more_for_each_mine_up_to_a_limit():
    play = staged([("ram", (6, 1)), ("ram", (6, 7))], [("ram", (6, 2))], gold=10)
    assert [make(play, END, {}).observe(seat)["gold"] for seat in (0, 0, 1)] == [16, 20, 16]


def test_a_turn_ends_when_nothing_is_left_to_do_and_an_empty_one_is_skipped():
    play = make(staged([("ram", (2, 0))], [("ram", (9, 8))], gold=0), send(1, 3, 0))
    assert play.acting() == (1,)
    play = make(staged([("ram", (2, 0))], gold=0), send(1, 3, 0))
    assert play.acting() == (0,) and play.turn == 2 and play.observe(0)["turn"] == 2


def test_a_tower_hits_back_and_its_fall_ends_the_match():
    play = make(staged([("ram", (10, 4))]), *[send(1, 11, 4), END, END] * 4)
    assert not play.over and play.scores() == [100, 20] and healths(play)[0] == [16]
    assert make(play, send(1, 11, 4)).over and play.scores() == [100, 0] and play.observe(1)["turn"] == 5


def test_after_45_turns_the_healthier_tower_wins_and_a_tie_goes_to_the_second():
    play = make(staged(), *[{}] * 89)
    assert not play.over and play.scores() == [100, 100]
    assert make(play, {}).over and play.scores() == [100, 101] and play.observe(0)["turn"] == 45
    play = make(staged([("archer", (9, 4))]), send(1, 11, 4), *[END] * 90)
    assert play.over and play.scores() == [100, 96]


def test_the_power_level():
    """Half a knight is 4 and a quarter of a ram 1.5, with 3 gold, and 50 × (70 − 90) / 100."""
    battle = staged([("knight", (2, 0), 7), ("ram", (3, 0), 6)], gold=3).battle
    battle.sides[0].tower, battle.sides[1].tower = 70, 90
    assert battle.power(0) == 4 + 1.5 + 3 - 10 and battle.power(1) == 3 + 10


def test_a_waiting_seat_sees_the_board_and_has_no_moves():
    seen = staged([("ram", (5, 0))], [("ram", (6, 0))]).observe(1)
    assert not seen["acting"] and not seen["recruitable"]
    assert seen["units"] == [
        {"id": 1, "kind": "ram", "x": 6, "y": 0, "health": 24, "moves": [], "targets": []}
    ]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_offered_is_legal_and_a_whole_match_plays_back(seed):
    dice, play = random.Random(seed), GAME.start(set_up(GAME, 2, seed, GAME.seconds))
    while not play.over:
        seen = play.observe(play.acting()[0])
        assert not objection(GAME.observations, seen)
        tiles = [(unit["x"], unit["y"]) for unit in seen["units"] + seen["enemies"]]
        assert len(set(tiles)) == len(tiles)
        strikes = [send(unit["id"], at["x"], at["y"]) for unit in seen["units"] for at in unit["targets"]]
        walks = [send(unit["id"], *tile) for unit in seen["units"] for tile in sorted(unit["moves"])[-5:]]
        make(play, dice.choice(strikes or walks + [{"recruit": kind} for kind in seen["recruitable"]]))
    assert play.decided and not play.ignored(0) + play.ignored(1)
    *_, again = replayed(GAME, play.finish())
    assert again.finish() == play.finish()


def test_cleaning_clamps_and_drops_what_says_nothing():
    assert GAME.clean({"unit": 2.2, "x": 99, "y": -1, "recruit": None, "end": False}) == send(2, 12, 0)
    assert GAME.clean({"end": True, "x": "3", "recruit": "dragon"}) == END


def test_an_action_with_every_key_of_the_space_can_make_every_move():
    blank = {"unit": 0, "x": 3, "y": 3, "recruit": None, "end": 0}
    assert blank.keys() == GAME.actions.fields.keys()
    for move in ({"recruit": "ram"}, send(1, 2, 3), END, send(-1, 2, 3)):
        assert GAME.clean(blank | move) == move


@pytest.mark.parametrize(
    ("army", "bane"), [("pikeman", "archer"), ("archer", "knight"), ("knight", "pikeman"), ("ram", "knight")]
)
def test_no_unit_dominates(army, bane):
    assert wins(army, bane, 12) <= 3


def test_no_route_dominates():
    assert 13 <= wins("top", "bottom", 40) <= 27
