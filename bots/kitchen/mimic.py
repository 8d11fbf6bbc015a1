"""`mimic`: takes on a style for each match, and draws each action by the odds that a person of that style would."""

import math
import random
from typing import Any

import numpy as np

from .clone import Model
from .features import OPTIONS
from .floor import USE, floor_of
from .jams import way_out, would_jam
from .memory import Memory
from .network import Array, layers
from .scene import ONIONS, Scene, read_scene

ODDEST = 1.7  # standard deviations. Further out, a style is nobody's
SHARPNESS = 1.4  # the power to which the odds of the five actions are raised. Those of a pause stay as learnt
STUCK = (
    50  # ticks in which no pot was filled or emptied, and no soup served. Then it begins to heed the planner
)
HEED, MOST_HEED = (
    0.08,
    12,
)  # what each further tick adds to the log-odds of the planner's action, and the limit
MARGIN = 1.25  # times the slowest recorded pair's pace, which it tries to keep
HASTE = 1.5  # what each soup behind that pace adds to the same log-odds, up to two soups
HURRY = 0.5  # the share of that which is also taken from the log-odds of a pause
_KEYS = OPTIONS[:-1]


class Mimic:
    def __init__(self, info: dict[str, Any], model: Model, style: Array | None = None) -> None:
        self._weights = weights = model.weights
        maps, name = model.learnt["maps"], info["map"]["name"]
        self._floor, self._memory = floor_of(tuple(info["map"]["rows"])), Memory(info, maps)
        self._dice = random.Random(f"mimic {info['seed']}")
        known = [maps.index(name)] if name in maps else list(range(len(maps)))
        draws = np.array([self._dice.gauss() for _ in weights["spread"]]).clip(-ODDEST, ODDEST)
        drawn = weights["usual"][known].mean(0) + draws @ weights["spread"]
        self._style = (drawn if style is None else style).tolist()
        self._pace = MARGIN * float(weights["pace"][known].min())
        self._progress: object = None
        self._stalled = 0
        self.tally = np.zeros_like(weights["leaning"])  # the sum of the chosen options' rows
        self.rescued = 0  # ticks on which it was stuck or behind

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        scene = read_scene(observation)
        situation, rows = self._memory.of(scene)
        options = np.array(rows, np.float32)
        logs = layers(self._weights, np.array(situation + self._style, np.float32), options)[-1].astype(float)
        heed, haste = self._heed(scene, observation["soups"]), self._haste(scene, observation)
        self.rescued += bool(heed or haste)
        advice = way_out(self._floor, scene) or self._memory.advice
        advised = np.array([key == advice for key in _KEYS])
        scores = SHARPNESS * logs[:-1] + options[:-1] @ self._weights["leaning"] + (heed + haste) * advised
        if would_jam(self._floor, scene, self._memory.effects[_KEYS.index(USE)], advice == USE):
            scores[_KEYS.index(USE)] = -math.inf
        keys, pause = np.exp(scores - scores.max()), math.exp(logs[-1])
        acts = (1 - pause) * math.exp((heed + HURRY * haste) * advised.any())
        [chosen] = self._dice.choices(range(len(OPTIONS)), [*(keys / keys.sum() * acts), pause])
        self.tally += options[chosen]
        self._memory.did(deed := OPTIONS[chosen])
        return {"do": deed} if deed else {}

    def _heed(self, scene: Scene, soups: int) -> float:
        self._stalled += 1
        if (scene.onions, soups) != self._progress:
            self._progress, self._stalled = (scene.onions, soups), 0
        return min(HEED * max(self._stalled - STUCK, 0), MOST_HEED)

    def _haste(self, scene: Scene, observation: dict[str, Any]) -> float:
        begun = [scene.me.holds, scene.partner.holds].count("soup") + sum(scene.onions.values()) / (
            2 * ONIONS
        )
        behind: float = self._pace * observation["tick"] - observation["soups"] - begun
        return HASTE * min(max(behind, 0), 2)
