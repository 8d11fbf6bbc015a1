"""One source picture as a clip's frame: upright, masked, cropped, scaled and letterboxed."""

import math
import struct
from dataclasses import dataclass

import av
import numpy as np
from av.sidedata.sidedata import Type
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter
from numpy.typing import NDArray

from renderer.footage.shape import Region, Shape

_BT709, _UNSPECIFIED = 1, 2  # in H.273, for matrix, primaries and transfer alike
_HDR_TRANSFERS = (16, 18)  # PQ and HLG
_BLACK = (16, 128, 128)
# The quicker conversions darken some pixel formats by a level or two, and not others.
_EXACT = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


@dataclass(frozen=True)
class Turn:
    """One of the eight ways to lay a picture down. The mirrors apply after the swap of axes."""

    swap: bool = False
    mirror_across: bool = False
    mirror_down: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame) -> "Turn":
        """A display matrix takes (x, y) to (ax + cy, bx + dy)."""
        if (matrix := frame.side_data.get(Type.DISPLAYMATRIX)) is None:
            return cls()
        a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def upright(self, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        pixels = pixels.swapaxes(0, 1) if self.swap else pixels
        return pixels[:: -1 if self.mirror_down else 1, :: -1 if self.mirror_across else 1]


def is_hdr(frame: av.VideoFrame) -> bool:
    return frame.color_trc in _HDR_TRANSFERS


def _covering(pixels: NDArray[np.uint8], region: Region) -> NDArray[np.uint8]:
    """Every pixel that the region touches."""

    def span(low: float, high: float, count: int) -> slice:
        first = min(count - 1, math.floor(round(low * count, 6)))
        return slice(first, max(first + 1, math.ceil(round(high * count, 6))))

    left, top, right, bottom = region
    return pixels[span(top, bottom, pixels.shape[0]), span(left, right, pixels.shape[1])]


class Painter:
    def __init__(self, shape: Shape, turn: Turn, pixel_aspect: float) -> None:
        self._shape, self._turn, self._pixel_aspect = shape, turn, pixel_aspect
        self._colours, self._scaler = VideoReformatter(), VideoReformatter()

    def display_size(self, frame: av.VideoFrame) -> tuple[int, int]:
        width = max(1, round(frame.width * self._pixel_aspect))
        return (frame.height, width) if self._turn.swap else (width, frame.height)

    def paint(self, frame: av.VideoFrame) -> bytes:
        """Planar YUV 4:2:0, in the BT.601 colours and limited range that `write_mp4` expects."""
        pixels = self._turn.upright(self._rgb(frame))
        if self._shape.masks:  # before scaling, which would smear what they hide past their edges
            pixels = pixels.copy()
            for mask in self._shape.masks:
                _covering(pixels, mask)[:] = 0
        kept = np.ascontiguousarray(_covering(pixels, self._shape.kept))
        width, height = self._shape.fitted(*self.display_size(frame))  # a recording can change size midway
        scaled = self._scaler.reformat(
            av.VideoFrame.from_numpy_buffer(kept, format="rgb24"),
            width,
            height,
            "yuv420p",
            dst_colorspace=Colorspace.ITU601,
            dst_color_range=ColorRange.MPEG,
            interpolation=_EXACT,
            threads=1,
        )
        return self._letterboxed(scaled)

    def _rgb(self, frame: av.VideoFrame) -> NDArray[np.uint8]:
        # Players take an unmarked picture for BT.709 from 720 lines up, and for BT.601 below.
        unmarked_hd = frame.colorspace == _UNSPECIFIED and min(frame.width, frame.height) >= 720
        standard = _BT709 if is_hdr(frame) else None
        rgb = self._colours.reformat(
            frame,
            format="rgb24",
            src_colorspace=Colorspace.ITU709 if unmarked_hd else None,
            dst_color_trc=standard,
            dst_color_primaries=standard,
            interpolation=_EXACT,
            threads=1,
        )
        return np.asarray(rgb.to_ndarray(), np.uint8)

    def _letterboxed(self, scaled: av.VideoFrame) -> bytes:
        left, top = self._shape.bars(scaled.width, scaled.height)
        planes = []
        for plane, black, step in zip(scaled.planes, _BLACK, (1, 2, 2), strict=True):
            canvas = np.full((self._shape.height // step, self._shape.width // step), black, np.uint8)
            rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, plane.line_size)
            canvas[top // step :, left // step :][: plane.height, : plane.width] = rows[:, : plane.width]
            planes.append(canvas.tobytes())
        return b"".join(planes)
