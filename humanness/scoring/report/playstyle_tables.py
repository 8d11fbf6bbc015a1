"""Playstyle as tables and sentences to read."""

import math
from collections.abc import Sequence

from humanness.scoring.errors import listing
from humanness.scoring.playstyle.behaviour import AXES, LEAST_SPREAD, REACH, Measure
from humanness.scoring.playstyle.comparison import FEWEST_RANKED, Comparison, Profile, Relation, Style
from humanness.scoring.playstyle.usual_range import PERCENTILE
from humanness.scoring.report.explain import TITLES
from humanness.scoring.report.result_tables import counted
from humanness.scoring.report.text_table import NOTHING, TextTable, decimal, p_value, percent
from humanness.scoring.votes.shares import ENOUGH

NO_REPLAYS = "Playstyle is measured from replays, and imported videos have none."
_FEW_BOTS = 10
_MOST_LISTED = 3
_AXES = listing(list(AXES))
_FIGURES = ("Matches", "Distance", "95% interval", "Cosine", "Consistency", "By chance")


def _figure(value: float, measure: Measure) -> str:
    if math.isnan(value):
        return NOTHING
    if measure.unit == "share":
        return percent(value)
    return decimal(value, 0 if abs(value) >= 100 or not value else 1 if abs(value) >= 10 else 2)


def amount(value: float, measure: Measure) -> str:
    """With its unit."""
    return f"{_figure(value, measure)}{'%' if measure.unit == 'share' else ' ' + measure.unit}".strip()


def _heading(measure: Measure) -> str:
    unit = "%" if measure.unit == "share" else measure.unit
    return f"{measure.label} ({unit})" if unit else measure.label


def people_sentence(comparison: Comparison) -> str:
    people = counted(comparison.people, "person", "people")
    if comparison.style:
        return f"The comparison is with {people}, over {counted(comparison.matches, 'match', 'matches')}."
    if comparison.people >= ENOUGH:
        cause = f"fewer than {ENOUGH} of {people} had a match that could be measured on all three axes"
    else:
        cause = f"it takes the play of {ENOUGH} people, and this study has {comparison.people or 'none'}"
    return f"There is not enough human play for a comparison: {cause}. These are the raw measures."


def bot_sentences(comparison: Comparison, bot: Profile) -> str:
    matches, people = counted(bot.matches, "match", "matches"), people_sentence(comparison)
    if not comparison.style:
        return f"{people.removesuffix('.')}, from {matches}."
    verdict = (
        f"{_verdict(comparison, bot)} {_rule(comparison)} " if comparison.method > 1 and bot.place else ""
    )
    if not bot.style:
        return f"{verdict}In {matches} it could not be measured on all three axes, so it has no distance. {people}"
    provisional = f", which is provisional until it has played {ENOUGH}" if bot.provisional else ""
    distance = f"{decimal(bot.style.distance)} (95% interval {_span(bot.style)}){provisional}"
    if comparison.method > 1:
        return f"{verdict}Over {matches}, the distance of its mix of {_AXES} from people's is {distance}. {people}"
    mix = f"is {bot.place}" if bot.place != "unclear" else "is not yet clearly within or outside"
    unusual, compared = int(sum(abs(bot.gaps) > REACH)), counted(len(bot.differences()), "measure")
    return (
        f"Its mix of {_AXES} {mix} people's usual range, which ends at a distance of {REACH}. "
        f"Over {matches} its distance is {distance}. "
        f"Of {compared}, {unusual or 'none'} {'differ' if unusual > 1 else 'differs'} from "
        f"people's by more than {REACH} standard deviations. {people}"
    )


def _verdict(comparison: Comparison, bot: Profile) -> str:
    so_far = f"So far, on fewer than {ENOUGH} matches, it" if bot.provisional else "It"
    return f"{so_far} is {bot.place} people's usual range. It differs most on {_furthest(comparison, bot)}."


