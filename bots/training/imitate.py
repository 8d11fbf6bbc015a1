"""Trains the two networks of Soni and Hingston, and tests them on matches that they have not seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from bots.duel.imitator import CHOICES, Array, activations, state_inputs
from bots.training.errors import TrainingError
from bots.training.samples import RATE, Sample

HIDDEN, EPOCHS, EXAMPLES = 10, 100, 10_000  # as in the paper
BATCH, STEP, MOMENTUM, DECAY = 100, 0.03, 0.9, 0.001
HELD_OUT = 0.25
FEWEST_TRAINING, FEWEST_HELD_OUT = 200, 50


@dataclass(frozen=True)
class Network:
    recurrent: bool
    weights: list[Array]
    accuracy: float  # of its strongest output, on the held-out matches


@dataclass(frozen=True)
class Imitation:
    feedforward: Network
    recurrent: Network
    majority_rate: float  # of always naming the state that is commonest in the held-out matches
    repeat_rate: float  # of always naming the state before
    matches: tuple[int, int]  # for training, and held out
    samples: tuple[int, int]


def imitate(matches: Sequence[Sequence[Sample]], seed: int) -> Imitation:
    """Whole matches are held out, since samples that are 100 ms apart are nearly copies."""
    dice = np.random.default_rng(seed)
    fought = [matches[index] for index in dice.permutation(len(matches)) if matches[index]]
    cut = max(1, round(len(fought) * HELD_OUT))
    held_out, training = ([each for match in part for each in match] for part in (fought[:cut], fought[cut:]))
    if len(training) < FEWEST_TRAINING or len(held_out) < FEWEST_HELD_OUT:
        raise TrainingError(
            f"too little data: {len(training)} samples to train on and {len(held_out)} in held-out matches, where "
            f"{FEWEST_TRAINING} and {FEWEST_HELD_OUT} are the least. A second of fighting gives {RATE}. "
            "Use more or longer matches."
        )
    if len({each.state for each in training}) < 2:
        raise TrainingError(f"there is no choice to learn: every sample is {training[0].state.value!r}.")
    examples = balanced(training, dice)

    def network(recurrent: bool) -> Network:
        weights = _fit(*_arrays(examples, recurrent), dice)
        inputs, wanted = _arrays(held_out, recurrent)
        return Network(
            recurrent, weights, float(np.mean(activations(weights, inputs)[1].argmax(1) == wanted))
        )

    return Imitation(
        network(recurrent=False),
        network(recurrent=True),
        max(Counter(each.state for each in held_out).values()) / len(held_out),
        fmean(each.state is each.before for each in held_out),
        (len(fought) - cut, cut),
        (len(training), len(held_out)),
    )


def balanced(samples: Sequence[Sample], dice: np.random.Generator) -> list[Sample]:
    """Repeats the samples of each state until all states have as many, and there are EXAMPLES or more."""
    groups = [group for state in CHOICES if (group := [each for each in samples if each.state is state])]
    size = max(EXAMPLES // len(groups), *map(len, groups))
    return [group[index] for group in groups for index in np.resize(dice.permutation(len(group)), size)]


def _arrays(samples: Sequence[Sample], recurrent: bool) -> tuple[Array, NDArray[np.int64]]:
    inputs = [each.features + (state_inputs(each.before) if recurrent else []) for each in samples]
    return np.array(inputs), np.array([CHOICES.index(each.state) for each in samples])


def _fit(inputs: Array, wanted: NDArray[np.int64], dice: np.random.Generator) -> list[Array]:
    """Back-propagation of the cross-entropy, with momentum, weight decay and a step that shrinks to nothing."""
    shapes = (inputs.shape[1] + 1, HIDDEN), (HIDDEN + 1, len(CHOICES))
    weights = [dice.normal(0, shape[0] ** -0.5, shape) for shape in shapes]
    speeds = [np.zeros(shape) for shape in shapes]
    targets = np.eye(len(CHOICES))[wanted]
    for epoch in range(EPOCHS):
        for batch in np.array_split(dice.permutation(len(inputs)), len(inputs) // BATCH):
            hidden, outputs = activations(weights, inputs[batch])
            error = (outputs - targets[batch]) / len(batch)
            blame = error @ weights[1][:-1].T * (1 - hidden**2)
            for layer, speed, below, above in zip(
                weights, speeds, (inputs[batch], hidden), (blame, error), strict=True
            ):
                speed *= MOMENTUM
                speed += np.vstack([below.T @ above, above.sum(0)]) + DECAY * layer
                layer -= STEP * (1 - epoch / EPOCHS) * speed
    return weights
