import gymnasium
import numpy as np


class Slide(gymnasium.Env):
    action_space = gymnasium.spaces.Discrete(3)

    def __init__(self, render_mode, width):
        self.render_mode, self.width = render_mode, width
        self.observation_space = gymnasium.spaces.Discrete(width)

    def reset(self, seed=None, options=None):
        self.at = self.width // 2
        return self.at, {}

    def step(self, action):
        self.at = (self.at + int(action) - 1) % self.width
        return self.at, self.at / 8, False, False, {}

    def render(self):
        picture = np.zeros((48, self.width, 3), np.uint8)
        picture[:, self.at] = 255
        return picture
