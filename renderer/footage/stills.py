"""Single pictures of a source, as JPEG. Like a clip, each is encoded here from the decoder's bare pixels."""

import io
from collections.abc import Callable
from contextlib import closing
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from renderer.footage.decoder import Decoder, opened
from renderer.footage.faults import Unusable
from renderer.footage.listing import Source
from renderer.footage.picture import Painter, Turn
from renderer.footage.shape import Shape

MOMENT = 2  # seconds after the start, since many videos begin in black
_WHOLE = Shape(1280, 1280, 1, MOMENT + 1)
_THUMBNAIL = (192, 192)


def _image(frame: NDArray[np.uint8]) -> Image.Image:
    return Image.fromarray(av.VideoFrame.from_ndarray(frame, format="yuv420p").to_ndarray(format="rgb24"))


def _jpeg(image: Image.Image, quality: int = 85) -> bytes:
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return file.getvalue()


def _small(image: Image.Image) -> bytes:
    image.thumbnail(_THUMBNAIL)
    return _jpeg(image, 70)


def thumbnail_of(frame: NDArray[np.uint8]) -> bytes:
    return _small(_image(frame))


def look_at(source: Source, progress: Callable[[], None]) -> tuple[bytes, bytes, dict[str, Any]]:
    """A whole upright picture without bars, its thumbnail, and the source's facts."""
    try:
        with opened(source.path) as file, closing(Decoder(file, source.start, _WHOLE, progress)) as decoder:
            *_, frame = decoder.frames()
    except Unusable as fault:
        raise source.error(str(fault)) from None
    width, height = _WHOLE.fitted(decoder.facts["width"], decoder.facts["height"])
    left, top = _WHOLE.bars(width, height)
    image = _image(frame).crop((left, top, left + width, top + height))
    return _jpeg(image), _small(image), decoder.facts


def as_in_a_clip(picture: bytes, shape: Shape) -> bytes:
    """What conversion makes of a picture from `look_at`."""
    pixels = np.asarray(Image.open(io.BytesIO(picture), formats=["JPEG"]))
    painted = Painter(shape, Turn(), 1).paint(av.VideoFrame.from_ndarray(pixels, format="rgb24"))
    return _jpeg(_image(np.frombuffer(painted, np.uint8).reshape(-1, shape.width)))
