"""Playstyle, drawn: the same three figures for a bot's page and for the report."""

import math
from collections.abc import Sequence
from itertools import product
from textwrap import wrap

import numpy as np

from humanness.scoring.errors import listing
from humanness.scoring.playstyle.behaviour import AXES, REACH, Floats
from humanness.scoring.playstyle.comparison import Comparison, Profile, Relation
from humanness.scoring.report.explain import TITLES
from humanness.scoring.report.playstyle_tables import amount
from humanness.scoring.report.small_figures import LINE, WIDTH, Picture, Point, Sketch

MOST_NAMED, MOST_DIFFERENCES, MOST_POINTS = 6, 5, 300
_CORNERS = np.array([[170, 24], [15, 292.5], [325, 292.5]])  # of AXES
_WIDEST_GAP = 6  # standard deviations


def ternary(comparison: Comparison, bots: Sequence[Profile]) -> Picture | None:
    """None without enough human play. A bot that is drawn alone has its matches drawn too.

    Where there are too many to name, each has its number in `bots`.
    """
    if not (comparison.cloud and comparison.style):
        return None
    styles = [(bot, bot.style) for bot in bots if bot.style]
    region = np.maximum(comparison.cloud.contour(REACH), 0)
    region /= region.sum(1, keepdims=True)
    # With many bots, single people make way, and the triangle is cut down to what is left.
    many = crowded(bots)
    people = comparison.style.points[: 0 if many else None]
    floors = many * np.floor(20 * np.vstack([region, *(style.vector for _, style in styles)]).min(0)) / 20

    def place(vector: Floats) -> Point:
        x, y = (vector - floors) / (1 - floors.sum()) @ _CORNERS
        return x, y

    sketch = Sketch(316)
    for share, axis in product((0.2, 0.4, 0.6, 0.8), range(3)):
        if 0 < (rise := share - floors[axis]) < 1 - floors.sum():
            rest = 1 - floors.sum() - rise
            sketch.line("rule", map(place, floors + np.roll([[rise, rest, 0], [rise, 0, rest]], axis, 1)))
    sketch.line("frame", map(tuple, _CORNERS), closed=True)
    for name, at, anchor in zip(
        AXES, ((170, 10), (4, 307), (336, 307)), ("middle", "start", "end"), strict=True
    ):
        sketch.text("ink", at, name.capitalize(), anchor)
    sketch.line("region", map(place, region), closed=True)

    key = [("people", "diamond", 5.0, "People's mean")]
    for look, shape, words, points in (
        ("person", "triangle", "One person", people),
        ("match", "circle", "One of its matches", styles[0][1].points if len(styles) == 1 else np.empty(0)),
    ):
        key += [(look, shape, 3.0, words)] * bool(len(points))
        for point in points[:: math.ceil(len(points) / MOST_POINTS) or 1]:
            sketch.mark(look, place(point), shape, 2.5)
    for row, (look, shape, size, words) in enumerate(key):
        sketch.mark(look, (9, 40 + 17 * row), shape, size)
        sketch.text("soft", (20, 40 + 17 * row), words)
    sketch.mark("people", place(comparison.style.vector), "diamond", 5.5)
    for bot, style in styles:
        _mark(sketch, bot, place(style.vector), "bot", small=many)
    for bot, style in styles:
        sketch.label(place(style.vector), _tag(bot, bots), small=many)
    ring = "is their usual range," if comparison.method == 1 else "holds most of their matches, and lies at"
    caption = (
        "The scale is people's: a bot that is nearer a corner than their mean leans more to that kind of play. "
        f"The dashed ring {ring} a distance of {REACH}. Lines are 20 points apart."
    )
    if floors.any():
        starts = [f"{axis} at {floor:.0%}" for axis, floor in zip(AXES, floors, strict=True)]
        caption += f" The triangle is enlarged, and starts {listing(starts)}."
    return Picture(
        "Playstyle against people's", caption + _key([bot for bot, _ in styles], bots), sketch.svg()
    )


def crowded(bots: Sequence[Profile]) -> bool:
    """Whether their names would hide a figure."""
    return len(bots) > MOST_NAMED


def _mark(sketch: Sketch, bot: Profile, at: Point, look: str, *, small: bool) -> None:
    sketch.mark(look, at, "square" if bot.kind == "control" else "circle", 3.5 if small else 5.5)


def _tag(bot: Profile, bots: Sequence[Profile]) -> str:
    return str([each.name for each in bots].index(bot.name) + 1) if crowded(bots) else bot.name


def _key(drawn: Sequence[Profile], labelled: Sequence[Profile]) -> str:
    control = " A square is a control." * any(bot.kind == "control" for bot in drawn)
    return control + " Where there is room, a bot has its number in the table below." * crowded(labelled)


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


def relation(judged: Relation, bots: Sequence[Profile]) -> Picture | None:
    """`bots` are set off from the rest, and labelled as in `ternary`. The rest are named if all are few."""
    if not judged.points:
        return None
    names, drawn = {bot.name for bot in bots}, [point.bot for point in judged.points]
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
    points = sorted(judged.points, key=lambda point: point.bot.name not in names)
    for bot, distance, score in points:
        look = "faint" if crowded(drawn) else "bot" if bot.name in names else "other"
        look = "bot" if names == {bot.name} else look
        sketch.line(f"{look}-line", [place(distance, score["low"]), place(distance, score["high"])])
    for bot, distance, score in reversed(points):
        look, small = "bot" if bot.name in names else "other", crowded(drawn) and names != {bot.name}
        _mark(sketch, bot, place(distance, score["value"]), look, small=small)
    for bot, distance, score in points:
        if bot.name in names:
            sketch.label(place(distance, score["value"]), _tag(bot, bots), small=crowded(bots))
        elif not crowded(drawn):
            sketch.label(place(distance, score["value"]), bot.name)
    caption = "Each line is the score's 95% interval."
    caption += " Other bots are hollow." * any(bot.name not in names for bot in drawn)
    return Picture("Distance and judged humanness", caption + _key(drawn, bots), sketch.svg())
