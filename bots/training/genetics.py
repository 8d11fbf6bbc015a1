"""The fitness and the operators that both genetic algorithms share."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from bots.duel.genes import Gene, Genes
from humanness.arena.games import MAX_SEED
from humanness.arena.replay import Replay

FINALISTS, FINAL_MATCHES = 5, 3


@dataclass(frozen=True)
class Bout:
    """One match of one individual."""

    genes: Genes
    seed: int


@dataclass(frozen=True)
class Individual:
    genes: Genes
    fitness: float


Evaluate = Callable[[Sequence[Bout]], Iterable[float]]  # plays the bouts, and gives their fitness in order


def fitness(replay: Replay, seat: int) -> float:
    """Equation 2 of Mora et al.: 50 × frags − 5 × deaths + damage dealt − damage taken / 10."""
    final = replay.final[seat]
    return float(
        50 * final["FRAGCOUNT"] - 5 * final["DEATHCOUNT"] + final["DAMAGECOUNT"] - final["DAMAGE_TAKEN"] / 10
    )


def dice_for(*purpose: object) -> random.Random:
    """Every draw has dice of its own, so that a resumed run continues as an unbroken one would."""
    return random.Random(" ".join(map(str, purpose)))


def match_seed(*purpose: object) -> int:
    """From the upper half of the seeds, which leaves the small ones for testing what was trained."""
    return dice_for("match", *purpose).randint(MAX_SEED // 2, MAX_SEED)


def random_genes(genome: Sequence[Gene], dice: random.Random) -> Genes:
    return {gene.name: dice.randint(gene.low, gene.high) for gene in genome}


def roulette(population: Sequence[Individual], dice: random.Random) -> Individual:
    """A draw in proportion to fitness. Where some is negative, all are raised by as much.

    It draws by rejection, so that a change to one individual seldom changes what the same dice give.
    """
    floor = min(0, *(each.fitness for each in population)) - 1
    top = max(each.fitness for each in population) - floor
    while True:
        drawn = dice.choice(population)
        if dice.random() * top < drawn.fitness - floor:
            return drawn


def offspring(genome: Sequence[Gene], population: Sequence[Individual], *purpose: object) -> Genes:
    """Two parents by roulette, uniform crossover, and on average one gene drawn afresh from its range."""
    parents = [roulette(population, dice_for(parent, *purpose)).genes for parent in ("mother", "father")]
    dice = dice_for("child", *purpose)
    return {
        gene.name: dice.randint(gene.low, gene.high)
        if dice.random() < 1 / len(genome)
        else dice.choice(parents)[gene.name]
        for gene in genome
    }


def assess(bouts: Sequence[Bout], evaluate: Evaluate) -> list[Individual]:
    return [Individual(bout.genes, value) for bout, value in zip(bouts, evaluate(bouts), strict=True)]


def ranked(population: Iterable[Individual]) -> list[Individual]:
    return sorted(population, key=lambda each: -each.fitness)


def play_off(population: Sequence[Individual], seed: int, evaluate: Evaluate) -> Individual:
    """One match says little, so the fittest few meet the same fresh seeds, and the best mean wins."""
    finalists = [each.genes for each in ranked(population)[:FINALISTS]]
    bouts = [Bout(genes, match_seed(seed, "final", n)) for genes in finalists for n in range(FINAL_MATCHES)]
    values = list(evaluate(bouts))
    means = [fmean(values[start : start + FINAL_MATCHES]) for start in range(0, len(values), FINAL_MATCHES)]
    return ranked(map(Individual, finalists, means))[0]
