"""Do the statistics keep their promises on simulated crowds?

`ratio` is the lowest coverage of any kind of 95% interval in any design. Every figure comes from
`humanness.scoring.votes.results.score`, as a study's do.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from benchmarks.scoring import scripts
from benchmarks.scoring.crowd import Crowd
from benchmarks.scoring.serving import BOARD, finds_best, votes_to_place
from humanness.scoring.votes.document import Interval, Results, Score, having
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.results import score

SHARES = (0.1, 0.25, 0.4, 0.5, 0.6, 0.75)
BASELINE = 0.65
# Matches a bot, votes a match, clips a judge, and people (with none, bots meet bots and there is no FPA).
DESIGNS = [
    *product((5, 12, 40), (3, 10, 30), (4, 25), (0,)),
    *product((6, 30), (3, 15), (10,), (6, 30)),
]


def run() -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for name, measure in (
        ("coverage", coverage),
        ("careless", careless),
        ("passing_by_size", passing_by_size),
        ("blocs", blocs),
        ("bloc_members", scripts.measure),
        ("allocation", allocation),
    ):
        print(f"Simulating: {name}", file=sys.stderr)
        figures[name] = measure()
    return figures | {"ratio": min(kind["lowest"] for kind in figures["coverage"].values())}


def study(
    seed: list[int],
    matches: int,
    votes: int,
    clips: int,
    people: int,
    shares: tuple[float, ...] = SHARES,
    careless: float = 0.0,
    bloc: float = 0.0,
) -> Crowd:
    """A `bloc` is that share of the judges, always calling bot0 human."""
    total = len(shares) * matches * votes // (1 if people else 2)
    judges = max(total // clips, votes, people, 6)
    crowd = Crowd(
        np.random.default_rng(seed), shares, judges, people=people, baseline=BASELINE, careless=careless
    )
    crowd.favours[: round(bloc * judges)] = 0
    played = crowd.record_round(matches)
    crowd.watch(played, votes)
    if people:
        crowd.play(played)
    return crowd


def intervals(results: Results) -> Iterator[tuple[str, bool, float]]:
    """The kind of each interval that is not provisional, whether it holds the truth, and its width."""
    truth = {f"bot{n}": share for n, share in enumerate(SHARES)} | {None: BASELINE}
    scores: list[Score] = ["tpa", "fpa", "humanness"] if results["method"]["weights"]["fpa"] else ["tpa"]
    for part in scores:
        shares = {each["name"]: each[part] for each in results["entrants"]} | {
            None: results["baseline"][part]
        }
        settled = {name: share for name, share in shares.items() if share and not share["provisional"]}
        for name, share in settled.items():
            yield part if name else "baseline", *_held(share, truth[name])
            if adjusted := share.get("adjusted"):
                yield f"{part}_adjusted", *_held(adjusted, truth[name])
        for pair in results["differences"]:
            if pair["first"] in settled and pair["second"] in settled and (found := pair[part]):
                gap = truth[pair["first"]] - truth[pair["second"]]
                kind = f"{part}_difference" if pair["second"] else "baseline_difference"
                yield kind, *_held(found, gap)


def _held(interval: Interval, truth: float) -> tuple[bool, float]:
    return interval["low"] <= truth <= interval["high"], interval["high"] - interval["low"]


def coverage(runs: int = 400) -> dict[str, dict[str, float]]:
    """Each kind of interval's mean and lowest coverage, and its mean width, over designs with 300 or more of it."""
    rates = defaultdict(list)
    for number, design in enumerate(DESIGNS):
        held = defaultdict(list)
        for repeat in range(runs):
            crowd = study([1, number, repeat], *design)
            for kind, *outcome in intervals(score(crowd.votes(), Method(), list_people=False)):
                held[kind].append(outcome)
        for kind, outcomes in held.items():
            if len(outcomes) >= 300:
                rates[kind].append(np.mean(outcomes, axis=0))
    return {
        kind: {
            "designs": len(each),
            "mean": _round(covers.mean()),
            "lowest": _round(covers.min()),
            "width": _round(widths.mean()),
        }
        for kind, each in rates.items()
        for covers, widths in [np.transpose(each)]
    }


