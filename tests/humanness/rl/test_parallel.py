"""`humanness.parallel_env`."""

import copy
import json
import os
import runpy
import subprocess
import sys
from contextlib import closing
from importlib import import_module
from types import SimpleNamespace

import psutil
import pytest

import humanness
from bots.builds import read_build
from bots.protocol import BotPlayer
from humanness.arena.contract import Setup
from humanness.arena.games import GAMES, set_up
from humanness.arena.loop import run_match
from renderer import jobs
from tests.bots.sandbox.building import need_package, need_sandbox, write_bot
from tests.humanness.process.processes import engines, eventually, running

# It acts in NumPy's types, on a hash of all that it has been told, so any difference in that changes the match.
POLICY = """
import hashlib
import numpy as np

class Bot:
    pixels = True

    def __init__(self, info):
        self.told = hashlib.sha256(repr(info).encode())

    def act(self, seen):
        self.told.update(repr(seen).encode() + seen["pixels"].tobytes())
        dice = np.random.default_rng(list(self.told.digest()))
        if seen["tick"] == 69:
            print(self.told.hexdigest())
        return {
            "forward": dice.integers(0, 2), "strafe": dice.integers(-1, 2), "fire": dice.integers(2),
            "turn": np.array(dice.uniform(-60, 60)), "weapon": [None, "fist", "pistol"][dice.integers(3)],
        }
"""


@pytest.fixture(autouse=True)
def pettingzoo():
    need_package("pettingzoo", "train")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.filterwarnings("error::UserWarning")
def test_pettingzoos_own_tests_pass(game):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    with closing(humanness.parallel_env(game, seconds=1)) as env:
        parallel_api_test(env, num_cycles=100)
        assert env.agents == []
    parallel_seed_test(lambda: humanness.parallel_env(game, seconds=1))


def test_a_policy_meets_the_same_match_in_training_and_as_a_build(tmp_path):
    need_sandbox()
    make = runpy.run_path(write_bot(tmp_path, files={"bot.py": POLICY}) / "bot.py")["Bot"]
    with closing(humanness.parallel_env("duel-v1", seconds=2, pixels=True)) as env:
        observations, infos = env.reset(seed=5)
        policies = {agent: make(infos[agent]) for agent in env.agents}
        while env.agents:
            assert all(observations[agent] in env.observation_space(agent) for agent in env.agents)
            observations, *_ = env.step(
                {agent: policies[agent].act(observations[agent]) for agent in env.agents}
            )
    build = read_build(tmp_path)
    logs = jobs.record(jobs.MatchSpec("duel-v1", (build, build), 5, 2), None).logs
    assert logs == [f"{policy.told.hexdigest()}\n" for policy in policies.values()]


def test_a_fight_stays_in_its_spaces_and_rewards_add_up_to_the_lead():
    from bots.starters.duel import Bot

    with closing(humanness.parallel_env("duel-v1", seconds=15)) as env:
        observations, infos = env.reset(seed=1)
        bots = {agent: Bot(infos[agent]) for agent in env.agents}
        totals = dict.fromkeys(bots, 0)
        while env.agents:
            actions = {agent: bots[agent].act(observations[agent]) for agent in bots}
            observations, rewards, ended, cut_short, _ = env.step(actions)
            for agent in bots:
                assert observations[agent] in env.observation_space(agent)
                assert actions[agent] in env.action_space(agent)
                totals[agent] += rewards[agent]
    first, second = (seen["frags"] for seen in observations.values())
    assert list(totals.values()) == [first - second, second - first] and (first or second)
    assert all(cut_short.values()) and not any(ended.values())
    space = env.observation_space("player_0")
    assert space.sample() in space and observations["player_0"] | {"health": 101} not in space


