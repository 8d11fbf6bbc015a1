"""Compares how each bot plays with how a study's people do. Nothing here enters a score."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from humanness.scoring.playstyle import behaviour, usual_range
from humanness.scoring.playstyle.behaviour import REACH, ROUNDING, Cloud, Floats, Ints, Measure, Norms
from humanness.scoring.votes.document import SCORES, Results, Score, Share
from humanness.scoring.votes.method import LATEST
from humanness.scoring.votes.shares import ENOUGH

Place = Literal["within", "outside", "unclear"]
FEWEST_RANKED = 3
_SHUFFLES = 9_999  # more than the orders of seven bots, so up to there a p is exact


class Played(NamedTuple):
    """One seat of one match."""

    player: str
    kind: str  # bot, control or human
    values: Mapping[str, float | None]


class Consistency(NamedTuple):
    value: float
    random: float  # what chance would give, over as many matches


@dataclass(frozen=True)
class Style:
    """A bot's, or all people's together."""

    vector: Floats
    points: Floats  # a bot's matches, or each person's mean
    distance: float  # for people, the median over their means
    cosine: float  # likewise
    consistency: Consistency | None
    interval: tuple[float, float] | None = None  # of a bot's distance


@dataclass(frozen=True)
class Profile:
    name: str
    kind: str
    matches: int
    means: Floats  # by measure
    gaps: Floats  # from people, in their standard deviations
    style: Style | None
    place: Place | None  # against people's usual range. None where the two cannot be compared

    @property
    def provisional(self) -> bool:
        return self.matches < ENOUGH

    def differences(self) -> list[int]:
        """The measures that can be compared, from the most unlike people's to the least."""
        return sorted(np.flatnonzero(~np.isnan(self.gaps)).tolist(), key=lambda n: -abs(self.gaps[n]))


@dataclass(frozen=True)
class Comparison:
    measures: Sequence[Measure]
    people: int
    matches: int  # people's, where a match between two counts for each
    norms: Norms
    cloud: Cloud | None  # None without enough human play. So is every `Style`
    style: Style | None
    bots: list[Profile]
    method: int
    limit: float | None  # of method 2's usual range. It is one person's figure, so `pooled` drops it

    def nearest_first(self) -> list[Profile]:
        return sorted(self.bots, key=lambda bot: bot.style.distance if bot.style else math.inf)

    def pooled(self) -> "Comparison":
        """With nothing of one person or one match, for readers who may not see the data."""

        def blurred(style: Style | None) -> Style | None:
            return style and replace(style, points=style.points[:0])

        return replace(
            self,
            norms=Norms(np.where(np.isnan(self.norms.sd), np.nan, self.norms.mean), self.norms.sd),
            style=blurred(self.style),
            limit=None,
            bots=[replace(bot, style=blurred(bot.style)) for bot in self.bots],
        )


class Judged(NamedTuple):
    bot: Profile
    distance: float
    share: Share


@dataclass(frozen=True)
class Relation:
    """Between distance to people and a judged score."""

    score: Score
    points: list[Judged]
    ranked: int  # bots in the correlation. Controls are not: being extreme on both, they would make one
    rho: float | None
    p: float | None


def compare(measures: Sequence[Measure], seats: Iterable[Played], method: int = LATEST) -> Comparison:
    people: dict[str, list[Played]] = defaultdict(list)
    bots: dict[str, list[Played]] = defaultdict(list)
    for seat in seats:
        (people if seat.kind == "human" else bots)[seat.player].append(seat)
    table = _table(measures, [seat for own in people.values() for seat in own])
    owners = np.repeat(np.arange(len(people)), [len(own) for own in people.values()])
    norms = behaviour.norms(table, owners, ENOUGH)
    vectors = behaviour.vectors(table, measures, norms)
    whole = ~np.isnan(vectors[:, 0])
    crowd = _Crowd(vectors[whole], owners[whole]) if len(set(owners[whole])) >= ENOUGH else None
    limit = usual_range.limit(table, owners, norms) if crowd and method > 1 else None

    def profile(name: str) -> Profile:
        own = _table(measures, bots[name])
        means = behaviour.means(own)
        style = crowd.style_of(behaviour.vectors(own, measures, norms)) if crowd else None
        gaps = norms.gaps(means)
        place = _place_by_distance(style) if method == 1 else _place_by_measures(gaps, limit)
        return Profile(name, bots[name][0].kind, len(own), means, gaps, style, place)

    cloud, style = (crowd.cloud, crowd.style()) if crowd else (None, None)
    profiles = [*map(profile, sorted(bots))]
    return Comparison(measures, len(people), len(table), norms, cloud, style, profiles, method, limit)


