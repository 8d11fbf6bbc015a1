"""Who is learnt from, and who is held out."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from bots.training.errors import TrainingError
from humanness.arena.plays import RecordedPlay

FEWEST = 3  # pairs
_DRAWS = 200


class Pair(NamedTuple):
    """People who played together, or with each other's partners. One who played only with bots is alone in it."""

    names: list[str]
    plays: list[RecordedPlay]


def people(play: RecordedPlay) -> dict[int, str]:
    return {seat: player.name for seat, player in enumerate(play.players) if player.kind == "human"}


def pairs_in(plays: Sequence[RecordedPlay]) -> list[Pair]:
    company: dict[str, frozenset[str]] = {}
    for play in plays:
        joined = frozenset[str]().union(*(company.get(name, {name}) for name in people(play).values()))
        company |= dict.fromkeys(joined, joined)
    return [
        Pair(sorted(names), [play for play in plays if not names.isdisjoint(people(play).values())])
        for names in dict.fromkeys(company.values())
    ]


def maps_of(pairs: Sequence[Pair]) -> set[str]:
    return {play.map for pair in pairs for play in pair.plays}


def split(pairs: list[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    """Those to learn from, and a third to hold out: the first draw that leaves both with the most maps."""
    if len(pairs) < FEWEST:
        raise TrainingError(
            f"too few people: at least {FEWEST} pairs are needed, so that some can be held out, and there "
            f"{'is' if len(pairs) == 1 else 'are'} {len(pairs)}. People who shared a partner count as one pair."
        )
    dice, splits = random.Random(seed), []
    for _ in range(_DRAWS):
        drawn = set(dice.sample(range(len(pairs)), round(len(pairs) / 3)))
        taught = [pair for index, pair in enumerate(pairs) if index not in drawn]
        splits.append((taught, [pairs[index] for index in sorted(drawn)]))
    return max(splits, key=lambda parts: [len(maps_of(part)) for part in parts])
