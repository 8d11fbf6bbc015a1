"""Writes on frames. Pillow sets each text once, as a sprite."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from humanness.arena.contract import Frame
from humanness.arena.drawing import Colour, Sprite, paste

_font = lru_cache(ImageFont.load_default)


@lru_cache(4096)
def _set(text: str, size: int, colour: Colour, anchor: str, bold: bool) -> tuple[Sprite, int, int]:
    stroke = size / 40 if bold else 0
    left, top, right, bottom = map(round, _font(size).getbbox(text, anchor=anchor))
    left, top = left - 2, top - 2
    mask = Image.new("L", (right - left + 2, bottom - top + 2))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, _font(size), anchor, stroke_width=stroke)
    cover = np.asarray(mask, np.float32) / np.float32(255)
    return Sprite.of(np.full((*cover.shape, 3), colour, np.uint8), cover), left, top


def write(
    frame: Frame,
    text: str,
    x: float,
    y: float,
    size: int,
    colour: Colour,
    anchor: str = "mm",
    bold: bool = False,
) -> None:
    """`anchor` is Pillow's: "mm" centres the text on the point, "lm" starts it there, and "rm" ends it there."""
    sprite, left, top = _set(text, size, colour, anchor, bold)
    paste(frame, sprite, left + round(x), top + round(y))
