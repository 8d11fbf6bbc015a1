"""Writes model.onnx. Run it with Humanness's extra `train`, and `onnx`, installed.

The network is fitted to the rule `teacher` below, on what two such players meet in six one-minute duels. It has seen
no play by people, and is no more human than that rule. It is here to show the way from `parallel_env` to a build.
"""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from policy import action, features

import humanness

MATCHES, HIDDEN = 6, 256
Array = NDArray[np.float32]


def teacher(inputs: Array) -> Array:
    """Forward, strafe, turn and fire: circle and shoot at an opponent, or else run and steer clear of walls."""
    seen, bearing, distance, left, ahead, right = inputs
    if seen:
        return np.array([distance > 0.4, 1, np.clip(bearing, -1, 1), abs(bearing) < 0.4], np.float32)
    return np.array([1, 0, np.clip(0.4 * (right - left) + 1.5 * max(0.6 - ahead, 0), -1, 1), 0], np.float32)


def gather(dice: np.random.Generator) -> Array:
    env = humanness.parallel_env("duel-v1", seconds=60)
    rows = []
    for seed in range(MATCHES):
        observations, infos = env.reset(seed=seed)
        walls = np.array(infos["player_0"]["map"]["walls"], float)
        while env.agents:
            inputs = {agent: features(observations[agent], walls) for agent in env.agents}
            rows += inputs.values()
            # The noise leads it into the slips from which the network will have to recover.
            actions = {agent: action(teacher(row) + dice.normal(0, 0.3, 4)) for agent, row in inputs.items()}
            observations, *_ = env.step(actions)
    env.close()
    return np.array(rows)


def fit(inputs: Array, dice: np.random.Generator) -> dict[str, Array]:
    """A random hidden layer, and an output layer by ridge regression."""
    w1, b1 = dice.normal(0, 1.5, (inputs.shape[1], HIDDEN)), dice.normal(0, 1.5, HIDDEN)
    hidden, targets = np.tanh(inputs @ w1 + b1), np.array([teacher(row) for row in inputs])
    w2 = np.linalg.solve(hidden.T @ hidden + 0.1 * np.eye(HIDDEN), hidden.T @ targets)
    print(
        f"{len(inputs)} rows; error by output: {np.sqrt(((hidden @ w2 - targets) ** 2).mean(axis=0)).round(2)}"
    )
    return {"w1": w1.astype(np.float32), "b1": b1.astype(np.float32), "w2": w2.astype(np.float32)}


def export(weights: dict[str, Array], path: Path) -> None:
    graph = helper.make_graph(
        [
            helper.make_node("MatMul", ["features", "w1"], ["product"]),
            helper.make_node("Add", ["product", "b1"], ["sum"]),
            helper.make_node("Tanh", ["sum"], ["hidden"]),
            helper.make_node("MatMul", ["hidden", "w2"], ["outputs"]),
        ],
        "policy",
        [helper.make_tensor_value_info("features", onnx.TensorProto.FLOAT, [len(weights["w1"])])],
        [helper.make_tensor_value_info("outputs", onnx.TensorProto.FLOAT, [weights["w2"].shape[1]])],
        [numpy_helper.from_array(array, name) for name, array in weights.items()],
    )
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), path)


if __name__ == "__main__":
    dice = np.random.default_rng(0)
    export(fit(gather(dice), dice), Path(__file__).with_name("model.onnx"))
