"""The three ways to order a participant's opponents. An opponent is a bot's id, or None for a person."""

import math
import random
from collections import Counter
from collections.abc import Sequence

Slot = tuple[int | None, str]  # opponent, map


def latin_square(n: int) -> list[list[int]]:
    """Williams's design: everything comes in each place, and straight after everything else, equally often."""
    first = [(step + 1) // 2 if step % 2 else -(step // 2) % n for step in range(n)]
    rows = [[(each + shift) % n for each in first] for shift in range(n)]
    return rows + [row[::-1] for row in rows] if n % 2 and n > 1 else rows


def roster(bots: Sequence[int], human_share: float) -> list[int | None]:
    """The bots, and as many places for people as come nearest to their share."""
    if human_share == 1 or not bots:
        return [None]
    people = max(round(len(bots) * human_share / (1 - human_share)), 1) if human_share else 0
    return [*bots, *[None] * min(people, 10 * len(bots))]


def counterbalanced(
    opponents: Sequence[int | None], maps: Sequence[str], matches: int, row: int
) -> list[Slot]:
    """Round after round of the whole roster. Each round moves every opponent on to the next map."""
    square = latin_square(len(opponents))
    first_place = {index: place for place, index in enumerate(square[row % len(square)])}
    slots = [
        (opponents[index], maps[(first_place[index] + lap + row // len(square)) % len(maps)])
        for lap in range(math.ceil(matches / len(opponents)))
        for index in square[(row + lap) % len(square)]
    ]
    return slots[:matches]


def _least_used(bots: Sequence[int], used: Counter[int | None], dice: random.Random) -> list[int]:
    return sorted(bots, key=lambda bot: (used[bot], dice.random()))


def _with_maps(opponents: Sequence[int | None], maps: Sequence[str], dice: random.Random) -> list[Slot]:
    shuffled = dice.sample(maps, len(maps))
    return [(opponent, shuffled[n % len(maps)]) for n, opponent in enumerate(opponents)]


def in_random_order(
    bots: Sequence[int],
    maps: Sequence[str],
    matches: int,
    human_share: float,
    used: Counter[int | None],
    dice: random.Random,
) -> list[Slot]:
    """People get their share on average. No bot comes twice before every bot has come once."""
    people = int(matches * human_share + dice.random()) if bots else matches
    in_turn = _least_used(bots, used, dice)
    opponents = [*[None] * people, *(in_turn[n % len(bots)] for n in range(matches - people))]
    return _with_maps(dice.sample(opponents, matches), maps, dice)


def single(
    bots: Sequence[int],
    maps: Sequence[str],
    matches: int,
    human_share: float,
    used: Counter[int | None],
    dice: random.Random,
) -> list[Slot]:
    """One opponent throughout: a person, by their share, or else the bot that has been planned least."""
    opponent = None if not bots or dice.random() < human_share else _least_used(bots, used, dice)[0]
    return _with_maps([opponent] * matches, maps, dice)
