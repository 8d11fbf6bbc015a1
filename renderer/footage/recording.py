"""A source file's pictures, and the time of each. This runs in the decoder's process only."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, BinaryIO

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from renderer.footage import limits
from renderer.footage.faults import Unusable
from renderer.footage.structure import is_cut_short

Timed = tuple[float, av.VideoFrame]  # seconds since the first picture

# Playlists and concat scripts name other files, and FFmpeg knows them by their content. So only two demuxers
# are allowed, and no protocol at all.
_OPTIONS = {"format_whitelist": "mov,matroska", "protocol_whitelist": "none"}
# A title need not be UTF-8. PyAV 18 has to be told so, and 19, which allows it, no longer has the option.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
_CUT_SHORT = "the file is truncated. Copy it again, or check that the recording was finished."
_DAMAGED = "the video is damaged: its pictures cannot be decoded."
_NOT_VIDEO = "this is not an MP4, MOV, MKV or WebM video."
_REORDERED = 32  # packets at the end among which the last picture lies
_ROUNDING = 0.002  # Matroska keeps times in whole milliseconds


def _check_size(width: int, height: int) -> None:
    if width * height > limits.MAX_PIXELS:
        across, down = limits.LARGEST_PICTURE
        raise Unusable(
            f"its picture is {width} × {height}. The limit is as many pixels as {across} × {down}."
        )


class Recording:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        if is_cut_short(file):
            raise Unusable(_CUT_SHORT)
        with self._opened() as (container, stream):
            if any(entry.pos + entry.size > (container.size or 0) for entry in stream.index_entries):
                raise Unusable(_CUT_SHORT)
            opening = list(islice(container.decode(stream), 2))
            if not opening:
                raise Unusable(_DAMAGED)
            if len(opening) == 1:
                raise Unusable("this is a still picture, not a video.")
            self.first = opening[0]
            self._origin = self.first.pts or 0
            self._tick = float(stream.time_base or 0)
            self.codec = stream.codec_context.codec.canonical_name
            self.pixel_aspect = float(stream.sample_aspect_ratio or 1)
        self.seconds = self._length()
        if self.seconds > limits.MAX_HOURS * 3600:
            raise Unusable(f"it lasts {self.seconds / 3600:.1f} hours. The limit is {limits.MAX_HOURS}.")

    @contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, VideoStream]]:
        self._file.seek(0)
        try:
            container = av.open(self._file, "r", container_options=_OPTIONS, **_ANY_TAGS)
        except (av.FFmpegError, OSError):
            raise Unusable(_NOT_VIDEO) from None
        with container:
            videos = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
            if not videos:
                raise Unusable("the file holds no video.")
            stream = max(videos, key=lambda video: bool(video.disposition & Disposition.default))
            if stream.codec_context is None:
                raise Unusable("its codec cannot be decoded. Save it as H.264, HEVC, VP9, AV1 or ProRes.")
            _check_size(stream.codec_context.width, stream.codec_context.height)
            stream.codec_context.thread_count = 1
            try:
                yield container, stream
            except MemoryError:
                raise
            except (av.FFmpegError, OSError):
                raise Unusable(_DAMAGED) from None

    def _length(self) -> float:
        """From the last packets. A header's duration may be absent, or be that of the sound."""
        for place in (2 * limits.MAX_HOURS * 3600, 0):
            with self._opened() as (container, stream):
                self._seek(container, stream, place)
                packets = (packet for packet in container.demux(stream) if not packet.is_discard)
                tail = deque(((p.pts, p.duration) for p in packets if p.pts is not None), _REORDERED)
            if len(tail) > 1 or (tail and tail[0][1]):
                last, duration = max(tail, key=lambda packet: packet[0])
                usual = (last - min(pts for pts, _ in tail)) / max(1, len(tail) - 1)
                return (
                    last + (duration if duration and duration > 1 else usual or 1) - self._origin
                ) * self._tick
        raise Unusable(_DAMAGED)

    def _seek(self, container: InputContainer, stream: VideoStream, seconds: float) -> None:
        if seconds > 0:
            with suppress(av.FFmpegError):  # then it is read from where it stands
                container.seek(self._origin + int(seconds / self._tick), stream=stream)

    def pictures(self, start: float) -> Iterator[Timed]:
        """From the one that is on screen at `start`."""
        # A seek goes by the order of decoding, so it can land just after the picture that is wanted.
        for place in sorted({start, max(0, start - 10), 0}, reverse=True):
            with self._opened() as (container, stream):
                self._seek(container, stream, place)
                decoded = self._decoded(container, stream)
                shown = next(decoded, None)
                if shown is None or shown[0] > start + _ROUNDING:
                    continue
                for timed in decoded:
                    if timed[0] > start + _ROUNDING:
                        decoded = chain([timed], decoded)
                        break
                    shown = timed
                yield shown
                yield from decoded
                return
        raise Unusable(_DAMAGED)

    def _decoded(self, container: InputContainer, stream: VideoStream) -> Iterator[Timed]:
        for frame in container.decode(stream):
            _check_size(frame.width, frame.height)
            if frame.is_corrupt:
                raise Unusable(_DAMAGED)
            if frame.pts is not None:
                yield (frame.pts - self._origin) * self._tick, frame
