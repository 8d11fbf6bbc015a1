"""The steady-state genetic algorithm of Mora et al.: each generation, one child replaces the worst individual."""

from collections.abc import Iterator

from bots.duel.mirror_genes import GENOME
from bots.training.checkpoint import Run
from bots.training.genetics import Bout, Evaluate, assess, dice_for, match_seed, offspring, random_genes


def evolve(run: Run, generations: int, evaluate: Evaluate, width: int = 1) -> Iterator[Run]:
    """Yields whenever there is something to save.

    One child at a time would keep one core busy. So the next `width` children are bred from the present
    population and played together; each result is used only if that child is still the one bred when its turn
    comes. The outcome is the same for any `width`.
    """
    seed = run.settings.seed

    def child(generation: int) -> Bout:
        return Bout(offspring(GENOME, run.population, seed, generation), match_seed(seed, generation))

    if not run.population:
        founders = [
            random_genes(GENOME, dice_for(seed, "founder", n)) for n in range(run.settings.population)
        ]
        run.advance(assess([Bout(genes, match_seed(seed, 0)) for genes in founders], evaluate))
        yield run
    while run.generation < generations:
        ahead = range(run.generation + 1, min(run.generation + width, generations) + 1)
        bouts = [child(generation) for generation in ahead]
        for generation, bout, newcomer in zip(ahead, bouts, assess(bouts, evaluate), strict=True):
            if child(generation) != bout:
                break
            population = list(run.population)
            population[population.index(min(population, key=lambda each: each.fitness))] = newcomer
            run.advance(population)
            yield run
