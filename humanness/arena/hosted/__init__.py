"""Games that others wrote: a Gymnasium or PettingZoo environment, described by a folder with `game.toml`."""
