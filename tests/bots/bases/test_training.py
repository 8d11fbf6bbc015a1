"""`humanness train genetic`."""

import json
import random
import subprocess
import sys

import pytest

from bots.bases import evolution, training
from bots.bases.genes import Gene, read_pool
from bots.training.errors import TrainingError
from humanness.arena.bases.battle import Unit
from tests.bots.sandbox.building import need_sandbox

ONE = 2**32 - 1


def train(folder, generations, seed=1, say=lambda line: None):
    return training.train(folder, seed, 30, generations, say)


def test_the_fitness_formula():
    unit = Unit(0, 0, "attacker", 0, 0, 0, 1, ticks=100, kills=3, dealt=31, taken=8, moves=57, captures=2)
    assert evolution.fitness(unit) == 200 + 30 + 217 - 16 + 57 + 8


def test_a_match_credits_each_gene_in_play_with_its_units_deeds():
    # On `lakes` each side has one unit for 24 ticks. A settler walks 17 cells to a base, takes it, and walks on.
    settlers, fighters = [Gene(0, 0, 0, 0, ONE, 0)] * 100, [Gene(ONE, 0, 0, 0, 0, 0)] * 100
    for number in (0, 1):
        outcome = evolution.meet([settlers, fighters], number, 1, 20)
        assert [list(earned.values()) for earned in outcome.fitness] == [[2 * 20 + 20 + 4], [2 * 20 + 20]]
        assert outcome.scores == [1, 0]


def test_crossover_has_a_point_between_every_two_parts():
    assert evolution.crossed(Gene(1, 2, 3, 4, 5, 6), Gene(11, 12, 13, 14, 15, 16)) == (1, 12, 3, 14, 5, 16)


def test_one_child_in_twenty_gets_one_new_part():
    dice, gene = random.Random(0), Gene(*[0] * 6)
    changed = [child for _ in range(10_000) if (child := evolution.mutated(gene, dice)) != gene]
    assert 440 < len(changed) < 560 and all(child.count(0) == 5 for child in changed)
    assert all(any(parts) for parts in zip(*changed, strict=True))


def test_the_best_fifth_stays_and_breeds_three_fifths_and_the_last_fifth_is_new():
    pool = [Gene(*[at] * 6) for at in range(100)]
    new = evolution.next_pool(pool, {at: at for at in range(50, 100)}, random.Random(0))
    assert len(new) == 100 and new[:20] == pool[:79:-1]
    assert all(sum(80 <= part < 100 for part in child) >= 5 and len(set(child)) > 1 for child in new[20:80])
    assert all(part >= 100 for gene in new[80:] for part in gene)


def test_the_build_has_the_pool_that_wins_the_play_off(tmp_path, monkeypatch):
    monkeypatch.setattr(evolution, "play_off", lambda *_: [3, 30])
    train(tmp_path, 1)
    pools = json.loads((tmp_path / "checkpoint.json").read_text())["pools"]
    assert json.loads((tmp_path / "build/pool.json").read_text()) == pools[1] != pools[0]


def test_an_interrupted_run_resumes_as_if_unbroken_and_another_seed_differs(tmp_path):
    def interrupt(line):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "broken", 30, say=interrupt)
    said = []
    train(tmp_path / "broken", 30, say=said.append)
    train(tmp_path / "whole", 30)
    train(tmp_path / "other", 30, seed=2)
    assert said[0] == "Resuming after generation 25."
    for file in ("checkpoint.json", "build/pool.json"):
        broken, whole, other = ((tmp_path / run / file).read_text() for run in ("broken", "whole", "other"))
        assert broken == whole != other


def test_a_folder_that_does_not_fit_is_refused_and_kept(tmp_path):
    train(tmp_path, 2)
    checkpoint, pool = tmp_path / "checkpoint.json", (tmp_path / "build/pool.json").read_text()
    with pytest.raises(TrainingError, match="with seed 1, not 2"):
        train(tmp_path, 3, seed=2)
    with pytest.raises(TrainingError, match="already at generation 2"):
        train(tmp_path, 1)
    sound = json.loads(checkpoint.read_text())
    for damage in ({"pools": [[]]}, {"history": []}, {"history": [[1, "2"]]}, {"settings": None}):
        checkpoint.write_text(json.dumps(sound | damage))
        with pytest.raises(TrainingError, match="is damaged"):
            train(tmp_path, 3)
    checkpoint.unlink()
    with pytest.raises(TrainingError, match="build already exists"):
        train(tmp_path, 3)
    assert (tmp_path / "build/pool.json").read_text() == pool


def test_the_command_writes_a_plot_and_a_build_that_passes_the_check(tmp_path):
    need_sandbox()

    def humanness(*arguments):
        command = [
            sys.executable,
            "-c",
            "from humanness_site.cli.main import main; main()",
            *arguments,
            "--json",
        ]
        return json.loads(subprocess.check_output(command))

    result = humanness(
        "train", "genetic", "--out", tmp_path / "tribe", "--generations", "2", "--seconds", "30"
    )
    assert "<svg" in (tmp_path / "tribe/fitness.svg").read_text()
    assert len(read_pool(json.loads((tmp_path / "tribe/build/pool.json").read_text()))) == 100
    checked = humanness("bot", "check", result["build"])
    assert (checked["ok"], checked["name"], checked["game"], checked["log"]) == (
        True,
        "tribe",
        "bases-v1",
        "",
    )
