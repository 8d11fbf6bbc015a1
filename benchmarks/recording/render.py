"""What recording costs: against its floor, against MoviePy, on two workers, and in memory.

`ratio` is the CPU to play, replay and encode a 20 s match, over that of `floor.py`, in whichever encoding does worse.
Both sides pay for starting Python and importing libraries.
"""

import sys
import tempfile
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

import cv2
import numpy as np

from benchmarks.harness.needs import YARDSTICK_PYTHON
from benchmarks.recording import memory, workers
from benchmarks.recording.likeness import likeness
from benchmarks.recording.measuring import MATCHES, SECONDS, cpu, prepare, yardstick
from humanness.arena.duel import rules
from renderer import jobs
from renderer.video.compose import LABEL_HEIGHT
from renderer.video.settings import Encoding, x264_options

ROUNDS: dict[Encoding, int] = {"quick": 2, "small": 1}
MOVIEPY_PRESETS = ("medium", "ultrafast")  # its default, and its fastest
_SAME_SSIM, _SSIM_A_CRF, _FIRST_CRF, _TRIES = 0.001, 0.008, 26.0, 6


def run() -> dict[str, Any]:
    floors = {encoding: against_floor(encoding) for encoding in ROUNDS}
    return {
        "moviepy": against_moviepy(YARDSTICK_PYTHON, floors["small"]["product_cpu_seconds"]),
        "memory": memory.run(),
        "workers": workers.run(),
        "floors": floors,
        "ratio": max(floor["ratio"] for floor in floors.values()),
    }


def _matches(rounds: int) -> list[jobs.MatchSpec]:
    return [
        jobs.MatchSpec(rules.ID, bots, seed, SECONDS, arena)
        for seed, (arena, bots) in enumerate(MATCHES * rounds)
    ]


def against_floor(encoding: Encoding) -> dict[str, Any]:
    """Each match is recorded just before its yardstick runs, since a shared machine's speed drifts."""
    products, floors, sizes = [], [], []
    for match in _matches(ROUNDS[encoding]):
        clip = jobs.ClipSpec((0, 1), SECONDS, encoding=encoding)
        ours, (replay, video) = cpu(partial(jobs.play_and_draw, match, clip))
        with tempfile.TemporaryDirectory(prefix="humanness-") as name:
            prepare(replay, folder := Path(name), x264=x264_options(encoding))
            bare = yardstick(folder, "floor", "play", "draw")
            bare_size = (folder / "clip.mp4").stat().st_size
        print(
            f"{replay.map}: ours {ours:.2f} s, {len(video.mp4):,} bytes; bare {bare:.2f} s, {bare_size:,} bytes",
            file=sys.stderr,
        )
        products.append(ours)
        floors.append(bare)
        sizes.append(len(video.mp4))
    product = mean(products)
    return {
        "matches": len(sizes),
        "product_cpu_seconds": round(product, 2),
        "yardstick_cpu_seconds": round(mean(floors), 2),
        "largest_clip_bytes": max(sizes),
        "ratio": round(product / mean(floors), 3),
    }


def _result(folder: Path, seconds: float) -> dict[str, float]:
    frames = np.memmap(folder / "frames.rgb", np.uint8, "r").reshape(
        -1, *np.load(folder / "backdrop.npy").shape
    )
    clip = folder / "clip.mp4"
    ssim = likeness(clip, lambda number: cv2.cvtColor(frames[number], cv2.COLOR_RGB2YUV_I420), LABEL_HEIGHT)
    return {"cpu_seconds": round(seconds, 2), "bytes": clip.stat().st_size, "ssim": round(ssim, 4)}


def _moviepy_at(ssim: float, preset: str, folder: Path, python: Path) -> dict[str, float]:
    """Its CRF is moved until it gives that SSIM. Only the last try counts."""
    crf = _FIRST_CRF
    for _ in range(_TRIES):
        seconds = yardstick(folder, "moviepy_yardstick", rules.TICK_RATE, preset, crf, python=python)
        result = _result(folder, seconds) | {"crf": crf}
        print(f"MoviePy, {preset}: {result}", file=sys.stderr)
        if abs(result["ssim"] - ssim) <= _SAME_SSIM:
            return result
        crf = round(crf + (result["ssim"] - ssim) / _SSIM_A_CRF, 2)
    sys.exit(f"MoviePy did not reach an SSIM of {ssim} in {_TRIES} tries.")


def against_moviepy(python: Path, job: float) -> dict[str, Any]:
    """Each encoder starts Python, reads the same RGB frames from a file, and writes an MP4.

    The frames are 20 s, a third from each arena. `job` is the CPU of our whole job with the `small` encoding.
    """
    cv2.setNumThreads(1)
    thirds = pairwise(SECONDS * rules.TICK_RATE * part // len(MATCHES) for part in range(len(MATCHES) + 1))
    ours = {}
    with tempfile.TemporaryDirectory(prefix="humanness-") as name:
        for match, third in zip(_matches(1), thirds, strict=True):
            prepare(replay := jobs.play(match), folder := Path(name), ticks=range(*third))
            yardstick(folder, "floor", "dump")
        for encoding in ROUNDS:
            prepare(replay, folder, x264=x264_options(encoding))
            ours[encoding] = _result(folder, yardstick(folder, "floor", "encode"))
        theirs = {
            preset: _moviepy_at(ours["small"]["ssim"], preset, folder, python) for preset in MOVIEPY_PRESETS
        }
    encoding_seconds = ours["small"]["cpu_seconds"]
    for result in theirs.values():
        result["encoding_ratio"] = round(encoding_seconds / result["cpu_seconds"], 3)
        # The same playing and replaying, with the other encoder.
        result["job_ratio"] = round(job / (job - encoding_seconds + result["cpu_seconds"]), 3)
        result["bytes_ratio"] = round(ours["small"]["bytes"] / result["bytes"], 3)
    return {"ours": ours, "theirs": theirs}
