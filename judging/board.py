"""Lays Results out for the standings and leaderboard pages."""

from dataclasses import dataclass
from typing import Any

from scoring import picks
from scoring.explain import EXPLANATIONS, TITLES
from scoring.instruments import Instrument
from scoring.result_grids import crowd_sentence, difference_grid, standing

Json = dict[str, Any]

HEADINGS = {
    "humanness": "Humanness (H)",
    "tpa": "Taken for human by people who watched (TPA)",
    "fpa": "Taken for human by people who played (FPA)",
}
FLAGS = {
    "bloc": ("Bloc", EXPLANATIONS["bloc"]),
    "unreliable": ("Unreliable", "A build that fails in more than 5% of its matches has no rank."),
    "incomplete_mix": (
        "Awaiting clips",
        "A build has no rank until it has been judged in each kind of clip that the study shows of bots.",
    ),
    "empty_lobby": (
        "Empty lobby",
        "Some first-person verdicts on this bot were given while nobody else was there to be played.",
    ),
}


@dataclass(frozen=True)
class Bar:
    """An estimate and its interval, each as a share of the chart's width."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, share: Json | None) -> "Bar | None":
        return cls(share["value"], share["low"], share["high"]) if share else None

    @property
    def width(self) -> float:
        return self.high - self.low


def _score_table(results: Json, score: str) -> Json:
    rows = [
        {"entrant": entrant, "share": share, "bar": Bar.of(share), "flags": _flags(entrant, score)}
        for _, entrant, share in standing(results, score)
    ]
    return {
        "id": score,
        "heading": HEADINGS[score],
        "explanation": EXPLANATIONS[score],
        "rows": rows,
        "is_empty": not any(row["share"] for row in rows),
        "baseline": Bar.of(results["baseline"][score]),
        "differences": difference_grid(results, score),
    }


def _flags(entrant: Json, score: str) -> list[tuple[str, str]]:
    return [FLAGS[flag] for flag in entrant["flags"] if (flag, score) != ("empty_lobby", "tpa")]


def _scale_tables(results: Json, instruments: list[Instrument]) -> list[Json]:
    holders = [*results["entrants"], {"name": "People", "kind": "baseline", **results["baseline"]}]
    tables = []
    for instrument in instruments:
        for scale in instrument.scales:
            key = f"{instrument.name}/{scale.id}" if len(instruments) > 1 else scale.id
            item = next(item for item in instrument.items if item.id == scale.items[0])
            rows = []
            for holder in holders:
                if mean := holder.get("scales", {}).get(key):
                    ends = [
                        mean["mean"] if mean[end] is None else mean[end] for end in ("mean", "low", "high")
                    ]
                    bar = Bar(*((end - item.low) / (item.high - item.low) for end in ends))
                    rows.append({"entrant": holder, "mean": mean, "bar": bar})
            if rows:
                tables.append({"title": scale.title, "low": item.low, "high": item.high, "rows": rows})
    return tables


def _pick_table(results: Json) -> Json | None:
    if not (picked := results.get("picks")):
        return None
    return {
        "explanation": picks.EXPLANATION,
        "counts": picks.picks_sentence(picked),
        "rows": [{"option": option, "bar": Bar.of(option)} for option in picked["options"]],
        "grid": picks.pick_grid(picked),
    }


def lay_out(results: Json, instruments: list[Instrument]) -> Json:
    method = results["method"]
    scores = ["humanness", "tpa", "fpa"] if method["weights"]["fpa"] else ["humanness"]
    if not method["weights"]["fpa"] and any(entrant["fpa"] for entrant in results["entrants"]):
        scores.append("fpa")
    tables = [_score_table(results, score) for score in scores]
    terms = ["interval", "provisional", "rank_range", "difference", "baseline", "passes", "crowd"]
    flags = sorted({flag for entrant in results["entrants"] for flag in entrant["flags"]})
    if len(scores) < 3:
        terms.insert(0, "tpa")
    return {
        "results": results,
        "tables": sorted(tables, key=lambda table: table["is_empty"]),
        "picks": _pick_table(results),
        "scale_tables": _scale_tables(results, instruments),
        "has_baseline": any(results["baseline"][score] for score in HEADINGS),
        "is_weighted": method["judge_weights"] != "none",
        "crowd": crowd_sentence(results),
        "glossary": [(TITLES[term], EXPLANATIONS[term]) for term in [*terms, method["judge_weights"]]]
        + [FLAGS[flag] for flag in flags],
    }
