"""The coevolution of two gene pools, after section 3.3.2 of Olofsson and Andersson. One match is one generation."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from bots.bases.genes import PART_BITS, POOL_SIZE, Gene
from bots.bases.genetic import Genetic
from bots.training.genetics import dice_for, match_seed
from humanness.arena.bases.battle import Unit
from humanness.arena.bases.game import GAME
from humanness.arena.bases.play import BasesPlay
from humanness.arena.games import set_up

Pool = list[Gene]
KEPT, BRED, FRESH = 20, 60, 20  # genes of each new pool
MUTATION = 0.05
PLAY_OFF = 40  # matches


@dataclass(frozen=True)
class Outcome:
    """By pool."""

    scores: list[int]
    fitness: list[dict[int, float]]  # of each gene that a unit had, by its place in the pool


def fitness(unit: Unit) -> float:
    return 2 * unit.ticks + 10 * unit.kills + 7 * unit.dealt - 2 * unit.taken + unit.moves + 4 * unit.captures


def random_gene(dice: random.Random) -> Gene:
    return Gene(*(dice.getrandbits(PART_BITS) for _ in Gene._fields))


def random_pool(dice: random.Random) -> Pool:
    return [random_gene(dice) for _ in range(POOL_SIZE)]


def crossed(mother: Gene, father: Gene) -> Gene:
    """There is a crossover point between every two parts, so the parents take turns."""
    return Gene(*((mother, father)[at % 2][at] for at in range(len(mother))))


def mutated(gene: Gene, dice: random.Random) -> Gene:
    if dice.random() >= MUTATION:
        return gene
    return gene._replace(**{dice.choice(Gene._fields): dice.getrandbits(PART_BITS)})


def next_pool(pool: Pool, earned: dict[int, float], dice: random.Random) -> Pool:
    """A gene that no unit had has earned nothing. Among equals the earlier is kept, and so the last best."""
    best = [pool[at] for at in sorted(range(len(pool)), key=lambda at: -earned.get(at, 0))[:KEPT]]
    children = [mutated(crossed(*dice.sample(best, 2)), dice) for _ in range(BRED)]
    return best + children + [random_gene(dice) for _ in range(FRESH)]


def meet(pools: Sequence[Pool], number: int, seed: int, seconds: int) -> Outcome:
    """One match. As `number` rises, the pools take each side of each map in turn."""
    seats = (number % 2, 1 - number % 2)
    play = BasesPlay(set_up(GAME, 2, seed, seconds, GAME.maps[number // 2 % len(GAME.maps)]))
    bots = {seat: Genetic(play.info(seat), pool) for seat, pool in zip(seats, pools, strict=True)}
    while not play.over:
        play.advance({seat: GAME.clean(bot.act(play.observe(seat))) for seat, bot in bots.items()})
    earned: list[dict[int, float]] = [{}, {}]
    for genes, seat in zip(earned, seats, strict=True):
        for unit in play.battle.enlisted[seat]:
            if (at := bots[seat].dealt.get(unit.id)) is not None:
                genes[at] = genes.get(at, 0) + fitness(unit)
    return Outcome([play.scores()[seat] for seat in seats], earned)


def first_pools(seed: int) -> list[Pool]:
    return [random_pool(dice_for(seed, "pool", which)) for which in (0, 1)]


def generation(pools: list[Pool], number: int, seed: int, seconds: int) -> tuple[list[Pool], Outcome]:
    outcome = meet(pools, number, match_seed(seed, number), seconds)
    return [
        next_pool(pool, outcome.fitness[which], dice_for(seed, number, which))
        for which, pool in enumerate(pools)
    ], outcome


def play_off(pools: list[Pool], seed: int, seconds: int) -> list[int]:
    """How many matches each pool wins."""
    played = [meet(pools, n, match_seed(seed, "final", n), seconds).scores for n in range(PLAY_OFF)]
    return [sum(scores[which] > scores[1 - which] for scores in played) for which in (0, 1)]
