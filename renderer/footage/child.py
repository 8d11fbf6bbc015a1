"""The decoder's process. It is given the source as an open file, and sends back bare frames."""

import importlib
import os
import pkgutil
from collections.abc import Iterator
from typing import BinaryIO

import av

from humanness.process import wire
from humanness.process.child import Link
from renderer.footage.confine import confine
from renderer.footage.faults import Unusable
from renderer.footage.frame_rate import paced
from renderer.footage.picture import Painter, Turn, is_hdr
from renderer.footage.recording import Recording
from renderer.footage.shape import Shape


def _decode(file: BinaryIO, start: float, shape: Shape) -> Iterator[tuple[wire.Header, bytes]]:
    recording = Recording(file)
    left = recording.seconds - start
    if left < 0.001:
        raise Unusable(f"the start, {start:g} s, is past the end. The video lasts {recording.seconds:.2f} s.")
    frames = min(shape.frames, max(1, round(left * shape.rate)))
    painter = Painter(shape, Turn.of(recording.first), recording.pixel_aspect)
    times = []
    for time, picture, repeats in paced(recording.pictures(start), start, shape.rate, frames):
        times.append(time)
        if repeats:
            yield {"type": "frame", "repeats": repeats}, painter.paint(picture)
    width, height = painter.display_size(picture)
    rate = (len(times) - 1) / (times[-1] - times[0]) if times[-1] > times[0] else shape.rate / frames
    facts = {
        "width": width,
        "height": height,
        "rate": round(rate, 2),
        "seconds": round(left, 3),
        "codec": recording.codec,
        "hdr": is_hdr(picture),
        "unfinished": recording.is_unfinished,
    }
    yield {"type": "done", "facts": facts}, b""


def _import_all_of_pyav() -> None:
    """It imports some of its modules on first use, when no file can be opened any more."""
    for module in pkgutil.walk_packages(av.__path__, "av."):
        if module.name not in ("av.__main__", "av.datasets"):
            importlib.import_module(module.name)


def run(link: Link, job: wire.Header, body: bytes) -> None:
    source = os.fdopen(job["source"], "rb")
    for log in 1, 2:  # the decoder is left no file to write to
        os.dup2(os.open(os.devnull, os.O_WRONLY), log)
    _import_all_of_pyav()
    link.send({"type": "ready", "lacking": confine(job["memory"], job["cpu_seconds"])})
    try:
        for message in _decode(source, job["start"], Shape(**job["shape"])):
            link.send(*message)
    except Unusable as fault:
        link.send({"type": "error", "cause": str(fault)})
    except MemoryError:
        link.send(
            {"type": "error", "cause": f"decoding it needs more than {job['memory'] >> 20:,} MB of memory."}
        )
    except Exception as error:
        link.send({"type": "error", "cause": f"it cannot be decoded ({type(error).__name__}: {error})."})
