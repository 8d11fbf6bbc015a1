"""Puts players' views side by side, each under its label."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from humanness.arena.contract import Frame

LABEL_HEIGHT = 32
# Blue and orange stay apart for colour-blind eyes. The judging page uses the same two.
LABEL_COLOURS = ((20, 83, 173), (166, 68, 0))
BATCH = 35  # frames that each stage takes at a time: switching between engines and encoder costs cache
_BLACK = 16  # as luma


def label_height(view_width: int) -> int:
    """It grows with a wider view, which a phone shrinks all the more."""
    return max(LABEL_HEIGHT, 2 * round(view_width / 32))


def clip_size(view_size: tuple[int, int], views: int, labelled: bool = True) -> tuple[int, int]:
    return view_size[0] * views, view_size[1] + label_height(view_size[0]) * labelled


def backdrop(view_size: tuple[int, int], views: int) -> Frame:
    width, top = view_size[0], label_height(view_size[0])
    image = Image.new("RGB", clip_size(view_size, views))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(22 * top // LABEL_HEIGHT)
    for index in range(views):
        pen.rectangle((index * width, 0, (index + 1) * width, top), LABEL_COLOURS[index])
        label = f"Player {index + 1}" if views > 1 else "Player"
        pen.text(((index + 0.5) * width, top / 2), label, "white", font, anchor="mm")
    return np.array(image)


def _planes(frame: Frame) -> tuple[Frame, Frame, Frame]:
    """The Y, U and V of a planar frame, which share its memory."""
    height, width = len(frame) * 2 // 3, frame.shape[1]
    u, v = frame[height:].reshape(2, height // 2, width // 2)
    return frame[:height], u, v


def _windows(frame: Frame, index: int, view_size: tuple[int, int]) -> list[Frame]:
    """Where a view goes in each plane."""
    width, height = view_size
    return [
        plane[-height // scale :, index * width // scale : (index + 1) * width // scale]
        for plane, scale in zip(_planes(frame), (1, 2, 2), strict=True)
    ]


def side_by_side(
    views: Sequence[Iterable[Frame]], view_size: tuple[int, int], labelled: bool = True
) -> Iterator[Frame]:
    """Frames for `write_mp4`. Their memory is used again, so a caller that keeps one must copy it."""
    width, height = view_size
    labels = backdrop(view_size, len(views))[0 if labelled else -height :]
    batch = [np.asarray(cv2.cvtColor(labels, cv2.COLOR_RGB2YUV_I420), np.uint8) for _ in range(BATCH)]
    converted = np.empty((height * 3 // 2, width), np.uint8)
    planes = _planes(converted)

    def fill(source: Iterator[Frame], slots: list[list[Frame]]) -> int:
        count = 0
        for windows, picture in zip(slots, source, strict=False):
            if picture.shape != (height, width, 3):
                raise ValueError(f"a view has the shape {picture.shape}, not {(height, width, 3)}")
            cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420, converted)
            for window, plane in zip(windows, planes, strict=True):
                window[:] = plane
            count += 1
        return count

    sources = [
        (iter(view), [_windows(frame, index, view_size) for frame in batch])
        for index, view in enumerate(views)
    ]
    while (counts := {fill(*source) for source in sources}) != {0}:
        if len(counts) > 1:
            raise ValueError("the views differ in length")
        for frame in batch[: counts.pop()]:
            if len(views) > 1:
                frame[: len(labels), width - 1 : width + 1] = _BLACK  # a line between the views
            yield frame
