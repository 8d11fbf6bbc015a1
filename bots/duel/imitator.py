"""After the neural bots of Soni and Hingston: `scripted`, with a network in place of its rules."""

import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .scripted import Scripted
from .situation import Sighting, Situation
from .states import State
from .weapons import AMMUNITION

Array = NDArray[np.float64]

WEAPONS = ("fist", *AMMUNITION)
CHOICES: list[State] = [state for state in State if state is not State.ROAMING]  # a network's outputs
_FULL = {"bullets": 200, "shells": 50, "rockets": 50, "cells": 300}


def features(now: Situation, opponent: Sighting) -> list[float]:
    """The paper's, less the opponent's weapon, which does not show."""
    seen, ammunition = now.seen, AMMUNITION.get(now.seen["weapon"])
    return [
        now.distance(opponent.position) / 250 - 1.5,
        seen["health"] / 50 - 1,
        seen["armour"] / 50 - 1,
        *(float(seen["weapon"] == weapon) for weapon in WEAPONS),
        seen["ammo"][ammunition] / _FULL[ammunition] if ammunition else 0,
        float(bool(now.enemy and now.enemy.firing)),
    ]


def state_inputs(state: State) -> list[float]:
    return [float(state is each) for each in State]


def activations(weights: list[Array], inputs: Array) -> tuple[Array, Array]:
    """Of the hidden layer, and of the outputs, which sum to 1. The last row of each matrix is its bias."""
    first, second = weights
    hidden = np.tanh(inputs @ first[:-1] + first[-1])
    scores = hidden @ second[:-1] + second[-1]
    outputs = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return hidden, outputs / outputs.sum(axis=-1, keepdims=True)


def imitator(info: dict[str, Any], network: dict[str, Any]) -> Scripted:
    weights = [np.array(layer) for layer in network["weights"]]
    dice = random.Random(f"roulette {info['seed']}")

    def choose(now: Situation, state: State) -> State:
        if not now.enemy:
            return State.ROAMING
        inputs = features(now, now.enemy) + (state_inputs(state) if network["recurrent"] else [])
        _, outputs = activations(weights, np.array(inputs))
        if network["recurrent"]:
            return dice.choices(CHOICES, outputs.tolist())[0]
        return CHOICES[int(outputs.argmax())]

    return Scripted(info, choose)
