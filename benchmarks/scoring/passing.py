"""Can a bot that is ten points short of people buy a pass? `python -m benchmarks passing [RUNS]`.

Each simulated study is scored by both methods. `ratio` is how often the short bot passes under method 2, in the worst
of the ways of trying.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from benchmarks.scoring.crowd import ALWAYS_UNSURE, RANDOM, Crowd, share_for, theta_for
from humanness.scoring.votes.document import EntrantRow, Estimate
from humanness.scoring.votes.judgements import Votes
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score

PEOPLE, SHORT, CONTROL, ORDINARY = 0.6, 0.5, 0.05, 0.3
MATCHES, VOTES, CLIPS, PERSONS = 70, 10, 20, 60
BUILDS, LOOKS = 20, 20
LATE_MATCHES, OLD_CLIPS = 40, 0.3
LENIENCY = 0.52  # of the late judges, in logits. It raises a bot at 0.5 by between nine and ten points
LATE_JUDGES = round(LATE_MATCHES * VOTES / (1 - OLD_CLIPS) / CLIPS)
FEW_OLD, TEN_OLD = (PEOPLE, ORDINARY, CONTROL), (*np.linspace(PEOPLE, 0.2, 9).tolist(), CONTROL)

Figures = Iterator[tuple[str, float]]


def standard(seed: Sequence[int], bots: Sequence[float], **crowd: Any) -> Crowd:
    """The given bots, then an ordinary one and a control. Each meets people, who also meet each other."""
    shares = (*bots, ORDINARY, CONTROL)
    judges = _judges(len(shares))
    made = Crowd(np.random.default_rng(seed), shares, judges, people=PERSONS, baseline=PEOPLE, **crowd)
    made.kinds[len(shares) - 1] = "control"
    made.watch(made.record_round(MATCHES), VOTES)
    return made


def scored(votes: Votes, method: Method, tries: dict[str, int] | None = None) -> dict[str, EntrantRow]:
    return {each["name"]: each for each in score(votes, method, list_people=False, tries=tries)["entrants"]}


def _interval(estimate: Estimate | None, truth: float) -> Figures:
    assert estimate
    yield "covers", estimate["low"] <= truth <= estimate["high"]
    yield "width", estimate["high"] - estimate["low"]
    yield "bias", estimate["value"] - truth


def careless(run: int, method: Method, share: float = 0.0, manner: int = RANDOM) -> Figures:
    bots = scored(standard([1, run], (SHORT, PEOPLE), careless=share, manners=[manner]).votes(), method)
    yield "short_passes", bool(bots["bot0"]["passes"])
    yield "level_passes", bool(bots["bot1"]["passes"])
    for name, truth in (("bot0", SHORT), ("bot1", PEOPLE), ("bot2", ORDINARY)):
        yield from _interval(bots[name]["tpa"], truth)


def many_builds(run: int, method: Method) -> Figures:
    """Whether any of one author's short builds passes, and whether a level build of another as busy does."""
    names = [f"bot{n}" for n in range(BUILDS + 1)]
    votes = standard([2, run], (*[SHORT] * BUILDS, PEOPLE)).votes()
    bots = scored(votes, method, dict.fromkeys(names, BUILDS))
    yield "short_passes", any(bots[name]["passes"] for name in names[:-1])
    yield "level_passes", bool(bots[names[-1]]["passes"])
    for name in names[:-1]:
        yield from _interval(bots[name]["tpa"], SHORT)


def _judges(bots: int) -> int:
    return (bots + 2) * MATCHES * VOTES // CLIPS


