"""One person's pictures during live play: encoded one by one, and left out when the client falls behind."""

import statistics
import struct
import threading
from collections import deque
from fractions import Fraction

import av
import cv2
from av.video.codeccontext import VideoCodecContext

from humanness.arena.contract import Frame

# Before each picture: its number, the tick, the degrees of pointer movement that it shows, and whether it
# decodes alone.
HEADER = struct.Struct("<IId?")
# Baseline profile without look-ahead, so that a frame in is a frame out. TCP loses nothing, so one key frame
# a connection is enough.
X264 = {
    "preset": "ultrafast",
    "tune": "zerolatency",
    "profile": "baseline",
    "crf": "26",
    "maxrate": "1700k",
    "bufsize": "200k",
    "threads": "1",
    "x264-params": "keyint=infinite:scenecut=0:deblock=0,0:colormatrix=smpte170m",
}
JPEG_QUALITY = 55
MAX_QUEUEING = 0.12  # seconds by which a frame may be overdue before later ones are left out
MAX_ROUND_TRIP = 0.5  # the most that is put down to distance, and not to a queue


class _H264:
    def __init__(self, size: tuple[int, int], rate: int) -> None:
        codec = av.CodecContext.create("libx264", "w")
        assert isinstance(codec, VideoCodecContext)
        codec.width, codec.height = size
        codec.pix_fmt, codec.framerate, codec.time_base = "yuv420p", Fraction(rate), Fraction(1, rate)
        codec.options = dict(X264)
        codec.open()
        self._codec = codec
        self._count = 0

    def encode(self, picture: Frame) -> tuple[bytes, bool]:
        planes = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)
        frame = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")  # type: ignore[arg-type]
        frame.pts, self._count = self._count, self._count + 1
        packets = self._codec.encode(frame)
        return b"".join(map(bytes, packets)), packets[0].is_keyframe


class _Jpeg:
    def __init__(self, size: tuple[int, int], rate: int) -> None:
        pass

    def encode(self, picture: Frame) -> tuple[bytes, bool]:
        options = (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY)
        return cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), options)[1].tobytes(), True


CODECS: dict[str, type[_H264] | type[_Jpeg]] = {"h264": _H264, "jpeg": _Jpeg}


class Stream:
    """A picture is left out before it is encoded, so the client can always decode the next one that it gets."""

    def __init__(self, size: tuple[int, int], rate: int) -> None:
        self._size, self._rate = size, rate
        self._encoder: _H264 | _Jpeg | None = None
        self._lock = threading.Lock()  # confirmations arrive on another thread
        self._unconfirmed: deque[tuple[int, float]] = deque()
        self._round_trips: list[float] = []
        self._offered = self._sent = 0

    def connect(self, codec: str) -> None:
        encoder = CODECS[codec](self._size, self._rate)
        with self._lock:
            self._encoder = encoder
            self._unconfirmed.clear()

    def disconnect(self) -> None:
        self._encoder = None

    def confirm(self, number: int, now: float) -> None:
        with self._lock:
            while self._unconfirmed and self._unconfirmed[0][0] <= number:
                sent, when = self._unconfirmed.popleft()
                if sent == number:
                    self._round_trips.append(now - when)

    def offer(self, picture: Frame, tick: int, looked: float, now: float) -> bytes | None:
        """The message to send, or None if the client is away or behind."""
        self._offered += 1
        with self._lock:
            # The quickest of the last few seconds' round trips is the one with no queue in it.
            distance = min([*self._round_trips[-4 * self._rate :], MAX_ROUND_TRIP])
            behind = self._unconfirmed and now - self._unconfirmed[0][1] > distance + MAX_QUEUEING
            if behind or not (encoder := self._encoder):
                return None
            self._sent += 1
            self._unconfirmed.append((self._sent, now))
        content, is_key = encoder.encode(picture)
        return HEADER.pack(self._sent, tick, looked, is_key) + content

    @property
    def latency_ms(self) -> int | None:
        """The median time from drawing a frame here to hearing that the browser has drawn it."""
        return round(1000 * statistics.median(self._round_trips)) if self._round_trips else None

    @property
    def dropped(self) -> float:
        return 1 - self._sent / self._offered if self._offered else 0.0
