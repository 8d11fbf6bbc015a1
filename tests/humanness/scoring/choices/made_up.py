"""Simulated forced choices."""

import numpy as np

STRENGTHS = {"ann": 0.8, "bo": 0.8, "mirror": 0.4, "rails": -0.3, "dice": -1.2}
KINDS = {"ann": "human", "bo": "human", "mirror": "bot", "rails": "bot", "dice": "control"}


def rows(count=400, seed=0, judges=15, clips=6, side=0.0, strengths=STRENGTHS, **more):
    random, names = np.random.default_rng(seed), list(strengths)
    luck = {(name, n): random.normal(0, 0.5) for name in names for n in range(clips)}
    made = []
    for _ in range(count):
        a, b = ((names[n], random.integers(clips)) for n in random.choice(len(names), 2, replace=False))
        lead = strengths[a[0]] + luck[a] - strengths[b[0]] - luck[b] + side + random.logistic()
        row = {
            "judge": f"j{random.integers(judges)}",
            "winner": "tie" if abs(lead) < 0.2 else "first" if lead > 0 else "second",
        }
        for place, (name, clip) in (("first", a), ("second", b)):
            row |= {place: name, f"{place}_kind": KINDS.get(name, "bot"), f"{place}_clip": f"{name}-{clip}"}
        made.append(row | more)
    return made


def results(text):
    """ "a>b" is a win for the first, "a<b" one for the second, and "a=b" a tie."""
    winners = {">": "first", "<": "second", "=": "tie"}
    return [{"first": a, "second": b, "winner": winners[sign]} for a, sign, b in text.split()]
