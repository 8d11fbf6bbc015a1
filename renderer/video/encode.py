"""H.264 in MP4, as every browser plays it."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.stream import VideoStream
from numpy.typing import NDArray

# The rate limit and its buffer hold 20 s to (20 + 1) × 1450 kbit = 3.8 MB. One thread keeps the bytes
# repeatable, and leaves the other cores to other workers. The fastest preset gets back the three tools that
# give the most picture for their time: see `benchmarks/recording/quality.py`.
X264 = {
    "preset": "ultrafast",
    "x264-params": "cabac=1:no-deblock=0:aq-mode=1",
    "crf": "28",
    "maxrate": "1450k",
    "bufsize": "1450k",
    "threads": "1",
    "g": "70",
}
# `bitexact` leaves out the name and version of the software; nothing else is written but the picture.
MP4 = {"movflags": "+faststart", "fflags": "+bitexact"}
_BT601 = 6  # what the conversion to YUV uses. Unmarked, a browser guesses from the picture's size.


def write_mp4(
    path: Path,
    frames: Iterable[NDArray[np.uint8]],
    size: tuple[int, int],
    rate: int | Fraction,
    x264: Mapping[str, str] = X264,
) -> None:
    """`frames` are planar YUV 4:2:0, each an array of 1.5 × height rows. None is read after the next is taken."""
    with av.open(str(path), "w", format="mp4", options=MP4) as container:
        stream = container.add_stream("libx264", rate=rate, options=dict(x264))
        assert isinstance(stream, VideoStream)
        codec = stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt, codec.colorspace = "yuv420p", _BT601
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_numpy_buffer(frame, format="yuv420p")))
        container.mux(stream.encode(None))
