import pytest

from benchmarks.bots.kitchen_bots import Late
from bots.kitchen.clone import load
from bots.kitchen.features import OPTIONS
from bots.kitchen.memory import Memory
from bots.kitchen.mimic import Mimic
from bots.kitchen.roster import BOTS, MIMIC, SHIPPED
from bots.kitchen.scene import read_scene
from humanness.arena.kitchen.game import GAME
from humanness.arena.kitchen.kitchen import Pot
from tests.bots.kitchen.test_bots import Still, carry_on, match
from tests.humanness.arena.kitchen.staging import staged

mimic = BOTS["mimic"]


def test_it_learnt_from_nobody_whom_the_clone_held_out():
    for key in ("learnt_from", "held_out"):
        assert load(MIMIC).learnt[key] == load(SHIPPED).learnt[key]


def test_it_foresees_what_a_use_does():
    play, seen = staged(), set()
    memory, cooks = Memory(play.info(0), []), [BOTS["control"](play.info(0)), BOTS["planner"](play.info(1))]
    names = {
        "FETCHED": "fetch",
        "PICKED_UP": "pick up",
        "PUT_DOWN": "put down",
        "FILLED": "fill",
        "WASTED": "waste",
    }
    for _ in range(600):
        memory.of(read_scene(play.observe(0)))
        actions = {seat: cook.act(play.observe(seat)) for seat, cook in enumerate(cooks)}
        memory.did(actions[0].get("do"))
        play.advance(actions)
        if effect := names.get(play.recent[-1][0].outcome.name):
            assert memory.effects[OPTIONS.index("use")] == effect
            seen.add(effect)
    assert seen == set(names.values())


def test_its_tempo_differs_from_match_to_match():
    def pauses(seed):
        actions = match(mimic, mimic, "asymmetric-advantages", 130, seed).actions
        return [sum(not both[seat] for both in actions[30:]) / 100 for seat in (0, 1)]

    shares = [share for seed in range(6) for share in pauses(seed)]
    assert max(shares) - min(shares) > 0.3


def test_it_leaves_the_dish_to_a_partner_who_has_one():
    def dishes(partner_holds):
        fetched = 0
        for seed in range(20):
            play = staged([(1, 2), "east"], [(3, 1), "west", partner_holds])
            play.kitchen.pots[2, 0] = Pot(3, 5)
            cook = Mimic(play.info(0) | {"seed": seed}, load(MIMIC))
            while not play.kitchen.cooks[0].holds and play.tick < 40:
                play.advance({0: cook.act(play.observe(0)), 1: {}})
            fetched += play.kitchen.cooks[0].holds == "dish"
        return fetched

    assert 2 * dishes("dish") < dishes("onion")


def test_it_bumps_into_a_partner_whom_it_sees_late():
    def bumps(cook):
        return sum(seat["bumps"] for seat in GAME.measure(match(cook, cook, "coordination-ring", 1200)))

    assert bumps(Late) > 2 * bumps(mimic)


def test_it_cooks_alone_beside_a_partner_who_stands_still():
    play = staged([(6, 3)], [(2, 1)], map_name="counter-circuit")
    carry_on(play, mimic, Still, 500)
    assert play.kitchen.soups >= 2


@pytest.mark.parametrize("supplier_holds", [None, "dish"])
def test_it_clears_a_counter_for_a_partner_who_can_put_nothing_down(supplier_holds):
    play = staged([(3, 1), "west", "onion"], [(1, 1), "east", supplier_holds], map_name="forced-coordination")
    play.kitchen.pots = {cell: Pot(3, 20) for cell in play.kitchen.pots}
    play.kitchen.counters = dict.fromkeys([(2, 2), (2, 3), (4, 2), (4, 3)], "onion") | {(2, 1): "dish"}
    carry_on(play, mimic, mimic, 300)
    assert play.kitchen.soups >= 2
