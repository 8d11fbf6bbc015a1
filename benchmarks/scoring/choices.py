"""Do the intervals of `rank` hold the truth, and does its plan give the precision that was asked for?

`ratio` is the lowest coverage of any kind of 95% interval in any design.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from benchmarks.scoring.choosing import choose, names_of, true_strengths
from humanness.scoring.choices.by_group import rank_by
from humanness.scoring.choices.ranking import rank
from humanness.scoring.choices.table import Choices
from humanness.scoring.groups import Grouping
from humanness.scoring.planning.designs import plan_choices
from humanness.scoring.planning.sizing import Design
from humanness.scoring.votes.document import Interval

THETAS = (1.0, 0.9, 0.3, -0.2, -1.5)
# Clips or matches an entrant, judges, choices, and whether a choice is about one match that all entrants played.
DESIGNS = {
    "5 clips, 6 judges, 60 choices": (5, 6, 60, False),
    "5 clips, 100 judges, 2,000 choices": (5, 100, 2000, False),
    "10 clips, 30 judges, 600 choices": (10, 30, 600, False),
    "20 clips, 6 judges, 600 choices": (20, 6, 600, False),
    "20 clips, 100 judges, 2,000 choices": (20, 100, 2000, False),
    "80 clips, 100 judges, 2,000 choices": (80, 100, 2000, False),
    "6 matches, 40 judges, 800 choices": (6, 40, 800, True),
    "20 matches, 10 judges, 800 choices": (20, 10, 800, True),
    "40 matches, 100 judges, 2,000 choices": (40, 100, 2000, True),
}
Outcome = tuple[str, bool, float]  # The kind of an interval, whether it holds the truth, and its width.


def run(runs: str = "2000") -> dict[str, Any]:
    designs = {}
    for number, (name, design) in enumerate(DESIGNS.items()):
        print(f"Simulating: {name}", file=sys.stderr)
        designs[name] = coverage(number, design, int(runs))
    kinds = [(kind, each) for design in designs.values() for kind, each in design.items()]
    return {
        "coverage": designs,
        "plans": plans(max(int(runs) // 10, 1)),
        "ratio": min(each["covers"] for kind, each in kinds if kind != "unclustered"),
    }


def coverage(seed: int, design: tuple[int, int, int, bool], runs: int) -> dict[str, dict[str, float]]:
    held = defaultdict(list)
    for repeat in range(runs):
        rng = np.random.default_rng([seed, repeat])
        for kind, *outcome in _outcomes(choose(rng, THETAS, *design), repeat):
            held[kind].append(outcome)
    return {
        kind: dict(zip(("covers", "width"), np.mean(each, axis=0).round(4).tolist(), strict=True))
        for kind, each in held.items()
    }


def _outcomes(choices: Choices, repeat: int) -> Iterator[Outcome]:
    truth = dict(zip(names_of(len(THETAS)), true_strengths(THETAS), strict=True))
    ranking = rank(choices)
    for each in ranking["entrants"]:
        yield _held("strength", each, truth[each["name"]])
        if each["preferred"]:
            yield _held("preferred", each["preferred"], expit(truth[each["name"]] - truth["human"]))
    for gap in ranking["differences"]:
        yield _held("difference", gap, truth[gap["first"]] - truth[gap["second"]])
    if ranking["side"]:
        yield _held("side", ranking["side"], 0)
    if repeat % 5:  # The rest take three more fits.
        return
    rows = np.arange(len(choices))
    for each in rank(replace(choices, judge=rows, units=np.column_stack([rows, rows])))["entrants"]:
        yield _held("unclustered", each, truth[each["name"]])
    # Two groups that do not differ: of judges, who share the clips, or of rows, which share the judges too.
    halves = choices.judge % 2 if repeat % 2 else 2 * rows // len(rows)
    for between in rank_by(choices, Grouping("half", ["a", "b"], halves, []))["differences"]:
        yield _held("between_groups", between["strength"], 0)


def _held(kind: str, interval: Interval, truth: float) -> Outcome:
    return kind, interval["low"] <= truth <= interval["high"], interval["high"] - interval["low"]


def plans(runs: int) -> dict[str, float]:
    """The mean half-width for a bot that is level with people over the one asked for, or how often a gap is found."""
    print("Simulating: plans", file=sys.stderr)
    figures = {}
    for bots, precision, running in ((1, 0.1, False), (4, 0.05, False), (4, 0.1, True), (8, 0.1, False)):
        thetas = (0.0, 0.0, *np.linspace(-2.2, -0.6, bots + 1)[1:-1])
        planned = plan_choices(Design(bots=bots), precision=precision, running=running)
        size = planned["matches_per_bot"], planned["judges"], planned["votes"]
        widths = [
            share["high"] - share["low"]
            for repeat in range(runs)
            for each in rank(choose(np.random.default_rng(repeat), thetas, *size), running=running)[
                "entrants"
            ]
            if each["name"] == "bot1" and (share := each["preferred"])
        ]
        name = f"{bots} bots, ±{precision}{', running' * running}"
        figures[name] = round(float(np.mean(widths)) / 2 / precision, 3)
    thetas = (0.0, 0.25, -0.25, -1.0, -1.8)
    strengths = true_strengths(thetas)
    planned = plan_choices(difference=float(expit(strengths[1:3] - strengths[0]) @ [1, -1]))
    size = planned["matches_per_bot"], planned["judges"], planned["votes"]
    found = sum(
        (gap["first"], gap["second"]) == ("bot1", "bot2") and gap["low"] > 0
        for repeat in range(runs)
        for gap in rank(choose(np.random.default_rng(repeat), thetas, *size))["differences"]
    )
    return figures | {f"gap of {planned['difference']:.2f} found": round(found / runs, 3)}
