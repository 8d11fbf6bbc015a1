"""Which bots meet, where there are too many for every pair to."""

import random
from collections.abc import Collection, Sequence
from itertools import combinations

from studies.models import Entrant

_dice = random.SystemRandom()


def sample_pairs(
    bots: Sequence[Entrant], played: Collection[frozenset[int]], opponents: int
) -> list[tuple[Entrant, Entrant]]:
    """The built-in bots all meet, pairs that have played stay, and each bot gets at least so many opponents.

    A bot takes first one that nothing links it with yet, so that the pairs stay connected. Then it prefers other
    authors' bots, and those that have met the fewest. With 4 opponents, 60 builds need 240 pairs at most.
    """
    met: dict[int, set[int]] = {bot.pk: set() for bot in bots}
    linked = {bot.pk: {bot.pk} for bot in bots}  # all that a chain of pairs leads to

    def pair(one: int, other: int) -> None:
        met[one].add(other)
        met[other].add(one)
        if other not in linked[one]:
            linked.update(dict.fromkeys(group := linked[one] | linked[other], group))

    def choose(chooser: Entrant, others: list[Entrant]) -> Entrant:
        return min(
            _dice.sample(others, len(others)),
            key=lambda bot: (
                bot.pk in linked[chooser.pk],
                bot.author_id == chooser.author_id,
                len(met[bot.pk]),
            ),
        )

    builtin = combinations([bot.pk for bot in bots if not bot.build_id], 2)
    for one, other in (*builtin, *(each for each in played if len(each) == 2 and each <= met.keys())):
        pair(one, other)
    for chooser in sorted(bots, key=lambda bot: not bot.build_id):
        while len(met[chooser.pk]) < min(opponents, len(bots) - 1):
            pair(
                chooser.pk,
                choose(chooser, [bot for bot in bots if bot != chooser and bot.pk not in met[chooser.pk]]).pk,
            )
    for bot in bots:
        while apart := [other for other in bots if other.pk not in linked[bot.pk]]:
            near = [other for other in bots if other.pk in linked[bot.pk]]
            pair(*(min(side, key=lambda each: len(met[each.pk])).pk for side in (near, apart)))
    place = {bot.pk: n for n, bot in enumerate(bots)}
    return [
        (bot, bots[n]) for bot in bots for n in sorted(place[pk] for pk in met[bot.pk]) if n > place[bot.pk]
    ]
