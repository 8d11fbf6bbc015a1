"""Lays Results out for the standings and leaderboard pages."""

from dataclasses import replace

from humanness.scoring.questionnaires.instruments import Instrument
from humanness.scoring.report.explain import EXPLANATIONS, RUNNING, TITLES, explanations
from humanness.scoring.report.pass_chart import CAPTION, pass_charts
from humanness.scoring.report.pick_table import pick_table
from humanness.scoring.report.reasons import grouped_reasons, pass_rule, the_line
from humanness.scoring.report.result_tables import (
    difference_table,
    notable_adjustment,
    notable_unsure,
    standing,
)
from humanness.scoring.votes.document import SCORES, EntrantRow, Results, Score, baseline_row
from humanness.scoring.votes.notes import rests_on_picks
from judging.boards.marks import TAGS, Bar
from judging.boards.tables import choice_boards, rating_boards
from judging.headlines import PICK_LEVEL, headlines, main_score, turnout

HEADINGS: dict[Score, str] = {
    "humanness": "Humanness (H)",
    "tpa": "Taken for human on clips (TPA)",
    "fpa": "Taken for human in live play (FPA)",
}
# Notes are stored with the Results, and use these terms as they stand.
_TERMS_IN_NOTES = {
    "humanness": "humanness",
    "tpa": "tpa",
    "fpa": "fpa",
    "provisional": "provisional",
    "interval": "interval",
    "baseline": "baseline",
    "d′": "crowd",
    "the floor is": "floor",
    "the adjusted score": "adjusted",
}


def _tags(entrant: EntrantRow, score: Score) -> list[str]:
    test = entrant.get("pass_test")
    outcome = "passes" if entrant["passes"] else test["outcome"] if test else "not_shown"
    applies = {
        outcome: score == "humanness" and entrant["passes"] is not None,
        "control": entrant["kind"] == "control",
        "provisional": (share := entrant[score]) and share["provisional"],
    }
    flags = [flag for flag in entrant["flags"] if (flag, score) != ("empty_lobby", "tpa")]
    return [tag for tag in applies if applies[tag]] + flags


def _score_table(results: Results, score: Score) -> dict[str, object]:
    def described(tags: list[str]) -> list[tuple[str, ...]]:
        return [
            (tag, title, meaning or pass_rule(results), colour)
            for tag, (title, meaning, colour) in TAGS.items()
            if tag in tags
        ]

    order, weights = standing(results, score), results["method"]["weights"]
    shares = [share for _, _, share in order if share]
    source = next((part for part, weight in weights.items() if weight == 1), "both")
    shown = {
        "adjusted": any(notable_adjustment(entrant, share) for _, entrant, share in order),
        "not_sure": any(map(notable_unsure, shares)),
    }
    header = ["Player", "Compared with", "Gap in points", "95% interval", "A clear gap?"]
    return {
        "id": score,
        "heading": HEADINGS[score],
        "source": source if score == "humanness" else score,
        "rows": [
            {
                "entrant": entrant,
                "share": share,
                "bar": Bar.of(share),
                "unsure": notable_unsure(share),
                "adjusted": notable_adjustment(entrant, share),
                "tags": described(_tags(entrant, score)),
            }
            for _, entrant, share in order
        ],
        "key": described([tag for _, entrant, _ in order for tag in _tags(entrant, score)]),
        "terms": [(TITLES[term], explanations(results)[term]) for term in shown if shown[term]],
        "has_ranks": any(share["rank"] for share in shares),
        "has_ranges": any(share["rank_low"] != share["rank_high"] for share in shares),
        "has_builds": any(entrant["build"] for _, entrant, _ in order),
        "baseline": Bar.of(results["baseline"][score]),
        "differences": replace(difference_table(results, score), header=header, caption=""),
    }


def _score_tables(results: Results) -> list[dict[str, object]]:
    """The main one first. A score that nobody has, or that is all of humanness, gets no table of its own."""
    main, holders = main_score(results), [*results["entrants"], baseline_row(results, "People")]
    if "question" in results:
        return [_score_table(results, "fpa")] if any(each["fpa"] for each in holders) else []
    if rests_on_picks(results):
        return []
    others = [
        score
        for score in SCORES
        if score != main
        and results["method"]["weights"].get(score) != 1
        and any(each[score] for each in holders)
    ]
    return [_score_table(results, score) for score in (main, *others)]


def _scale_tables(results: Results, instruments: list[Instrument]) -> list[dict[str, object]]:
    holders = [*results["entrants"], baseline_row(results, "People")]
    tables: list[dict[str, object]] = []
    for instrument in instruments:
        for scale in instrument.scales:
            key = f"{instrument.name}/{scale.id}" if len(instruments) > 1 else scale.id
            item = next(item for item in instrument.items if item.id == scale.items[0])
            rows = []
            for holder in holders:
                if mean := holder["scales"].get(key):
                    ends = [
                        mean["mean"] if end is None else end
                        for end in (mean["mean"], mean["low"], mean["high"])
                    ]
                    bar = Bar(*((end - item.low) / (item.high - item.low) for end in ends))
                    rows.append({"entrant": holder, "mean": mean, "bar": bar})
            if rows:
                tables.append({"title": scale.title, "low": item.low, "high": item.high, "rows": rows})
    return tables


def _pick_table(results: Results) -> dict[str, object] | None:
    if not (picks := results.get("picks")):
        return None
    grid = pick_table(picks)
    return {
        "counts": picks,
        "rows": [
            {"option": option, "bar": Bar.of(option), "is_clear": option["p_holm"] < PICK_LEVEL}
            for option in picks["options"]
        ],
        "grid": replace(grid, header=["Player", *grid.header[1:]], caption=""),
    }


def _reasons(results: Results) -> dict[str, object] | None:
    if "question" in results or not (groups := grouped_reasons(results)):
        return None
    charts = pass_charts(results)
    return {
        "line": the_line(results),
        "caption": CAPTION if charts else "",
        "rows": [
            {"bots": bots, "reason": reason, "chart": charts.get(bots[0]["name"])} for bots, reason in groups
        ],
    }


def lay_out(results: Results, instruments: list[Instrument]) -> dict[str, object]:
    notes, weighting = (
        results["notes"] if results["crowd"]["votes"] else [],
        results["method"]["judge_weights"],
    )
    text = " ".join(notes).lower() + "d′" * (results["crowd"]["d_prime"] is not None)
    meanings = explanations(results)
    terms = [term for word, term in _TERMS_IN_NOTES.items() if word in text and term in meanings]
    if (ranking := results.get("ranking")) and ranking["entrants"]:
        notes = [*ranking["notes"], *notes]
    return {
        "results": results,
        "choices": choice_boards(results),
        "ratings": rating_boards(results),
        "headlines": headlines(results),
        "turnout": turnout(results),
        "tables": _score_tables(results),
        "reasons": _reasons(results),
        "running": RUNNING if results["method"].get("running") and results["crowd"]["votes"] else "",
        "picks": _pick_table(results),
        "scale_tables": _scale_tables(results, instruments),
        "weighting": "" if weighting == "none" else EXPLANATIONS[weighting],
        "notes": notes,
        "terms": [meanings[term] for term in terms],
    }
