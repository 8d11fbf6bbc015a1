"""Colours the engine's pictures of palette indices.

The engine can do that itself, to the same pixels, but takes several times as long.
"""

import struct
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from humanness.arena.contract import Frame
from humanness.arena.duel.engine import GAME_DATA


@cache
def _palette() -> NDArray[np.int32]:
    """Red, green, blue and a spare byte in one number, so that a pixel takes one look-up."""
    with GAME_DATA.open("rb") as wad:
        _, lumps, directory = struct.unpack("<4sii", wad.read(12))
        wad.seek(directory)
        entries = struct.iter_unpack("<ii8s", wad.read(16 * lumps))
        wad.seek(next(start for start, _, name in entries if name == b"PLAYPAL\0"))
        table = np.zeros((256, 4), np.uint8)
        table[:, :3] = np.frombuffer(wad.read(3 * 256), np.uint8).reshape(256, 3)
    return table.view(np.int32)


def colour(indices: NDArray[np.uint8]) -> Frame:
    padded = cv2.LUT(indices, _palette()).view(np.uint8).reshape(*indices.shape, 4)
    return np.asarray(cv2.cvtColor(padded, cv2.COLOR_RGBA2RGB), np.uint8)
