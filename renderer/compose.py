"""Puts players' views side by side, each under its label."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from arena.contract import Frame

LABEL_HEIGHT = 32
# Blue and orange stay apart for colour-blind eyes. The judging page uses the same two.
LABEL_COLOURS = ((20, 83, 173), (166, 68, 0))
BATCH = 35  # frames that each stage takes at a time: switching between engines and encoder costs cache


def clip_size(view_size: tuple[int, int], views: int) -> tuple[int, int]:
    return view_size[0] * views, view_size[1] + LABEL_HEIGHT


def _backdrop(view_size: tuple[int, int], views: int) -> Frame:
    width = view_size[0]
    image = Image.new("RGB", clip_size(view_size, views))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(22)
    for index in range(views):
        pen.rectangle((index * width, 0, (index + 1) * width, LABEL_HEIGHT), LABEL_COLOURS[index])
        label = f"Player {index + 1}" if views > 1 else "Player"
        pen.text(((index + 0.5) * width, LABEL_HEIGHT / 2), label, "white", font, anchor="mm")
    return np.array(image)


def side_by_side(views: Sequence[Iterable[Frame]], view_size: tuple[int, int]) -> Iterator[Frame]:
    """Frames for `write_mp4`."""
    width = view_size[0]
    canvas = _backdrop(view_size, len(views))
    sources = [iter(view) for view in views]
    while batch := list(zip(*(list(islice(source, BATCH)) for source in sources), strict=True)):
        composed = []
        for pictures in batch:
            for index, picture in enumerate(pictures):
                canvas[LABEL_HEIGHT:, index * width : (index + 1) * width] = picture
            canvas[:, width - 1 : width + 1] = 0  # a line between the views
            composed.append(np.asarray(cv2.cvtColor(canvas, cv2.COLOR_RGB2YUV_I420), np.uint8))
        yield from composed