def careless(runs: int = 200) -> dict[str, dict[str, float]]:
    """With 30% careless judges. They are told by their votes on other bots, so size matters."""
    return {
        f"{len(shares)} bots, {clips} clips a judge": _errors(shares, clips, runs)
        for shares, clips in ((BOARD, 20), (BOARD, 10), (SHARES, 20))
    }


def _errors(shares: tuple[float, ...], clips: int, runs: int) -> dict[str, float]:
    """Root mean square errors in points, and how often the interval with `attention` holds the truth."""
    errors: dict[str, list[float]] = defaultdict(list)
    held = []
    for repeat in range(runs):
        crowd = study([2, repeat], 40, 15, clips, 0, shares, careless=0.3)
        for name, votes, weights in (
            ("plain", crowd.votes(), "none"),
            ("honest_alone", crowd.votes(honest_only=True), "none"),
            ("attention", crowd.votes(), "attention"),
        ):
            entrants = score(votes, Method(judge_weights=weights))["entrants"]
            found = [
                (share, shares[crowd.names.index(each["name"])]) for each, share in having(entrants, "tpa")
            ]
            errors[name] += [share["value"] - truth for share, truth in found]
        held += [_held(share, truth) for share, truth in found]
    rmse = {name: _round(100 * np.sqrt(np.mean(np.square(each)))) for name, each in errors.items()}
    return rmse | {
        "over_honest": _round(rmse["attention"] / rmse["honest_alone"]),
        **dict(zip(("covers", "width"), map(_round, np.mean(held, axis=0)), strict=True)),
    }


def passing_by_size(runs: int = 400) -> dict[str, list[float]]:
    """How often bots pass that are 10 points short of the baseline, or level with it, by size of study."""
    shares = (*[BASELINE - 0.1] * 3, BASELINE, 0.05, 0.25)  # The lowest is the floor.
    short, level = [], []
    for number, design in enumerate([(6, 5, 10, 6), (20, 10, 20, 15), (70, 10, 20, 60)]):
        passed = np.zeros(4)
        for repeat in range(runs):
            results = score(study([3, number, repeat], *design, shares).votes(), Method(0), list_people=False)
            verdicts = {each["name"]: each["passes"] is True for each in results["entrants"]}
            passed += [verdicts[f"bot{n}"] for n in range(4)]
        short.append(_round(passed[:3].mean() / runs))
        level.append(_round(passed[3] / runs))
    return {"ten_points_short": short, "level": level}


def blocs(runs: int = 200) -> dict[str, float]:
    """How often a bloc of a tenth of the judges is flagged, and how often a bot without one is."""
    found: list[bool] = []
    false: list[bool] = []
    for repeat in range(runs):
        crowd = study([4, repeat], 60, 15, 20, 0, (0.38, *SHARES[1:]), bloc=0.1)
        for each in score(crowd.votes(), Method(judge_weights="attention"))["entrants"]:
            (found if each["name"] == "bot0" else false).append("bloc" in each["flags"])
    return {"found": _round(np.mean(found)), "false": _round(np.mean(false))}


def allocation(runs: int = 20) -> dict[str, object]:
    placing = {
        name: np.mean([votes_to_place(seed, name) for seed in range(runs)]) for name in ("even", "widest")
    }
    best = {
        name: np.mean([finds_best(seed, name, 1500) for seed in range(3 * runs)]) for name in ("even", "best")
    }
    return {
        "votes_to_place": {name: round(votes) for name, votes in placing.items()},
        "widest_over_even": _round(placing["widest"] / placing["even"]),
        "best_leads": {name: _round(share) for name, share in best.items()},
    }


def _round(value: Any) -> float:
    return round(float(value), 4)
