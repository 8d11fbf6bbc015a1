"""Runs a coevolution in a folder, and writes its checkpoint, plot and build."""

import json
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

from matplotlib.figure import Figure

from bots.bases import evolution
from bots.bases.checkpoint import Run, resume, save
from bots.builds.contents import Files
from bots.builds.manifest import fitted_name, write_manifest
from bots.training.errors import TrainingError
from bots.training.files import write_build, write_file
from bots.training.plot import as_svg
from bots.training.resuming import must_be_new
from humanness.arena.bases import rules

CHECKPOINT, PLOT, BUILD = "checkpoint.json", "fitness.svg", "build"
SAVE_EVERY = 25  # generations
_CARRIED = ("__init__.py", "genes.py", "genetic.py", "orders.py")
_BOT = '''"""Gives each unit a gene from pool.json."""

import json
from pathlib import Path

from bases.genes import read_pool
from bases.genetic import Genetic

POOL = read_pool(json.loads(Path(__file__).with_name("pool.json").read_text()))


class Bot(Genetic):
    def __init__(self, info):
        super().__init__(info, POOL)
'''


def train(
    folder: Path, seed: int, seconds: int, generations: int, say: Callable[[str], None]
) -> dict[str, Any]:
    run = resume(folder / CHECKPOINT, seed, seconds)
    done = len(run.history)
    if done > generations:
        raise TrainingError(f"{folder / CHECKPOINT} is already at generation {done}, past {generations}.")
    if done:
        say(f"Resuming after generation {done}.")
    else:
        must_be_new(folder / BUILD)
    for number in range(done + 1, generations + 1):
        run.pools, outcome = evolution.generation(run.pools, number, seed, seconds)
        first, second = (round(fmean(earned.values()), 1) for earned in outcome.fitness)
        run.history.append((first, second))
        if number % SAVE_EVERY == 0 or number == generations:
            save(folder / CHECKPOINT, run)
            recent = (f"{fmean(values):.0f}" for values in zip(*run.history[-SAVE_EVERY:], strict=True))
            say(f"Generation {number} of {generations}: mean fitness {' and '.join(recent)}")
    write_file(folder / PLOT, fitness_plot(run))
    say("Play-off between the two pools.")
    wins = evolution.play_off(run.pools, seed, seconds)
    write_build(folder / BUILD, pool_build(folder.resolve().name, run.pools[wins.index(max(wins))]))
    return {
        "build": str(folder / BUILD),
        "plot": str(folder / PLOT),
        "matches": evolution.PLAY_OFF,
        "wins": wins,
    }


def pool_build(name: str, pool: evolution.Pool) -> Files:
    name = fitted_name(name, "genetic")
    return {
        "bot.toml": write_manifest(name, rules.ID),
        "bot.py": _BOT.encode(),
        "pool.json": f"{json.dumps(list(map(str, pool)), indent=1)}\n".encode(),
        **{f"bases/{file}": Path(__file__).with_name(file).read_bytes() for file in _CARRIED},
    }


def fitness_plot(run: Run) -> bytes:
    """As SVG. One match says little, so each point is a mean over the last twentieth of the run."""
    figure = Figure(figsize=(6.5, 3.4), layout="constrained")
    axes = figure.add_subplot()
    window, numbers = max(1, len(run.history) // 20), range(1, len(run.history) + 1)
    for which, (colour, dashes) in enumerate((("#0072b2", "-"), ("#d55e00", "--"))):
        means = [fmean(pair[which] for pair in run.history[max(0, n - window) : n]) for n in numbers]
        axes.plot(numbers, means, color=colour, linestyle=dashes, label=f"Pool {which + 1}")
    axes.set(xlabel="Generation", ylabel=f"Fitness of a gene in play, mean of {window} matches")
    axes.legend(frameon=False)
    return as_svg(figure)
