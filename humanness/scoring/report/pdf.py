"""Any picture of a report as a vector PDF, with its fonts embedded. Matplotlib writes them all."""

import io
import unicodedata
from functools import lru_cache
from pathlib import Path
from string import printable
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring

import matplotlib
import numpy as np
from fontTools import subset
from matplotlib import font_manager, patheffects
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.patches import Circle, Polygon
from matplotlib.text import Text

from humanness.scoring.report.figures import styled
from humanness.scoring.report.small_figures import FONT, Picture

_FAMILY = "DejaVu Sans"  # which comes with Matplotlib
_USUAL = frozenset(printable + "−–…“”’×±")
_POINT = 0.72  # in a unit of a sketch, which makes one 3.4 inches wide: a column of a paper
_MARGIN = 3
_ANCHORS = {"start": "left", "middle": "center", "end": "right"}


class Pdf(NamedTuple):
    content: bytes
    missing: list[str]  # the characters that no font here has, which it shows as boxes


def pdf_of(picture: Picture) -> Pdf:
    with (
        styled(picture.title),
        matplotlib.rc_context({"pdf.fonttype": 42}),  # Many journals refuse the usual Type 3.
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
    ):
        figure = picture.figure or _redrawn(fromstring(picture.svg))
        figure.set_layout_engine("none")  # It was laid out for its SVG.
        _without_pixels(figure)
        missing = _choose_fonts(figure.findobj(Text), Path(folder) / "font.ttf")
        metadata = {"Title": picture.title, **dict.fromkeys(("Creator", "Producer", "CreationDate"))}
        figure.savefig(content := io.BytesIO(), format="pdf", metadata=metadata)
    return Pdf(content.getvalue(), sorted(missing))


def _without_pixels(figure: Figure) -> None:
    """A heat map and its colour bar would be embedded as images."""
    for axes in figure.axes:
        for image in list(axes.images):
            left, right, bottom, top = image.get_extent()
            cells: Any = image.get_array()
            across, down = (
                np.linspace(left, right, cells.shape[1] + 1),
                np.linspace(top, bottom, len(cells) + 1),
            )
            axes.pcolormesh(across, down, cells, cmap=image.get_cmap()).set_norm(image.norm)
            image.remove()
    for mesh in figure.findobj(QuadMesh):
        mesh.set(rasterized=False, edgecolor="face", linewidth=0.2)  # Without edges, viewers show seams.


def _choose_fonts(texts: list[Text], small_font: Path) -> set[str]:
    """Returns the characters that none has."""
    letters, missing = set(_USUAL), set()
    for text in texts:
        used = set(text.get_text()) - {"\n"}
        foreign = {each for each in used if not _font(_FAMILY).get_char_index(ord(each))}
        if (
            not foreign
            and text.get_fontweight() == text.get_fontstyle() == "normal"
            and all(map(_stands_alone, used))
        ):
            letters |= used
            text.set_fontproperties(font_manager.FontProperties(fname=small_font, size=text.get_fontsize()))
            continue
        families = {each: _family_with(each) for each in foreign}
        missing |= {each for each, family in families.items() if not family}
        others = sorted(set(filter(None, families.values())))
        text.set_fontfamily([_FAMILY, *others])
        if not (text.get_path_effects() or all(map(_is_truetype, others))):
            text.set_path_effects([patheffects.Normal()])  # As outlines, since only TrueType can be embedded.
    small_font.write_bytes(_cut_down(frozenset(letters)))
    return missing


def _stands_alone(letter: str) -> bool:
    """Latin, Greek, Cyrillic and symbols need no rules for joining letters or placing marks."""
    return (letter < "\u0530" or "\u1e00" <= letter < "\u2c00") and not unicodedata.combining(letter)


@lru_cache(8)
def _cut_down(letters: frozenset[str]) -> bytes:
    """Our font with these letters alone. Cutting the whole font down for each figure takes most of a PDF's time."""
    options = subset.Options(legacy_kern=True, notdef_outline=True, hinting=False, name_IDs=["*"])
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
    cutter = subset.Subsetter(options)
    cutter.populate(text="".join(letters))
    with subset.load_font(str(font_manager.findfont(_FAMILY)), options) as font:
        cutter.subset(font)
        font.save(content := io.BytesIO())
    return content.getvalue()


def _font(family: str) -> FT2Font:
    return font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))


def _is_truetype(family: str) -> bool:
    table: Any = _font(family).get_sfnt_table("maxp")
    return bool(table and table["version"] == (1, 0))


@lru_cache(1)
def _installed() -> list[str]:
    """The best for our figures first. A font of last resort has every character, as a box."""
    fonts = font_manager.fontManager.ttflist
    names = {each.name for each in fonts if each.weight in (400, "normal") and Path(each.fname).exists()}
    usable = [name for name in names if "lastresort" not in name.casefold().replace(" ", "")]
    return sorted(usable, key=lambda name: (not _is_truetype(name), "Sans" not in name, name))


@lru_cache(4096)
def _family_with(letter: str) -> str:
    return next((family for family in _installed() if _font(family).get_char_index(ord(letter))), "")


def _redrawn(sketch: Element) -> Figure:
    """A Sketch, from its SVG."""
    width, height = map(float, sketch.attrib["viewBox"].split()[2:])
    figure = Figure(figsize=((width + 2 * _MARGIN) * _POINT / 72, (height + 2 * _MARGIN) * _POINT / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-_MARGIN, width + _MARGIN), ylim=(height + _MARGIN, -_MARGIN))
    axes.set(xticks=[], yticks=[], frame_on=False)
    for layer, shape in enumerate(sketch):
        own = shape.attrib
        face, edge = _colour(shape, "fill"), _colour(shape, "stroke")
        thickness = float(own.get("stroke-width", 1))
        if shape.tag.endswith("text"):
            words = float(own["x"]), float(own["y"]), shape.text or ""
            size = _POINT * float(own.get("font-size", FONT))
            look: dict[str, Any] = {"size": size, "ha": _ANCHORS[own["text-anchor"]], "zorder": layer}
            if "stroke" in own:
                halo = patheffects.Stroke(linewidth=_POINT * thickness, foreground=edge, joinstyle="round")
                axes.text(*words, color=edge, path_effects=[halo], **look)
            axes.text(*words, color=face, **look)
            continue
        look = {"facecolor": face, "edgecolor": edge, "linewidth": _POINT * thickness, "zorder": layer}
        if dashes := own.get("stroke-dasharray"):
            look["linestyle"] = 0, [float(each) / thickness for each in dashes.split()]
        if "r" in own:
            axes.add_artist(Circle((float(own["cx"]), float(own["cy"])), float(own["r"]), **look))
        elif points := [tuple(map(float, each.split(","))) for each in own["points"].split()]:
            axes.add_artist(Polygon(points, closed=shape.tag.endswith("polygon"), **look))
    return figure


def _colour(shape: Element, part: str) -> tuple[float, float, float, float]:
    colour = shape.get(part, "none").replace("currentColor", "black")
    return to_rgba(colour, float(shape.get(f"{part}-opacity", 1)))
