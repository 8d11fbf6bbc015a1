"""One bot's test on one axis: the floor, the line to clear, people, and the bot with its limits."""

import math

from humanness.scoring.report.reasons import figure
from humanness.scoring.report.small_figures import WIDTH, Picture, Sketch, shortened, text_width
from humanness.scoring.report.text_table import percent
from humanness.scoring.votes.document import EntrantRow, Results

MOST_CHARTS = 12  # on one page
CAPTION = (
    "The dot is the bot's score, and its bar is what the test allows for luck and for uneven judges. The bot "
    "passes if the whole bar is to the right of the dashed line, and fails if it is all to the left. The bar differs "
    "from the 95% interval, because it also holds the doubt about where the line is."
)
_LEFT, _RIGHT = 44, WIDTH - 44
_NAME, _BOT, _AXIS, _LABELS, _HEIGHT = 8, 29, 48, 76, 100  # from the top
_SPACE = 8  # between labels


def pass_charts(results: Results) -> dict[str, Picture]:
    """Those of the best bots that were tested, by name."""
    tested = [bot for bot in results["entrants"] if bot.get("pass_test")][:MOST_CHARTS]
    return {bot["name"]: chart for bot in tested if (chart := pass_chart(results, bot))}


def pass_chart(results: Results, bot: EntrantRow) -> Picture | None:
    test, own, people = bot.get("pass_test"), bot["humanness"], results["baseline"]["humanness"]
    if not (test and own and people):
        return None
    marks = {"Line to clear": test["line"], "People": people["value"]}
    if floor := results["method"]["reach"] and results["floor"]:
        marks = {"Floor": floor["value"], **marks}
    # No score is outside 0 to 1, but the line and the limits can be.
    start = math.floor(10 * min(0, test["line"], test["low"])) / 10
    end = math.ceil(10 * max(1, test["high"])) / 10

    def x(share: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (share - start) / (end - start)

    sketch = Sketch(_HEIGHT)
    sketch.line("frame", [(_LEFT, _AXIS), (_RIGHT, _AXIS)])
    sketch.text("soft", (_LEFT - 8, _AXIS), f"{percent(start, 0)}%", "end")
    sketch.text("soft", (_RIGHT + 8, _AXIS), f"{percent(end, 0)}%")

    names = sorted(marks, key=marks.__getitem__)
    widths = [max(text_width(name), text_width(figure(marks[name]))) for name in names]
    for name, middle in zip(names, _spread([x(marks[name]) for name in names], widths), strict=True):
        sketch.line("frame", [(x(marks[name]), _AXIS), (x(marks[name]), _AXIS + 9), (middle, _LABELS - 8)])
        sketch.text("ink", (middle, _LABELS), name, "middle")
        sketch.text("ink", (middle, _LABELS + 15), figure(marks[name]), "middle")
    if floor:
        sketch.mark("other", (x(floor["value"]), _AXIS), "square", 5.5)
    sketch.mark("people", (x(people["value"]), _AXIS), "diamond", 5.5)
    sketch.line("threshold", [(x(test["line"]), _NAME + 9), (x(test["line"]), _AXIS + 9)])

    low, high = x(test["low"]), x(test["high"])
    sketch.line("bot-line", [(low, _BOT - 5), (low, _BOT + 5), (low, _BOT), (high, _BOT)])
    sketch.line("bot-line", [(high, _BOT - 5), (high, _BOT + 5)])
    sketch.mark("bot", (x(own["value"]), _BOT), "circle", 4.5)
    label = f"{shortened(bot['name'])} {figure(own['value'])}"
    sketch.text("ink", (_spread([x(own["value"])], [text_width(label)])[0], _NAME), label, "middle")

    description = (
        f"“{bot['name']}” scores {figure(own['value'])}, and its test allows {figure(test['low'])} to "
        f"{figure(test['high'])}. " + " ".join(f"{name}: {figure(marks[name])}." for name in names)
    )
    caption = "The bar shows the limits of the bot's test."
    return Picture(f"“{bot['name']}” and the line to clear", caption, sketch.svg(), description)


def _spread(wanted: list[float], widths: list[float]) -> list[float]:
    """The middles of labels in a row, in order: each near its wanted place, clear of the next, and in the picture."""
    places = list(wanted)
    steps = [(widths[n] + widths[n + 1]) / 2 + _SPACE for n in range(len(widths) - 1)]
    for _ in range(20):  # Neighbours push each other apart, half the overlap each.
        for n, step in enumerate(steps):
            push = max(step - (places[n + 1] - places[n]), 0) / 2
            places[n], places[n + 1] = places[n] - push, places[n + 1] + push
        places[0] = max(places[0], widths[0] / 2)
        places[-1] = min(places[-1], WIDTH - widths[-1] / 2)
    return places
