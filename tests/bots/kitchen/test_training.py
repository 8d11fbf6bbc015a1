"""`train clone` and `train mimic`. The players are bots, which are called stand-ins and given the kind `human`."""

import json
from functools import cache, partial

import numpy as np
import pytest
from typer.testing import CliRunner

from bots.kitchen.clone import Clone, load
from bots.kitchen.mimic import Mimic
from bots.kitchen.network import layers
from bots.kitchen.roster import BOTS
from bots.kitchen.training.fitting import first_weights, gradients, samples_of
from bots.kitchen.training.pairs import maps_of, pairs_in, split
from bots.kitchen.training.rhythm import count_pauses
from bots.protocol import BotPlayer
from humanness.arena.contract import Setup
from humanness.arena.games import get_game
from humanness.arena.kitchen.game import GAME
from humanness.arena.loop import run_match
from humanness.arena.plays import Player, RecordedPlay
from humanness_site.cli.main import app
from tests.bots.sandbox.building import need_sandbox


@cache
def played(bots, map_name, seed, ticks):
    return run_match(GAME, Setup(seed, map_name, ticks), [BotPlayer(BOTS[name]) for name in bots])


def stand_ins(
    pair, map_name="cramped-room", ticks=400, bots=("planner", "planner"), kinds=("human", "human")
):
    players = [
        Player(name=f"stand-in-{pair}-{letter}", kind=kind) for letter, kind in zip("ab", kinds, strict=True)
    ]
    return RecordedPlay.of(played(bots, map_name, pair, ticks), players, ticks)


