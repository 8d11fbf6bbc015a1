"""From an observation to the network's input, and from its output to an action.

`fit.py` and `bot.py` both import this, so the bot sees in a match exactly what the network saw in training.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

RAYS = np.array([-40, 0, 40])  # degrees from straight ahead, right positive
REACH = 300  # how far the rays look
TURN = 15  # degrees a tick, for an output of 1


def room(observation: dict[str, Any], walls: NDArray[np.float64]) -> NDArray[np.float64]:
    """The distance to a wall along each ray, from 0 to 1."""
    headings = np.radians(observation["angle"] - RAYS)[:, None]
    dx, dy = np.cos(headings), np.sin(headings)
    ox, oy = (walls[:, :2] - (observation["x"], observation["y"])).T
    ex, ey = (walls[:, 2:] - walls[:, :2]).T
    with np.errstate(divide="ignore", invalid="ignore"):
        along_ray = (ox * ey - oy * ex) / (dx * ey - dy * ex)
        along_wall = (ox * dy - oy * dx) / (dx * ey - dy * ex)
    hit = (along_ray > 0) & (along_wall >= 0) & (along_wall <= 1)
    return np.where(hit, along_ray, REACH).min(axis=1).clip(0, REACH) / REACH


def features(observation: dict[str, Any], walls: NDArray[np.float64]) -> NDArray[np.float32]:
    seen = [thing for thing in observation["visible"] if thing["kind"] == "opponent"]
    opponent = (1, seen[0]["bearing"] / 30, seen[0]["distance"] / 600) if seen else (0, 0, 0)
    return np.array([*opponent, *room(observation, walls)], np.float32)


def action(outputs: NDArray[np.float32]) -> dict[str, Any]:
    forward, strafe, turn, fire = outputs
    return {"forward": forward, "strafe": strafe, "turn": turn * TURN, "fire": fire > 0.5}
