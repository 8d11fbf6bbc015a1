"""Begins or resumes the run in a folder, and leaves its outputs there."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from bots.towers.training.outputs import build, win_rate_plot
from bots.towers.training.run import Run, Settings
from bots.training.errors import TrainingError
from bots.training.files import write_build, write_file
from bots.training.resuming import must_be_new

CHECKPOINT, PLOT, BUILD = "checkpoint.json", "win-rate.svg", "build"


def train(folder: Path, settings: Settings, rounds: int, say: Callable[[str], None]) -> dict[str, Any]:
    run, checkpoint = Run(settings), folder / CHECKPOINT
    if checkpoint.exists():
        run.resume(checkpoint)
        if len(run.history) > run.length(rounds):
            raise TrainingError(f"{checkpoint} is already past round {rounds}.")
        say(f"Resuming after update {len(run.history)}.")
    else:
        must_be_new(folder / BUILD)
    for stage in run.train(rounds):
        run.save(checkpoint)
        done, won = len(run.history), run.history[-1]
        what = f"round {stage.round}" if stage.round else "scenarios"
        share = "" if won is None else f", won {won:.0%}"
        say(f"Update {done} of {run.length(rounds)}: {what}, {stage.layer} layer{share}")
        if done % settings.updates == 0:
            say(f"Check: won {run.checks[-1]:.0%}")
            write_file(folder / PLOT, win_rate_plot(run))
    write_file(folder / PLOT, win_rate_plot(run))
    write_build(folder / BUILD, build(folder.resolve().name, run.best))
    return {"build": str(folder / BUILD), "plot": str(folder / PLOT), "win_rate": max(run.checks)}
