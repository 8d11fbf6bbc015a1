import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from bots.towers import network
from bots.towers.training import games
from bots.towers.training.games import Rehearsal, Stage, Step
from humanness.arena.games import MAX_SEED
from humanness_site.cli.main import app
from humanness_site.cli.train import towers
from tests.bots.sandbox.building import need_package, need_sandbox

SHIPPED = network.load(Path(network.__file__).with_name("hrl-3.npz"))


def invoke(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def train(folder, *more):
    return invoke("train", "hrl", "--out", folder, "--updates", 1, "--games", 2, "--rounds", 1, *more)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    need_package("sb3_contrib", "train")
    folder = tmp_path_factory.mktemp("hrl") / "learner"
    done = train(folder, "--json")
    assert done.exit_code == 0, done.output
    return folder, done


@pytest.mark.torch
def test_it_goes_up_the_layers_twice_and_plots_the_win_rate(trained):
    folder, done = trained
    stages = [line.split(": ")[1].split(" layer")[0] for line in done.stderr.splitlines() if "Update" in line]
    layers = ("target", "recruit", "strategy")
    assert stages == [f"{what}, {layer}" for what in ("scenarios", "round 1") for layer in layers]
    assert json.loads(done.stdout).keys() == {"build", "plot", "win_rate"}
    assert "Won against baseline" in (folder / "win-rate.svg").read_text()


@pytest.mark.torch
def test_the_build_passes_the_check(trained):
    need_sandbox()
    done = invoke("bot", "check", trained[0] / "build", "--json")
    assert done.exit_code == 0 and json.loads(done.stdout)["name"] == "learner", done.output
    assert "Ignored" not in json.loads(done.stdout)["log"]


@pytest.mark.torch
def test_an_interrupted_run_resumes_and_ends_as_a_whole_one_does(trained, tmp_path, monkeypatch):
    from bots.towers.training.run import Run, Settings

    def save_twice(run, path, save=Run.save):
        save(run, path)
        if len(run.history) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Run, "save", save_twice)
    assert "The same command resumes" in train(tmp_path).stderr
    assert "Resuming after update 2" in train(tmp_path).stderr
    runs = [Run(Settings(3, 0, 1, 2)) for _ in "ab"]
    for run, folder in zip(runs, (trained[0], tmp_path), strict=True):
        run.resume(folder / "checkpoint.json")
    whole, resumed = (run.weights() for run in runs)
    assert all(np.array_equal(whole[name], resumed[name]) for name in whole)
    assert all(whole[f"{layer}.4.weight"].any() for layer in ("target", "recruit", "strategy"))
    assert runs[0].history == runs[1].history


@pytest.mark.parametrize(
    ("options", "cut", "cause"),
    [(("--layers", 2), None, "with layers 3, not 2"), ((), 500, "is damaged")],
)
@pytest.mark.torch
def test_a_checkpoint_that_does_not_fit_is_refused_and_kept(trained, tmp_path, options, cut, cause):
    content = (trained[0] / "checkpoint.json").read_bytes()[:cut]
    (tmp_path / "checkpoint.json").write_bytes(content)
    done = train(tmp_path, *options)
    assert done.exit_code == 2 and cause in " ".join(done.stderr.split())
    assert (tmp_path / "checkpoint.json").read_bytes() == content


@pytest.mark.parametrize("share", [float("nan"), 10**400, "1"], ids=["nan", "huge", "text"])
@pytest.mark.torch
def test_a_checkpoint_whose_win_rates_are_no_shares_is_refused(trained, tmp_path, share):
    fields = json.loads((trained[0] / "checkpoint.json").read_text())
    fields["checks"][0] = share
    (tmp_path / "checkpoint.json").write_text(json.dumps(fields))
    done = train(tmp_path)
    assert done.exit_code == 2 and "is damaged" in " ".join(done.stderr.split())


