"""What a study may choose about its clips' pictures. A web process reads this too, so it loads no encoder."""

from typing import Literal

Encoding = Literal["small", "quick"]
# Of one view, in pixels. These are the sizes that the duel's engine can draw.
VIEW_WIDTHS = (640, 800, 1024)
MAX_WIDTH = 1920  # of a whole clip: older phones decode nothing wider

# A study's clips must all be encoded alike, so a released encoding never changes: add another.
# Each is x264's options, and then its limit in kbit/s. `benchmarks/recording/` compares them.
_ENCODINGS: dict[Encoding, tuple[dict[str, str], int]] = {
    # The fastest preset, with the three tools that give the most picture for their time.
    "quick": (
        {"preset": "ultrafast", "x264-params": "cabac=1:no-deblock=0:aq-mode=1", "crf": "28", "g": "70"},
        1450,
    ),
    # As faithful as that, in under two thirds of its bytes. The quicker presets fall short in the duel.
    "small": (
        {
            "preset": "medium",
            "x264-params": "psy=0:ref=4:me=dia:trellis=2:aq-strength=1.2:deblock=-1,-1",
            "crf": "25.2",
            "g": "140",
        },
        920,
    ),
}


def x264_options(encoding: Encoding, scale: float = 1) -> dict[str, str]:
    """A view that is `scale` times as wide as the game's own may take more bytes, in step with its area.

    The buffer holds one second, so 20 s take at most 21 times the limit. One thread keeps the bytes repeatable,
    and leaves the other cores to other workers.
    """
    options, kilobits = _ENCODINGS[encoding]
    limit = f"{round(kilobits * scale**2)}k"
    return options | {"maxrate": limit, "bufsize": limit, "threads": "1"}