def _furthest(comparison: Comparison, bot: Profile) -> str:
    n = bot.differences()[0]
    label, gap = comparison.measures[n].label, bot.gaps[n]
    if math.isinf(gap):
        return f"“{label}”, on which people never vary"
    return f"“{label}”, {decimal(abs(gap), 1)} standard deviations {'below' if gap < 0 else 'above'} people's mean"


def _rule(comparison: Comparison) -> str:
    here = (
        ""
        if comparison.limit is None
        else f", which here is {decimal(comparison.limit, 1)} standard deviations"
    )
    return (
        "A bot is outside people's usual range if, on some measure, it lies further from them than nearly any "
        f"person lies from the others on any measure{here}."
    )


def _span(style: Style) -> str:
    return " to ".join(map(decimal, style.interval)) if style.interval else NOTHING


def range_sentence(comparison: Comparison, bots: Sequence[Profile]) -> str:
    """Which bots are on which side of people's usual range."""
    old = f"People's usual mix of {_AXES} reaches to a distance of {REACH}."
    sentences = [old if comparison.method == 1 else _rule(comparison)]
    for place, words in (
        ("within", "Within that range"),
        ("outside", "Outside it"),
        ("unclear", "Not yet clear"),
    ):
        if not (there := [bot for bot in bots if bot.place == place]):
            continue
        if comparison.method == 1:
            sentences.append(f"{words}: {listing([bot.name for bot in there])}.")
        else:
            named = [bot.name + f" ({_furthest(comparison, bot)})" * (place == "outside") for bot in there]
            sentences.append(f"{words}: {listing(named, most=len(named))}.")
    return " ".join(sentences)


