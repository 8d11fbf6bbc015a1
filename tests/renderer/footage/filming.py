"""Tiny videos to import, and the frames of what comes out."""

import io
from fractions import Fraction

import av
import numpy as np

from renderer.footage.convert import convert
from renderer.footage.listing import Source
from renderer.footage.shape import Shape

SHAPE = Shape(96, 64, 10, 2)
RED, GREEN, BLUE, GREY, BLACK = (200, 40, 40), (40, 200, 40), (40, 40, 200), (180, 180, 180), (0, 0, 0)


def quarters(width=96, height=64):
    """Red and green above blue and grey."""
    pixels = np.empty((height, width, 3), np.uint8)
    x, y = width // 2, height // 2
    pixels[:y, :x], pixels[:y, x:], pixels[y:, :x], pixels[y:, x:] = RED, GREEN, BLUE, GREY
    return pixels


def clock(milliseconds):
    """Its brightness tells the time: 50 levels a second."""
    return np.full((64, 96, 3), milliseconds // 20, np.uint8)


def film(path, times=range(0, 1000, 100), draw=None, codec="libx264", pixels="yuv420p", **more):
    """`times` are in milliseconds."""
    draw = draw or (lambda _: quarters())
    with av.open(str(path), "w", options=more.get("options", {})) as container:
        container.metadata["title"] = "secret-bot"
        stream = container.add_stream(codec, rate=more.get("rate", 10))
        context = stream.codec_context
        context.height, context.width = draw(0).shape[:2]
        context.pix_fmt, context.gop_size, context.thread_count = pixels, 12, 1
        context.time_base = Fraction(1, 1000)
        more.get("prepare", lambda _: None)(stream)
        for time in times:
            frame = av.VideoFrame.from_ndarray(draw(time - times[0]), format="rgb24")
            frame = frame.reformat(format=pixels, **more.get("colours", {}))
            frame.pts, frame.time_base = time, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def converted(path, shape=SHAPE, start=0, **more):
    return convert(Source(7, path.name, path, (("a", "bot"),), start=start), shape, "small", **more)


def frames(clip):
    with av.open(io.BytesIO(clip.mp4)) as container:
        return [frame.to_ndarray(format="rgb24").astype(int) for frame in container.decode(video=0)]


def corners(frame):
    return [frame[y, x] for y in (16, 48) for x in (36, 60)]


def near(found, expected, within=8):
    return np.abs(np.array(found) - np.array(expected)).max() <= within
