"""`clone`: draws each action by the odds that a network has learnt from people."""

import json
import math
import random
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .features import OPTIONS, Features
from .floor import floor_of
from .hesitant import Hesitant
from .network import Weights, layers
from .scene import Scene, read_scene

SHARPNESS = 2  # the power to which the odds of the five actions are raised. Those of a pause stay as learnt
STUCK = 60  # ticks in which no pot was filled or emptied, and no soup served. Then `hesitant` takes over


class Model(NamedTuple):
    learnt: dict[str, Any]  # its maps, the rhythm, and who was and was not learnt from
    weights: Weights


@cache
def load(folder: Path) -> Model:
    with np.load(folder / "weights.npz") as stored:
        return Model(json.loads((folder / "learnt.json").read_bytes()), dict(stored))


def features_for(info: dict[str, Any], maps: list[str]) -> Features:
    return Features(floor_of(tuple(info["map"]["rows"])), [name == info["map"]["name"] for name in maps])


class Clone:
    def __init__(
        self, info: dict[str, Any], model: Model, sharpness: float = SHARPNESS, stuck: float = STUCK
    ) -> None:
        self._info, self._model, self._sharpness, self._stuck = info, model, sharpness, stuck
        self._features = features_for(info, model.learnt["maps"])
        self._dice = random.Random(info["seed"])
        self._progress: object = None
        self._stalled = 0
        self._rescuer: Hesitant | None = None
        self.rescued = 0  # ticks that were not the network's

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        scene = read_scene(observation)
        situation, options = self._features.of(scene)
        if rescuer := self._rescuer_in(scene, observation["soups"]):
            self.rescued += 1
            deed = rescuer.act(observation).get("do")
        else:
            deed = self._draw(situation, options)
        self._features.did(deed)
        return {"do": deed} if deed else {}

    def _rescuer_in(self, scene: Scene, soups: int) -> Hesitant | None:
        self._stalled += 1
        if (scene.onions, soups) != self._progress:
            self._progress, self._stalled, self._rescuer = (scene.onions, soups), 0, None
        elif self._stalled >= self._stuck and not self._rescuer:
            info = self._info | {"seed": self._dice.getrandbits(32)}
            self._rescuer = Hesitant(info, self._model.learnt["rhythm"])
        return self._rescuer

    def _draw(self, situation: list[float], options: list[list[float]]) -> str | None:
        arrays = np.array(situation, np.float32), np.array(options, np.float32)
        *logs, pause = layers(self._model.weights, *arrays)[-1].tolist()
        if self._dice.random() < math.exp(pause):
            return None
        best = max(logs)
        return self._dice.choices(OPTIONS[:-1], [math.exp((log - best) * self._sharpness) for log in logs])[0]
