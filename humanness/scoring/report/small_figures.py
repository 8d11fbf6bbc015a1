"""Small SVG figures, narrow enough for a phone, that a page can restyle.

Each shape has a class, and its look on white as attributes. So it stands alone as a file, needs no inline
style, and takes a dark theme from the page's stylesheet.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, tostring

from humanness.scoring.report.text_table import one_line

if TYPE_CHECKING:  # Matplotlib is slow to load, and the site's pages show sketches without it.
    from matplotlib.figure import Figure

Point = tuple[float, float]
WIDTH, FONT = 340, 12
_INK, _BOT, _PEOPLE, _GREY = "#222222", "#0072b2", "#a85a00", "#666666"
_LOOKS = {
    "ink": {"fill": _INK},
    "name": {"fill": _INK, "stroke": "#ffffff", "stroke-width": "3", "paint-order": "stroke"},
    "tag": {
        "fill": _INK,
        "stroke": "#ffffff",
        "stroke-width": "2",
        "paint-order": "stroke",
        "font-size": "10",
    },
    "soft": {"fill": "#555555", "font-size": "11"},
    "frame": {"fill": "none", "stroke": "#888888"},
    "rule": {"fill": "none", "stroke": "#e0e0e0"},
    "region": {"fill": _PEOPLE, "fill-opacity": "0.1", "stroke": _PEOPLE, "stroke-dasharray": "4 3"},
    "person": {"fill": _PEOPLE, "fill-opacity": "0.55"},
    "match": {"fill": _BOT, "fill-opacity": "0.35"},
    "people": {"fill": _PEOPLE, "stroke": "#ffffff"},
    "bot": {"fill": _BOT, "stroke": "#ffffff"},
    "other": {"fill": "#ffffff", "stroke": _GREY, "stroke-width": "1.5"},
    "bot-line": {"fill": "none", "stroke": _BOT, "stroke-width": "1.5"},
    "faint-line": {"fill": "none", "stroke": _GREY, "stroke-opacity": "0.35"},
    "other-line": {"fill": "none", "stroke": _GREY, "stroke-width": "1.5"},
    "threshold": {"fill": "none", "stroke": "currentColor", "stroke-width": "1.5", "stroke-dasharray": "4 2"},
}
_SHAPES = {
    "square": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "diamond": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    "triangle": ((0, -1.2), (1.1, 0.8), (-1.1, 0.8)),
    "left": ((-1.2, 0), (1, -1.2), (1, 1.2)),
    "right": ((1.2, 0), (-1, -1.2), (-1, 1.2)),
}
_LETTER = 0.6 * FONT  # about the widest that the reader's font will be
_BEARINGS = (0, 180, -90, 90, -30, 30, -150, 150, -60, 60, -120, 120)  # in which a label is tried
LINE = int(WIDTH / _LETTER)  # letters that fit across


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    svg: str
    description: str = ""  # for a reader who cannot see it, where the title is not enough
    figure: "Figure | None" = None  # that Matplotlib made the SVG from. Without one, it is a Sketch's


class Sketch:
    def __init__(self, height: float) -> None:
        self._height = height
        self._root = Element(
            "svg",
            {"xmlns": "http://www.w3.org/2000/svg", "class": "sketch", "viewBox": f"0 0 {WIDTH} {height:g}"}
            | {"font-family": "system-ui, sans-serif", "font-size": str(FONT)},
        )
        self._taken: list[tuple[float, float, float, float]] = []  # left, top, right and bottom

    def svg(self) -> str:
        return tostring(self._root, encoding="unicode")

    def _add(self, tag: str, look: str, attributes: dict[str, str]) -> Element:
        return SubElement(self._root, tag, {"class": look, **_LOOKS[look], **attributes})

    def line(self, look: str, points: Iterable[Point], *, closed: bool = False) -> None:
        self._add("polygon" if closed else "polyline", look, {"points": _path(points)})

    def text(self, look: str, at: Point, words: str, anchor: str = "start") -> None:
        """`at` is half way up the letters."""
        place = {"x": f"{at[0]:.1f}", "y": f"{at[1] + FONT / 3:.1f}", "text-anchor": anchor}
        self._add("text", look, place).text = one_line(words)
        width, height = _extent(look, words)
        left = at[0] - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        self._taken.append((left, at[1] - height / 2, left + width, at[1] + height / 2))

    def mark(self, look: str, at: Point, shape: str, size: float) -> None:
        x, y = at
        if shape == "circle":
            self._add("circle", look, {"cx": f"{x:.1f}", "cy": f"{y:.1f}", "r": f"{size:g}"})
        else:
            self.line(look, [(x + size * dx, y + size * dy) for dx, dy in _SHAPES[shape]], closed=True)
        if size > FONT / 4:  # a label may cover smaller ones
            self._taken.append((x - size, y - size, x + size, y + size))

    def label(self, at: Point, name: str, *, small: bool = False) -> None:
        """Name a mark, in the nearest free place if there is one. Call it once the marks are drawn."""
        name = shortened(name)
        look, gap = ("tag", 4) if small else ("name", 8)
        width, height = _extent(look, name)
        for reach in range(gap, gap + (40 if small else 120), 8):
            for degrees in _BEARINGS:
                dx, dy = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
                end = at[0] + reach * dx, at[1] + reach * dy
                x, y = end[0] + _beyond(dx) * width / 2, end[1] + _beyond(dy) * height / 2
                if self._is_free(x - width / 2, y - height / 2, x + width / 2, y + height / 2):
                    if reach > gap:
                        self.line("frame", [(at[0] + gap / 2 * dx, at[1] + gap / 2 * dy), end])
                    anchor = ("end", "middle", "start")[_beyond(dx) + 1]
                    self.text(look, (end[0], y), name, anchor)
                    return

    def _is_free(self, left: float, top: float, right: float, bottom: float) -> bool:
        inside = min(left, top, WIDTH - right, self._height - bottom) >= 0
        return inside and not any(
            left < r and a < right and top < b and t < bottom for a, t, r, b in self._taken
        )


def shortened(name: str) -> str:
    return name if len(name) <= 18 else f"{name[:11]}…{name[-6:]}"


def text_width(words: str) -> float:
    """Generous, so that even a name in capitals or in Chinese fits."""
    return sum(
        FONT if letter in "MWmw%@" or not letter.isascii() else _LETTER + letter.isupper() for letter in words
    )


def _extent(look: str, words: str) -> tuple[float, float]:
    scale = float(_LOOKS[look].get("font-size", FONT)) / FONT
    return scale * _LETTER * len(words) + 3, scale * FONT


def _beyond(part: float) -> int:
    """On which side of its end a leader's text lies, along one axis."""
    return (part > 0.1) - (part < -0.1)


def _path(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
