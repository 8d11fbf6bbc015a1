"""H.264 in MP4, as every browser plays it."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.stream import VideoStream
from numpy.typing import NDArray

from renderer.video.settings import x264_options

QUICK = x264_options("quick")
# `bitexact` leaves out the name and version of the software; nothing else is written but the picture.
MP4 = {"movflags": "+faststart", "fflags": "+bitexact"}
_BT601 = 6  # what the conversion to YUV uses. Unmarked, a browser guesses from the picture's size.


def write_mp4(
    path: Path,
    frames: Iterable[NDArray[np.uint8]],
    size: tuple[int, int],
    rate: int | Fraction,
    x264: Mapping[str, str] = QUICK,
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
