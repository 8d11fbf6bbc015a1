"""Groups, and the differences between them, as tables to read."""

from collections.abc import Iterator
from typing import Any

from humanness.scoring.errors import listing
from humanness.scoring.groups import By
from humanness.scoring.questionnaires.document import Analysis, AnalysisBy
from humanness.scoring.report.rating_tables import (
    EVERYONE,
    GAP_HEADER,
    Asked,
    allowing,
    asked,
    gap_cells,
    mean_cells,
    mean_header,
)
from humanness.scoring.report.result_tables import BASELINE, score_title, shown_scores, standing
from humanness.scoring.report.text_table import TextTable, percent, span
from humanness.scoring.votes.by_group import ScoresBy
from humanness.scoring.votes.document import SCORES, Mean, Score, Share

_ALONE = "Each interval stands alone, so among many, one in twenty may miss by chance."


def groups_sentence(by: By[Any, Any]) -> str:
    names = [f"“{group['name']}”" for group in by["groups"]]
    return f"The groups by {by['column']} were {listing(names, len(names))}."


def group_scores(by: ScoresBy) -> list[Score]:
    shown = {score for group in by["groups"] for score in shown_scores(group["results"])}
    return [score for score in SCORES if score in shown]


def group_shares(by: ScoresBy, score: Score) -> dict[tuple[str, str], dict[str, Share]]:
    """By the label and kind of each bot and of the baseline, then by group."""
    found: dict[tuple[str, str], dict[str, Share]] = {}
    for group in by["groups"]:
        for label, entrant, share in standing(group["results"], score, most_people=0):
            if share:
                found.setdefault((label, entrant["kind"]), {})[group["name"]] = share
    return dict(sorted(found.items(), key=lambda each: each[0][1] == "baseline"))


def group_score_title(by: ScoresBy, score: Score) -> str:
    return f"{score_title(by['groups'][0]['results'], score)}, by {by['column']}"


def score_group_tables(by: ScoresBy) -> Iterator[TextTable]:
    for score in group_scores(by):
        rows = [
            [
                *(label, name, percent(share["value"], 2)),
                span(share, 100, 1) + " (provisional)" * share["provisional"],
                *(str(share["votes"]), str(share["judges"]), str(share["matches"])),
            ]
            for (label, _), shares in group_shares(by, score).items()
            for name, share in shares.items()
        ]
        header = ["Entrant", by["column"], "%", "95% interval", "Votes", "Judges", "Matches"]
        title = group_score_title(by, score)
        yield TextTable(
            title, header, rows, 2, "Share of each group's verdicts that called the player human."
        )
        rows = [
            [
                *(pair["entrant"] or BASELINE, pair["first"], pair["second"]),
                *(
                    percent(gap["value"]),
                    span(gap, 100, 1),
                    "provisional"
                    if gap["provisional"]
                    else "yes"
                    if gap["low"] > 0 or gap["high"] < 0
                    else "no",
                ),
            ]
            for pair in sorted(by["differences"], key=lambda each: (not each["entrant"], each["entrant"]))
            if (gap := pair[score])
        ]
        if rows:
            header = ["Entrant", "First", "Second", "Difference", "95% interval", "Separated"]
            caption = f"First group less second, in points. {_ALONE}"
            yield TextTable(f"Differences between groups: {title}", header, rows, 3, caption)


def group_means(by: AnalysisBy) -> list[tuple[Asked, dict[str, dict[str, Mean]]]]:
    """Each question, with its means by opponent and then by group."""
    found: dict[tuple[str, str], tuple[Asked, dict[str, dict[str, Mean]]]] = {}
    for group in by["groups"]:
        for each in asked(group["results"]):
            means = found.setdefault((each.of, each.label), (each, {}))[1]
            for opponent, mean in each.means.items():
                means.setdefault(opponent, {})[group["name"]] = mean
    return list(found.values())


def group_mean_title(by: AnalysisBy, question: Asked) -> str:
    return f"By {by['column']}: {question.title}"


def _role(analysis: Analysis) -> str:
    return "Player" if "clip_ratings" in analysis else "Opponent"


def analysis_group_tables(by: AnalysisBy) -> Iterator[TextTable]:
    role = _role(by["groups"][0]["results"])
    for each, by_opponent in group_means(by):
        every = {
            f"{n} {name}": mean
            for n, means in enumerate(by_opponent.values())
            for name, mean in means.items()
        }
        rows = [
            [opponent or EVERYONE, name, *mean_cells(mean)]
            for opponent, means in by_opponent.items()
            for name, mean in means.items()
        ]
        caption = f"Mean {each.range}. {allowing(every)}" if each.range else allowing(every)
        yield TextTable(
            group_mean_title(by, each), [role, by["column"], *mean_header(every)], rows, 2, caption
        )
        rows = [
            [gap["opponent"] or EVERYONE, gap["first"], gap["second"], *gap_cells(gap)]
            for gap in by["differences"]
            if (gap["of"], gap["label"]) == (each.of, each.label)
        ]
        if rows:
            header, caption = [role, "First", "Second", *GAP_HEADER], f"First group less second. {_ALONE}"
            yield TextTable(f"Differences between groups: {each.title}", header, rows, 3, caption)
