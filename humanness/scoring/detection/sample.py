"""The windows of one bot and of the people whom it is compared with, and which of them may be compared."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from humanness.scoring.detection.features import Feature
from humanness.scoring.detection.play import Watched, Window

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
MOST_ALIKE = 100  # windows of each side, from one map, seat and time
MOST_FEATURES = 400
_RARE = 0.03  # of the windows. A feature that fewer have is left out


Row = tuple[Watched, Window]


@dataclass(frozen=True)
class Sample:
    """Each array has a row for each window."""

    rows: list[Row]
    features: list[Feature]
    values: Floats  # NaN where a window gave no occasion for a feature
    is_bot: NDArray[np.bool_]
    group: Indexes  # what is held out together
    place: Indexes  # its map and seat
    stratum: Indexes  # its map, seat and time into the match

    def weights(self, among: NDArray[np.bool_]) -> Floats:
        """They give both sides the same weight in each stratum, so that no stratum hints at a side."""
        size = self.stratum.max() + 1
        bots, people = (np.bincount(self.stratum[among & (self.is_bot == s)], minlength=size) for s in (1, 0))
        others = np.where(self.is_bot, people[self.stratum], bots[self.stratum])
        return among * others / np.maximum(bots + people, 1)[self.stratum]

    def pairs(self) -> "Pairs":
        """Each of the bot's windows, with each person's of the same stratum."""
        pairs = [
            pair
            for rows in (np.flatnonzero(self.stratum == each) for each in np.unique(self.stratum))
            for pair in product(rows[self.is_bot[rows]], rows[~self.is_bot[rows]])
        ]
        bot, person = np.array(pairs).T
        return Pairs(bot, person, 1 / np.bincount(self.stratum)[self.stratum[bot]])

    def groups(self, of_bot: bool) -> int:
        return len(set(self.group[self.is_bot == of_bot]))

    def people(self, among: NDArray[np.bool_] | bool = True) -> set[str]:
        return {
            match.players[window.seat].name for match, window in compress(self.rows, ~self.is_bot & among)
        }

    def matches(self) -> int:
        """The bot's."""
        return len({id(match) for match, _ in compress(self.rows, self.is_bot)})


class Pairs(NamedTuple):
    bot: Indexes
    person: Indexes
    weight: Floats


def sample_of(matches: Sequence[Watched], bot: str) -> Sample:
    """A window is left out unless the other side has one from the same map, seat and time."""
    matches = sorted(matches, key=lambda match: match.digest)
    strata: dict[tuple[str, int, int, int], tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    together = DisjointSet(each.digest for each in matches)
    originals = {each.trace: each for each in matches if any(who.kind == "human" for who in each.players)}
    for match in matches:
        # A copy of people's play is held out with its original, whatever its seed.
        together.merge(match.digest, originals.get(match.trace, match).digest)
        for name, kind in match.players:
            if kind == "human":
                together.add((name,))
                together.merge(match.digest, (name,))
        for window in match.windows:
            name, kind = match.players[window.seat]
            if kind == "human" or name == bot:
                key = match.map, len(match.players), window.seat, window.first_tick
                strata[key][kind != "human"].append((match, window))
    keyed = [
        (key, row)
        for key in sorted(strata)
        if all(strata[key])
        for side in strata[key]
        for row in side[:MOST_ALIKE]
    ]
    rows = [row for _, row in keyed]
    counts = Counter(chain.from_iterable(window.values for _, window in rows))
    commonest = sorted(counts, key=lambda feature: (-counts[feature], feature))[:MOST_FEATURES]
    features = [feature for feature in commonest if counts[feature] >= _RARE * len(rows)]
    blanks = [0 if feature.is_habit else np.nan for feature in features]
    return Sample(
        rows,
        features,
        np.array([list(map(window.values.get, features, blanks)) for _, window in rows], float),
        np.array([match.players[window.seat].kind != "human" for match, window in rows], bool),
        _numbered([together[match.digest] for match, _ in rows]),
        _numbered([key[:3] for key, _ in keyed]),
        _numbered([key for key, _ in keyed]),
    )


def _numbered(keys: Sequence[object]) -> Indexes:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
