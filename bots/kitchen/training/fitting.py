"""Fits a network to what people did, by Adam on the log-loss."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.kitchen.clone import features_for
from bots.kitchen.features import OPTIONS, Features
from bots.kitchen.memory import Memory
from bots.kitchen.network import Array, Weights, layers
from bots.kitchen.scene import read_scene
from bots.kitchen.training.pairs import people
from humanness.arena.contract import Setup
from humanness.arena.kitchen import rules
from humanness.arena.kitchen.play import KitchenPlay
from humanness.arena.plays import RecordedPlay

FIRST, SECOND = 64, 32  # hidden units
BATCH = 256


class Schedule(NamedTuple):
    epochs: int
    rate: float  # at first. It falls to 0
    decay: float


SCHEDULE = Schedule(epochs=12, rate=0.006, decay=0.05)


class Samples(NamedTuple):
    """One for each tick of each person."""

    situations: Array
    options: Array
    chosen: NDArray[np.intp]  # an index into `OPTIONS`

    def at(self, picked: NDArray[np.intp]) -> "Samples":
        return Samples(self.situations[picked], self.options[picked], self.chosen[picked])


Follow = Callable[[dict[str, Any], list[str]], Features | Memory]


def samples_of(plays: Iterable[RecordedPlay], maps: list[str], follow: Follow = features_for) -> Samples:
    """In the order of the matches, then of their ticks, and then of the seats."""
    return Samples(*map(np.concatenate, zip(*(_replayed(play, maps, follow) for play in plays), strict=True)))


def _replayed(recorded: RecordedPlay, maps: list[str], follow: Follow) -> Samples:
    play = KitchenPlay(Setup(recorded.seed, recorded.map, len(recorded.actions)))
    followed = {seat: follow(play.info(seat), maps) for seat in people(recorded)}
    rows = []
    for both in recorded.actions:
        actions = dict(enumerate(map(rules.clean, both)))
        for seat, features in followed.items():
            deed = actions[seat].get("do")
            rows.append((*features.of(read_scene(play.observe(seat))), OPTIONS.index(deed)))
            features.did(deed)
        play.step(actions)
    situations, options, chosen = zip(*rows, strict=True)
    return Samples(np.array(situations, np.float32), np.array(options, np.float32), np.array(chosen))


def gradients(weights: Weights, batch: Samples) -> Weights:
    """Of the batch's mean log-loss. `shared` is by what each sample's situation adds to the first layer."""
    first, second, logs = layers(weights, batch.situations, batch.options)
    by_score = np.exp(logs)
    by_score[np.arange(len(logs)), batch.chosen] -= 1
    by_score = by_score.reshape(-1) / len(logs)
    first, second = first.reshape(len(by_score), -1), second.reshape(len(by_score), -1)
    by_second = np.outer(by_score, weights["score"]) * (second > 0)
    by_first = by_second @ weights["second"].T * (first > 0)
    by_shared = by_first.reshape(*logs.shape, -1).sum(1)
    return {
        "situation": batch.situations.T @ by_shared,
        "option": batch.options.reshape(len(by_score), -1).T @ by_first,
        "first_bias": by_shared.sum(0),
        "second": first.T @ by_second,
        "second_bias": by_second.sum(0),
        "score": by_score @ second,
        "shared": by_shared,
    }


def first_weights(
    samples: Samples, dice: np.random.Generator, first: int = FIRST, second: int = SECOND
) -> dict[str, Array]:
    shapes = {
        "situation": (samples.situations.shape[-1], first),
        "option": (samples.options.shape[-1], first),
        "second": (first, second),
        "score": (second,),
    }
    drawn = {
        name: dice.standard_normal(shape, np.float32) / shape[0] ** 0.5 for name, shape in shapes.items()
    }
    return drawn | {"first_bias": np.zeros(first, np.float32), "second_bias": np.zeros(second, np.float32)}


def fit(samples: Samples, seed: int, report: Callable[[str], None]) -> Weights:
    dice = np.random.default_rng(seed)
    weights = first_weights(samples, dice)
    descend(weights, lambda picked: gradients(weights, samples.at(picked)), len(samples.chosen), dice, report)
    return weights


def descend(
    weights: dict[str, Array],
    slopes_at: Callable[[NDArray[np.intp]], Weights],
    count: int,
    dice: np.random.Generator,
    report: Callable[[str], None],
    schedule: Schedule = SCHEDULE,
) -> None:
    """Changes the weights in place. `slopes_at` gives their gradients on some of the `count` samples."""
    means, squares = ({name: np.zeros_like(each) for name, each in weights.items()} for _ in range(2))
    epochs, first_rate, decay = schedule
    step, batches = 0, -(-count // BATCH)
    for epoch in range(epochs):
        for picked in np.array_split(dice.permutation(count), batches):
            rate, step = first_rate * (1 - step / (epochs * batches)), step + 1
            slopes = slopes_at(picked)
            for name in weights:
                means[name] += 0.1 * (slopes[name] - means[name])
                squares[name] += 0.001 * (slopes[name] ** 2 - squares[name])
                size = np.sqrt(squares[name] / (1 - 0.999**step)) + 1e-8
                weights[name] -= rate * (means[name] / (1 - 0.9**step) / size + decay * weights[name])
        report(f"  Pass {epoch + 1} of {epochs}")


def predict(weights: Weights, samples: Samples) -> Array:
    """The log of each option's probability."""
    parts = np.array_split(np.arange(len(samples.chosen)), -(-len(samples.chosen) // 4096))
    return np.concatenate([layers(weights, samples.situations[at], samples.options[at])[-1] for at in parts])
