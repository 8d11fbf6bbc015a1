"""Bunting's beacons, which show the way to the front."""

from collections.abc import Collection, Iterable, Sequence

from humanness.arena.planets.rules import NOBODY

FRONT, RIVAL_FRONT = 1000, 1005


def beacons(
    lanes: Sequence[Iterable[int]], owners: Sequence[int], seat: int, ally: int, rival: int
) -> dict[int, int]:
    """A value for each planet of the seat and its ally, which rises by one with each lane towards the front.

    An ally's planets count only for those of the seat's that have no way to a front of their own.
    """
    friends = {seat, ally} - {NOBODY}
    own = _spread(lanes, owners, {seat}, friends, rival)
    return own if ally == NOBODY else _spread(lanes, owners, friends, friends, rival) | own


def _spread(
    lanes: Sequence[Iterable[int]],
    owners: Sequence[int],
    holders: Collection[int],
    friends: Collection[int],
    rival: int,
) -> dict[int, int]:
    values = {}
    for planet, owner in enumerate(owners):
        if owner in holders and (beside := [owners[n] for n in lanes[planet] if owners[n] not in friends]):
            values[planet] = RIVAL_FRONT if rival != NOBODY and rival in beside else FRONT
    waiting = list(values)
    for planet in waiting:
        for neighbour in lanes[planet]:
            if owners[neighbour] in holders and values.get(neighbour, 0) < values[planet] - 1:
                values[neighbour] = values[planet] - 1
                waiting.append(neighbour)
    return values


def uphill(
    lanes: Sequence[Iterable[int]], owners: Sequence[int], values: dict[int, int], planet: int
) -> list[int]:
    """The neighbours with a higher beacon. An ally's planet is one only if none of the owner's own leads on."""
    higher = [n for n in lanes[planet] if values.get(n, 0) > values.get(planet, 0)]
    own = [n for n in higher if owners[n] == owners[planet]]
    at_front = any(n not in values for n in lanes[planet])
    return own if own or at_front else higher
