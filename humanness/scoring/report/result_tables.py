"""Results as tables to read."""

from humanness.scoring.report.explain import TITLES
from humanness.scoring.report.text_table import NOTHING, TextTable, decimal, percent, span
from humanness.scoring.votes.document import SCORES, EntrantRow, Estimate, Results, Score, Share, baseline_row

BASELINE = "Human baseline"
_OFTEN_UNSURE = 0.15  # From this rate on, "not sure" lowers a score enough to be shown beside it.
_FAR_ADJUSTED = 0.02


def shown_scores(results: Results) -> list[Score]:
    """The scores that anybody has. H is left out where it only repeats its one part."""
    holders = [*results["entrants"], baseline_row(results, BASELINE)]
    scores = [name for name in SCORES if any(each[name] for each in holders)]
    if "humanness" in scores:
        scores = [name for name in scores if results["method"]["weights"].get(name) != 1]
    return scores


def score_title(results: Results, score: Score) -> str:
    sole = [part.upper() for part, weight in results["method"]["weights"].items() if weight == 1]
    return f"Humanness ({sole[0]} alone)" if score == "humanness" and sole else TITLES[score]


def standing(
    results: Results, score: Score, most_people: int = 20
) -> list[tuple[str, EntrantRow, Share | None]]:
    """(label, entrant, share), best first: bots, the baseline, then people unless they are many."""

    def place(entrant: EntrantRow) -> tuple[bool, float]:
        share = entrant[score]
        return (share["rank"] is None, -share["value"]) if share else (True, 1)

    entrants = sorted(results["entrants"], key=place)
    people = [each for each in entrants if each["kind"] == "human"]
    pooled = baseline_row(results, BASELINE)
    rows = [each for each in entrants if each["kind"] != "human"]
    rows += [pooled] if pooled[score] else []
    rows += people if len(people) <= most_people else []
    marks = {"control": " (control)", "human": " (person)"}
    return [(each["name"] + marks.get(each["kind"], ""), each, each[score]) for each in rows]


def notable_unsure(share: Share | None) -> float | None:
    return share["undecided"] if share and share.get("undecided", 0) >= _OFTEN_UNSURE else None


def notable_adjustment(entrant: EntrantRow, share: Share | None) -> Estimate | None:
    """Only for a bot with uneven judges. On any other, the adjustment is mostly noise."""
    if not share or "uneven" not in entrant["flags"] or not (adjusted := share.get("adjusted")):
        return None
    return adjusted if abs(adjusted["value"] - share["value"]) >= _FAR_ADJUSTED else None


def score_table(results: Results, score: Score) -> TextTable:
    weighted = results["method"]["judge_weights"] != "none"
    judged = score == "humanness" and any(each["passes"] is not None for each in results["entrants"])
    order, rows = standing(results, score), []
    unsure = any(notable_unsure(share) for _, _, share in order)
    uneven = any(notable_adjustment(entrant, share) for _, entrant, share in order)
    for label, entrant, share in order:
        adjusted = share.get("adjusted") if share else None
        cells = {
            "Entrant": label + "".join(f" [{flag}]" for flag in entrant["flags"]),
            "Rank": _rank(share),
            "%": percent(share["value"] if share else None, 2),
            "95% interval": span(share, 100, 1),
            **({"Plain %": percent(share["plain"] if share else None, 2)} if weighted else {}),
            **({"Adjusted %": percent(adjusted["value"] if adjusted else None, 2)} if uneven else {}),
            **({"Not sure %": percent(share["undecided"] if share else None)} if unsure else {}),
            "Votes": str(share["votes"] if share else 0),
            "Judges": str(share["judges"] if share else 0),
            "Matches": str(share["matches"] if share else 0),
            **({"Passes": _verdict(entrant)} if judged else {}),
        }
        rows.append(cells)
    caption = "Share of verdicts that called each player human. The rank range is in brackets."
    caption += " The intervals are running ones." if results["method"].get("running") else ""
    return TextTable(
        score_title(results, score), list(rows[0]), [list(row.values()) for row in rows], 1, caption
    )


def difference_table(results: Results, score: Score) -> TextTable:
    rows = [
        [
            pair["first"],
            BASELINE if pair["second"] is None else pair["second"],
            percent(gap["value"]),
            span(gap, 100, 1),
            "yes" if gap["low"] > 0 or gap["high"] < 0 else "no",
        ]
        for pair in results["differences"]
        if (gap := pair[score])
    ]
    caption = (
        "First less second, in points. Each interval stands alone; rank ranges allow for there being many."
    )
    header = ["First", "Second", "Difference", "95% interval", "Separated"]
    return TextTable(f"Differences in {score_title(results, score)}", header, rows, 2, caption)


def crowd_sentence(results: Results) -> str:
    crowd = results["crowd"]
    text = f"{counted(crowd['votes'], 'vote')} from {counted(crowd['judges'], 'judge')}."
    if crowd["tells_apart"] is not None:
        text += " They told" if crowd["tells_apart"] else " They did not clearly tell"
        text += " people from bots" + (
            "." if crowd["d_prime"] is None else f" (d′ = {decimal(crowd['d_prime'])})."
        )
    return text


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def is_undecided(entrant: EntrantRow) -> bool:
    return bool((test := entrant.get("pass_test")) and test["outcome"] == "undecided")


def _verdict(entrant: EntrantRow) -> str:
    return (
        "undecided" if is_undecided(entrant) else {True: "yes", False: "no", None: NOTHING}[entrant["passes"]]
    )


def _rank(share: Share | None) -> str:
    if share is None or share["rank"] is None:
        return "provisional" if share and share["provisional"] else NOTHING
    if share["rank_low"] == share["rank_high"]:
        return str(share["rank"])
    return f"{share['rank']} ({share['rank_low']}–{share['rank_high']})"
