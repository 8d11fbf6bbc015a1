"""The bots of `bases-v1`."""

import random

import pytest

from bots.bases.genes import Gene, read_pool
from bots.bases.genetic import Genetic
from bots.bases.roster import BOTS
from bots.bases.scripted import PLANS, Scripted
from bots.starters.bases import Bot as Starter
from humanness.arena.bases.game import GAME
from humanness.arena.bases.grid import place
from tests.humanness.arena.bases.fields import match, order, position, wait, where

A, D = "attacker", "defender"
ONE = 2**32 - 1
FIGHTER, WALKER, SETTLER = Gene(ONE, 0, 0, 0, 0, 0), Gene(0, 0, ONE, 0, 0, 0), Gene(0, 0, 0, 0, ONE, 0)
HOME, ENEMY_HOME = (10, 50), (53, 13)


@pytest.mark.parametrize(
    "bot", [BOTS["scripted"], BOTS["genetic"], Starter], ids=["scripted", "genetic", "starter"]
)
@pytest.mark.parametrize("name", GAME.maps)
def test_every_bot_beats_control_from_both_sides_with_no_order_ignored(bot, name):
    for seed in range(4):
        seat = seed % 2
        replay, play = match(*[bot, BOTS["control"]][:: 1 - 2 * seat], seed, name)
        assert replay.scores[seat] > replay.scores[1 - seat]
        assert play.ignored(0) == play.ignored(1) == []


def aims(action):
    return {unit: (each["x"], each["y"]) for each in action["orders"] for unit in each["units"]}


class Rigged(random.Random):
    plan = 0

    def choice(self, options):
        return options[self.plan] if options is PLANS else super().choice(options)


@pytest.mark.parametrize(
    ("plan", "expected"), list(enumerate(["eeuu", "nnuu", "nnee", "nnnn"]))
)  # an enemy base, a neutral one, a unit
def test_the_scripts_four_plans_for_four_free_units(plan, expected):
    play, *_, enemy = position(*[(0, A, 10, 40)] * 3, (1, A, 40, 40))
    bot, seen = Scripted(play.info(0)), play.observe(0)
    bot.dice = Rigged(0)
    bot.dice.plan = plan
    seen["enemies"] = seen["enemies"][1:]
    kinds = {place(base.cell): "n" for base in play.battle.bases[2:]} | {ENEMY_HOME: "e", where(enemy): "u"}
    assert "".join(kinds[aim] for _, aim in sorted(aims(bot.act(seen)).items())) == expected


def test_the_script_attacks_units_when_it_finds_no_base_and_leaves_busy_units_alone():
    play, _ = position((0, A, 10, 40))
    seen = play.observe(0)
    seen["bases"], seen["units"][0]["busy"] = seen["bases"][:1], True
    assert aims(Scripted(play.info(0)).act(seen)) == {2: ENEMY_HOME}


def test_the_script_builds_defenders_until_every_base_has_one():
    [bare] = position()
    assert Scripted(bare.info(0)).act(bare.observe(0))["spawn"] == D
    play, guard = position((0, D, 10, 40))
    play.advance({0: {"spawn": D}})
    action = Scripted(play.info(0)).act(play.observe(0))
    assert action["spawn"] == A and aims(action)[guard.id] == HOME


def test_the_scripts_defenders_attack_a_neighbour_and_go_back_to_their_post():
    play, guard, enemy = position((0, D, 11, 50), (1, A, 12, 50))
    bot = Scripted(play.info(0))
    assert aims(bot.act(play.observe(0)))[guard.id] == where(enemy)
    for _ in range(10):
        play.advance({0: GAME.clean(bot.act(play.observe(0)))})
    assert enemy.health == 0 and where(guard) == HOME


def test_a_gene_is_192_bits_in_the_order_of_the_papers_table():
    bits = sum(part << low for part, low in zip(range(1, 7), (160, 128, 96, 64, 32, 0), strict=True))
    gene = read_pool([f"{bits:048x}"] * 100)[0]
    assert gene._asdict() == {
        "attack_priority": 1,
        "attack_parameter": 2,
        "move_priority": 3,
        "move_parameter": 4,
        "occupy_priority": 5,
        "occupy_parameter": 6,
    }
    assert int(str(gene), 16) == bits


@pytest.mark.parametrize(
    ("pool", "cause"),
    [({}, "list of 100"), (["0" * 48], "list of 100"), (["0" * 48] * 99 + ["x"], "gene 100 is")],
)
def test_a_bad_pool_is_refused(pool, cause):
    with pytest.raises(ValueError, match=cause):
        read_pool(pool)


def test_the_three_scores():
    gene = Gene(*(round(part * ONE) for part in (0.5, 0.2, 0.8, 0.4, 0.25, 0.9)))
    expected = (0.5 * (0.75 + 1 - 0.2), 0.8 * (1 - 0.3 + 1 - 0.4), 0.25 * (0.6 + 1 - 0.9))
    assert gene.scores(0.75, 3, 0.6) == pytest.approx(expected)


@pytest.mark.parametrize(("gene", "aim"), [(FIGHTER, (16, 40)), (WALKER, HOME), (SETTLER, (9, 33))])
def test_a_wounded_unit_does_what_its_gene_scores_highest(gene, aim):
    play, unit, _ = position((0, A, 10, 40), (1, A, 16, 40))
    unit.health = 5
    assert aims(Genetic(play.info(0), [gene] * 100).act(play.observe(0)))[unit.id] == aim


def test_the_shares_of_units_and_bases_turn_a_choice():
    gene = Gene(ONE, ONE, 0, 0, ONE, ONE)  # The two scores are just the two shares.
    play, unit = position((0, A, 10, 40))
    assert aims(Genetic(play.info(0), [gene] * 100).act(play.observe(0)))[unit.id] == ENEMY_HOME  # 2/3 to 1/2
    for base in play.battle.bases[4:6]:
        base.owner = 0
    assert aims(Genetic(play.info(0), [gene] * 100).act(play.observe(0)))[unit.id] == (9, 33)  # 2/3 to 3/4


def test_units_with_one_aim_share_an_order_and_it_is_not_repeated():
    play, *_ = position((0, A, 10, 40), (0, A, 12, 40))
    bot = Genetic(play.info(0), [SETTLER] * 100)
    play.advance({0: (action := GAME.clean(bot.act(play.observe(0))))})
    assert action["orders"] == [order(play.battle.enlisted[0], 9, 33)]
    assert bot.act(play.observe(0))["orders"] == []


def test_a_hundred_units_each_get_their_own_gene_and_their_turn_within_the_allowance():
    play, *units = position(*[(0, A, 12, 41)] * 99)
    bot, ordered = Genetic(play.info(0), [WALKER] * 100), set()
    wait(play)
    for _ in range(55):
        play.advance({0: (action := GAME.clean(bot.act(play.observe(0))))})
        ordered |= aims(action).keys()
    assert sorted(bot.dealt.values()) == list(range(100))
    assert ordered >= {unit.id for unit in units} and not play.ignored(0)
