"""The duel's built-in bots against each other, how they behave, and the evolved mirror beside the original.

The seeds are small, and trainers use only large ones. `ratio` is the evolved mirror's fitness over the original's.
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product
from statistics import fmean
from typing import Any

from scipy import stats

from benchmarks.bots.conduct import Conduct, conduct
from bots.builtin import BUILTIN
from bots.training.genetics import fitness
from humanness.arena.duel import rules
from humanness.arena.duel.maps import ARENAS
from renderer.jobs import MatchSpec, play
from renderer.training.matches import observe_match, on_all_cores

SECONDS = 30
UNSEEN_SEEDS, UNSEEN_SECONDS = range(1, 19), 60


def _interval(values: Sequence[float]) -> list[float]:
    """The mean, and its 95% t interval."""
    half = stats.sem(values) * stats.t.ppf(0.975, len(values) - 1)
    return [round(float(fmean(values) + side * half), 2) for side in (0, -1, 1)]


def _played(spec: MatchSpec) -> tuple[list[float], list[Conduct]]:
    match = observe_match(spec)
    print(*spec.bots, spec.map, match.replay.scores, file=sys.stderr)
    return list(match.replay.scores), [conduct(match, seat) for seat in (0, 1)]


def _behaviour(seats: list[Conduct]) -> dict[str, float]:
    return {
        "standstill": round(max(each.standstill for each in seats), 1),
        "scrape": round(max(each.scrape for each in seats), 1),
        "fastest_turn": round(max(each.fastest_turn for each in seats)),
        "twitches": round(fmean(each.twitches for each in seats), 2),
        "faces_hidden": round(sum(each.faced for each in seats) / sum(each.hidden for each in seats), 3),
    }


def round_robin() -> dict[str, Any]:
    """Each pair meets once on each arena, with the seats alternating."""
    names = list(BUILTIN[rules.ID])
    specs = [
        MatchSpec(rules.ID, pair[:: -1 if seed % 2 else 1], seed, SECONDS, arena)
        for seed, (pair, arena) in enumerate(product(combinations(names, 2), ARENAS), 100)
    ]
    frags = {name: dict.fromkeys(names, 0) for name in names}
    margins, seats = defaultdict(list), defaultdict(list)
    for spec, (scores, conducts) in zip(specs, on_all_cores(_played, specs), strict=True):
        for seat in (0, 1):
            name, other = str(spec.bots[seat]), str(spec.bots[1 - seat])
            frags[name][other] += int(scores[seat])
            margins[name].append(scores[seat] - scores[1 - seat])
            seats[name].append(conducts[seat])
    return {
        name: {"frags": frags[name], "margin": _interval(margins[name]), **_behaviour(seats[name])}
        for name in names
    }


def unseen_fitness(bot: str) -> list[float]:
    specs = [MatchSpec(rules.ID, (bot, "expert"), seed, UNSEEN_SECONDS) for seed in UNSEEN_SEEDS]
    print(f"{bot} against expert, {len(specs)} times", file=sys.stderr)
    return list(on_all_cores(lambda spec: fitness(play(spec), 0), specs))


def run() -> dict[str, Any]:
    bots = round_robin()
    original, evolved = unseen_fitness("mirror"), unseen_fitness("mirror-evolved")
    return {
        "bots": bots,
        "fitness": {
            "mirror": _interval(original),
            "mirror-evolved": _interval(evolved),
            "difference": _interval([new - old for new, old in zip(evolved, original, strict=True)]),
        },
        "ratio": round(fmean(evolved) / fmean(original), 2),
    }
