"""People's usual range under method 2: how far a player may lie from people on their most unusual measure.

Everybody is unusual on some measure, and more so the more measures there are. So the limit is not a fixed number of
standard deviations. It comes from treating each person as a bot would be treated, against the other people.
"""

import math

import numpy as np

from humanness.scoring.arrays import ratio, sums
from humanness.scoring.playstyle.behaviour import ROUNDING, Floats, Ints, Norms

PERCENTILE = 95


def limit(table: Floats, owners: Ints, people: Norms) -> float:
    """The ⌈0.95·(n + 1)⌉-th smallest of n people's largest differences: the largest of 10, and the 39th of 40."""
    largest = np.sort(largest_gaps(table, owners, people))
    return float(largest[min(math.ceil(PERCENTILE * (len(largest) + 1) / 100), len(largest)) - 1])


def largest_gaps(table: Floats, owners: Ints, people: Norms) -> Floats:
    """For each person who has a measure that bots are compared on, in standard deviations of the other people."""
    largest = np.full(owners.max() + 1, np.nan)
    for values in table.T[~np.isnan(people.sd)]:
        known = ~np.isnan(values)
        who, person = np.unique(owners[known], return_inverse=True)
        largest[who] = np.fmax(largest[who], _gaps_from_others(values[known], person))
    return largest[~np.isnan(largest)]


def _gaps_from_others(values: Floats, person: Ints) -> Floats:
    """By person, as `behaviour.norms` of the others would give, but in one pass. 0 where the others never vary."""
    matches = np.bincount(person)
    others, middle = len(matches) - 1, np.median(sums(person, values) / matches)
    own, squares = (sums(person, (values - middle) ** power) / matches for power in (1, 2))
    mean = _of_others(own) / others
    sd = np.sqrt(np.maximum(_of_others(squares) - others * mean**2, 0) / (others - 1))
    return ratio(abs(own - mean), np.where(sd > ROUNDING * (1 + abs(middle)), sd, 0))


def _of_others(values: Floats) -> Floats:
    """For each, the sum of the rest. Taking it from the total would lose the rest where it is huge."""
    before, after = (np.r_[0, each[:-1]].cumsum() for each in (values, values[::-1]))
    return before + after[::-1]
