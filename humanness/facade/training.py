"""`humanness.parallel_env`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pettingzoo import ParallelEnv


def parallel_env(game_id: str, *, seconds: float | None = None, pixels: bool = False) -> "ParallelEnv":
    """A PettingZoo parallel environment whose observations and actions are those of `Bot.act`.

    A match lasts `seconds` of game time, or as long as in a study. One step is one tick, so 20 seconds of
    `duel-v1`, at 35 ticks a second, take 700 steps. With `pixels`, each observation also holds the player's screen.
    """
    try:
        from humanness.rl.environment import Environment
    except ModuleNotFoundError as error:
        if error.name not in ("gymnasium", "pettingzoo"):
            raise
        raise ModuleNotFoundError(
            "parallel_env needs PettingZoo. In Humanness's folder: pip install '.[train]'"
        ) from error
    return Environment(game_id, seconds, pixels)
