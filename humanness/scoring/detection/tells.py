"""The single features that best tell a bot from people, in words."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from humanness.scoring.detection.classifier import auc_of, mid_ranks
from humanness.scoring.detection.document import Histogram, Moment, Tell
from humanness.scoring.detection.features import Feature
from humanness.scoring.detection.sample import Floats, Pairs, Sample
from humanness.scoring.votes.shares import ENOUGH

MOST_TELLS, MOST_MOMENTS, BINS = 6, 3, 12
_SURE = 0.55  # a tell's own interval must lie above this AUC, as a guard against the many that are tried
_ALIKE = 0.6  # the correlation from which two features say the same
_PLAINNESS = 0.03  # of AUC, that a tell loses for each step of obscurity
_FRACTIONS = {2: "half", 3: "a third", 4: "a quarter", 5: "a fifth", 10: "a tenth", 20: "a twentieth"}


class _Candidate(NamedTuple):
    column: int
    way: Any  # a Tell's
    oddness: Floats  # by window: how far it goes that way
    auc: float
    merit: float


def _wins(oddness: Floats, pairs: Pairs) -> Floats:
    return (1 + np.nan_to_num(np.sign(oddness[pairs.bot] - oddness[pairs.person]))) / 2


def _candidates(sample: Sample, pairs: Pairs, ranks: Floats) -> Iterator[_Candidate]:
    weights, places = sample.weights(np.ones(len(ranks), bool)), sample.place
    for column, (feature, own) in enumerate(zip(sample.features, ranks.T, strict=True)):
        counted = weights * ~np.isnan(own)
        middles = np.bincount(places, counted * np.nan_to_num(own)) / np.bincount(places, counted).clip(1e-9)
        ways = []
        for up, down, oddness, obscurity in (
            ("more", "less", sample.values[:, column], 0),
            ("wilder", "steadier", np.abs(own - middles[places]), 2),
        ):
            auc = float(np.average(_wins(oddness, pairs), weights=pairs.weight))
            way, oddness, auc = (up, oddness, auc) if auc >= 0.5 else (down, -oddness, 1 - auc)
            ways.append(
                _Candidate(column, way, oddness, auc, auc - _PLAINNESS * (feature.obscurity + obscurity))
            )
        yield max(ways, key=lambda each: each.merit)


def tells_of(sample: Sample, pairs: Pairs) -> list[Tell]:
    """The strongest first, without any that says much the same as one before it."""
    ranks = mid_ranks(sample.values)
    known, gaps = ~np.isnan(ranks), np.nan_to_num(ranks)
    for side in (
        sample.is_bot,
        ~sample.is_bot,
    ):  # or all good tells would seem alike, for telling the sides apart
        gaps[side] -= gaps[side].sum(0) / known[side].sum(0).clip(1)
    gaps *= known
    gaps /= np.linalg.norm(gaps, axis=0).clip(1e-9)
    chosen: list[_Candidate] = []
    for each in sorted(_candidates(sample, pairs, ranks), key=lambda each: -each.merit):
        if (
            len(chosen) < MOST_TELLS
            and all(abs(gaps[:, each.column] @ gaps[:, other.column]) < _ALIKE for other in chosen)
            and auc_of(sample, pairs, _wins(each.oddness, pairs))["low"] > _SURE
            and len(sample.people(sample.weights(known[:, each.column]) > 0)) >= ENOUGH
        ):
            chosen.append(each)
    overall = np.nansum([mid_ranks(each.oddness[:, None])[:, 0] for each in chosen], axis=0)
    return [_tell(sample, each, overall) for each in sorted(chosen, key=lambda each: -round(each.auc, 2))]


def _tell(sample: Sample, found: _Candidate, overall: Floats) -> Tell:
    feature, values = sample.features[found.column], sample.values[:, found.column]
    weights = sample.weights(~np.isnan(values))
    values = np.nan_to_num(values)
    sides = [weights * side / weights[side].sum() for side in (sample.is_bot, ~sample.is_bot)]
    means = [float(values @ side) for side in sides]
    spreads = [math.sqrt((values - mean) ** 2 @ side) for mean, side in zip(means, sides, strict=True)]
    return {
        "text": _in_words(feature, found.way, means, spreads),
        "feature": feature.title,
        "unit": feature.unit,
        "way": found.way,
        "bot": means[0],
        "people": means[1],
        "auc": round(found.auc, 9),
        "histogram": _histogram(values, sides, means, spreads, feature.unit),
        "moments": _moments(sample, found.oddness, overall),
    }


def _histogram(
    values: Floats, sides: list[Floats], means: list[float], spreads: list[float], unit: str
) -> Histogram:
    """Its ends come from means and spreads, so that neither is one person's figure."""
    low = min(mean - 2.5 * spread for mean, spread in zip(means, spreads, strict=True))
    high = max(mean + 2.5 * spread for mean, spread in zip(means, spreads, strict=True))
    low, high = max(low, 0) if values.min() >= 0 else low, min(high, 1) if unit == "share" else high
    gaps = np.diff(np.unique(values.round(6)))
    step = max((high - low) / BINS, 1e-6)
    if len(gaps) and (grain := gaps.min()) > step / 4:  # a count: each bin holds as many of its values
        step, low = grain * math.ceil(step / grain), grain * math.floor(low / grain)
    edges = low + step * np.arange(max(math.ceil((high - low) / step - 1e-6), 2) + 1)
    bins = np.digitize(values + step / 100, edges[1:-1])
    bot, people = (np.bincount(bins, side, len(edges) - 1).round(3).tolist() for side in sides)
    return {"edges": edges.tolist(), "bot": bot, "people": people}


