"""One row of a video list becomes one clip.

The decoder hands over nothing but pixels, and they are encoded here. So no byte of a source, and nothing that
a subverted decoder makes up, can reach a judge's browser except as a picture.
"""

import stat
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from renderer.footage import limits
from renderer.footage.decoder import Decoder
from renderer.footage.faults import Unusable
from renderer.footage.listing import Source
from renderer.footage.shape import Shape
from renderer.video.encode import write_mp4
from renderer.video.settings import Encoding, x264_options


@dataclass(frozen=True)
class Converted:
    mp4: bytes = field(repr=False)
    seconds: float
    # Of the source: `width` and `height` as displayed, `rate` in the part used, `seconds` from the start
    # to its end, `codec`, `hdr`, and `unfinished` if it breaks off.
    facts: dict[str, Any]


def convert(
    source: Source, shape: Shape, encoding: Encoding, progress: Callable[[], None] = lambda: None
) -> Converted:
    """`progress` is called about twice a second, and may raise to abort."""
    x264 = x264_options(encoding)
    try:
        with (
            _open(source.path) as file,
            tempfile.TemporaryDirectory(prefix="humanness-") as folder,
            closing(Decoder(file, source.start, shape, progress)) as decoder,
        ):
            clip = Path(folder, "clip.mp4")
            write_mp4(clip, decoder.frames(), (shape.width, shape.height), shape.rate, x264)
            return Converted(clip.read_bytes(), decoder.count / shape.rate, decoder.facts)
    except Unusable as fault:
        raise source.error(str(fault)) from None


def _open(path: Path) -> BinaryIO:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unusable("this is not a file.")
        if not status.st_size:
            raise Unusable("the file is empty.")
        if status.st_size > limits.MAX_BYTES:
            size = status.st_size / 1024**3
            raise Unusable(f"the file holds {size:.1f} GB. The limit is {limits.MAX_BYTES >> 30} GB.")
        return path.open("rb")
    except FileNotFoundError:
        raise Unusable("the file is missing.") from None
    except OSError as error:
        raise Unusable(f"the file cannot be read: {error.strerror}.") from None
