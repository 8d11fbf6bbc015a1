"""The pairs that are scheduled for 60 builds, over those for 6. Every pair plays as many matches.

Builds enter one by one, as they do in an open study, or are all there when it opens. Each figure is the worst of
some draws, and `ratio` is the worst of all.
"""

import os
import tempfile
from collections import Counter
from typing import Any

from humanness_site.cli.startup import site

FEW, MANY, AUTHORS, OPPONENTS, DRAWS = 6, 60, 6, 4, 10


def _pairs(builtin: int, builds: int, at_once: bool) -> set[frozenset[int]]:
    from clips.pairing import sample_pairs
    from studies.models import Entrant

    bots = [Entrant(pk=n) for n in range(builtin)]
    bots += [Entrant(pk=builtin + n, build_id=str(n), author_id=n % AUTHORS) for n in range(builds)]
    played: set[frozenset[int]] = set()
    for entered in range(len(bots) if at_once else builtin, len(bots) + 1):
        played = {frozenset((a.pk, b.pk)) for a, b in sample_pairs(bots[:entered], played, OPPONENTS)}
    return played


def _case(builtin: int, at_once: bool) -> dict[str, Any]:
    few, many = ([_pairs(builtin, builds, at_once) for _ in range(DRAWS)] for builds in (FEW, MANY))
    met = [n for pairs in many for n in Counter(bot for pair in pairs for bot in pair).values()]
    least, most = min(map(len, few)), max(map(len, many))
    return {"pairs": [least, most], "ratio": round(most / least, 1), "opponents": [min(met), max(met)]}


def run() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HUMANNESS_DATA"] = folder
        os.environ.pop("HUMANNESS_DATABASE_URL", None)
        with site():
            cases = {
                f"{builtin}_built_in_{way}": _case(builtin, way == "at_once")
                for builtin in (8, 3, 2, 1, 0)
                for way in ("one_by_one", "at_once")
            }
    return cases | {"ratio": max(each["ratio"] for each in cases.values())}
