"""Where people's and bots' sources differ in a way that conversion cannot hide."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from renderer.footage.shape import Shape

Facts = Mapping[str, Any]

# A trait is a tell where some line through it parts the groups by this much: the share of one group that
# lies beyond it, less the share of the other. Groups that are mixed alike give nothing away.
_PARTED = 0.25
_ENOUGH_FOR_SIDES = 4  # videos of a person and a bot
# By the number of players, and of people among them.
_NAMES = {
    (1, 1): "videos of a person",
    (1, 0): "videos of a bot",
    (2, 2): "videos of two people",
    (2, 1): "videos of a person and a bot",
    (2, 0): "videos of two bots",
}


@dataclass(frozen=True)
class _Trait:
    name: str
    seen: Callable[[Facts, Shape], float]  # what is left of it in the clip
    noticeable: float  # the smallest ratio between two values that counts
    words: str  # how values are put
    advice: str
    digits: int = 1


def _proportions(facts: Facts, shape: Shape) -> float:
    width, height = shape.fitted(facts["width"], facts["height"])
    return width / height


_TRAITS = (
    _Trait(
        "length",
        lambda facts, shape: min(facts["seconds"], shape.seconds),
        1.05,
        "last {} s",
        "Lower the study's seconds to the shortest, or use longer videos.",
    ),
    _Trait(
        "shape",
        _proportions,
        1.02,
        "are {} times as wide as high",
        "Their black bars differ. Record both in the same proportions.",
        digits=2,
    ),
    _Trait(
        "frame rate",
        lambda facts, shape: min(facts["rate"], shape.rate),
        1.1,
        "show {} pictures a second",
        "The slower look jerkier. Lower the study's rate to the slowest, or record both at one rate.",
    ),
    _Trait(
        "resolution",
        lambda facts, shape: 100 / max(1, shape.enlargement(facts["width"], facts["height"])),
        1.1,
        "have {}% of the study's resolution",
        "The smaller look blurrier. Lower the study's size, or record both at one size.",
        digits=0,
    ),
)


def visible_differences(entries: Iterable[tuple[Sequence[str], Facts]], shape: Shape) -> list[str]:
    """Each entry is the kinds of a video's players, and its facts. A control counts as a bot.

    Videos are compared with those of as many players where there are any, since the question shows that
    number anyway. A video of a person and a bot is a group of its own, since "one of each" is a verdict too.
    """
    groups: dict[tuple[int, int], list[Facts]] = {}
    sides = []
    for kinds, facts in entries:
        if len(kinds) == 2 and list(kinds).count("human") == 1:
            sides.append(list(kinds).index("human") + 1)
        groups.setdefault((len(kinds), list(kinds).count("human")), []).append(facts)
    pairs = [(a, b) for a in sorted(groups) for b in sorted(groups) if a[1] / a[0] > b[1] / b[0]]
    pairs = [(a, b) for a, b in pairs if a[0] == b[0]] or pairs
    warnings = []
    for trait in _TRAITS:
        values = {key: [trait.seen(facts, shape) for facts in group] for key, group in groups.items()}
        for a, b in pairs:
            if _parted(values[a], values[b], trait.noticeable):
                warnings.append(
                    f"Judges could tell people from bots by {trait.name}: {_describe(trait, a, values[a])}, "
                    f"and {_describe(trait, b, values[b])}. {trait.advice}"
                )
                break
    for a, b in pairs:
        hdr = {key: sum(bool(facts.get("hdr")) for facts in groups[key]) for key in (a, b)}
        if abs(hdr[a] / len(groups[a]) - hdr[b] / len(groups[b])) >= _PARTED:
            counts = " and ".join(f"{hdr[key]} of {len(groups[key])} {_NAMES[key]}" for key in (a, b))
            warnings.append(
                f"Judges could tell people from bots by colour: {counts} are HDR. Record both without it."
            )
            break
    if len(sides) >= _ENOUGH_FOR_SIDES and len(set(sides)) == 1:
        warnings.append(
            f"Judges could tell people from bots by side: in all {len(sides)} {_NAMES[2, 1]}, the person is "
            f"Player {sides[0]}. Add videos with the sides the other way round."
        )
    return warnings


def _parted(first: Sequence[float], second: Sequence[float], noticeable: float) -> bool:
    for low, high in ((np.sort(first), np.sort(second)), (np.sort(second), np.sort(first))):
        at_most = np.searchsorted(low, low, "right") / len(low)
        not_clearly_above = np.searchsorted(high, low * noticeable, "right") / len(high)
        if (at_most - not_clearly_above).max() >= _PARTED:
            return True
    return False


def _describe(trait: _Trait, group: tuple[int, int], values: Sequence[float]) -> str:
    low, middle, high = (f"{round(v, trait.digits):g}" for v in np.percentile(values, (0, 50, 100)).tolist())
    if low == high:
        return f"{_NAMES[group]} {trait.words.format(low)}"
    return f"{_NAMES[group]} {trait.words.format(f'{low} to {high}')} (median {middle})"
