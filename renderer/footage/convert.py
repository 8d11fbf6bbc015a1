"""One row of a video list becomes one clip.

The decoder hands over nothing but pixels, and they are encoded here. So no byte of a source, and nothing that
a subverted decoder makes up, can reach a judge's browser except as a picture.
"""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.footage.decoder import Decoder, opened
from renderer.footage.faults import Unusable
from renderer.footage.listing import Source
from renderer.footage.shape import Shape
from renderer.footage.stills import MOMENT, thumbnail_of
from renderer.video.encode import write_mp4
from renderer.video.settings import Encoding, x264_options


@dataclass(frozen=True)
class Converted:
    mp4: bytes = field(repr=False)
    seconds: float
    # Of the source: `width` and `height` as displayed, `rate` in the part used, `seconds` from the start
    # to its end, `codec`, `hdr`, and `unfinished` if it breaks off.
    facts: dict[str, Any]
    thumbnail: bytes = field(repr=False)


def convert(
    source: Source, shape: Shape, encoding: Encoding, progress: Callable[[], None] = lambda: None
) -> Converted:
    """`progress` is called about twice a second, and may raise to abort."""
    x264 = x264_options(encoding)
    still: list[NDArray[np.uint8]] = []

    def frames(decoder: Decoder) -> Iterator[NDArray[np.uint8]]:
        for number, frame in enumerate(decoder.frames()):
            if number <= MOMENT * shape.rate:
                still[:] = [frame]
            yield frame

    try:
        with (
            opened(source.path) as file,
            tempfile.TemporaryDirectory(prefix="humanness-") as folder,
            closing(Decoder(file, source.start, shape, progress)) as decoder,
        ):
            clip = Path(folder, "clip.mp4")
            write_mp4(clip, frames(decoder), (shape.width, shape.height), shape.rate, x264)
            return Converted(
                clip.read_bytes(), decoder.count / shape.rate, decoder.facts, thumbnail_of(still[0])
            )
    except Unusable as fault:
        raise source.error(str(fault)) from None
