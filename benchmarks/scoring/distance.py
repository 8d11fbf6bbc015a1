"""How often the 95% interval of a bot's distance from people holds its distance from everyone, and how wide it is.

The play is made up: five measures, of whose variance half is the person's and half the match's.
"""

from typing import Any

import numpy as np

from humanness.arena.contract import Measure
from humanness.scoring.arrays import Floats, Ints
from humanness.scoring.playstyle import behaviour

MEASURES = (
    Measure("attack", "Attack", "share", "aggressiveness"),
    Measure("pause", "Pause", "turns", "aggressiveness", inverse=True),
    Measure("guard", "Guard", "", "management"),
    Measure("roam", "Roam", "tiles", "exploration"),
    Measure("aim", "Aim"),
)
PEOPLE = {"five": [1] * 5, "one_keen": [25, 1, 1, 1, 1], "thirty": [1] * 30}  # each person's matches
SHIFTS = np.outer([0, 1, 3], [1, -1, -1, 0, 0])  # of three bots from people, in standard deviations


def _people(dice: np.random.Generator, counts: list[int]) -> tuple[Any, Any]:
    owners: Ints = np.repeat(np.arange(len(counts)), counts)
    table: Floats = (dice.normal(size=(len(counts), 5))[owners] + dice.normal(size=(len(owners), 5))) / 2**0.5
    norms = behaviour.norms(table, owners)
    return norms, behaviour.cloud(behaviour.vectors(table, MEASURES, norms), owners)


def run(studies: str = "400") -> dict[str, Any]:
    dice = np.random.default_rng(0)
    norms, everyone = _people(dice, [1] * 20_000)

    def bot(shift: Floats, matches: int, by: Any) -> Any:
        return behaviour.vectors(dice.normal(shift, 0.7, (matches, 5)), MEASURES, by)

    truths = [float(everyone.distance(bot(shift, 20_000, norms).mean(0))) for shift in SHIFTS]
    designs = {}
    for name, counts in PEOPLE.items():
        for matches in (1, 20):
            covered, widths = [], []
            for shift, truth in zip(SHIFTS, truths, strict=True):
                fits = (_people(dice, counts) for _ in range(int(studies)))
                low, high = np.transpose([cloud.interval(bot(shift, matches, own)) for own, cloud in fits])
                covered.append(round(float(np.mean((low <= truth) & (truth <= high))), 3))
                widths.append(round(float(np.median(high - low)), 1))
            designs[f"{name}_{matches}"] = {"coverage": covered, "median_width": widths}
    worst = min(min(each["coverage"]) for each in designs.values())
    return {"distances": np.round(truths, 1).tolist(), **designs, "ratio": worst}
