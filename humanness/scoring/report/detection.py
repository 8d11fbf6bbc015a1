"""The machine judge's verdicts, for the terminal, the report and a bot's page."""

import math
from collections.abc import Sequence
from itertools import pairwise
from textwrap import fill

from humanness.scoring.detection.document import NOTICE, Detection, Moment, Tell, Verdict
from humanness.scoring.detection.tells import figure
from humanness.scoring.report.markup import Page
from humanness.scoring.report.result_tables import counted
from humanness.scoring.report.small_figures import WIDTH, Picture, Sketch, shortened
from humanness.scoring.report.text_table import NOTHING, TextTable, decimal, one_line, span

AUC = (
    "The AUC is how often the machine finds a clip of the bot more suspect than a clip of a person. "
    "At 0.5 it cannot tell them apart, and at 1 it always can."
)
BARS = "Each bar is a share of the clips. The bars at the ends also hold what lies beyond them."
METHODS = (
    "Matches were cut into windows of a clip's length, and each was described by the player's actions, their timing "
    "and the game's measures. A penalised logistic regression on those features and their squares learnt to tell each "
    "bot's windows from people's. A window was compared only with those of the same map, seat and time into the "
    "match, by a model that had learnt from neither. People were held out by person, together with those whom they "
    "played with, and bots by match. The 95% interval comes from leaving out each such group in turn. A tell's own "
    "AUC is that of one feature, which was picked from many on the same play, so it tends to be too high."
)
_PROSE_WIDTH = 100


def auc_sentence(bot: Verdict) -> str:
    if not bot["auc"]:
        return bot["summary"]
    basis = f"{counted(bot['matches'], 'match', 'matches')} and {bot['people']} people"
    return f"AUC {decimal(bot['auc']['value'])} (95% interval {span(bot['auc'])}), from {basis}. {bot['summary']}"


def viewer_notice(bots: Sequence[Verdict]) -> str:
    """What the replay viewer says of its moments."""
    return " ".join([*(f"{bot['name']}: {auc_sentence(bot)}" for bot in bots), NOTICE])


def moment_text(moment: Moment) -> str:
    match = (
        f"{moment['file']}, line {moment['line']}"
        if moment["file"]
        else f"{moment['map']}, seed {moment['seed']}"
    )
    return f"{match}, Player {moment['seat'] + 1}, ticks {moment['first_tick']} to {moment['last_tick']}"


def _wrapped(text: str, first: str = "") -> str:
    return fill(one_line(text), _PROSE_WIDTH, initial_indent=first, subsequent_indent=" " * len(first))


def detection_text(detection: Detection) -> str:
    blocks = []
    for bot in detection["bots"]:
        lines = [_wrapped(f"{bot['name']}: {auc_sentence(bot)}")]
        for number, tell in enumerate(bot["tells"], 1):
            lines.append(_wrapped(tell["text"], f"  {number}. "))
            lines += [one_line(f"     See {moment_text(each)}.") for each in tell["moments"][:1]]
        blocks.append("\n".join(lines))
    has_figure = any(bot["auc"] for bot in detection["bots"])
    return "\n\n".join([*blocks, *map(_wrapped, [*detection["notes"], *[AUC] * has_figure]), NOTICE])


def _round_numbers(low: float, high: float) -> list[float]:
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * each for each in (1, 2, 5, 10) if (high - low) / (power * each) < 5.5)
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step + 1e-6) + 1)]


def tell_picture(tell: Tell, name: str) -> Picture:
    """Two histograms on one axis: the bot's rises from it, and people's hangs below."""
    sketch, left, right, middle, height = Sketch(178), 16, WIDTH - 16, 72, 52
    edges, unit = tell["histogram"]["edges"], tell["unit"]
    tallest = max(tell["histogram"]["bot"] + tell["histogram"]["people"])

    def across(value: float) -> float:
        return left + (right - left) * (value - edges[0]) / (edges[-1] - edges[0])

    for look, shares, way in (
        ("bot", tell["histogram"]["bot"], -1),
        ("people", tell["histogram"]["people"], 1),
    ):
        for (start, end), share in zip(pairwise(map(across, edges)), shares, strict=True):
            if share:
                tip = middle + way * max(height * share / tallest, 2)
                sketch.line(look, [(start, middle), (start, tip), (end, tip), (end, middle)], closed=True)
    sketch.line("frame", [(left, middle), (right, middle)])
    sketch.text("ink", (left, 8), shortened(name))
    sketch.text("ink", (left, middle + height + 11), "People")
    for tick in _round_numbers(edges[0], edges[-1]):
        sketch.text("soft", (across(tick), middle + height + 28), figure(tick, unit), "middle")
    if unit not in ("", "share"):
        sketch.text("soft", (WIDTH / 2, 170), "seconds" if unit == "s" else unit, "middle")
    return Picture(tell["text"], f"Alone, it has an AUC of {decimal(tell['auc'])}.", sketch.svg())


def detection_html(detection: Detection, title: str, warnings: list[str]) -> str:
    page = Page()
    page.add("h1", title)
    page.add("p", f"{NOTICE} {AUC}")
    rows = [
        [
            bot["name"],
            decimal(bot["auc"]["value"]) if bot["auc"] else NOTHING,
            span(bot["auc"]),
            *(f"{count:,}" for count in (bot["matches"], bot["people"])),
        ]
        for bot in detection["bots"]
    ]
    header = ["Bot", "AUC", "95% interval", "Matches", "People"]
    page.table(TextTable("How well a machine tells each bot from people", header, rows, caption=NOTICE))
    for bot in detection["bots"]:
        page.add("h2", bot["name"])
        page.add("p", auc_sentence(bot))
        if bot["tells"]:
            page.add("p", BARS)
            page.figures(tell_picture(tell, bot["name"]) for tell in bot["tells"])
            moments = [
                [tell["feature"], moment_text(each)] for tell in bot["tells"] for each in tell["moments"]
            ]
            caption = "To watch one, run: humanness replay PLAYS --line N --people PEOPLE --out viewer.html"
            page.table(
                TextTable("The moments that show each tell best", ["Tell", "Moment"], moments, 2, caption)
            )
    page.bullets("Notes", [*detection["notes"], *warnings])
    page.add("h2", "Methods")
    page.add("p", f"A window has {detection['window_ticks']} ticks of {detection['game']}. {METHODS}")
    return page.html(title)
