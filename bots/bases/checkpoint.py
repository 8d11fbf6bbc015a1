"""The state of a coevolution, and the file that lets it resume."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path

from bots.bases.evolution import Pool, first_pools
from bots.bases.genes import read_pool
from bots.training.errors import TrainingError
from bots.training.files import write_file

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
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] != FORMAT:
            raise TrainingError(
                f"{path} has format {fields['format']!r}; this release reads format {FORMAT}."
            )
        for key, wanted in run.settings.items():
            if (found := fields["settings"][key]) != wanted:
                raise TrainingError(
                    f"{path} belongs to a run with {key} {found}, not {wanted}. "
                    "Repeat that run's command to resume it, or choose another folder."
                )
        first, second = map(read_pool, fields["pools"])
        history = [(a, b) for a, b in fields["history"]]
        if not history or not all(math.isfinite(value) for pair in history for value in pair):
            raise ValueError("it is incomplete")
        return Run(seed, seconds, [first, second], history)
    except TrainingError:
        raise
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise TrainingError(
            f"{path} is damaged, or is not a checkpoint. Remove it to start afresh."
        ) from error