def _moments(sample: Sample, oddness: Floats, overall: Floats) -> list[Moment]:
    """Each from another match. Of windows that show it equally, those that show the other tells too."""
    moments: dict[int, Moment] = {}
    for row in np.lexsort((-overall, -oddness)):
        match, window = sample.rows[row]
        if sample.is_bot[row] and match.source and not np.isnan(oddness[row]):
            when = {"seat": window.seat, "first_tick": window.first_tick, "last_tick": window.last_tick}
            moments.setdefault(id(match), {**match.source, **when})  # type: ignore[typeddict-item]
    return list(moments.values())[:MOST_MOMENTS]


def figure(value: float, unit: str = "") -> str:
    """To two digits, with a percent sign for a share and no other unit."""
    value = 100 * value if unit == "share" else value
    digits = f"{value:,.0f}" if abs(value) >= 10 else f"{float(f'{round(value, 4) + 0.0:.2g}'):g}"
    return digits.replace("-", "−") + "%" * (unit == "share")


def _how_often(own: float, usual: float) -> str:
    times = max(own, usual) / min(own, usual)
    if times < 1.75:
        return f"{abs(own / usual - 1):.0%} {'more' if own > usual else 'less'} often than"
    if own > usual:
        return f"{'twice' if times < 2.5 else f'{figure(round(times))} times'} as often as"
    if times > 30:
        return "far less often than"
    return f"{_FRACTIONS[min(_FRACTIONS, key=lambda part: abs(math.log(part / times)))]} as often as"


def _in_words(feature: Feature, way: str, means: list[float], spreads: list[float]) -> str:
    (own, usual), words, unit = means, feature.words, feature.unit
    after = "" if unit in ("", "share") else f" {unit}"
    if way in ("steadier", "wilder"):
        ranges = [f"{figure(m, unit)} ± {figure(s, unit)}" for m, s in zip(means, spreads, strict=True)]
        varies = f"{'more' if way == 'steadier' else 'less'} alike from clip to clip than with people"
        return f"{feature.title}: {varies}, at {ranges[0]}{after}, against {ranges[1]}."
    amounts = f"{figure(own, unit)}{after}, against"
    if (own > usual) != (way == "more"):  # a few extreme windows have turned the means round
        return f"{feature.title}: {way} than people in most clips, though its mean is {amounts} {figure(usual, unit)}."
    if not feature.is_habit:
        return f"{words}: {amounts} people's {figure(usual, unit)}{after}."
    if not own:
        return f"It never {words}. People do, {figure(usual)} times{after}."
    if not usual:
        return f"It {words} {figure(own)} times{after}. People never do."
    return f"It {words} {_how_often(own, usual)} people do: {amounts} {figure(usual)}."
