"""The state of a coevolution, and the file that lets it resume."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path

from bots.bases.evolution import Pool, first_pools
from bots.bases.genes import read_pool
from bots.training.files import write_file
from bots.training.resuming import reading

FORMAT, METHOD = 1, "genetic"


@dataclass
class Run:
    seed: int
    seconds: int
    pools: list[Pool]
    history: list[tuple[float, float]] = field(default_factory=list)  # the pools' mean fitness

    @property
    def settings(self) -> dict[str, object]:
        """What a run cannot change once it has begun."""
        return {"method": METHOD, "seed": self.seed, "seconds": self.seconds}


def save(path: Path, run: Run) -> None:
    pools = [list(map(str, pool)) for pool in run.pools]
    fields = {"format": FORMAT, "settings": run.settings, "pools": pools, "history": run.history}
    write_file(path, json.dumps(fields).encode())


def resume(path: Path, seed: int, seconds: int) -> Run:
    """The run in a checkpoint, or a new one if there is none."""
    run = Run(seed, seconds, first_pools(seed))
    if not path.exists():
        return run
    with reading(path, FORMAT, run.settings) as fields:
        first, second = map(read_pool, fields["pools"])
        history = [(a, b) for a, b in fields["history"]]
        if not history or not all(math.isfinite(value) for pair in history for value in pair):
            raise ValueError("it is incomplete")
        return Run(seed, seconds, [first, second], history)
