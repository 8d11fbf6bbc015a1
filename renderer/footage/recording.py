"""A source file's pictures, and the time of each. This runs in the decoder's process only."""

import os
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
from renderer.footage.structure import Ending, extent_of

Timed = tuple[float, av.VideoFrame]  # seconds since the first picture

# Playlists and concat scripts name other files, and FFmpeg knows them by their content. So only three demuxers
# are allowed, and no protocol at all.
_OPTIONS = {"format_whitelist": "mov,matroska,avi", "protocol_whitelist": "none"}
# A title need not be UTF-8. PyAV 18 has to be told so, and 19, which allows it, no longer has the option.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
_CUT_SHORT = "the file is truncated. Copy it again, or check that the recording was finished."
_DAMAGED = "the video is damaged: its pictures cannot be decoded."
_NOT_VIDEO = "this is not an MP4, MOV, MKV, WebM or AVI video."
_REORDERED = 32  # packets at the end among which the last picture lies
_ROUNDING = 0.002  # Matroska keeps times in whole milliseconds
_UNSPECIFIED, _BT601 = 2, 5  # matrices, in H.273


class _Start:
    """A file's first bytes, as if they were all of it."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._size = file, size

    def read(self, count: int) -> bytes:
        return self._file.read(max(0, min(count, self._size - self._file.tell())))

    def seek(self, place: int, whence: int = os.SEEK_SET) -> int:
        return (
            self._file.seek(self._size + place) if whence == os.SEEK_END else self._file.seek(place, whence)
        )

    def tell(self) -> int:
        return self._file.tell()


def _check_size(width: int, height: int) -> None:
    if width * height > limits.MAX_PIXELS:
        across, down = limits.LARGEST_PICTURE
        raise Unusable(
            f"its picture is {width} × {height}. The limit is as many pixels as {across} × {down}."
        )


def _as_in_avi(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """AVI stores neither when a picture is shown nor its colours, and its writers use BT.601 at any size.

    A picture takes the time of the packet that brought it out of the decoder. The last few come without one.
    """
    last, step = None, 1
    for frame in frames:
        if frame.dts is not None and last is not None:
            step = max(1, frame.dts - last)
        frame.pts = last = frame.dts if frame.dts is not None or last is None else last + step
        if frame.colorspace == _UNSPECIFIED:
            frame.colorspace = _BT601
        yield frame


class Recording:
    def __init__(self, file: BinaryIO) -> None:
        ending, size = extent_of(file)
        if ending is Ending.TRUNCATED:
            raise Unusable(_CUT_SHORT)
        self._file: Any = _Start(file, size)
        self.is_unfinished = ending is Ending.UNFINISHED
        with self._opened() as (container, stream):
            if not self.is_unfinished and any(
                entry.pos + entry.size > size for entry in stream.index_entries
            ):
                raise Unusable(_CUT_SHORT)
            self._is_avi = container.format.name == "avi"
            opening = list(islice(self._frames(container, stream), 2))
            if len(opening) < 2 and self.is_unfinished:
                raise Unusable(_CUT_SHORT)
            if not opening:
                raise Unusable(_DAMAGED)
            if len(opening) == 1:
                raise Unusable("this is a still picture, not a video.")
            self.first = opening[0]
            self._origin = self.first.pts or 0
            self._first_packet = (stream.start_time or 0) if self._is_avi else self._origin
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
            raise Unusable(_CUT_SHORT if self.is_unfinished else _NOT_VIDEO) from None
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

    def _packets(self, container: InputContainer, stream: VideoStream) -> Iterator[av.Packet]:
        """Of an unfinished recording, those before the break."""
        with suppress(*((av.InvalidDataError, av.EOFError) if self.is_unfinished else ())):
            for packet in container.demux(stream):
                if packet.is_corrupt and self.is_unfinished:
                    return
                if packet.size:  # an empty one would tell the decoder that the video has ended
                    yield packet

    def _frames(self, container: InputContainer, stream: VideoStream) -> Iterator[av.VideoFrame]:
        packets = chain(self._packets(container, stream), [None])
        frames = chain.from_iterable(map(stream.codec_context.decode, packets))
        return _as_in_avi(frames) if self._is_avi else frames

    def _length(self) -> float:
        """From the last packets. A header's duration may be absent, or be that of the sound."""
        for place in (2 * limits.MAX_HOURS * 3600, 0):
            with self._opened() as (container, stream):
                self._seek(container, stream, place)
                packets = (packet for packet in self._packets(container, stream) if not packet.is_discard)
                times = ((p.dts if self._is_avi else p.pts, p.duration) for p in packets)
                tail = deque(((time, duration) for time, duration in times if time is not None), _REORDERED)
            if len(tail) > 1 or (tail and tail[0][1]):
                last, duration = max(tail, key=lambda packet: packet[0])
                usual = (last - min(pts for pts, _ in tail)) / max(1, len(tail) - 1)
                end = last + (duration if duration and duration > 1 else usual or 1)
                return (end - self._first_packet) * self._tick
        raise Unusable(_DAMAGED)

    def _seek(self, container: InputContainer, stream: VideoStream, seconds: float) -> None:
        if seconds > 0:
            with suppress(av.FFmpegError):  # then it is read from where it stands
                container.seek(self._first_packet + int(seconds / self._tick), stream=stream)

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
        for frame in self._frames(container, stream):
            _check_size(frame.width, frame.height)
            if frame.is_corrupt:
                raise Unusable(_DAMAGED)
            if frame.pts is not None:
                yield (frame.pts - self._origin) * self._tick, frame
