"""Whether a bot passes as human.

It must be shown to lie within the margin of the baseline, on H. Careless judges shrink every gap, so under method 2 it
must also be shown to come a share R, the reach, of the way from the floor to the baseline. The floor is the lowest
control. Both tests are one-sided at 0.05, divided by the number of builds that the bot's author has tried.

With people at 0.60 and the floor at 0.05, the margin of 0.1 asks for 0.50, and a reach of 0.82 asks for
0.05 + 0.82·0.55 = 0.501. If 30% of the judges answer at random, people read 0.57 and the floor 0.185. The margin then
asks for only 0.47, which a bot that is truly ten points short would clear at 0.50. The reach still asks for 0.501.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from humanness.scoring.arrays import Floats, Ints
from humanness.scoring.votes.combining import Differences
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.shares import Adjusted, Shares
from humanness.scoring.votes.tally import POOL, Tally

ALPHA = 0.05


@dataclass(frozen=True)
class Hurdle:
    """What one bot must clear. `low` and `high` hold the doubt about people and the floor too, so the line is exact."""

    line: float  # The higher of the two that the margin and the reach ask for.
    low: float
    high: float
    rule: str  # The test that the bot is furthest from passing.
    tries: int
    leniency: float  # By how much lenient judges raised its H. `low` is lowered by this.

    @property
    def passes(self) -> bool:
        return self.low > self.line


def floor_of(tally: Tally, bots: Ints, controls: Ints) -> int | None:
    """The lowest control that is not provisional or, without one, the lowest such bot."""
    shares = tally.players["humanness"]
    for among in (controls, bots):
        if len(settled := among[~shares.provisional[among]]):
            return int(settled[shares.value[settled].argmin()])
    return None


def try_bots(
    tally: Tally, bots: Ints, floor: int | None, method: Method, tries: Mapping[int, int]
) -> dict[int, Hurdle]:
    """The hurdle of each bot that is not provisional. There is none while the baseline is."""
    shares, baseline = tally.players["humanness"], tally.baseline["humanness"]
    if baseline.provisional[0]:
        return {}
    settled = bots[~shares.provisional[bots]]
    counts = np.array([tries.get(bot, 1) for bot in settled.tolist()], np.int64)
    leniency, tests = _leniency(tally), {}
    for count in np.unique(counts).tolist():
        rows = settled[counts == count]
        lines, lows = _rules(tally, rows, floor, method, ALPHA / count, -1)
        _, highs = _rules(tally, rows, floor, method, ALPHA, 1)
        line, doubt = max(lines.values()), _doubt(shares, 1 - 2 * ALPHA / count)
        for n, bot in enumerate(rows.tolist()):
            rule = min(lows, key=lambda name: lows[name][n])
            raised, lowered = max(leniency[bot], 0), max(-leniency[bot], 0)
            low = line + lows[rule][n] - raised - doubt[bot]
            high = line + min(each[n] for each in highs.values()) + lowered
            tests[bot] = Hurdle(line, float(low), float(high), rule, count, raised)
    return tests


def _leniency(tally: Tally) -> list[float]:
    """H less its adjusted value, and more where people's judges were stricter than the crowd.

    Late, lenient judges are part of the crowd, so they raise even the adjusted value a little above what people's
    judges would have said. A part that cannot be adjusted does not excuse the other.
    """
    gaps = np.zeros(len(tally.players["humanness"].value))
    for part, weight in (("fpa", tally.fpa_weight), ("tpa", 1 - tally.fpa_weight)):
        if isinstance(adjusted := (shares := tally.players[part]).adjusted, Adjusted):
            gaps += weight * np.nan_to_num(shares.value - adjusted.value - min(adjusted.people_leniency, 0))
    return gaps.tolist()


def _doubt(shares: Shares, level: float) -> Floats:
    """How much further the adjusted value lies from its lower limit than H does. It is far where few votes link it."""
    if not (adjusted := shares.adjusted):
        return np.zeros(len(shares.value))
    further = (adjusted.value - adjusted.limits(level)[0]) - (shares.value - shares.limits(level)[0])
    return np.maximum(np.nan_to_num(further), 0)


def _rules(
    tally: Tally, bots: Ints, floor: int | None, method: Method, alpha: float, side: int
) -> tuple[dict[str, float], dict[str, Floats]]:
    """Each rule's line, and a one-sided limit of each bot less that line: the lower for a `side` of −1."""
    shares, baseline = tally.players["humanness"], tally.baseline["humanness"]
    level, own, other = 1 - 2 * alpha, int(side > 0), int(side < 0)
    people, to_people = float(baseline.value[0]), tally.against_baseline("humanness", bots)
    lines = {"margin": people - method.margin}
    limits = {"margin": to_people.limits(level)[own][:, 0] + method.margin}
    if method.version > 1 and method.reach and floor is not None:
        reach, lowest, ends = method.reach, np.array([floor]), shares.limits(level)
        x = np.abs(ends[own] - shares.value)[bots]
        z = reach * abs(baseline.limits(level)[other][0] - people)
        v = (1 - reach) * abs(ends[other][floor] - shares.value[floor])
        r_xz, r_xv = to_people.correlation[:, 0], Differences(shares, bots, shares, lowest).correlation[:, 0]
        r_zv = Differences(shares, lowest, baseline, POOL).correlation[0, 0]
        squared = x * x + z * z + v * v - 2 * r_xz * x * z - 2 * r_xv * x * v + 2 * r_zv * z * v
        lines["reach"] = reach * people + (1 - reach) * float(shares.value[floor])
        limits["reach"] = shares.value[bots] - lines["reach"] + side * np.sqrt(np.maximum(squared, 0))
    return lines, limits
