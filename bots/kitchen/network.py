"""The network that cooks learn. It scores each option with the same weights, so what holds for north holds for west."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Weights = Mapping[str, Array]


def layers(weights: Weights, situations: Array, options: Array) -> tuple[Array, Array, Array]:
    """Both hidden layers and the log of each option's probability, for one tick or for a stack of them."""
    shared = situations @ weights["situation"] + weights["first_bias"]
    first = np.maximum(_times(options, weights["option"]) + shared[..., None, :], 0)
    second = np.maximum(_times(first, weights["second"]) + weights["second_bias"], 0)
    scores = second @ weights["score"]
    scores -= scores.max(-1, keepdims=True)
    return first, second, scores - np.log(np.exp(scores).sum(-1, keepdims=True))


def _times(rows: Array, matrix: Array) -> Array:
    """As one product, which is several times as fast as NumPy's product of stacks."""
    return (rows.reshape(-1, len(matrix)) @ matrix).reshape(*rows.shape[:-1], -1)
