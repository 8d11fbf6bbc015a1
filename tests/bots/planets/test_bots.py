from itertools import pairwise

import pytest

from bots.planets.roster import BOTS, VARIANTS
from bots.protocol import BotPlayer
from bots.starters.planets import Bot as Starter
from humanness.arena.games import set_up
from humanness.arena.loop import run_match
from humanness.arena.planets.game import GAME
from humanness.arena.replay import Replay
from humanness.arena.simulation import replayed
from humanness.arena.spaces import objection
from tests.humanness.arena.planets.staging import approach, hand, start, wait

ALL = BOTS | VARIANTS | {"starter": Starter}
FIVE = list(BOTS)[1:]


def match(names, map_name, seed=1, seconds=300):
    plays = set()
    setup = set_up(GAME, len(names), seed, seconds, map_name)
    replay = run_match(GAME, setup, [BotPlayer(ALL[name]) for name in names], plays.add)
    [play] = plays
    assert not any(play.ignored(seat) for seat in range(len(names)))
    return replay


def orders(replay, seat):
    return [(tick, actions[seat]) for tick, actions in enumerate(replay.actions) if actions[seat]]


def test_the_roster_has_each_of_the_five_at_six_levels():
    assert list(VARIANTS) == [f"{name}@{level}" for name in FIVE for level in range(1, 7)]
    assert all(BOTS[name] is VARIANTS[f"{name}@3"] for name in FIVE)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(("name", "map_name"), list(zip([*FIVE, "starter"], GAME.maps * 2, strict=False)))
def test_every_bot_beats_control_from_both_sides(name, map_name, seat):
    scores = match([name, "control"][:: -1 if seat else 1], map_name).scores
    assert scores[seat] > 2 * scores[1 - seat]


def test_six_factions_replay_exactly_and_only_advanced_bots_use_diplomacy():
    names = [*FIVE, "rules-advanced@6"]
    replay = Replay.from_bytes(match(names, "honeycomb").to_bytes())
    for play in replayed(GAME, replay):
        if play.tick % 100 == 0:
            assert not objection(GAME.observations, play.observe(1))
    assert play.finish() == replay and 0 in replay.scores
    kinds = [{order["order"] for _, order in orders(replay, seat)} for seat in range(6)]
    assert not (kinds[0] | kinds[2]) & {"rival", "ally", "refuse"}
    assert set().union(*kinds) >= {"send", "route", "upgrade", "research", "rival", "ally"}


def test_a_higher_level_gives_more_orders_and_a_simple_bot_keeps_a_fixed_pause():
    replay = match(["fuzzy-simple@1", "fuzzy-simple@6"], "honeycomb", seconds=90)
    slow, quick = ([tick for tick, order in orders(replay, seat) if "target" in order] for seat in (0, 1))
    assert [min(b - a for a, b in pairwise(ticks)) for ticks in (slow, quick)] == [10, 1]
    assert len(quick) > len(slow)


def first_move(play, name, seed=1):
    bot = ALL[name](play.info(0) | {"seed": seed})
    seen = play.observe(0) | {"topic": "ships"}
    actions = (bot.act(seen | {"tick": tick}) for tick in range(20))
    return next((action for action in actions if "target" in action), None)


@pytest.mark.parametrize("name", ["rules-simple", "fuzzy-simple"])
def test_a_simple_bot_sends_just_enough_and_rescues_a_neighbour(name):
    play = start()
    assert first_move(play, name)["percent"] == 20  # 6 ships of 30, against 5
    hand(play, 4, 0, 2)
    approach(play, 1, 12, 4, ticks=40)
    assert first_move(play, name) == {"order": "send", "planet": 0, "target": 4, "percent": 50}


def test_an_advanced_bot_sends_more_than_enough_the_more_often_the_lower_its_level():
    play = start()
    novice, elite = (
        [first_move(play, f"rules-advanced@{level}", seed)["percent"] for seed in range(200)]
        for level in (1, 6)
    )
    assert set(novice) == set(elite) == {20, 30, 100}
    assert [shares.count(20) / 200 for shares in (novice, elite)] == pytest.approx([0.4, 0.9], abs=0.1)


def test_only_the_probabilistic_bot_may_pass_up_a_plain_attack():
    play = start()
    hand(play, 0, 0, 9)
    for planet in 4, 5:
        hand(play, planet, 1)
    wait(play, 1)
    attacks = {name: {bool(first_move(play, name, seed)) for seed in range(40)} for name in FIVE[3:]}
    assert attacks == {"fuzzy-advanced": {True}, "fuzzy-probabilistic": {True, False}}


def test_the_rules_never_change_since_replays_depend_on_them():
    assert match(["control"] * 3, "trefoil", seconds=120).trace[:12] == "0e2fac8225f7"
