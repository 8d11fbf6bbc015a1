"""From a plays file to a build."""

import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import bots.kitchen
from bots.builds.contents import Files
from bots.builds.manifest import fitted_name, write_manifest
from bots.kitchen.clone import Model
from bots.kitchen.features import OPTIONS
from bots.kitchen.network import Array
from bots.kitchen.training.fitting import Samples, fit, predict, samples_of
from bots.kitchen.training.pairs import Pair, maps_of, pairs_in, people, split
from bots.kitchen.training.rhythm import count_pauses
from bots.kitchen.training.styles import learn_mimic
from bots.training.errors import TrainingError
from bots.training.files import write_build
from bots.training.resuming import must_be_new
from humanness.arena.kitchen import rules
from humanness.arena.plays import RecordedPlay, read_plays

FEWEST_TO_LEARN, FEWEST_HELD_OUT = 500, 100  # actions, not counting pauses
_PAUSE = OPTIONS.index(None)
_MODULES = ("__init__", "chores", "clone", "features", "floor", "hesitant", "network", "planner", "scene")
_MORE_MODULES = {"clone": (), "mimic": ("jams", "memory", "mimic")}
_BOT = '''"""A {design} of the players that learnt.json names, with the network in weights.npz."""

from pathlib import Path

from kitchen.clone import load
from kitchen.{design} import {maker}


class Bot:
    def __init__(self, info):
        self._bot = {maker}(info, load(Path(__file__).parent))

    def act(self, observation):
        return self._bot.act(observation)
'''


def train(design: str, path: Path, folder: Path, seed: int, report: Callable[[str], None]) -> dict[str, Any]:
    """`design` is `clone` or `mimic`. With one seed, both hold out the same people."""
    must_be_new(folder / "build")
    taught, held = split(_pairs(path), seed)
    lessons, tests = (
        _plays(taught, FEWEST_TO_LEARN, "to learn from"),
        _plays(held, FEWEST_HELD_OUT, "held out"),
    )
    maps = [name for name in rules.MAPS if name in maps_of(taught)]
    report(f"Learning from {len(lessons)} matches of {len(taught)} pairs.")
    parts = {"training": lessons, "held_out": tests}
    about: dict[str, Any] = {
        "seed": seed,
        "credits": sorted({play.credit for play in lessons} - {""}),
        "maps": maps,
        "learnt_from": [pair.names for pair in taught],
        "held_out": [pair.names for pair in held],
        "matches": {name: len(part) for name, part in parts.items()},
        "samples": {
            name: sum(len(play.actions) * len(people(play)) for play in part) for name, part in parts.items()
        },
    }
    if design == "mimic":
        model = Model(about, learn_mimic(lessons, maps, seed, report))
    else:
        training, held_out = samples_of(lessons, maps), samples_of(tests, maps)
        weights = fit(training, seed, report)
        shares = np.bincount(training.chosen, minlength=len(OPTIONS)) + 1
        baseline = np.tile(np.log(shares / shares.sum(), dtype=np.float32), (len(held_out.chosen), 1))
        about |= {
            "clone": _marks(predict(weights, held_out), held_out),
            "baseline": _marks(baseline, held_out),
        }
        model = Model(about | {"rhythm": count_pauses(lessons)}, weights)
    write_build(folder / "build", _build(design, folder.resolve().name, model))
    warnings = [
        f"no match on {name} is held out."
        if name in maps
        else f"nobody that it learnt from played on {name}."
        for name in rules.MAPS
        if name not in maps_of(taught) & maps_of(held)
    ]
    return about | {"build": str(folder / "build"), "warnings": warnings}


def _pairs(path: Path) -> list[Pair]:
    plays = read_plays(path)
    for play in plays:
        if play.game != rules.ID:
            raise TrainingError(
                f"{path}, line {play.line}: this is a match of {play.game}, and only {rules.ID} can be cloned."
            )
    if not (pairs := pairs_in(plays)):
        raise TrainingError(
            f"{path} has no people: none of its players is of the kind human. "
            f"For recorded people, run: humanness recordings {rules.ID} --out PLAYS"
        )
    return pairs


def _plays(pairs: list[Pair], fewest: int, purpose: str) -> list[RecordedPlay]:
    plays = [play for pair in pairs for play in pair.plays]
    count = sum(
        bool(rules.clean(both[seat])) for play in plays for seat in people(play) for both in play.actions
    )
    if count < fewest:
        raise TrainingError(
            f"too little play: the people {purpose} made {count} actions, and at least {fewest} are needed."
        )
    return plays


def _marks(logs: Array, samples: Samples) -> dict[str, float]:
    chosen, acted = samples.chosen, samples.chosen != _PAUSE
    marks = {
        "log_loss": -logs[np.arange(len(chosen)), chosen].mean(),
        "accuracy": (logs.argmax(1) == chosen).mean(),
        "accuracy_when_acting": (logs[acted, :_PAUSE].argmax(1) == chosen[acted]).mean(),
    }
    return {name: round(float(value), 4) for name, value in marks.items()}


def _build(design: str, name: str, model: Model) -> Files:
    packed, code = io.BytesIO(), Path(bots.kitchen.__file__).parent
    np.savez(packed, allow_pickle=False, **model.weights)
    return {
        "bot.toml": write_manifest(fitted_name(name, design), rules.ID),
        "bot.py": _BOT.format(design=design, maker=design.title()).encode(),
        "learnt.json": f"{json.dumps(model.learnt, indent=1)}\n".encode(),
        "weights.npz": packed.getvalue(),
        **{
            f"kitchen/{module}.py": (code / f"{module}.py").read_bytes()
            for module in _MODULES + _MORE_MODULES[design]
        },
    }
