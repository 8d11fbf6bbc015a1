"""Small environments with the habits of real ones, in a module that is named like one of our packages."""

import multiprocessing
import os
import random
import subprocess
import time
from pathlib import Path

import gymnasium
import numpy as np
from gymnasium import spaces
from utils import bar

print("Loading the environments")
SPACES = {
    "discrete": spaces.Discrete(3, start=-1),
    "multi-discrete": spaces.MultiDiscrete([3, 2]),
    "multi-binary": spaces.MultiBinary(3),
    "box": spaces.Box(np.float32([-0.4, 0]), np.float32([0.4, np.inf])),
    "grid": spaces.Box(-1, 1, (2, 2)),
    "dict": spaces.Dict({"a": spaces.Discrete(2)}),
}
PICTURES = {
    "rgb": bar,
    "grey shares": lambda at: bar(at)[..., 0] / 255,
    "rgba": lambda at: np.dstack([bar(at), bar(0)[..., 0]]),
    "planes": lambda at: bar(at).transpose(2, 0, 1),
    "growing": lambda at: bar(at, (63 + 9 * (int(at) % 5), 41)),
    "large": lambda at: bar(at, (640, 120)),
    "none": lambda at: None,
}


class Walk(gymnasium.Env):
    """Each step earns the sum of its action, and an episode has 7 steps."""

    observation_space = spaces.Dict({"at": spaces.Box(0, 99, (1,))})

    def __init__(self, render_mode, actions="discrete", dice="own", picture="rgb", fault="", pause=0):
        assert render_mode == "rgb_array" and Path("utils.py").exists()
        self.action_space, self.picture = SPACES[actions], PICTURES[picture]
        self.dice, self.fault, self.pause = dice, fault, pause
        self.total, self.hoard = 0, []
        Path("progress.csv").write_text("started")

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        dice = {"global": random, "system": random.SystemRandom()}.get(self.dice, self.np_random)
        self.at, self.steps = 10 + 30 * dice.random(), 0
        return self.seen(), {}

    def seen(self):
        view = np.full((20, 20, 3), self.steps, np.uint8)
        return {"at": np.float32([self.at]), "view": view, "pair": (np.int64(self.steps), np.True_)}

    def step(self, action):
        assert self.action_space.contains(action), action
        os.write(1, b"\x00 a step\n")
        time.sleep(self.pause)
        self.steps, self.total = self.steps + 1, self.total + 1
        if self.total > 200 and self.fault:
            getattr(self, self.fault)()
        self.at += np.sum(action) + (self.np_random.random() if self.dice == "shared" else 0)
        return self.seen(), np.float32(np.sum(action)), np.bool_(self.steps == 7), False, {}

    def render(self):
        if self.dice == "shared":
            self.np_random.random()
        return self.picture(self.at)

    def crash(self):
        os.abort()

    def err(self):
        raise KeyError("wheel")

    def leak(self):
        while len(self.hoard) < 40:
            self.hoard.append(b"x" * 10**7)
        time.sleep(10)

    def hang(self):
        time.sleep(600)

    def drift(self):
        self.at += random.SystemRandom().random()


def helped(render_mode, note, **options):
    """With an engine in a session of its own, as Unity's is, and a fork that holds every pipe."""
    engine = subprocess.Popen(["sleep", "600"], start_new_session=True)
    (worker := multiprocessing.get_context("fork").Process(target=time.sleep, args=(20,))).start()
    Path(note).write_text(f"{engine.pid} {worker.pid}")
    return Walk(render_mode, **options)


def spawning(render_mode):
    (worker := multiprocessing.get_context("spawn").Process(target=bar, args=(0,))).start()
    worker.join()
    assert worker.exitcode == 0
    return Walk(render_mode)


def needy(render_mode):
    import no_such_physics  # noqa: F401


def rightwards(observation):
    assert observation["at"].dtype == np.float32 and isinstance(observation["pair"], tuple)
    print("thinking")
    return np.int64(1)


def clumsy(observation):
    return 1 / 0
