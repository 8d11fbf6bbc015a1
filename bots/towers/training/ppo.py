"""One layer under sb3-contrib's MaskablePPO.

The library computes the advantages and makes the updates. The games are played outside it, since five units
act in each and an environment of the library's holds one.
"""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from torch import nn

from bots.towers.features import MOST_OPTIONS, WIDTHS
from bots.towers.network import RELUCTANCE
from bots.towers.training.games import DISCOUNTS, Step

HIDDEN = 32
LEARNING_RATE = 1e-3
BATCH = 256


def _hidden(inputs: int) -> list[Any]:
    return [nn.Linear(inputs, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, HIDDEN), nn.Tanh()]


class _Scorer(nn.Module):
    """An option is its features, then 1 if it exists, then 1 if it is the goal that is held."""

    def __init__(self, options: int, width: int) -> None:
        super().__init__()
        self._shape = (-1, options, width)
        self.latent_dim_pi, self.latent_dim_vf = options, HIDDEN
        self.actor = nn.Sequential(*_hidden(width - 2), nn.Linear(HIDDEN, 1, bias=False))
        self.critic = nn.Sequential(*_hidden(options * width))

    def forward(self, seen: Any) -> tuple[Any, Any]:
        return self.forward_actor(seen), self.forward_critic(seen)

    def forward_actor(self, seen: Any) -> Any:
        rows = seen.view(self._shape)
        return self.actor(rows[..., :-2]).squeeze(-1) + RELUCTANCE * rows[..., -1]

    def forward_critic(self, seen: Any) -> Any:
        return self.critic(seen)


class _Policy(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = _Scorer(*self.observation_space.shape)

    def _build(self, lr_schedule: Any) -> None:
        super()._build(lr_schedule)
        self.action_net = nn.Identity()  # the scores are the logits already
        nn.init.zeros_(self.mlp_extractor.actor[-1].weight)
        self.optimizer = self.optimizer_class(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)


class _Spaces(gymnasium.Env):
    def __init__(self, layer: str) -> None:
        self.observation_space = gymnasium.spaces.Box(-10, 10, (MOST_OPTIONS[layer], WIDTHS[layer] + 2))
        self.action_space = gymnasium.spaces.Discrete(MOST_OPTIONS[layer])


class Learner:
    def __init__(self, layer: str, seed: int) -> None:
        torch.set_num_threads(1)
        self._layer = layer
        self._model = MaskablePPO(
            _Policy,
            _Spaces(layer),
            learning_rate=LEARNING_RATE,
            batch_size=BATCH,
            n_epochs=4,
            gamma=DISCOUNTS[layer],
            gae_lambda=0.9,
            ent_coef=0.01,
            seed=seed % 2**32,
            device="cpu",
        )
        self._model.set_logger(Logger(None, []))
        self._policy = self._model.policy

    def weights(self) -> dict[str, NDArray[np.float32]]:
        learnt = self._policy.mlp_extractor.actor.state_dict()
        return {f"{self._layer}.{name}": values.numpy().copy() for name, values in learnt.items()}

    def state(self) -> dict[str, Any]:
        return self._model.get_parameters()

    def restore(self, state: dict[str, Any]) -> None:
        self._model.set_parameters(state)

    def learn(self, episodes: Sequence[Sequence[Step]], seed: int) -> None:
        model, steps = self._model, [step for episode in episodes for step in episode]
        if len(steps) % BATCH == 1:  # the library would divide by the spread of a last batch of one
            steps.pop()
        if not steps:
            return
        buffer = model.rollout_buffer = MaskableRolloutBuffer(
            len(steps), model.observation_space, model.action_space, "cpu", model.gae_lambda, model.gamma
        )
        seen = buffer.observations[:, 0] = self.encode(steps)
        buffer.action_masks[:, 0] = seen[..., -2]
        buffer.actions[:, 0, 0] = [step.chosen for step in steps]
        buffer.rewards[:, 0] = [step.reward for step in steps]
        buffer.episode_starts[np.cumsum([0, *map(len, episodes[:-1])]).clip(max=len(steps) - 1)] = 1
        with torch.no_grad():
            values, log_odds, _ = self._policy.evaluate_actions(
                torch.as_tensor(seen), torch.as_tensor(buffer.actions.ravel()), seen[..., -2]
            )
        buffer.values[:], buffer.log_probs[:, 0], buffer.full = values.numpy(), log_odds.numpy(), True
        buffer.compute_returns_and_advantage(torch.zeros(1), np.ones(1))
        model.set_random_seed(seed % 2**32)
        model.train()

    def encode(self, steps: Sequence[Step]) -> NDArray[np.float32]:
        seen = np.zeros((len(steps), *self._model.observation_space.shape), np.float32)
        for options, step in zip(seen, steps, strict=True):
            options[: len(step.rows), :-2] = step.rows
            options[: len(step.rows), -2] = 1
            if step.held is not None:
                options[step.held, -1] = 1
        return seen