def invoke(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def train(folder, plays, *more, verb="clone"):
    folder.mkdir(exist_ok=True)
    (folder / "plays.jsonl").write_bytes(b"".join(play.to_line() for play in plays))
    return invoke("train", verb, folder / "plays.jsonl", "--out", folder / "cook", *more)


def same_model(first, second):
    one, other = (load(folder / "cook/build") for folder in (first, second))
    return one.learnt.get("rhythm") == other.learnt.get("rhythm") and all(
        np.array_equal(one.weights[name], other.weights[name]) for name in one.weights
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    done = train(folder, map(stand_ins, range(3)), "--json")
    assert done.exit_code == 0, done.output
    return folder, json.loads(done.stdout)


def test_it_predicts_the_pair_that_it_held_out_and_names_them(trained):
    folder, result = trained
    assert result["samples"] == {"training": 1600, "held_out": 800}
    assert sorted(result["learnt_from"] + result["held_out"]) == [
        [f"stand-in-{pair}-a", f"stand-in-{pair}-b"] for pair in range(3)
    ]
    assert load(folder / "cook/build").learnt["held_out"] == result["held_out"]
    assert result["clone"]["log_loss"] < result["baseline"]["log_loss"] / 2
    assert result["clone"]["accuracy"] > 0.7 > result["baseline"]["accuracy"]
    assert "nobody that it learnt from played on counter-circuit." in result["warnings"]


def test_the_clone_cooks_without_being_rescued(trained):
    player = partial(Clone, model=load(trained[0] / "cook/build"), stuck=999)
    assert run_match(GAME, Setup(9, "cramped-room", 200), [BotPlayer(player), BotPlayer(player)]).scores[0]


def test_the_build_passes_the_check(trained):
    need_sandbox()
    done = invoke("bot", "check", trained[1]["build"], "--json")
    assert done.exit_code == 0 and json.loads(done.stdout)["name"] == "cook", done.output


def test_nothing_is_learnt_from_bots_or_from_those_held_out(trained, tmp_path):
    folder, result = trained
    plays = [
        stand_ins(pair, bots=("control", "hesitant"))
        if f"stand-in-{pair}-a" in result["held_out"][0]
        else stand_ins(pair)
        for pair in range(3)
    ]
    done = train(tmp_path, [*plays, stand_ins(7, kinds=("bot", "control"))])
    assert same_model(folder, tmp_path)
    assert " and ".join(result["held_out"][0]) in done.stdout and "log-loss" in done.stdout


@pytest.fixture(scope="module")
def mimicked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mimic")
    done = train(folder, map(stand_ins, range(3)), "--json", verb="mimic")
    assert done.exit_code == 0, done.output
    return folder, json.loads(done.stdout)


def test_a_mimic_takes_its_tempo_from_its_players_and_plays_on_a_map_that_they_did_not(mimicked):
    player = BotPlayer(partial(Mimic, model=load(mimicked[0] / "cook/build")))
    other = BotPlayer(BOTS["planner"])
    replay = run_match(GAME, Setup(9, "cramped-room", 200), [player, other])
    assert replay.scores[0] >= 3 and GAME.measure(replay)[0]["idle_share"] < 0.45
    assert run_match(GAME, Setup(9, "counter-circuit", 200), [player, other]).scores[0]


def test_a_mimic_passes_the_check(mimicked):
    need_sandbox()
    done = invoke("bot", "check", mimicked[1]["build"], "--json")
    assert done.exit_code == 0, done.output


def test_a_mimic_is_the_same_again_whatever_those_held_out_did(mimicked, trained, tmp_path):
    [held] = mimicked[1]["held_out"]
    assert [held] == trained[1]["held_out"]
    plays = [
        stand_ins(pair, bots=("control",) * 2) if f"stand-in-{pair}-a" in held else stand_ins(pair)
        for pair in range(3)
    ]
    done = train(tmp_path, plays, verb="mimic")
    assert same_model(mimicked[0], tmp_path) and " and ".join(held) in done.stdout


def test_another_seed_gives_another_bot(trained, tmp_path):
    train(tmp_path, map(stand_ins, range(3)), "--seed", 1)
    assert not same_model(trained[0], tmp_path)


def test_a_bot_beside_a_person_gives_no_samples_and_no_pauses():
    play = stand_ins(0, ticks=60, bots=("hesitant", "control"), kinds=("bot", "human"))
    assert len(samples_of([play], []).chosen) == 60
    assert {len(counts) for kinds in count_pauses([play]).values() for counts in kinds.values()} == {1}


def test_pauses_are_counted_by_map_and_by_what_comes_before_and_after():
    play = stand_ins(0, ticks=1, kinds=("human", "bot"))
    play.actions = [[action, {}] for action in [{"do": "north"}, {}, {}, {"do": "use"}] * 41]
    pauses = count_pauses([play])["cramped-room"]
    assert (pauses["step, use"], pauses["use, step"]) == ([0, 0, 41], [40])


def test_people_who_shared_a_partner_stay_together():
    plays = [stand_ins(pair, ticks=1) for pair in range(4)]
    plays[3].players = [plays[0].players[0], plays[2].players[1]]
    assert [(len(pair.names), len(pair.plays)) for pair in pairs_in(plays)] == [(4, 3), (2, 1)]


@pytest.mark.parametrize("seed", range(5))
def test_a_third_is_held_out_and_both_parts_have_every_map(seed):
    plays = [stand_ins(pair, ticks=1) for pair in range(9)]
    plays += [stand_ins(pair, "counter-circuit", ticks=1) for pair in (2, 6)]
    taught, held = split(pairs_in(plays), seed)
    assert (len(taught), len(held)) == (6, 3)
    assert maps_of(taught) == maps_of(held) == {"cramped-room", "counter-circuit"}


def test_the_gradients_are_those_of_the_log_loss():
    samples, dice = samples_of([stand_ins(0, ticks=20)], []), np.random.default_rng(0)
    weights = {name: each.astype(float) for name, each in first_weights(samples, dice).items()}

    def loss(changed):
        now = weights | changed
        now["first_bias"] = now["first_bias"] + now["shared"]
        logs = layers(now, samples.situations, samples.options)[-1]
        return -logs[np.arange(len(logs)), samples.chosen].mean()

    slopes = gradients(weights, samples)
    weights["shared"] = np.zeros_like(slopes["shared"])
    for name, slope in slopes.items():
        nudge = 1e-7 * dice.standard_normal(slope.shape)
        assert loss({name: weights[name] + nudge}) - loss({}) == pytest.approx(
            (slope * nudge).sum(), rel=1e-3
        )


TOWERS = RecordedPlay(
    format=1,
    game="towers-v1",
    map=get_game("towers-v1").maps[0],
    seed=0,
    players=[Player(name=name, kind="human") for name in ("stand-in-x", "stand-in-y")],
    actions=[[{}, {}]],
)


@pytest.mark.parametrize(
    ("plays", "cause"),
    [
        (
            lambda: [stand_ins(0, ticks=1), TOWERS],
            "line 2: this is a match of towers-v1, and only kitchen-v1",
        ),
        (lambda: [stand_ins(0, ticks=1, kinds=("bot", "bot"))], "has no people"),
        (lambda: [stand_ins(pair, ticks=1) for pair in range(2)], "at least 3 pairs are needed"),
        (lambda: [stand_ins(pair, ticks=9) for pair in range(3)], "too little play"),
        (lambda: [], "holds no matches"),
    ],
)
def test_it_refuses_with_the_cause(tmp_path, plays, cause):
    done = train(tmp_path, plays())
    assert done.exit_code == 2 and cause in done.stderr
    assert not (tmp_path / "cook/build").exists()


def test_it_replaces_no_build(trained):
    done = train(trained[0], map(stand_ins, range(3)))
    assert done.exit_code == 2 and "already exists" in done.stderr
