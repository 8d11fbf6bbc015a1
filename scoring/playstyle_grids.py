"""Playstyle as tables and sentences to read."""

import math
from collections.abc import Sequence

from scoring.behaviour import AXES, LEAST_SPREAD, REACH, Measure
from scoring.explain import TITLES
from scoring.grid import NOTHING, Grid, decimal, p_value, percent
from scoring.playstyle import FEWEST_RANKED, Comparison, Profile, Relation, Style
from scoring.result_grids import counted
from scoring.shares import ENOUGH

NO_REPLAYS = "Playstyle is measured from replays, and imported videos have none."
_FEW_BOTS = 10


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
        cause = f"it takes {ENOUGH} people, and this has {comparison.people or 'none'} so far"
    return f"There is not enough human play for a comparison: {cause}. These are the raw measures."


def bot_sentences(comparison: Comparison, bot: Profile) -> str:
    matches, people = counted(bot.matches, "match", "matches"), people_sentence(comparison)
    if not comparison.style:
        return f"{people.removesuffix('.')}, from {matches}."
    if not bot.style:
        return f"In {matches} it could not be measured on all three axes, so it has no distance. {people}"
    provisional = f", which is provisional until it has played {ENOUGH}" if bot.provisional else ""
    return (
        f"Over {matches}, its distance to people is {decimal(bot.style.distance)}{provisional}. "
        f"Half of the people themselves lie within {decimal(comparison.style.distance)}. {people}"
    )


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


def style_grid(comparison: Comparison, bots: Sequence[Profile]) -> Grid:
    """A column a bot, and one for people."""
    columns = [(bot.name, bot.matches, bot.style) for bot in bots]
    columns.append(("People", comparison.matches, comparison.style))
    labels = ["Matches", "Distance to people", "Cosine similarity", "Consistency", "Consistency by chance"]
    labels += [f"{axis.capitalize()} (%)" for axis in AXES]

    def cells(matches: int, style: Style | None) -> list[str]:
        if not style:
            return [str(matches), *[NOTHING] * (len(labels) - 1)]
        return [
            str(matches),
            decimal(style.distance),
            decimal(style.cosine, 3),
            *map(decimal, style.consistency or (None, None)),
            *(percent(share, 0) for share in style.vector),
        ]

    rows = zip(labels, *(cells(matches, style) for _, matches, style in columns), strict=True)
    caption = (
        "Distance (Mahalanobis) and similarity are to people's mean; people's own are the median person's. "
        "Consistency is 1 where a player's matches are all alike. Chance is what random vectors get in as many."
    )
    if any(bot.provisional for bot in bots):
        caption += f" Figures from fewer than {ENOUGH} matches are provisional."
    header = ["Figure", *(name for name, _, _ in columns)]
    return Grid("Behaviour vectors", header, list(map(list, rows)), caption=caption)


def measure_grid(comparison: Comparison, bots: Sequence[Profile]) -> Grid:
    """A column a bot, and people's where they have anything to show."""
    columns = [(bot.name, bot.means) for bot in bots]
    for name, values in (("People", comparison.norms.mean), ("People's SD", comparison.norms.sd)):
        columns += [(name, values)] * (not all(map(math.isnan, values)))
    rows = [
        [_heading(measure), *(_figure(values[n], measure) for _, values in columns)]
        for n, measure in enumerate(comparison.measures)
    ]
    caption = "Means over matches. A dash means that there was no occasion, or too few people had one."
    return Grid("Playstyle measures", ["Measure", *(name for name, _ in columns)], rows, caption=caption)


def playstyle_methods(comparison: Comparison) -> list[str]:
    if not (comparison.bots or comparison.people):
        return []
    sentences = [f"Playstyle was described by {len(comparison.measures)} measures of each replay."]
    if comparison.style:
        sentences += [
            f"After van Ham, each was scaled to 0 to 1 over people's mean ± {REACH} standard deviations, with "
            "every person weighted equally, and they were averaged into aggressiveness, management and "
            "exploration, which were scaled to sum to 1.",
            "The Mahalanobis distance of each bot's mean vector from people's was taken in the plane of such "
            f"vectors, with people's standard deviation at least {LEAST_SPREAD} in every direction, and related "
            "to the judged score by Spearman's ρ, with a two-sided permutation test.",
        ]
    return sentences
