"""The usual way: `python -I moviepy_yardstick.py RATE PRESET CRF` hands `frames.rgb` to MoviePy.

It imports nothing of the project's, because it runs in another environment.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

if __name__ == "__main__":
    from moviepy import VideoClip

    rate, canvas, path = int(sys.argv[1]), np.load("backdrop.npy"), Path("frames.rgb")
    with path.open("rb") as file:

        def frame_at(seconds: float) -> Any:
            file.seek(round(seconds * rate) * canvas.nbytes)
            file.readinto(canvas.data)
            return canvas

        clip = VideoClip(frame_at, duration=path.stat().st_size // canvas.nbytes / rate)
        clip.write_videofile(
            "clip.mp4", fps=rate, preset=sys.argv[2], ffmpeg_params=["-crf", sys.argv[3]], logger=None
        )
