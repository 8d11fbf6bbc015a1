"""A game as a PettingZoo parallel environment. Its agents get and give just what `Bot.act` does."""

import operator
import random
from typing import Any

from gymnasium.spaces import Space
from pettingzoo import ParallelEnv

from humanness.rl.link import Link
from humanness.rl.spaces import make_space

ByAgent = dict[str, Any]


def _leads(scores: list[int]) -> list[int]:
    """Each score less the best of the others. Every match starts level, so only a winner's rewards sum to over 0."""
    return [score - max(scores[:seat] + scores[seat + 1 :]) for seat, score in enumerate(scores)]


class Environment(ParallelEnv):
    render_mode = None

    def __init__(self, game_id: str, seconds: float | None, pixels: bool) -> None:
        self.metadata = {"name": game_id, "render_modes": [], "is_parallelizable": True}
        self._settings = {"game": game_id, "seconds": seconds, "pixels": pixels}
        game = self._connect()
        self._worth = list if game["cooperative"] else _leads  # of the scores: rewards are changes in this
        self.possible_agents = [f"player_{seat}" for seat in range(game["seats"])]
        self.agents: list[str] = []
        self.observation_spaces = {agent: make_space(game["observations"]) for agent in self.possible_agents}
        self.action_spaces = {agent: make_space(game["actions"]) for agent in self.possible_agents}
        self._dice = random.Random()

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """A copy is a new environment with the same settings, which is how vector wrappers make theirs."""
        return type(self), tuple(self._settings.values())

    def _connect(self) -> Any:
        self._link = Link()
        try:
            return self._link.call("describe", **self._settings)
        except ValueError:
            self._link.close()
            raise

    def _by_agent(self, values: list[Any]) -> ByAgent:
        return dict(zip(self.possible_agents, values, strict=True))

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Each agent's info is the one with which its `Bot` would be made."""
        if seed is None:
            seed = self._dice.getrandbits(31)
        else:
            self._dice.seed(seed := operator.index(seed))
        if not self._link.open:
            self._connect()
        state = self._link.call("reset", seed=seed)
        self.agents, self._earned = self.possible_agents[:], self._worth(state["scores"])
        return self._by_agent(state["observations"]), self._by_agent(state["infos"])

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """An agent that is left out does nothing. Its reward is the change in its lead, or in its team's score."""
        if not self.agents or not self._link.open:
            raise RuntimeError("no match is in progress: call reset first.")
        if strangers := [agent for agent in actions if agent not in self.agents]:
            raise ValueError(f"unknown agent {strangers[0]!r}. Choose from: {', '.join(self.agents)}.")
        state = self._link.call("step", actions=[actions.get(agent, {}) for agent in self.agents])
        before, self._earned = self._earned, self._worth(state["scores"])
        rewards = [float(new - old) for old, new in zip(before, self._earned, strict=True)]
        agents = self.agents
        if state["over"]:
            self.agents = []
        at_time_limit = state["over"] and state["timed_out"]
        return (
            self._by_agent(state["observations"]),
            self._by_agent(rewards),
            dict.fromkeys(agents, state["over"] and not at_time_limit),
            dict.fromkeys(agents, at_time_limit),
            {agent: {} for agent in agents},
        )

    def close(self) -> None:
        self.agents = []
        self._link.close()
