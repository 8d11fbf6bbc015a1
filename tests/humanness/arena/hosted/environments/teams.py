"""One environment in each of PettingZoo's forms."""

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv
from utils import bar


class Race(ParallelEnv):
    """Each step earns its action. The hare drops out after 2 of an episode's 5 steps."""

    possible_agents = ["hare", "tortoise", "snail"]

    def __init__(self, render_mode):
        pass

    def action_space(self, agent):
        return spaces.Discrete(2 if agent == "snail" else 3)

    def observation_space(self, agent):
        return spaces.Discrete(6)

    def reset(self, seed=None, options=None):
        self.agents, self.steps = list(self.possible_agents), 0
        return dict.fromkeys(self.agents, 0), {}

    def step(self, actions):
        assert list(actions) == self.agents
        self.steps += 1
        ended = {agent: self.steps == (2 if agent == "hare" else 5) for agent in actions}
        self.agents = [agent for agent in actions if not ended[agent]]
        return dict.fromkeys(actions, self.steps), actions, ended, dict.fromkeys(actions, False), {}

    def render(self):
        return bar(self.steps)


class Claim(AECEnv):
    """Players claim one of 3 cells in turn, and earn its number. Whoever claims the last gives the other 10."""

    possible_agents = ["first", "second"]

    def __init__(self, render_mode):
        pass

    def action_space(self, agent):
        return spaces.Discrete(3)

    def observation_space(self, agent):
        return spaces.Dict({"action_mask": spaces.MultiBinary(3)})

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection, self.free = (
            list(self.possible_agents),
            "first",
            np.ones(3, np.int8),
        )
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos = {agent: {} for agent in self.agents}

    def observe(self, agent):
        return {"action_mask": self.free}

    def step(self, action):
        assert self.free[action]
        self.free[action] = 0
        mover, is_over = self.agent_selection, not self.free.any()
        self.agent_selection = "second" if mover == "first" else "first"
        self.rewards = {mover: action, self.agent_selection: 10 * is_over}
        self.terminations = dict.fromkeys(self.agents, is_over)

    def render(self):
        return bar(10 * self.free.sum())
