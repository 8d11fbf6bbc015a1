"""Brings an environment's pictures, of whatever size, to one that video allows."""

import numpy as np

from humanness.arena.contract import Frame, Size

LARGEST, SMALLEST = (640, 480), (240, 120)
CAPTION = 28  # pixels below the picture, in a game of several seats


def fitted_size(picture: Size) -> Size:
    """A small picture is enlarged a whole number of times, which keeps its pixels square and sharp."""
    scale = min(most / side for most, side in zip(LARGEST, picture, strict=True))
    scale = int(scale) or (1 if max(picture) <= max(LARGEST) else scale)
    width, height = (
        max(least, -2 * (-round(side * scale) // 2)) for least, side in zip(SMALLEST, picture, strict=True)
    )
    return width, height


def fit(picture: Frame, size: Size) -> Frame:
    """As large as it goes without distortion, on black. It may be the very array that was given."""
    (height, width), (across, down) = picture.shape[:2], size
    if (width, height) == size:
        return picture
    import cv2

    scale = min(across / width, down / height)
    if scale >= 1 and min(across - int(scale) * width, down - int(scale) * height) <= 1:
        scale = int(scale)  # an odd side gets a line of black
    if scale != 1:
        how = cv2.INTER_NEAREST if scale >= 2 else cv2.INTER_AREA if scale < 0.4 else cv2.INTER_LINEAR
        width, height = max(1, round(width * scale)), max(1, round(height * scale))
        picture = np.asarray(cv2.resize(picture, (width, height), interpolation=how), np.uint8)
    if (width, height) == size:
        return picture
    canvas = np.zeros((down, across, 3), np.uint8)
    top, left = (down - height) // 2, (across - width) // 2
    canvas[top : top + height, left : left + width] = picture
    return canvas


def captioned(picture: Frame, size: Size, height: int, text: str, aside: str = "") -> Frame:
    """`picture` is fitted already, and `height` more makes it `size`."""
    from humanness.arena.lettering import write

    frame = np.empty((size[1], size[0], 3), np.uint8)
    frame[:-height], frame[-height:] = picture, 24
    middle, letters = size[1] - height / 2, round(height * 0.6)
    write(frame, text, height / 3, middle, letters, (255, 255, 255), "lm")
    if aside:
        write(frame, aside, size[0] - height / 3, middle, letters, (255, 214, 90), "rm")
    return frame
