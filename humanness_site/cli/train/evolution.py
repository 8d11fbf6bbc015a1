"""Runs an evolution in a folder: its progress, checkpoints, questions and result."""

import sys
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from bots.duel import expert_genes, mirror_genes
from bots.duel.genes import Gene
from bots.training.checkpoint import Run, Settings, resume, save
from bots.training.errors import TrainingError
from bots.training.evolve import evolve
from bots.training.files import genetic_build, write_build, write_file
from bots.training.genetics import Bout, play_off
from bots.training.interactive import evolve_interactively
from bots.training.plot import fitness_plot
from bots.training.resuming import must_be_new
from humanness.arena.errors import SetupError
from humanness_site.cli.output import err, fail
from renderer.training.bouts import Ring
from renderer.training.matches import cores

CHECKPOINT, PLOT, BUILD = "checkpoint.json", "fitness.svg", "build"
_LOOK_FOR = {
    "distance": "how near it fights, and how far it strays for an item",
    "weapon-selection": "which weapon it uses at which range",
    "weapon-priority": "which weapons it favours",
    "profile": "when it presses, gives ground or stands, and how freely it fires",
    "risk": "when it retreats, gives chase or goes for health",
    "time": "how fast it reacts, and how long it keeps to a plan",
}


def evolve_mirror(folder: Path, settings: Settings, generations: int) -> dict[str, object]:
    ring = Ring("mirror", "expert", settings.seconds)
    run = _resume(folder, settings, mirror_genes.GENOME, generations)
    _follow(folder, evolve(run, generations, partial(_played, ring), cores()), generations)
    return _finish(folder, run, ring)


def evolve_expert(folder: Path, settings: Settings, generations: int, pause_every: int) -> dict[str, object]:
    ring = Ring("expert", "scripted", settings.seconds)
    run = _resume(folder, settings, expert_genes.GENOME, generations)
    review = partial(_review, folder, ring)
    _follow(
        folder,
        evolve_interactively(run, generations, pause_every, partial(_played, ring), review),
        generations,
    )
    return _finish(folder, run, ring)


def _resume(folder: Path, settings: Settings, genome: Sequence[Gene], generations: int) -> Run:
    run = resume(folder / CHECKPOINT, settings, genome)
    if run.generation > generations:
        raise TrainingError(
            f"{folder / CHECKPOINT} is already at generation {run.generation}, past {generations}."
        )
    if run.population:
        err.print(f"Resuming after generation {run.generation}.")
    else:
        must_be_new(folder / BUILD)
    return run


def _played(ring: Ring, bouts: Sequence[Bout]) -> Iterator[float]:
    for count, value in enumerate(ring.fitness(bouts), 1):
        if len(bouts) > cores():
            err.print(f"  Played {count} of {len(bouts)}")
        yield value


def _follow(folder: Path, steps: Iterator[Run], generations: int) -> None:
    shown = None
    for run in steps:
        save(folder / CHECKPOINT, run)
        write_file(folder / PLOT, fitness_plot(run))
        if shown != run.generation:
            shown, (best, mean) = run.generation, run.history[-1]
            err.print(f"Generation {shown} of {generations}: best {best:.0f}, mean {mean:.0f}")


def _finish(folder: Path, run: Run, ring: Ring) -> dict[str, object]:
    err.print("Play-off among the fittest.")
    winner = play_off(run.population, run.settings.seed, partial(_played, ring))
    write_file(folder / PLOT, fitness_plot(run))
    write_build(folder / BUILD, genetic_build(folder.resolve().name, ring.design, winner.genes))
    return {
        "build": str(folder / BUILD),
        "plot": str(folder / PLOT),
        "fitness": winner.fitness,
        "genes": winner.genes,
    }


def _review(
    folder: Path, ring: Ring, generation: int, bouts: list[Bout], free: list[str]
) -> list[Collection[str]]:
    err.print(f"Drawing the best {len(bouts)}.")
    paths = [
        folder / "clips" / f"generation-{generation}-rank-{rank}.mp4" for rank in range(1, len(bouts) + 1)
    ]
    for path, clip in zip(paths, ring.clips(bouts), strict=True):
        write_file(path, clip)
    err.print(
        "Watch these clips:", *(f"  {path}" for path in paths), "The blocks that are still free:", sep="\n"
    )
    for block in free:
        err.print(f"  {block:17} {_LOOK_FOR[block]}")
    answers: list[Collection[str]] = []
    for path in paths:
        answers.append(_ask(path, free) if free else [])
        free = [block for block in free if block not in answers[-1]]
    return answers


def _ask(clip: Path, free: list[str]) -> list[str]:
    while True:
        err.print(f"Which blocks look human in {clip.name}? Name them, or press Enter for none: ", end="")
        if not (line := sys.stdin.readline()):
            err.print()
            fail("the input ended before an answer. The same command resumes the run at this pause.")
        words = line.lower().replace(",", " ").split()
        if not (unknown := [word for word in words if word not in free]):
            return words
        err.print(str(SetupError.unknown("free block", unknown[0], free)))
