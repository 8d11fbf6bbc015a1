"""A short video of a number, with which a participant shows that their browser plays our clips."""

import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from renderer.video.encode import write_mp4

SIZE, RATE, FRAMES, BLANK_FRAMES = (480, 180), 10, 30, 5


def _frame(text: str) -> np.ndarray:
    image = Image.new("RGB", SIZE, (20, 83, 173))
    ImageDraw.Draw(image).text(
        (SIZE[0] / 2, SIZE[1] / 2), text, "white", ImageFont.load_default(110), anchor="mm"
    )
    return cv2.cvtColor(np.array(image), cv2.COLOR_RGB2YUV_I420)


def number_video(number: int) -> bytes:
    """It opens blank, so that a first frame which never moves does not pass."""
    with tempfile.TemporaryDirectory() as folder:
        frames = [_frame("")] * BLANK_FRAMES + [_frame(str(number))] * (FRAMES - BLANK_FRAMES)
        write_mp4(path := Path(folder, "card.mp4"), frames, SIZE, RATE)
        return path.read_bytes()