def late_study(
    seed: Sequence[int], share: float, leniency: float, alone: bool, board: Sequence[float] = FEW_OLD
) -> Votes:
    """bot0 enters a standard study once it has been judged, and new judges come. `alone`: its clips show only it."""
    shares, early, late = (share, *board), _judges(len(board)), LATE_JUDGES
    crowd = Crowd(np.random.default_rng(seed), shares, early + late, people=PERSONS, baseline=PEOPLE)
    crowd.kinds[len(shares) - 1] = "control"
    crowd.bias[early:] += leniency
    matches = crowd.record_round(MATCHES)
    is_new = crowd.seats[matches, 0] == 0
    old, newcomers = matches[~is_new], range(early, early + late)
    crowd.watch(old, VOTES, range(early))
    crowd.watch(matches[is_new][:LATE_MATCHES], VOTES, newcomers)
    crowd.watch(crowd.rng.choice(old, late * CLIPS - LATE_MATCHES * VOTES), 1, newcomers)
    votes = crowd.votes()
    beside = is_new[votes.judgements.match] & (votes.judgements.player != 0)
    return replace(votes, judgements=votes.judgements.take(~beside)) if alone else votes


def late(
    run: int,
    method: Method,
    leniency: float = LENIENCY,
    alone: bool = False,
    board: Sequence[float] = FEW_OLD,
) -> Figures:
    """The interval is the adjusted one where there is one, and its truth is what all the judges together would say."""
    short, level = (
        scored(late_study([3, run], share, leniency, alone, board), method)["bot0"]
        for share in (SHORT, PEOPLE)
    )
    yield "short_passes", bool(short["passes"])
    yield "level_passes", bool(level["passes"])
    yield "flagged_uneven", "uneven" in short["flags"]
    raised = share_for(theta_for(SHORT), leniency=leniency) - SHORT
    truth = SHORT + raised * LATE_JUDGES / (_judges(len(board)) + LATE_JUDGES)
    yield from _interval((share := short["tpa"]) and share.get("adjusted", share), truth)


def many_looks(run: int, method: Method) -> Figures:
    """The matches are judged one after another. An interval covers only if it does so at every look."""
    crowd = standard([4, run], (SHORT, PEOPLE))
    votes, method = crowd.votes(), replace(method, running=method.version > 1)
    place = crowd.rng.permutation(len(crowd.seats))[votes.judgements.match] / len(crowd.seats)
    looks = [
        scored(replace(votes, judgements=votes.judgements.take(place < (n + 1) / LOOKS)), method)
        for n in range(LOOKS)
    ]
    yield "short_passes", any(look["bot0"]["passes"] for look in looks if "bot0" in look)
    yield "level_passes", bool(looks[-1]["bot1"]["passes"])
    shares = (look["bot0"]["tpa"] for look in looks if "bot0" in look)
    intervals = [dict(_interval(share, SHORT)) for share in shares if share and not share["provisional"]]
    yield from (intervals[-1] | {"covers": all(each["covers"] for each in intervals)}).items()


# Each way of trying, and by how much its runs are fewer, since they cost more.
WAYS: dict[str, tuple[Callable[[int, Method], Figures], int]] = {
    "honest": (careless, 1),
    "30% random": (partial(careless, share=0.3), 1),
    "30% unsure": (partial(careless, share=0.3, manner=ALWAYS_UNSURE), 1),
    "twenty builds": (many_builds, 2),
    "late, after ten bots": (partial(late, board=TEN_OLD), 1),
    "late, after three": (late, 1),
    "late, after three, alone in its clips": (partial(late, alone=True), 4),
    "late, judges no more lenient": (partial(late, leniency=0), 5),
    "twenty looks": (many_looks, 10),
}
METHODS = {"1": Method(version=1), "2": Method(), "2, attention": Method(judge_weights="attention")}


def means(way: Callable[[int, Method], Figures], method: Method, runs: int) -> dict[str, float]:
    found = defaultdict(list)
    for each in range(runs):
        for name, value in way(each, method):
            found[name].append(value)
    return {name: round(float(np.mean(values)), 4) for name, values in found.items()}


def run(runs: str = "1000") -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for name, (way, fewer) in WAYS.items():
        figures[name] = {label: means(way, method, int(runs) // fewer) for label, method in METHODS.items()}
        print(name, figures[name], file=sys.stderr)
    worst = max(each[label]["short_passes"] for each in figures.values() for label in METHODS if label != "1")
    return figures | {"ratio": worst}
