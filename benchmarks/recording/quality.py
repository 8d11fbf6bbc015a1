"""`python -m benchmarks quality [FOLDER]`: picture quality, CPU and bytes by preset, frame rate and size.

Every row is the same 20 s, a third from each arena, and is held against the engine's own frames at the full size
and rate. So a smaller picture is enlarged first, and a lower rate shows its last frame until the next, as a
player would. With a FOLDER, the clips are kept there to be looked at.
"""

import math
import shutil
import sys
import tempfile
from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

import av
import cv2
import numpy as np

from benchmarks.recording.likeness import ssim
from benchmarks.recording.measuring import MATCHES, SECONDS, prepare, yardstick
from humanness.arena.duel import rules
from humanness.arena.replay import Replay
from renderer import jobs
from renderer.video.encode import QUICK

FULL = Fraction(rules.TICK_RATE)
_THIRDS = (0, 238, 476, SECONDS * rules.TICK_RATE)  # ticks on which every rate below has a frame
_COMPARED = range(0, _THIRDS[-1], 9)  # 9 shares no factor with any rate's cycle
_QUICK: dict[str, dict[str, str]] = {"`quick`": {}}
_PRESETS = {
    "`ultrafast`": {"x264-params": ""},
    "`ultrafast` + CABAC, deblocking": {"x264-params": "cabac=1:no-deblock=0"},
    **_QUICK,
    "`quick`, CRF 32": {"crf": "32"},
    "`superfast`, no B-frames": {"preset": "superfast", "x264-params": "bframes=0"},
    **{f"`{name}`": {"preset": name, "x264-params": ""} for name in ("superfast", "veryfast", "medium")},
}
# By a view's size and the frame rate: what each row changes in the `quick` encoding. The first is the reference.
SWEEP: dict[tuple[tuple[int, int], Fraction], Any] = {
    (rules.CLIP_SIZE, FULL): _PRESETS,
    (rules.CLIP_SIZE, Fraction(25)): _QUICK,
    (rules.CLIP_SIZE, FULL / 2): _QUICK,
    ((400, 225), FULL): _QUICK,
    ((320, 180), FULL): _QUICK,
}


def _reference(folder: Path) -> list[Any]:
    canvas = np.load(folder / "backdrop.npy")
    frames = np.memmap(folder / "frames.rgb", np.uint8, "r").reshape(-1, *canvas.shape)
    rows = slice(len(canvas) - rules.CLIP_SIZE[1], len(canvas))
    return [cv2.cvtColor(frames[tick], cv2.COLOR_RGB2YUV_I420)[rows] for tick in _COMPARED]


def _quality(clip: Path, height: int, ticks: Sequence[int], reference: Sequence[Any]) -> float:
    """Of the luma below the labels."""
    with av.open(str(clip)) as container:
        luma = [
            frame.to_ndarray()[frame.height - height : frame.height] for frame in container.decode(video=0)
        ]
    return mean(
        ssim(cv2.resize(luma[bisect_right(ticks, tick) - 1], true.shape[::-1]), true)
        for tick, true in zip(_COMPARED, reference, strict=True)
    )


def _draw(replays: Sequence[Replay], folder: Path, size: tuple[int, int], ticks: Sequence[int]) -> float:
    """Leave the frames in `folder`, and give the CPU to replay one whole match at that size and rate."""
    (folder / "frames.rgb").unlink(missing_ok=True)
    for replay, (start, stop) in zip(replays, pairwise(_THIRDS), strict=True):
        prepare(replay, folder, size=size, ticks=[tick for tick in ticks if start <= tick < stop])
        yardstick(folder, "floor", "dump")
    prepare(replays[0], folder, size=size, ticks=ticks)
    return yardstick(folder, "floor", "look")


def sweep(folder: Path, keep: Path | None) -> None:
    replays = [
        jobs.play(jobs.MatchSpec(rules.ID, bots, seed, SECONDS, arena))
        for seed, (arena, bots) in enumerate(MATCHES)
    ]
    reference: list[Any] = []
    clip = folder / "clip.mp4"
    print(
        "| Encoder | View | Frames/s | Replaying, CPU s | Encoding, CPU s | MB | SSIM |\n" + "|---" * 7 + "|"
    )
    for (size, rate), rows in SWEEP.items():
        ticks = [math.floor(frame * FULL / rate) for frame in range(int(SECONDS * rate))]
        replaying = _draw(replays, folder, size, ticks)
        reference = reference or _reference(folder)
        for number, (name, changes) in enumerate(rows.items(), 1):
            options = {key: value for key, value in (QUICK | changes).items() if value}
            prepare(replays[0], folder, size=size, rate=rate, x264=options)
            encoding = yardstick(folder, "floor", "encode")
            print(
                f"| {name} | {size[0]} × {size[1]} | {float(rate):g} | {replaying:.1f} | {encoding:.1f} "
                f"| {clip.stat().st_size / 1e6:.2f} | {_quality(clip, size[1], ticks, reference):.3f} |",
                flush=True,
            )
            if keep:
                shutil.copy(clip, keep / f"{size[0]}-{float(rate):g}-{number}.mp4")


if __name__ == "__main__":
    if kept := Path(sys.argv[1]) if sys.argv[1:] else None:
        kept.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory(prefix="humanness-") as scratch:
        sweep(Path(scratch), kept)