def relation_sentence(relation: Relation) -> str:
    bots = counted(relation.ranked, "bot")
    if relation.ranked < FEWEST_RANKED:
        return (
            f"To relate distance to judged humanness takes {FEWEST_RANKED} bots that have both, "
            f"controls aside, and this study has {relation.ranked or 'none'}."
        )
    if relation.rho is None or relation.p is None:
        return f"The {bots} all have one distance or one score, so the two cannot be related."
    p = p_value(relation.p)
    text = (
        f"Across {bots}, controls aside, the rank correlation of distance with {TITLES[relation.score]} is "
        f"{decimal(relation.rho)} (p {p.replace('<', '< ') if p.startswith('<') else '= ' + p}). "
    )
    if relation.p < 0.05:
        text += f"Bots that play more like people were taken for human {'more' if relation.rho < 0 else 'less'} often."
    else:
        text += "Chance alone could well give that, so it shows neither that there is a link nor that there is none."
    if (orders := math.factorial(min(relation.ranked, _FEW_BOTS)) // 2) < 20:
        text += f" With {bots}, even a perfect order comes by chance 1 time in {orders}."
    elif relation.ranked < _FEW_BOTS:
        text += " With so few bots, one more could change it greatly."
    return text


def style_table(comparison: Comparison, bots: Sequence[Profile], *, numbered: bool = False) -> TextTable:
    """A row a bot, and one for people. `numbered` gives each the number that it has in the figures."""
    rows = [[f"{n}. " * numbered + bot.name, *_cells(bot)] for n, bot in enumerate(bots, 1)]
    rows.append(["People", *_cells(comparison)])
    header = ["Player", *_FIGURES, *(axis[0].upper() for axis in AXES)]
    caption = f"{_style_caption(bots)} A, M and E are {_AXES}, in percent."
    return TextTable("Behaviour vectors", header, rows, caption=caption)


def own_style_table(comparison: Comparison, bot: Profile) -> TextTable:
    """A column for the bot, and one for people."""
    labels = [*_FIGURES, *(f"{axis.capitalize()} (%)" for axis in AXES)]
    rows = list(map(list, zip(labels, _cells(bot), _cells(comparison), strict=True)))
    return TextTable("Behaviour vectors", ["Figure", bot.name, "People"], rows, caption=_style_caption([bot]))


def _cells(player: Profile | Comparison) -> list[str]:
    if not (style := player.style):
        return [str(player.matches), *[NOTHING] * (len(_FIGURES) + len(AXES) - 1)]
    return [
        str(player.matches),
        decimal(style.distance),
        _span(style),
        decimal(style.cosine, 3),
        *map(decimal, style.consistency or (None, None)),
        *(percent(share, 0) for share in style.vector),
    ]


def _style_caption(bots: Sequence[Profile]) -> str:
    caption = (
        "Distance (Mahalanobis) and cosine similarity are to people's mean; people's own are the median person's. "
        "Consistency is 1 where a player's matches are all alike. Chance is what random vectors get in as many."
    )
    if any(bot.provisional for bot in bots):
        caption += f" Figures from fewer than {ENOUGH} matches are provisional."
    return caption


def difference_table(comparison: Comparison, bots: Sequence[Profile]) -> TextTable:
    """For more bots than can each have a figure."""

    def cell(bot: Profile, n: int) -> str:
        gap = bot.gaps[n]
        size = "people never vary" if math.isinf(gap) else "+" * int(gap > 0) + decimal(gap, 1)
        return f"{comparison.measures[n].label} ({size})"

    rows = [
        [bot.name, "; ".join(cell(bot, n) for n in bot.differences()[:_MOST_LISTED]) or NOTHING]
        for bot in bots
    ]
    caption = "In standard deviations from people's mean."
    return TextTable("Where each bot differs most", ["Bot", "Measures"], rows, labels=2, caption=caption)


def measure_table(comparison: Comparison, bots: Sequence[Profile]) -> TextTable:
    """A column a bot, and people's where they have anything to show."""
    columns = [(bot.name, bot.means) for bot in bots]
    for name, values in (("People", comparison.norms.mean), ("People's SD", comparison.norms.sd)):
        columns += [(name, values)] * (not all(map(math.isnan, values)))
    rows = [
        [_heading(measure), *(_figure(values[n], measure) for _, values in columns)]
        for n, measure in enumerate(comparison.measures)
    ]
    caption = "Means over matches. A dash means that there was no occasion, or too few people had one."
    return TextTable("Playstyle measures", ["Measure", *(name for name, _ in columns)], rows, caption=caption)


def playstyle_methods(comparison: Comparison) -> list[str]:
    if not (comparison.bots or comparison.people):
        return []
    sentences = [f"Playstyle was described by {len(comparison.measures)} measures of each replay."]
    if comparison.style:
        sentences += [
            f"After van Ham, each was scaled to 0 to 1 over people's mean ± {REACH} standard deviations, with "
            "every person weighted equally, and they were averaged into aggressiveness, management and "
            "exploration, which were scaled to sum to 1.",
            *(_axis_sentence(axis, comparison.measures) for axis in AXES),
            "The Mahalanobis distance of each bot's mean vector from people's was taken in the plane of such "
            f"vectors, with people's standard deviation at least {LEAST_SPREAD} in every direction.",
            "Its interval came from the non-central F distribution, with each person as one draw, and it was "
            "related to the judged score by Spearman's ρ, with a two-sided permutation test.",
        ]
    if comparison.style and comparison.method > 1:
        sentences.append(
            "A bot was outside people's usual range if its largest absolute difference from their mean on any "
            f"measure, in standard deviations, exceeded the ⌈{PERCENTILE / 100}(n + 1)⌉-th smallest (or else the "
            "largest) of the same figure for each of the n people against the others."
        )
    return sentences


def _axis_sentence(axis: str, measures: Sequence[Measure]) -> str:
    own = [f"“{each.label}”" + " (inverted)" * each.inverse for each in measures if each.axis == axis]
    return f"{axis.capitalize()} took {listing(own)}."
