"""The peak memory of a child and its engines, for a short and a long match and clip.

`python -m benchmarks memory [SECONDS...]` runs this part alone.
"""

import json
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import Any

import psutil

from benchmarks.recording.measuring import MATCHES, Result
from humanness.arena.duel import rules
from renderer import jobs
from renderer.video.settings import Encoding

LENGTHS = (20, 160)
_SAMPLE_EVERY = 0.02


def _held() -> int:
    """Resident bytes below this process, less libraries and other mapped files."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_info()
            total += memory.rss - memory.shared
    return total


def _peak(work: Callable[[], Result]) -> tuple[float, Result]:
    with ThreadPoolExecutor(1) as pool:
        running, peak = pool.submit(work), 0
        while wait([running], _SAMPLE_EVERY).not_done:
            peak = max(peak, _held())
        return round(peak / 1e6, 1), running.result()


def run(lengths: Sequence[int] = LENGTHS) -> list[dict[str, Any]]:
    """A match and its clip are two jobs, as on a site. The clip shows the whole match.

    The slow `small` encoding is tried on the first length alone.
    """
    arena, bots = MATCHES[0]
    rows = []
    cases: list[tuple[Encoding, int]] = [("small", lengths[0]), *(("quick", each) for each in lengths)]
    for encoding, seconds in cases:
        playing, replay = _peak(partial(jobs.play, jobs.MatchSpec(rules.ID, bots, 0, seconds, arena)))
        drawing, video = _peak(
            partial(jobs.draw, replay.to_bytes(), jobs.ClipSpec((0, 1), seconds, encoding=encoding))
        )
        mp4 = round(len(video.mp4) / 1e6, 1)
        rows.append(
            {
                "encoding": encoding,
                "seconds": seconds,
                "playing_mb": playing,
                "drawing_mb": drawing,
                "mp4_mb": mp4,
            }
        )
        print(f"{encoding}, {seconds} s: playing {playing} MB, drawing {drawing} MB", file=sys.stderr)
    return rows


if __name__ == "__main__":
    print(json.dumps(run([int(word) for word in sys.argv[1:]] or LENGTHS)))
