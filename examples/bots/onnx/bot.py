"""A duel bot whose every action comes from a small ONNX network. `fit.py` says what that was fitted to."""

from typing import Any

import numpy as np
import onnxruntime
from policy import action, features


class Bot:
    def __init__(self, info: dict[str, Any]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # idle threads spin, and a bot pays for the CPU of all its threads
        self.network = onnxruntime.InferenceSession("model.onnx", options, ["CPUExecutionProvider"])
        self.walls = np.array(info["map"]["walls"], float)

    def act(self, observation: dict[str, Any]) -> dict[str, Any]:
        (outputs,) = self.network.run(None, {"features": features(observation, self.walls)})
        return action(outputs)
