"""`humanness.parallel_env`: the games as PettingZoo environments, for reinforcement learning."""
