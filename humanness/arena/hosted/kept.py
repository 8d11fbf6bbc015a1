"""The pictures of a match that cannot be played again, as H.264 inside its replay."""

import base64
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import av
import numpy as np

from humanness.arena.contract import Frame, Size
from humanness.arena.errors import ReplayError

MAX_BYTES = 120 * 10**6  # in base 64, and with the actions, this stays under a replay's limit
MAX_KILOBITS = 8000


class Keeper:
    """Finer than any clip, since clips are encoded from it. Only a match of over two minutes may have to be coarser."""

    def __init__(self, size: Size, rate: int, ticks: int) -> None:
        codec: Any = av.CodecContext.create("libx264", "w")
        codec.width, codec.height = size
        codec.pix_fmt, codec.framerate, codec.time_base = "yuv420p", Fraction(rate), Fraction(1, rate)
        limit = f"{min(MAX_KILOBITS, MAX_BYTES * 8 * rate // (1000 * (ticks + rate)))}k"
        codec.options = {
            "preset": "ultrafast",
            "crf": "16",
            "maxrate": limit,
            "bufsize": limit,
            "threads": "1",
        }
        self._codec, self._count = codec, 0
        self._packets: list[bytes] = []

    def add(self, picture: Frame) -> None:
        import cv2

        planes: Any = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)
        frame = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
        frame.pts, self._count = self._count, self._count + 1
        self._packets += map(bytes, self._codec.encode(frame))

    def finish(self) -> str:
        self._packets += map(bytes, self._codec.encode(None))
        return base64.b64encode(b"".join(self._packets)).decode()


def kept_pictures(text: str, wanted: set[int], alive: Callable[[], None]) -> Iterator[Frame]:
    """Those after the `wanted` numbers of ticks, in order."""
    import cv2

    codec: Any = av.CodecContext.create("h264", "r")
    codec.thread_count, count = 1, 0
    try:
        for packet in [*codec.parse(base64.b64decode(text)), *codec.parse(), None]:
            alive()
            for frame in codec.decode(packet):
                if (count := count + 1) in wanted:
                    yield np.asarray(cv2.cvtColor(frame.to_ndarray(), cv2.COLOR_YUV2RGB_I420), np.uint8)
    except (av.FFmpegError, ValueError) as error:
        raise ReplayError(f"the replay's pictures are damaged: {error}") from error
    if count < max(wanted, default=0):
        raise ReplayError("the replay's pictures end before its match does")
