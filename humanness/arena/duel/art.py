"""The pictures that we add to the engine's: surfaces and the crosshair.

Surfaces are pale and plain, so that a dark green player stands out on a phone and the encoder spends its bits
on the action. Their joints are there to show motion. Colours are indices into the engine's palette, in whose
ramps a higher index is darker.
"""

import struct
from dataclasses import dataclass

SIZE = 128  # a surface is a square of palette indices, one for each unit of the map


@dataclass(frozen=True)
class Surface:
    colour: int
    tile: tuple[int, int] = (SIZE, SIZE)  # width and height
    joint: int = 0  # how much darker the joints are; with 0, the surface is one flat colour
    staggered: bool = False

    def pixels(self) -> bytes:
        if not self.joint:
            return bytes([self.colour]) * SIZE**2
        width, height = self.tile
        rows = []
        for course in range(SIZE // height):
            row = b"".join(
                bytes([self.colour + self.joint] * 2 + [self.colour + (course + column) % 2] * (width - 2))
                for column in range(SIZE // width)
            )
            shift = width // 2 * (course % 2) * self.staggered
            rows += [bytes([self.colour + self.joint]) * SIZE] * 2 + [row[shift:] + row[:shift]] * (
                height - 2
            )
        return b"".join(rows)


SURFACES = {
    "HSKY": Surface(193),
    "HROOF": Surface(96, (128, 128), 2),
    "HCHALK": Surface(82, (64, 32), 4, staggered=True),
    "HSTEEL": Surface(86, (64, 64), 4),
    "HCLAY": Surface(57, (64, 32), 4, staggered=True),
    "HSTONE": Surface(129, (64, 32), 3, staggered=True),
    "HBLUE": Surface(194, (64, 128), 1),
    "HSLATE": Surface(92, (64, 64), 2),
    "HEARTH": Surface(128, (64, 64), 2),
}


def crosshair() -> bytes:
    """Four arms round an open centre, in the engine's IMGZ format: a header, then each pixel's opacity."""
    reach, gap = 8, 3
    span = [abs(pixel + 0.5) for pixel in range(-reach, reach)]  # distances from the centre
    opacity = bytes(255 * (min(x, y) < 1 and max(x, y) > gap) for y in span for x in span)
    return struct.pack("<4s4h12x", b"IMGZ", len(span), len(span), reach, reach) + opacity
