"""Both genetic algorithms, on a made-up fitness that needs no engine."""

import json
import random
from collections import Counter
from itertools import pairwise
from types import SimpleNamespace

import pytest

from bots.duel import expert_genes, mirror_genes
from bots.duel.genes import checked
from bots.training.checkpoint import Run, Settings, resume, save
from bots.training.errors import TrainingError
from bots.training.evolve import evolve
from bots.training.genetics import Individual, fitness, offspring, play_off, ranked, roulette
from bots.training.interactive import ELITES, evolve_interactively, free_blocks

MIRROR, EXPERT = Settings("evolve", 1, 30, 60), Settings("interactive", 1, 12, 60)
RANGES = {gene.name: gene for gene in (*mirror_genes.GENOME, *expert_genes.GENOME)}


def height(genes):
    """Higher genes are fitter, and half of all individuals are below zero."""
    return sum(
        100 * (value - RANGES[n].low) / (RANGES[n].high - RANGES[n].low) - 50 for n, value in genes.items()
    )


def evaluate(bouts):
    return [height(bout.genes) + random.Random(bout.seed).gauss(0, 5) for bout in bouts]


def finish(steps):
    *_, run = steps
    return run


def block(genes, name):
    return {gene: value for gene, value in genes.items() if RANGES[gene].block == name}


def test_the_fitness_is_equation_2():
    final = {"FRAGCOUNT": 3, "DEATHCOUNT": 2, "DAMAGECOUNT": 415, "DAMAGE_TAKEN": 326}
    assert fitness(SimpleNamespace(final=[{}, final]), 1) == pytest.approx(522.4)


@pytest.mark.parametrize(
    ("values", "shares"), [((100, 300), (0.25, 0.75)), ((-200, -100, 100), (0, 0.25, 0.75))]
)
def test_the_roulette_is_proportional_and_allows_for_negative_fitness(values, shares):
    population, dice = [Individual({}, value) for value in values], random.Random(0)
    drawn = Counter(roulette(population, dice).fitness for _ in range(4000))
    assert [drawn[value] / 4000 for value in values] == pytest.approx(shares, abs=0.025)


def test_a_child_takes_genes_evenly_from_its_parents_and_one_in_twelve_mutates():
    genome = mirror_genes.GENOME
    parents = [Individual({gene.name: getattr(gene, end) for gene in genome}, 1) for end in ("low", "high")]
    children = [checked(genome, offspring(genome, parents, n)) for n in range(2000)]
    origins = Counter({1000: "low", 10000: "high"}.get(child["imitation_ms"]) for child in children)
    assert [origins[key] / 2000 for key in ("low", "high", None)] == pytest.approx(
        [11 / 24] * 2 + [1 / 12], abs=0.03
    )
    assert any((child["imitation_ms"], child["lost_ms"]) == (1000, 9000) for child in children)


def test_each_generation_replaces_only_the_worst_and_fitness_rises():
    run = Run(MIRROR)
    populations = [step.population for step in evolve(run, 100, evaluate)]
    for old, new in pairwise(populations):
        assert [a for a, b in zip(old, new, strict=True) if a is not b] == [ranked(old)[-1]]
    assert len(populations) == 101
    assert run.history[-1][1] > run.history[0][1] + 100


def test_more_cores_give_the_same_run_in_fewer_rounds():
    rounds = []
    wide = finish(evolve(Run(MIRROR), 50, lambda bouts: rounds.append(bouts) or evaluate(bouts), width=8))
    assert wide == finish(evolve(Run(MIRROR), 50, evaluate))
    assert len(rounds) < 25


def test_an_interrupted_run_resumes_to_the_same_end(tmp_path):
    path = tmp_path / "checkpoint.json"
    for run in evolve(Run(MIRROR), 20, evaluate):
        save(path, run)
        if run.generation == 7:
            break
    played = []
    again = resume(path, MIRROR, mirror_genes.GENOME)
    assert finish(evolve(again, 20, lambda bouts: played.extend(bouts) or evaluate(bouts))) == finish(
        evolve(Run(MIRROR), 20, evaluate)
    )
    assert len(played) == 13


def test_the_play_off_sees_through_a_lucky_match():
    lucky, sound = Individual({"votes": 1}, 900), Individual({"votes": 7}, 10)
    assert play_off([lucky, sound], 0, evaluate).genes == sound.genes


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda saved: saved.update(format=2), "has format 2"),
        (lambda saved: saved["settings"].update(seed=9), "a run with seed 9, not 1"),
        (lambda saved: saved["settings"].update(method="interactive"), "method interactive, not evolve"),
        (lambda saved: saved["population"][3]["genes"].update(votes=8), "votes is 8, but must be .* 1 to 7"),
        (lambda saved: saved["population"][3]["genes"].pop("votes"), "votes is missing"),
        (lambda saved: saved["population"][3].update(fitness=float("nan")), "damaged"),
        (lambda saved: saved["population"].pop(), "damaged"),
        (lambda saved: saved.clear(), "damaged"),
    ],
)
def test_a_checkpoint_that_does_not_fit_is_refused(tmp_path, spoil, message):
    path = tmp_path / "checkpoint.json"
    save(path, finish(evolve(Run(MIRROR), 1, evaluate)))
    saved = json.loads(path.read_text())
    assert saved["format"] == 1
    spoil(saved)
    path.write_text(json.dumps(saved))
    with pytest.raises(TrainingError, match=message):
        resume(path, MIRROR, mirror_genes.GENOME)


def test_locked_blocks_never_change_even_across_a_restart(tmp_path):
    path, shown, played = tmp_path / "checkpoint.json", {}, []

    def review(generation, bouts, free):
        shown[generation] = bouts, free, len(played)
        return {4: [[], ["risk"], ["risk"]], 8: [["time"], [], []]}.get(generation, [[], [], []])

    def logged(bouts):
        played.extend(bout.genes for bout in bouts)
        return evaluate(bouts)

    for last in (8, 30):
        for run in evolve_interactively(resume(path, EXPERT, expert_genes.GENOME), last, 4, logged, review):
            save(path, run)
    assert list(shown) == [4, 8, 12, 16, 20, 24, 28, 30]
    assert "risk" not in shown[8][1]
    for generation, rank, name in (4, 1, "risk"), (8, 0, "time"):
        bouts, _, start = shown[generation]
        assert all(block(genes, name) == block(bouts[rank].genes, name) for genes in played[start:])
    assert len({str(block(genes, "profile")) for genes in played[shown[8][2] :]}) > 10


def test_the_five_best_pass_into_the_next_generation():
    steps = evolve_interactively(Run(EXPERT), 6, 99, evaluate, lambda *_: [[], [], []])
    populations = [run.population for run in steps][:7]
    for old, new in pairwise(populations):
        assert [each.genes for each in new[:ELITES]] == [each.genes for each in ranked(old)[:5]]


def test_the_run_ends_once_every_block_is_locked():
    run = finish(evolve_interactively(Run(EXPERT), 20, 2, evaluate, lambda _, bouts, free: [free, [], []]))
    assert (run.generation, free_blocks(run), len(run.locked)) == (2, [], 26)
