"""The floor for a game folder: one process that steps, renders and encodes an environment at the product's settings.

Its clip is as large as the product's, with a blank strip for the label. It has no bots, observations, checks, replay
or supervision. `python -I hosted_floor.py` reads `plan`.
"""

import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from renderer.video.encode import write_mp4


def frames(plan: dict[str, Any]) -> Iterator[Any]:
    import gymnasium

    env: Any = gymnasium.make(
        plan["env"], render_mode="rgb_array", disable_env_checker=True, **plan["options"]
    )
    seeds, total = iter(plan["seeds"]), 0.0
    (width, height), top = plan["size"], plan["top"]
    frame, converted = (np.zeros((rows * 3 // 2, width), np.uint8) for rows in (top + height, height))
    colours = frame[top + height :].reshape(2, -1, width // 2)[:, top // 2 :]
    env.reset(seed=next(seeds))
    for action in plan["actions"]:
        _, reward, ended, cut, _ = env.step(
            np.array(action, np.float32) if isinstance(action, list) else action
        )
        total += reward
        picture = env.render()
        if not picture.flags.c_contiguous:  # as the product copies it, which is faster than OpenCV's way
            picture, drawn = np.empty(picture.shape, np.uint8), picture
            for colour in range(3):
                picture[..., colour] = drawn[..., colour]
        if picture.shape[1::-1] != plan["size"]:
            picture = cv2.resize(picture, plan["size"], interpolation=cv2.INTER_NEAREST)
        cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420, converted)
        frame[top : top + height], colours[:] = converted[:height], converted[height:].reshape(colours.shape)
        yield frame
        if ended or cut:
            env.reset(seed=next(seeds))
    if abs(total - plan["score"]) > 0.01:
        sys.exit("the bare loop played a different match")


if __name__ == "__main__":
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    cv2.setNumThreads(1)
    plan = pickle.loads(Path("plan").read_bytes())
    sys.path += plan["imports"]  # whatever packages the folder's interpreter has and ours lacks
    size = plan["size"][0], plan["size"][1] + plan["top"]
    write_mp4(Path("clip.mp4"), frames(plan), size, plan["rate"], plan["x264"])
