import math
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import pytest

import bots.towers
from bots.protocol import BotPlayer
from bots.starters.towers import Bot as Starter
from bots.towers import network
from bots.towers.baseline import Baseline
from bots.towers.layered import Layered
from bots.towers.roster import BOTS
from bots.towers.terrain import STRATEGIES
from humanness.arena.games import get_game, set_up
from humanness.arena.loop import run_match
from tests.humanness.arena.towers.staging import END, make, send, staged

GAME = get_game("towers-v1")


def wins(bot, other, games):
    count = 0
    for seed in range(games):
        seat, players, plays = seed % 2, [BotPlayer(other)], []
        players.insert(seat, BotPlayer(bot))
        scores = run_match(GAME, set_up(GAME, 2, seed, GAME.seconds), players, plays.append).scores
        assert not plays[0].ignored(0) + plays[0].ignored(1)
        count += scores[seat] > scores[1 - seat]
    return count


@pytest.mark.parametrize("bot", [BOTS["baseline"], BOTS["hrl-2"], BOTS["hrl-3"], Starter])
def test_every_bot_beats_control(bot):
    assert wins(bot, BOTS["control"], 10) >= 7


@pytest.mark.parametrize("name", ["hrl-2", "hrl-3"])
def test_the_shipped_weights_are_small_and_beat_baseline(name):
    assert Path(bots.towers.__file__).with_name(f"{name}.npz").stat().st_size < 300_000
    assert wins(BOTS[name], Baseline, 40) >= 24


@pytest.mark.parametrize("bot", [*BOTS.values(), Starter])
def test_a_bot_may_be_asked_out_of_turn(bot):
    play = staged([("ram", (5, 0))], [("ram", (6, 0))])
    assert GAME.clean(bot(play.info(1)).act(play.observe(1))) in ({}, END)


def test_baseline_changes_to_another_strategy_every_5_to_10_turns():
    play = staged()
    bot, seen, held = Baseline(play.info(0)), play.observe(0), []
    for turn in range(1, 1000):
        bot.act(seen | {"turn": turn})
        held.append(bot.strategy)
    assert held[0] == "defend" and set(held) == set(STRATEGIES)
    assert {len(list(spell)) for _, spell in groupby(held[:-10])} >= set(range(5, 11))
    changes = [turn for turn, (old, new) in enumerate(pairwise(held)) if old != new]
    assert all(5 <= later - earlier <= 10 for earlier, later in pairwise(changes))


def test_baselines_recruits_defend_until_the_next_change():
    play = staged([("ram", (3, 0))], gold=0)
    bot, seen = Baseline(play.info(0)), play.observe(0) | {"turn": 11}
    bot.act(seen)
    [veteran] = seen["units"]
    assert bot.goal(seen, veteran) == bot.terrain.centres[bot.strategy] != (2, 4)
    assert bot.goal(seen, veteran | {"id": 2}) == (2, 4)


@pytest.mark.parametrize(("kind", "target"), [("pikeman", (9, 0)), ("knight", (10, 2)), ("ram", (11, 4))])
def test_baseline_strikes_what_it_hurts_most(kind, target):
    play = staged([(kind, (9, 3))], [("archer", (10, 2)), ("knight", (9, 0))], gold=0)
    seen = play.observe(0)
    assert Baseline(play.info(0)).goal(seen, seen["units"][0]) == target


@pytest.mark.parametrize("name", ["baseline", "hrl-2", "hrl-3"])
def test_a_bot_like_a_person_may_walk_and_strike_in_two_moves_which_changes_no_result(name):
    def match(share):
        def make_bot(info):
            bot = BOTS[name](info)
            bot.walks_first = share
            return bot

        return run_match(GAME, set_up(GAME, 2, 3, GAME.seconds), [BotPlayer(make_bot), BotPlayer(Starter)])

    one, two = match(0), match(1)
    assert one.final == two.final and one.ticks < two.ticks
    shares = [BOTS[name](staged(seed=seed).info(0)).walks_first for seed in range(20)]
    assert min(shares) < 0.3 and max(shares) > 0.7


def test_a_blow_that_the_clock_cut_off_is_not_owed_in_the_next_turn():
    play = staged([("knight", (2, 0))], [("ram", (5, 0))], gold=0)
    bot = Baseline(play.info(0))
    bot.walks_first = 1
    assert bot.act(play.observe(0)) == send(1, 4, 0)
    make(play, send(1, 4, 0), {}, send(1, 4, 0))  # the ram backs away to (8, 0)
    assert bot.act(play.observe(0)) == send(1, 7, 0)


@pytest.mark.parametrize(("route", "rows"), [("top", {0, 1, 2}), ("bottom", {6, 7, 8})])
def test_baseline_can_be_held_to_a_route(route, rows):
    play, crossed = staged(), set()
    bot = Baseline(play.info(0), route=route)
    while not play.over:
        make(play, {} if play.acting() == (1,) else bot.act(play.observe(0)))
        crossed |= {y for x, y in getattr(play.battle.last, "path", ()) if x == 6}
    assert crossed and crossed <= rows


@pytest.mark.parametrize(("layers", "options"), [(2, [("target", 7)]), (3, [("strategy", 4), ("target", 3)])])
def test_a_strategy_narrows_the_targets(layers, options):
    """To defend: the post, the enemy near it, and the one in reach, but not the one at the far mine."""
    enemies = [("ram", (2, 6)), ("ram", (7, 0)), ("ram", (6, 7))]
    play, asked = staged([("knight", (5, 0))], enemies, gold=0), []

    def choose(layer, unit, rows, held):
        asked.append((layer, len(rows)))
        return 0

    Layered(play.info(0), layers, choose).act(play.observe(0))
    assert asked == options


@pytest.mark.parametrize(("times", "chosen"), [(2.9, 0), (3.1, 1)])
def test_a_goal_is_kept_until_another_is_three_times_as_likely(times, chosen):
    one, zero = np.ones((1, 1), np.float32), np.zeros(1, np.float32)
    weights = {"a.0.weight": one, "a.0.bias": zero, "a.2.weight": one, "a.2.bias": zero}
    weights["a.4.weight"] = one * math.log(times) / math.tanh(math.tanh(1))
    assert network.scores(weights, "a", [[0], [1]], None).argmax() == 1
    assert network.scores(weights, "a", [[0], [1]], 0).argmax() == chosen
