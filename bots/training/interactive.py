"""Interactive evolution of the expert, after NizorBot: a person locks the blocks of genes that look human."""

from collections.abc import Callable, Collection, Iterator

from bots.duel.expert_genes import GENOME
from bots.training.checkpoint import Run
from bots.training.genetics import (
    Bout,
    Evaluate,
    Individual,
    assess,
    dice_for,
    match_seed,
    offspring,
    random_genes,
    ranked,
)

ELITES = 5
SHOWN = 3

# Given the generation, the best individuals' bouts and the blocks that are still free, it shows clips to a
# person. It returns, for each bout, the blocks that looked human in it.
Review = Callable[[int, list[Bout], list[str]], list[Collection[str]]]


def free_blocks(run: Run) -> list[str]:
    return list(dict.fromkeys(gene.block for gene in GENOME if gene.name not in run.locked))


def evolve_interactively(
    run: Run, generations: int, pause_every: int, evaluate: Evaluate, review: Review
) -> Iterator[Run]:
    """Yields whenever there is something to save. It ends early once every block is locked."""
    while True:
        due = run.generation > run.reviewed and (
            run.generation % pause_every == 0 or run.generation == generations
        )
        if due and free_blocks(run):
            _review(run, review)
            yield run
        if run.generation >= generations or not free_blocks(run):
            return
        _breed(run, evaluate)
        yield run


def _breed(run: Run, evaluate: Evaluate) -> None:
    """The elites play again, on the same seed as the rest, so that one lucky match does not keep them for ever."""
    seed, size, generation = run.settings.seed, run.settings.population, run.generation + 1
    if run.population:
        brood = [each.genes for each in ranked(run.population)[:ELITES]]
        brood += [offspring(GENOME, run.population, seed, generation, n) for n in range(size - ELITES)]
    else:
        brood = [random_genes(GENOME, dice_for(seed, "founder", n)) for n in range(size)]
    run.advance(assess([Bout(genes | run.locked, match_seed(seed, generation)) for genes in brood], evaluate))


def _review(run: Run, review: Review) -> None:
    """A locked block takes the values of the individual that showed it, in the whole population."""
    seed = match_seed(run.settings.seed, run.generation)
    best = [Bout(each.genes, seed) for each in ranked(run.population)[:SHOWN]]
    for bout, blocks in zip(best, review(run.generation, best, free_blocks(run)), strict=True):
        run.locked = {
            gene.name: bout.genes[gene.name] for gene in GENOME if gene.block in blocks
        } | run.locked
    run.population = [Individual(each.genes | run.locked, each.fitness) for each in run.population]
    run.reviewed = run.generation
