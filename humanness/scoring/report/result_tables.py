"""Results as tables to read."""

from humanness.scoring.report.explain import TITLES
from humanness.scoring.report.text_table import NOTHING, TextTable, decimal, percent, span
from humanness.scoring.votes.document import SCORES, EntrantRow, Results, Score, Share, baseline_row

BASELINE = "Human baseline"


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


def score_table(results: Results, score: Score) -> TextTable:
    weighted = results["method"]["judge_weights"] != "none"
    judged = score == "humanness" and any(each["passes"] is not None for each in results["entrants"])
    rows = []
    for label, entrant, share in standing(results, score):
        cells = {
            "Entrant": label + "".join(f" [{flag}]" for flag in entrant["flags"]),
            "Rank": _rank(share),
            "%": percent(share["value"] if share else None, 2),
            "95% interval": span(share, 100, 1),
            **({"Plain %": percent(share["plain"] if share else None, 2)} if weighted else {}),
            "Votes": str(share["votes"] if share else 0),
            "Judges": str(share["judges"] if share else 0),
            "Matches": str(share["matches"] if share else 0),
            **({"Passes": {True: "yes", False: "no", None: NOTHING}[entrant["passes"]]} if judged else {}),
        }
        rows.append(cells)
    caption = "Share of verdicts that called each player human. The rank range is in brackets."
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


def _rank(share: Share | None) -> str:
    if share is None or share["rank"] is None:
        return "provisional" if share and share["provisional"] else NOTHING
    if share["rank_low"] == share["rank_high"]:
        return str(share["rank"])
    return f"{share['rank']} ({share['rank_low']}–{share['rank_high']})"
