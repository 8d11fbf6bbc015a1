"""Error rates of the mixed model and of playstyle's usual range under both methods, on seeded simulations.

Both methods get the same simulated studies. No person gave these ratings, and nobody played these matches.
"""

import sys
from collections import Counter
from typing import Any, Final

import numpy as np
import pandas as pd

from humanness.arena.contract import Measure
from humanness.scoring.playstyle.comparison import Played, compare
from humanness.scoring.questionnaires.mixed import mixed_model

_METHODS = (1, 2)
_OPPONENTS = ("a", "b", "c")
_RATERS, _MEETINGS = 20, 3
_AXES: Final = ("aggressiveness", "management", "exploration", None)
_MEASURES = [Measure(f"m{n}", f"Measure {n}", "", _AXES[n % 4]) for n in range(12)]
_PERSON_MATCHES, _BOT_MATCHES = 3, 20


def run(studies: str = "1000") -> dict[str, Any]:
    count = int(studies)
    return {
        "studies": count,
        "mixed_model": {f"taste_{taste}": _ratings(count, taste) for taste in (0.0, 0.5, 1.0)},
        "usual_range": {f"{people}_people": _playstyle(count, people) for people in (5, 10, 30)},
    }


def _ratings(studies: int, taste: float) -> dict[str, dict[str, float]]:
    """The opponents are equal. `taste` is the standard deviation of one person's liking for one opponent."""
    print(f"Ratings, with tastes of {taste}", file=sys.stderr)
    dice, shape = np.random.default_rng(1), (_RATERS, len(_OPPONENTS), _MEETINGS)
    index = pd.MultiIndex.from_product(
        [range(_RATERS), _OPPONENTS, range(_MEETINGS)], names=["judge", "opponent", "trial"]
    )
    found: dict[int, list[tuple[bool, bool, float]]] = {method: [] for method in _METHODS}
    for _ in range(studies):
        usual = dice.normal(size=(_RATERS, 1, 1)) + taste * dice.normal(size=(*shape[:2], 1))
        scores = pd.Series(dice.normal(usual, 1, shape).ravel(), index)
        for method, own in found.items():
            model = mixed_model(scores, _OPPONENTS, method)
            low, high = model["differences"][0]["low"] or 0, model["differences"][0]["high"] or 0
            own.append(((model["p"] or 0) < 0.05, low <= 0 <= high, high - low))
    names = ("false_positives", "coverage", "width")
    return {
        f"method_{method}": dict(zip(names, np.mean(own, 0).round(3).tolist(), strict=True))
        for method, own in found.items()
    }


def _playstyle(studies: int, people: int) -> dict[str, dict[str, float]]:
    """How often each place is given to a further person, and to a bot that is 6 out on one measure, each in turn."""
    print(f"Playstyle, with {people} people", file=sys.stderr)
    dice = np.random.default_rng(people)

    def seats(name: str, kind: str, usual: Any, matches: int) -> list[Played]:
        table = dice.normal(usual, 0.5**0.5, (matches, len(_MEASURES)))
        return [Played(name, kind, {f"m{n}": x for n, x in enumerate(row)}) for row in table.tolist()]

    def person(name: str, kind: str) -> list[Played]:
        return seats(name, kind, dice.normal(0, 0.5**0.5, len(_MEASURES)), _PERSON_MATCHES)

    places = {(who, method): Counter[str | None]() for who in ("odd_bot", "person") for method in _METHODS}
    for study in range(studies):
        played = [seat for n in range(people) for seat in person(f"p{n}", "human")]
        played += person("person", "bot")
        played += seats("odd_bot", "bot", 6 * np.eye(len(_MEASURES))[study % len(_MEASURES)], _BOT_MATCHES)
        for method in _METHODS:
            for bot in compare(_MEASURES, played, method).bots:
                places[bot.name, method][bot.place] += 1
    return {
        f"{who}_method_{method}": {place: own[place] / studies for place in ("within", "outside", "unclear")}
        for (who, method), own in places.items()
    }
