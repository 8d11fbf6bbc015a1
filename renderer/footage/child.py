"""The decoder's process. The source is its standard input, and bare frames go to its standard output."""

import importlib
import json
import pkgutil
import sys
from collections.abc import Iterator
from typing import BinaryIO

import av

from humanness.process import wire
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


def _send(header: wire.Header, body: bytes = b"") -> None:
    sys.stdout.buffer.write(wire.pack(header, body))
    sys.stdout.buffer.flush()


def _import_all_of_pyav() -> None:
    """It imports some of its modules on first use, when no file can be opened any more."""
    for module in pkgutil.walk_packages(av.__path__, "av."):
        if module.name not in ("av.__main__", "av.datasets"):
            importlib.import_module(module.name)


def main() -> None:
    job = json.loads(sys.argv[1])
    _import_all_of_pyav()
    _send({"type": "ready", "lacking": confine(job["memory"], job["cpu_seconds"])})
    try:
        for header, body in _decode(sys.stdin.buffer, job["start"], Shape(**job["shape"])):
            _send(header, body)
    except Unusable as fault:
        _send({"type": "error", "cause": str(fault)})
    except MemoryError:
        _send(
            {"type": "error", "cause": f"decoding it needs more than {job['memory'] >> 20:,} MB of memory."}
        )
    except Exception as error:
        _send({"type": "error", "cause": f"it cannot be decoded ({type(error).__name__}: {error})."})


if __name__ == "__main__":
    main()
