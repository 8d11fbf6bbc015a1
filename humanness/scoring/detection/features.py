"""Numbers that describe a stretch of one seat's play, from what it was seen to do in each tick, in any game."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, pairwise, product
from operator import mul
from typing import NamedTuple

Deeds = Mapping[str, float]  # words that follow "it", with the amount. Empty for a tick of doing nothing
HOW_OFTEN = "How often it "
_MOST_PAIRED = 3  # deeds of one tick that are paired with those of the next


class Feature(NamedTuple):
    words: str
    unit: str = ""  # as it follows a number; "share" for one from 0 to 1
    is_habit: bool = False  # `words` follow "it", and the value is how often. A stretch without it has 0
    obscurity: int = 0  # of two tells that are about as strong, the one with less is given

    @property
    def title(self) -> str:
        return HOW_OFTEN + self.words if self.is_habit else self.words


_feature = lru_cache(10_000)(
    Feature
)  # windows that share their features are quicker to pickle and to compare
Values = Iterator[tuple[Feature, float | None]]


def features_of(deeds: Sequence[Deeds], tick_rate: float | None) -> dict[Feature, float]:
    """`deeds` are by tick. Without a `tick_rate` the ticks are moves, which say nothing of time."""
    found = [*_habits(deeds, tick_rate), *_amounts(deeds)]
    if tick_rate:
        found += [*_rhythm(deeds, tick_rate), *_waits(deeds, tick_rate)]
    return {feature: value for feature, value in found if value is not None}


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None


def _unevenness(values: Sequence[float]) -> float | None:
    """The standard deviation over the mean."""
    if len(values) < 3 or not (mean := sum(values) / len(values)):
        return None
    return math.sqrt(max(sum(map(mul, values, values)) / len(values) - mean**2, 0)) / mean


def _likeness(values: Sequence[float], lag: int) -> float | None:
    """The autocorrelation."""
    if len(values) < lag + 3 or min(values) == max(values):
        return None
    mean = sum(values) / len(values)
    gaps = [value - mean for value in values]
    return sum(map(mul, gaps, gaps[lag:])) / sum(map(mul, gaps, gaps))


def _habits(deeds: Sequence[Deeds], tick_rate: float | None) -> Values:
    """How often it does each thing, and one thing after another. In real time, a held key counts once."""
    unit, scale = ("a minute", 60 * tick_rate) if tick_rate else ("in 100 moves", 100)
    begun = deeds
    if tick_rate:
        begun = [{w: 1 for w in now if w not in last} if now else now for last, now in pairwise([{}, *deeds])]
    acts = [list(each)[:_MOST_PAIRED] for each in begun if each]
    for words, count in Counter(words for each in begun for words in each).items():
        yield _feature(words, unit, True), scale * count / len(deeds)
    for (first, then), count in Counter(pair for two in pairwise(acts) for pair in product(*two)).items():
        words = f"{first} twice running" if first == then else f"{first} and then {then}"
        yield _feature(words, unit, True, 2), scale * count / len(deeds)
    kinds = Counter(tuple(each) for each in deeds if each)
    if total := kinds.total():
        variety = math.exp(-sum(count / total * math.log(count / total) for count in kinds.values()))
        yield _feature("Variety of what it does", "kinds", obscurity=1), variety
        yield _feature("Things done at once", obscurity=1), sum(map(len, deeds)) / total


def _rhythm(deeds: Sequence[Deeds], tick_rate: float) -> Values:
    busy = [bool(each) for each in deeds]
    spells = [(acts, len(list(spell))) for acts, spell in groupby(busy)]
    pauses, bursts = ([length for acts, length in spells if acts == wanted] for wanted in (False, True))
    minutes, second = len(deeds) / tick_rate / 60, max(round(tick_rate), 1)

    for words, least, most, obscurity in (
        ("pauses", 0, math.inf, 0),
        ("pauses for over a second", 1, math.inf, 0),
        ("pauses for over three seconds", 3, math.inf, 0),
        ("pauses for between half a second and a second", 0.5, 1, 1),
    ):
        count = sum(least < length / tick_rate <= most for length in pauses)
        yield _feature(words, "a minute", True, obscurity), count / minutes
    for length, words in enumerate(("one tick", "two ticks", "three ticks"), 1):
        yield _feature(f"pauses for just {words}", "a minute", True, 1), pauses.count(length) / minutes
        yield _feature(f"acts for just {words}", "a minute", True, 1), bursts.count(length) / minutes
    yield _feature("Time spent doing nothing", "share"), sum(pauses) / len(deeds)
    for noun, lengths in (("pause", pauses), ("burst of action", bursts)):
        yield _feature(f"Longest {noun}", "s"), max(lengths, default=0) / tick_rate
        if lengths:
            typical = math.exp(sum(map(math.log, lengths)) / len(lengths))
            yield _feature(f"Typical {noun}", "s"), typical / tick_rate
        yield _feature(f"Unevenness from one {noun} to another", obscurity=1), _unevenness(lengths)
        yield _feature(f"Likeness of each {noun} to the next", obscurity=2), _likeness(lengths, 1)
    for lag in sorted({1, 2, 3, 4, second, 2 * second}):
        words = f"Tendency to be as busy as {lag / tick_rate:.2g} s before"
        yield _feature(words, obscurity=2), _likeness(busy, lag)
    paces = [sum(busy[start : start + 2 * second]) for start in range(0, len(busy) - 2 * second + 1, second)]
    yield _feature("Unevenness of its pace", obscurity=1), _unevenness(paces)


def _waits(deeds: Sequence[Deeds], tick_rate: float) -> Values:
    """How long it hesitates around each thing, and how long it keeps it up."""
    before, after, ticks = defaultdict(list), defaultdict(list), defaultdict(list)
    acts = [(tick, each) for tick, each in enumerate(deeds) if each]
    for (then, last), (now, each) in pairwise(acts):
        for words in each:
            if now - then > 1 or words not in last:
                before[words].append(now - then)
        for words in last:
            if now - then > 1 or words not in each:
                after[words].append(now - then)
    for side, waits in (("before", before), ("after", after)):
        for words, gaps in waits.items():
            typical = math.exp(sum(map(math.log, gaps)) / len(gaps)) - 1
            yield _feature(f"Typical pause {side} it {words}", "s", obscurity=1), typical / tick_rate
            yield (
                _feature(f"Chance of a pause {side} it {words}", "share", obscurity=1),
                1 - gaps.count(1) / len(gaps),
            )
    for tick, each in acts:
        for words in each:
            ticks[words].append(tick)
    for words, own in ticks.items():
        gaps = [later - earlier for earlier, later in pairwise(own) if later - earlier > 1]
        yield (
            _feature(f"How long it keeps on when it {words}", "s", obscurity=1),
            len(own) / (len(gaps) + 1) / tick_rate,
        )
        yield _feature(f"Unevenness of the gaps until it {words} again", obscurity=2), _unevenness(gaps)


def _amounts(deeds: Sequence[Deeds]) -> Values:
    """For deeds that come in sizes, such as a turn. Only a change of sign is used, since a sign is a direction."""
    amounts = defaultdict(list)
    for each in deeds:
        for words, amount in each.items():
            amounts[words].append(amount)
    for words, own in amounts.items():
        if own.count(1) == len(own):
            continue
        sizes, pairs = list(map(abs, own)), list(pairwise(own))
        yield _feature(f"Usual amount when it {words}", obscurity=1), _mean(sizes)
        yield _feature(f"Largest amount when it {words}", obscurity=1), max(sizes)
        yield _feature(f"Unevenness of the amount when it {words}", obscurity=1), _unevenness(sizes)
        yield _feature(f"Steadiness when it {words}", obscurity=1), _likeness(own, 1)
        yield (
            _feature(f"Reversals when it {words}", "share", obscurity=1),
            _mean([a * b < 0 for a, b in pairs]),
        )
        yield (
            _feature(f"Amounts repeated when it {words}", "share", obscurity=1),
            _mean([a == b for a, b in pairs]),
        )
