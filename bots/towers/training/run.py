"""The course of a training, and the file that lets it resume."""

import base64
import io
import json
import pickle
import random
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from bots.towers.layered import LAYERS
from bots.towers.network import Weights
from bots.towers.training.games import FIRST_SEED, Rehearsal, Stage, win_rate
from bots.towers.training.ppo import Learner
from bots.training.files import write_file
from bots.training.resuming import reading

FORMAT = 1
CHECK_GAMES = 4  # after a stage, for each game of an update


@dataclass(frozen=True)
class Settings:
    """What a run cannot change once it has begun."""

    layers: int
    seed: int
    updates: int  # in a stage
    games: int  # for an update
    method: str = "hrl"


def _share(value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError("it is no share")
    return float(value)


class Run:
    """A stage trains one layer. Round 0 goes up the layers on scenarios, and each later one on whole games."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._learners = {layer: Learner(layer, settings.seed) for layer in LAYERS[settings.layers]}
        self.history: list[float | None] = []  # by update: the share of its games won, if they were whole
        self.checks: list[float] = []  # by stage: the share won by the bot as it would then play
        self.best = self.weights()  # at the best check, since a further stage can make a bot worse

    def stage(self, update: int) -> Stage:
        round_, layer = divmod(update // self.settings.updates, self.settings.layers)
        return Stage(LAYERS[self.settings.layers][layer], round_)

    def length(self, rounds: int) -> int:
        return (1 + rounds) * self.settings.layers * self.settings.updates

    def train(self, rounds: int) -> Iterator[Stage]:
        """Pauses after each update. Its dice follow from its number, so a resumed run ends as a whole one does."""
        settings = self.settings
        for update in range(len(self.history), self.length(rounds)):
            stage, weights = self.stage(update), self.weights()
            dice = random.Random(f"{settings.seed} {update}")
            played = [
                Rehearsal(weights, settings.layers, stage, game % 2, FIRST_SEED + dice.getrandbits(62)).run()
                for game in range(settings.games)
            ]
            episodes = [episode for found, _ in played for episode in found]
            self._learners[stage.layer].learn(episodes, dice.getrandbits(32))
            wins = [won for _, won in played if won is not None]
            self.history.append(fmean(wins) if wins else None)
            if len(self.history) % settings.updates == 0:
                self.checks.append(win_rate(self.weights(), CHECK_GAMES * settings.games))
                if self.checks[-1] == max(self.checks):
                    self.best = self.weights()
            yield stage

    def weights(self) -> Weights:
        return {name: values for each in self._learners.values() for name, values in each.weights().items()}

    def save(self, path: Path) -> None:
        packed = io.BytesIO()
        torch.save({layer: learner.state() for layer, learner in self._learners.items()}, packed)
        fields = {
            "format": FORMAT,
            "settings": asdict(self.settings),
            "history": self.history,
            "checks": self.checks,
            "best": {name: values.tolist() for name, values in self.best.items()},
            "learners": base64.b64encode(packed.getvalue()).decode(),
        }
        write_file(path, json.dumps(fields).encode())

    def resume(self, path: Path) -> None:
        settings = dict(reversed(asdict(self.settings).items()))  # the method first: others have other keys
        with reading(path, FORMAT, settings, RuntimeError, EOFError, pickle.PickleError) as fields:
            self.history = [None if share is None else _share(share) for share in fields["history"]]
            self.checks = [_share(share) for share in fields["checks"]]
            if len(self.checks) != len(self.history) // self.settings.updates:
                raise ValueError("it is incomplete")
            self.best = {
                name: np.array(fields["best"][name], np.float32).reshape(values.shape)
                for name, values in self.best.items()
            }
            states = torch.load(io.BytesIO(base64.b64decode(fields["learners"])), weights_only=True)
            for layer, learner in self._learners.items():
                learner.restore(states[layer])