@pytest.mark.torch
def test_a_build_that_no_run_here_wrote_is_not_overwritten(trained, tmp_path):
    shutil.copytree(trained[0] / "build", tmp_path / "build")
    done = train(tmp_path)
    assert done.exit_code == 2 and "already exists" in " ".join(done.stderr.split())


@pytest.mark.torch
def test_no_game_of_a_training_or_of_its_checks_has_a_seed_that_a_match_can_have(monkeypatch):
    need_package("sb3_contrib", "train")
    from bots.towers.training.run import Run, Settings

    seeds, new_play = [], games.new_play
    monkeypatch.setattr(games, "new_play", lambda seed: seeds.append(seed) or new_play(seed))
    next(Run(Settings(2, 0, 1, 2)).train(1))
    assert len(set(seeds)) == 2 + 8 and min(seeds) > MAX_SEED


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(towers, "find_spec", lambda name: None)
    done = train(tmp_path)
    assert done.exit_code == 2 and ".[train]" in done.stderr


@pytest.mark.torch
def test_ppo_learns_what_is_rewarded_and_numpy_gives_the_librarys_odds():
    need_package("sb3_contrib", "train")
    import torch

    from bots.towers.training.ppo import Learner

    learner, rows = Learner("strategy", 0), np.eye(3, 25).tolist()
    for update in range(4):
        learner.learn([[Step(rows, None, chosen, 0, chosen == 2)] for chosen in (0, 1, 2) * 40], update)
    assert network.scores(learner.weights(), "strategy", rows, None).argmax() == 2
    odds = np.exp(network.scores(learner.weights(), "strategy", rows, 1))
    seen = learner.encode([Step(rows, 1, 0, 0)])
    theirs = learner._policy.get_distribution(torch.as_tensor(seen), seen[..., -2]).distribution.probs
    assert theirs[0].tolist() == pytest.approx([*odds / odds.sum(), 0], abs=1e-6)


def test_a_target_is_rewarded_with_damage_dealt_less_damage_taken():
    """Every point of health that has gone since the skirmish was set up is some unit's reward."""
    rehearsal = Rehearsal(SHIPPED, 2, Stage("target", 0), 0, 5)
    episodes, won = rehearsal.run()
    sides, lost = rehearsal._play.battle.sides, [0, 0]
    again = Rehearsal(SHIPPED, 2, Stage("target", 0), 0, 5)
    games.scatter(again._play.battle, again._dice)
    for actions in rehearsal._play.finish().actions:
        again._play.advance({seat: action for seat, action in enumerate(actions) if action is not None})
        if (move := again._play.battle.last) and (move.seat == 0 or move.victim):
            lost[move.seat] += move.taken
            lost[1 - move.seat] += move.dealt
    assert won is None and sides[0].recruited and lost[0] and lost[1]
    total = sum(step.reward for episode in episodes for step in episode)
    assert total == pytest.approx((lost[1] - lost[0]) * games.REWARD_SCALE)


def test_a_strategy_is_rewarded_with_the_change_in_power_level_from_its_first_choice(monkeypatch):
    """A recruit turns gold into a unit of the same worth, so the first unit's first choice is made at 14."""
    monkeypatch.setitem(games.DISCOUNTS, "strategy", 1)
    rehearsal = Rehearsal(SHIPPED, 3, Stage("strategy", 1), 0, 5)
    [first, *_], _ = rehearsal.run()
    gained = rehearsal._play.battle.power(0) - 14
    assert sum(step.reward for step in first) == pytest.approx(gained * games.REWARD_SCALE)


def test_recruiting_is_rewarded_with_the_change_in_power_level(monkeypatch):
    monkeypatch.setitem(games.DISCOUNTS, "strategy", 1)
    rehearsal = Rehearsal(SHIPPED, 3, Stage("recruit", 1), 0, 5)
    [episode], _ = rehearsal.run()
    gained = rehearsal._play.battle.power(0) - 14
    assert sum(step.reward for step in episode) == pytest.approx(gained * games.REWARD_SCALE)
