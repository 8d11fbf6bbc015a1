"""Playstyle, drawn: the same three figures for a bot's page and for the report."""

import math
from collections.abc import Sequence
from textwrap import wrap

import numpy as np

from scoring.behaviour import AXES, REACH, Floats
from scoring.explain import TITLES
from scoring.playstyle import Comparison, Profile, Relation
from scoring.playstyle_grids import amount
from scoring.sketch import LINE, WIDTH, Picture, Point, Sketch

MOST_NAMED, MOST_DIFFERENCES, MOST_POINTS = 12, 5, 300
_CORNERS = np.array([[170, 24], [15, 292.5], [325, 292.5]])  # of AXES
_WIDEST_GAP = 6  # standard deviations


def ternary(comparison: Comparison, bots: Sequence[Profile]) -> Picture | None:
    """None without enough human play. A bot that is drawn alone has its matches drawn too."""
    if not (comparison.cloud and comparison.style):
        return None
    styles = [(bot, bot.style) for bot in bots if bot.style]
    sketch = Sketch(316)
    for share in (0.2, 0.4, 0.6, 0.8):
        for axis in range(3):
            ends = np.roll([[share, 1 - share, 0], [share, 0, 1 - share]], axis, 1)
            sketch.line("rule", map(_place, ends))
    sketch.line("frame", map(_place, np.eye(3)), closed=True)
    for name, at, anchor in zip(
        AXES, ((170, 10), (4, 307), (336, 307)), ("middle", "start", "end"), strict=True
    ):
        sketch.text("ink", at, name.capitalize(), anchor)
    region = np.maximum(comparison.cloud.contour(REACH), 0)
    sketch.line("region", map(_place, region / region.sum(1, keepdims=True)), closed=True)

    key = [("people", "diamond", 5.0, "People's mean")]
    for look, shape, words, points in (
        ("person", "triangle", "One person", comparison.style.points),
        ("match", "circle", "One of its matches", styles[0][1].points if len(styles) == 1 else np.empty(0)),
    ):
        key += [(look, shape, 3.0, words)] * bool(len(points))
        for point in points[:: math.ceil(len(points) / MOST_POINTS) or 1]:
            sketch.mark(look, _place(point), shape, 2.5)
    for row, (look, shape, size, words) in enumerate(key):
        sketch.mark(look, (9, 40 + 17 * row), shape, size)
        sketch.text("soft", (20, 40 + 17 * row), words)
    sketch.mark("people", _place(comparison.style.vector), "diamond", 5.5)
    for bot, style in styles:
        _mark(sketch, bot, _place(style.vector), "bot")
    for bot, style in styles[:MOST_NAMED]:
        sketch.label(_place(style.vector), bot.name)
    caption = (
        "The nearer a corner, the more of the play is of that kind. Lines are 20 points apart. "
        f"The dashed ring is at a distance of {REACH} from people."
    )
    return Picture("Playstyle against people's", caption + _unnamed(len(styles)), sketch.svg())


def _place(vector: Floats) -> Point:
    x, y = vector @ _CORNERS
    return x, y


def _mark(sketch: Sketch, bot: Profile, at: Point, look: str) -> None:
    sketch.mark(look, at, "square" if bot.kind == "control" else "circle", 5.5)


def _unnamed(bots: int) -> str:
    return f" Up to {MOST_NAMED} bots are named." if bots > MOST_NAMED else ""


def differences(comparison: Comparison, bot: Profile) -> Picture | None:
    if not (shown := bot.differences()[:MOST_DIFFERENCES]):
        return None
    labels = [wrap(comparison.measures[n].label, LINE) for n in shown]
    foot = sum(42 + 14 * len(lines) for lines in labels)
    sketch, top = Sketch(foot + 34), 0

    def across(gap: float) -> float:
        return WIDTH / 2 + (WIDTH / 2 - 10) * max(-1, min(1, gap / _WIDEST_GAP))

    for n, lines in zip(shown, labels, strict=True):
        measure, gap = comparison.measures[n], bot.gaps[n]
        own, usual = amount(bot.means[n], measure), amount(comparison.norms.mean[n], measure)
        for line in lines:
            sketch.text("ink", (0, top + 8), line)
            top += 14
        sketch.text("soft", (0, top + 9), f"{own}, against people's {usual}")
        y, band = top + 26, across(REACH * bool(comparison.norms.sd[n])) - across(0)
        sketch.line("rule", [(across(-math.inf), y), (across(math.inf), y)])
        corners = ((-band, -6), (band, -6), (band, 6), (-band, 6))
        sketch.line("region", [(across(0) + dx, y + dy) for dx, dy in corners], closed=True)
        sketch.line("bot-line", [(across(0), y), (across(gap), y)])
        sketch.mark("people", (across(0), y), "diamond", 4)
        beyond = "right" if gap > _WIDEST_GAP else "left" if gap < -_WIDEST_GAP else ""
        sketch.mark("bot", (across(gap), y), beyond or "circle", 5.5)
        top += 42
    for tick in range(-_WIDEST_GAP, _WIDEST_GAP + 1, 2):
        sketch.text(
            "soft", (across(tick), foot + 6), f"{tick:+}".replace("-", "−") if tick else "0", "middle"
        )
    sketch.text("soft", (WIDTH / 2, foot + 24), "Standard deviations from people's mean", "middle")
    caption = f"The dashed band is people's mean ± {REACH} standard deviations."
    caption += " An arrow is off the scale." if abs(bot.gaps[shown[0]]) > _WIDEST_GAP else ""
    return Picture(f"Where {bot.name} differs most", caption, sketch.svg())


def relation(judged: Relation, own: str | None = None) -> Picture | None:
    """`own` names a bot to set off from the rest."""
    if not judged.points:
        return None
    sketch, (left, right, top, foot) = Sketch(300), (38, 330, 30, 258)
    step = math.ceil(max(point.distance for point in judged.points) / 5.5) or 1
    ticks = int(max(point.distance for point in judged.points) / step + 1.25)

    def place(distance: float, share: float) -> Point:
        return left + (right - left) * distance / (step * ticks), foot + (top - foot) * share

    for share in (0, 0.25, 0.5, 0.75, 1):
        y = place(0, share)[1]
        sketch.line("rule" if share else "frame", [(left, y), (right, y)])
        sketch.text("soft", (left - 6, y), f"{share:.0%}", "end")
    for tick in range(0, step * ticks + 1, step):
        sketch.text("soft", (place(tick, 0)[0], foot + 12), str(tick), "middle")
    sketch.text("ink", (0, 10), f"Called human ({TITLES[judged.score]})")
    sketch.text("ink", ((left + right) / 2, foot + 32), "Distance to people", "middle")
    points = sorted(judged.points, key=lambda point: point.bot.name != own)
    for bot, distance, score in reversed(points):
        look = "bot" if own in (None, bot.name) else "other"
        sketch.line(f"{look}-line", [place(distance, score["low"]), place(distance, score["high"])])
        _mark(sketch, bot, place(distance, score["value"]), look)
    for bot, distance, score in points[:MOST_NAMED]:
        sketch.label(place(distance, score["value"]), bot.name)
    caption = "Each line is the score's 95% interval."
    caption += " Other bots are hollow." if own else ""
    caption += " A square is a control." if any(point.bot.kind == "control" for point in points) else ""
    return Picture("Distance and judged humanness", caption + _unnamed(len(points)), sketch.svg())
