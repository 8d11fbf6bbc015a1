"""How much larger a study would have to be to settle an undecided bot, worked out from its Results alone.

The allowance for luck shrinks with the square root of the matches, votes, judges and people together. A bot 3 points
above the line, with an allowance of 6, therefore needs (6/3)² = 4 times as many of each. This supposes that no score
moves. Scores do move, so a study of that size settles it only about half of the time.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import ndtri

from humanness.scoring.votes.document import PARTS, EntrantRow, Results
from humanness.scoring.votes.passing import ALPHA
from humanness.scoring.votes.shares import widening


@dataclass(frozen=True)
class Lead:
    """A bot's H beside the line. It is settled where `gap` exceeds `judges` and `luck` together."""

    is_above: bool
    gap: float
    judges: float  # How far lenient or strict judges moved it away from the line.
    luck: float


def lead_of(results: Results, bot: EntrantRow) -> Lead:
    test, share = bot["pass_test"], bot["humanness"]
    assert test and share
    value = share["value"]
    if value > test["line"]:
        return Lead(True, value - test["line"], test["leniency"], value - test["leniency"] - test["low"])
    lowered = sum(
        results["method"]["weights"][part] * (adjusted["value"] - own["value"])
        for part in PARTS
        if (own := bot[part]) and (adjusted := own.get("adjusted"))
    )
    strictness = max(lowered, 0)
    return Lead(False, test["line"] - value, strictness, test["high"] - strictness - value)


def times_needed(
    lead: Lead, tries: int, running: bool, *, once_closed: bool = False, as_only_try: bool = False
) -> float:
    """Below 1, the present votes would do."""
    if lead.gap <= lead.judges:
        return math.inf
    tries = tries if lead.is_above else 1  # Tries make it no harder to fail.
    scale = _z(1 if as_only_try else tries, running and not once_closed) / _z(tries, running)
    return (scale * lead.luck / (lead.gap - lead.judges)) ** 2


@cache
def _z(tries: int, running: bool) -> float:
    """The standard errors that a limit allows. Results lack n_eff, so a running one is taken at its narrowest."""
    alpha = ALPHA / tries
    wider = widening(np.geomspace(25, 2500, 20), 1 - 2 * alpha).min() if running else 1
    return float(ndtri(1 - alpha) * wider)
