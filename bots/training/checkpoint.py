"""The state of an evolution, and the file that lets it resume."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean

from bots.duel.genes import Gene, GeneError, Genes, checked
from bots.training.errors import TrainingError
from bots.training.files import write_file
from bots.training.genetics import Individual
from bots.training.resuming import reading

FORMAT = 1


@dataclass(frozen=True)
class Settings:
    """What a run cannot change once it has begun."""

    method: str
    seed: int
    population: int
    seconds: float


@dataclass
class Run:
    settings: Settings
    population: list[Individual] = field(default_factory=list)
    history: list[tuple[float, float]] = field(default_factory=list)  # best and mean fitness, by generation
    locked: Genes = field(default_factory=dict)
    reviewed: int = 0  # the last generation that a person has been shown

    @property
    def generation(self) -> int:
        """The last that is complete. The first, random one is 0."""
        return len(self.history) - 1

    def advance(self, population: list[Individual]) -> None:
        self.population = population
        values = [each.fitness for each in population]
        self.history.append((max(values), fmean(values)))


def save(path: Path, run: Run) -> None:
    write_file(path, json.dumps({"format": FORMAT, **asdict(run)}, indent=1).encode())


def resume(path: Path, settings: Settings, genome: Sequence[Gene]) -> Run:
    """The run in a checkpoint, or a new one if there is none."""
    if not path.exists():
        return Run(settings)
    with reading(path, FORMAT, asdict(settings)) as fields:
        try:
            population = [
                Individual(checked(genome, each["genes"]), _number(each["fitness"]))
                for each in fields["population"]
            ]
            history = [(_number(best), _number(mean)) for best, mean in fields["history"]]
            checked(genome, population[0].genes | fields["locked"])
        except GeneError as error:
            raise TrainingError(f"{path}: {error}") from error
        if len(population) != settings.population or not history:
            raise ValueError("it is incomplete")
        return Run(settings, population, history, fields["locked"], int(_number(fields["reviewed"])))


def _number(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(value)
    return value