@pytest.mark.parametrize(("game", "seconds"), [("bases-v1", 60), ("planets-v1", 40), ("towers-v1", 1800)])
def test_play_against_an_idle_opponent_earns_the_margin_of_the_win(game, seconds):
    rules = GAMES[game]
    make = import_module(f"bots.starters.{rules.folder}").Bot
    with closing(humanness.parallel_env(game, seconds=seconds)) as env:
        observations, infos = env.reset(seed=1)
        bot, earned = make(infos["player_0"]), []
        while env.agents:
            observations, rewards, *_ = env.step({"player_0": bot.act(observations["player_0"])})
            assert sum(rewards.values()) == 0
            earned.append(rewards["player_0"])
    idle = SimpleNamespace(act=lambda seen: {})
    own, other = run_match(
        rules, set_up(rules, 2, 1, seconds), [BotPlayer(make), BotPlayer(lambda info: idle)]
    ).scores
    assert sum(earned) == own - other > 0


def test_both_cooks_are_rewarded_for_each_soup_whoever_serves_it():
    from bots.starters.kitchen import Bot

    with closing(humanness.parallel_env("kitchen-v1", seconds=30)) as env:
        observations, infos = env.reset(seed=1)
        bots = {agent: Bot(infos[agent]) for agent in env.agents}
        while env.agents:
            before = observations["player_0"]["soups"]
            actions = {agent: bots[agent].act(observations[agent]) for agent in bots}
            observations, rewards, ended, cut_short, _ = env.step(actions)
            assert rewards == dict.fromkeys(bots, observations["player_0"]["soups"] - before)
    assert observations["player_0"]["soups"] > 1
    assert all(cut_short.values()) and not any(ended.values())


@pytest.mark.parametrize(
    "game", [game for game in GAMES.values() if not game.field_of_view], ids=lambda game: game.id
)
def test_every_match_starts_level_so_that_rewards_add_up_to_the_margin(game):
    for name in game.maps:
        assert len(set(game.start(Setup(1, name, 10)).scores())) == 1


def test_misuse_is_named_and_a_dead_engine_is_replaced():
    with pytest.raises(ValueError, match="Did you mean 'duel-v1'"):
        humanness.parallel_env("duel")
    with closing(humanness.parallel_env("duel-v1")) as first, closing(copy.deepcopy(first)) as env:
        with pytest.raises(RuntimeError, match="reset"):
            env.step({})
        env.reset(seed=1)
        with pytest.raises(ValueError, match="player_1: 'turn' is NaN"):
            env.step({"player_1": {"turn": float("nan")}})
        assert env.step({})[0]["player_0"]["tick"] == 1
        started = list(engines(env._link._child.group).values())
        started[0].kill()
        with pytest.raises(RuntimeError, match="the game"):
            env.step({})
        assert eventually(lambda: not running(started))
        assert env.reset(seed=1)[0]["player_0"]["tick"] == 0


def test_it_is_light_is_not_shadowed_and_leaves_nothing_running(tmp_path):
    for name in "arena", "bots", "renderer":
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('shadowed')")
    script = """
import json, sys, humanness
before = sorted(sys.modules)
env = humanness.parallel_env("duel-v1")
env.reset()
print(json.dumps([before, sorted(sys.modules)]), flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as researcher:
        before, after = json.loads(researcher.stdout.readline())
        started = psutil.Process(researcher.pid).children(recursive=True)
        researcher.kill()
    assert "numpy" not in before and not {"django", "celery", "vizdoom", "cv2"} & set(after)
    assert len(started) >= 3 and eventually(lambda: not running(started))


def test_a_match_lasts_as_long_as_in_a_study_unless_told():
    with closing(humanness.parallel_env("towers-v1")) as env:
        assert env.reset(seed=1)[1]["player_0"]["rules"]["ticks"] == GAMES["towers-v1"].seconds


def test_a_fork_leaves_the_match_alone_and_collection_or_exit_ends_it(tmp_path):
    script = """
import os, sys, threading, humanness
dropped, kept = (humanness.parallel_env("kitchen-v1") for _ in range(2))
kept.reset()
if os.fork() == 0:
    dropped.close()
    sys.exit()
os.wait()
dropped.reset()
print(kept.step({})[0]["player_0"]["tick"], threading.active_count(), len(os.listdir()))
del dropped
print(len(os.listdir()))
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert said.split() == ["1", "1", "2", "1"] and list(tmp_path.iterdir()) == []