def _place_by_distance(style: Style | None) -> Place | None:
    if not (style and style.interval):
        return None
    low, high = style.interval
    return "within" if high < REACH else "outside" if low > REACH else "unclear"


def _place_by_measures(gaps: Floats, limit: float | None) -> Place | None:
    if limit is None or np.isnan(gaps).all():
        return None
    return "outside" if np.nanmax(abs(gaps)) > limit * (1 + ROUNDING) else "within"


def _table(measures: Sequence[Measure], seats: Sequence[Played]) -> Floats:
    cells = [[seat.values.get(measure.key) for measure in measures] for seat in seats]
    table = np.array(cells, float).reshape(len(seats), len(measures))
    return np.where(np.isfinite(table), table, np.nan)


class _Crowd:
    """People's vectors, in the order of their owners."""

    def __init__(self, vectors: Floats, owners: Ints) -> None:
        self.cloud = behaviour.cloud(vectors, owners)
        self._spread = behaviour.spread(vectors, behaviour.weights(owners))
        self._each = np.split(vectors, np.flatnonzero(np.diff(owners)) + 1)

    def _consistency(self, own: Floats) -> Consistency | None:
        value = behaviour.consistency(own, self._spread)
        return None if value is None else Consistency(value, behaviour.random_consistency(len(own)))

    def style(self) -> Style:
        points, centre = np.array([own.mean(0) for own in self._each]), self.cloud.centre
        known = [each for each in map(self._consistency, self._each) if each]
        return Style(
            centre,
            points,
            float(np.median(self.cloud.distance(points))),
            float(np.median([behaviour.cosine(point, centre) for point in points])),
            Consistency(*map(fmean, zip(*known, strict=True))) if len(known) >= ENOUGH else None,
        )

    def style_of(self, vectors: Floats) -> Style | None:
        if not len(own := vectors[~np.isnan(vectors[:, 0])]):
            return None
        mean = own.mean(0)
        distance, cosine = float(self.cloud.distance(mean)), behaviour.cosine(mean, self.cloud.centre)
        return Style(mean, own, distance, cosine, self._consistency(own), self.cloud.interval(own))


def relate(comparison: Comparison, results: Results | None) -> Relation:
    """To H, or to a part of it where more of the bots have that."""
    judged = {entrant["name"]: entrant for entrant in results["entrants"]} if results else {}
    options = {
        score: [
            Judged(bot, bot.style.distance, share)
            for bot in comparison.bots
            if bot.style and bot.name in judged and (share := judged[bot.name].get(score))
        ]
        for score in SCORES
    }
    score = max(options, key=lambda each: len(options[each]))
    ranked = [point for point in options[score] if point.bot.kind != "control"]
    rho, p = rank_correlation([each.distance for each in ranked], [each.share["value"] for each in ranked])
    return Relation(score, options[score], len(ranked), rho, p)


def rank_correlation(a: Sequence[float], b: Sequence[float]) -> tuple[float | None, float | None]:
    """Spearman's ρ, and the share of all pairings whose ρ is as far from 0.

    The usual p, from a t distribution, is 0 for three bots in order, which chance gives one time in three.
    """
    if len(a) < FEWEST_RANKED or len(set(a)) == 1 or len(set(b)) == 1:
        return None, None
    from scipy import stats  # it takes a second to load, and few processes need it

    x, y = (stats.zscore(stats.rankdata(each)) / math.sqrt(len(a)) for each in (a, b))
    test = stats.permutation_test(
        (x,),
        lambda shuffled, axis: np.abs(shuffled @ y).round(9),
        permutation_type="pairings",
        vectorized=True,
        n_resamples=_SHUFFLES,
        alternative="greater",
        random_state=0,
    )
    return float(np.clip(x @ y, -1, 1)), float(test.pvalue)
