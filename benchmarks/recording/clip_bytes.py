"""The bytes of a study's clips, over those of the `quick` encoding, which is release 0.1.0's.

Both encode the same frames. `ratio` is the worst case's, and it counts only while `least_ssim_gain` is not below 0.
`python -m benchmarks clip_bytes [WORD]` runs the cases whose names hold the word.
"""

import pickle
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from benchmarks.recording.likeness import likeness
from benchmarks.recording.measuring import SECONDS, yardstick
from humanness.arena.games import get_game
from renderer import jobs
from renderer.footage.decoder import Decoder
from renderer.footage.shape import Shape
from renderer.video.compose import label_height
from renderer.video.encode import write_mp4
from renderer.video.settings import Encoding, x264_options

IMPORTED = Shape(960, 540, 30, SECONDS)  # a study's default
_RECORDER = {"preset": "ultrafast", "crf": "18", "threads": "1"}  # what makes the source of an import


class Case(NamedTuple):
    game: str
    bots: tuple[str, str]
    map: str
    clip: dict[str, Any] = {}
    imported: bool = False  # whether the frames pass through a video file and the import's decoder


_BARE = {"seats": (0,), "labelled": False}
_FILMED = _BARE | {"view_width": 1024}
CASES = {
    "duel": Case("duel-v1", ("casual", "scripted"), "courtyard"),
    "duel, chase": Case("duel-v1", ("scripted", "control"), "cloister", {"view": "chase"}),
    "duel, one view": Case("duel-v1", ("casual", "control"), "foundry", {"seats": (0,)}),
    "bases": Case("bases-v1", ("scripted", "genetic"), "lakes"),
    "kitchen": Case("kitchen-v1", ("planner", "clone"), "cramped-room", _BARE),
    "planets": Case("planets-v1", ("rules-advanced", "fuzzy-advanced"), "honeycomb"),
    "towers": Case("towers-v1", ("hrl-2", "hrl-3"), "ridge"),
    "imported shooter": Case("duel-v1", ("casual", "scripted"), "cloister", _FILMED, imported=True),
    "imported board game": Case("towers-v1", ("baseline", "hrl-3"), "ridge", _FILMED, imported=True),
}


def _size(frames: Any) -> tuple[int, int]:
    return frames.shape[2], frames.shape[1] * 2 // 3


def _frames(case: Case, folder: Path) -> tuple[Any, int]:
    """As they reach the encoder, and how many there are to a second."""
    game = get_game(case.game)
    replay = jobs.play(jobs.MatchSpec(game.id, case.bots, 1, game.seconds, case.map))
    (folder / "plan").write_bytes(pickle.dumps((replay, {"seats": (0, 1), "seconds": SECONDS} | case.clip)))
    yardstick(folder, "filming")
    frames = np.load(folder / "frames.npy", "c")
    if not case.imported:
        return frames, game.frame_rate
    write_mp4(source := folder / "source.mp4", frames, _size(frames), game.frame_rate, _RECORDER)
    with source.open("rb") as file, closing(Decoder(file, 0, IMPORTED, lambda: None)) as decoder:
        return np.array(list(decoder.frames())), IMPORTED.rate


def _encoded(frames: Any, rate: int, top: int, encoding: Encoding, clip: Path) -> dict[str, float]:
    began = time.process_time()
    write_mp4(clip, frames, _size(frames), rate, x264_options(encoding))
    return {
        "cpu_seconds": round(time.process_time() - began, 1),
        "bytes": clip.stat().st_size,
        "ssim": round(likeness(clip, frames.__getitem__, top), 4),
    }


def _compared(name: str, case: Case) -> dict[str, Any]:
    top = label_height(get_game(case.game).clip_size[0]) * case.clip.get("labelled", True)
    with tempfile.TemporaryDirectory(prefix="humanness-") as folder:
        frames, rate = _frames(case, Path(folder))
        quick = _encoded(frames, rate, top, "quick", Path(folder, "quick.mp4"))
        small = _encoded(frames, rate, top, "small", Path(folder, "small.mp4"))
    row = {"quick": quick, "small": small, "ratio": round(small["bytes"] / quick["bytes"], 3)}
    print(f"{name}: {row}", file=sys.stderr)
    return row


def run(word: str = "") -> dict[str, Any]:
    cv2.setNumThreads(1)
    rows = {name: _compared(name, case) for name, case in CASES.items() if word in name}
    if not rows:
        sys.exit(f"No case is named so. They are: {'; '.join(CASES)}.")
    return {
        "cases": rows,
        "least_ssim_gain": round(
            min(row["small"]["ssim"] - row["quick"]["ssim"] for row in rows.values()), 4
        ),
        "ratio": max(row["ratio"] for row in rows.values()),
    }
