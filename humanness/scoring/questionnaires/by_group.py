"""An analysis for each group of answers, and each mean's difference between groups."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from humanness.scoring.arrays import Bools
from humanness.scoring.errors import InputError, quote
from humanness.scoring.groups import Grouping, column_named, grouping_of
from humanness.scoring.questionnaires.analysis import analyse, pool_people
from humanness.scoring.questionnaires.answers import Answers
from humanness.scoring.questionnaires.catalogue import NUMBER
from humanness.scoring.questionnaires.checking import TRIAL
from humanness.scoring.questionnaires.clustered import ClusteredMeans
from humanness.scoring.questionnaires.document import Analysis, AnalysisBy, MeanGap
from humanness.scoring.questionnaires.instruments import Item
from humanness.scoring.questionnaires.mixed import MOST_OPPONENTS
from humanness.scoring.questionnaires.notes import Notes
from humanness.scoring.questionnaires.participants import Participant
from humanness.scoring.questionnaires.scales import item_scores, scale_scores
from humanness.scoring.tables.cells import keyword
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.files import Source
from humanness.scoring.tables.reader import Table


def analyse_by(
    answers: Answers,
    column: str,
    overall: Analysis,
    participants: Mapping[str, Participant] | None = None,
    listed: Source | None = None,
) -> AnalysisBy:
    """`answers` were read with `by=column`, and `overall` is their analysis, whose method and exclusions hold here
    too. `listed` is a participant table in which to look for the column.

    Raises TooFewGroups until two groups have answers.
    """
    answers = answers.without(each["who"] for each in overall["excluded"])
    answers, people = pool_people(answers, dict(participants or {}), Notes())
    # An answer that makes the groups is alike within each, so there is nothing to say of it.
    sorting = [label for label in answers.catalogue.items if keyword(label) == keyword(column)]
    table = _with_answer(answers, column, sorting)
    if "opponent" in table and column_named(table, column) is table["opponent"]:
        raise InputError(
            f"--by {quote(column)} is the column of opponents, which are compared in any case. If it holds "
            "something else, head the column of opponents 'opponent'."
        )
    answers = replace(answers, frame=answers.frame[~answers.frame["item"].isin(sorting)])
    grouping = grouping_of(table, column, listed, used=np.isin(np.arange(len(table)), answers.frame["row"]))
    parts = [_part(answers, rows) for rows in grouping.masks()]
    method = overall["method"]["version"] if "method" in overall else 1
    results = []
    for part in parts:
        own = {who: people[who] for who in part.frame["judge"].unique() if who in people}
        # Those who left before answering are in no group, so a group's completion would flatter it.
        results.append(analyse(part, own, method=method))
        results[-1]["completion"] = None
    if any(
        mean.get("matches") == 1
        for each in results
        for means in each["items"].values()
        for mean in means.values()
    ):
        grouping.notes.append(
            "Some groups have one clip or match of a player. Those intervals allow for judges alone, and say nothing "
            "of other clips."
        )
    if len(overall["opponents"]) > MOST_OPPONENTS:
        grouping.notes.append(
            f"Differences are left out, because they take at most {MOST_OPPONENTS} opponents."
        )
        return grouping.document(results, [])
    return grouping.document(results, list(_differences(answers, parts, grouping, overall["opponents"])))


def _with_answer(answers: Answers, column: str, sorting: list[str]) -> Table:
    """A long table holds an intake answer in a row. As a column, it stands in all of that person's rows."""
    table, given = answers.table, answers.frame[answers.frame["item"].isin(sorting)]
    own = column_named(table, column)
    if not len(given) or (own and "item" not in table) or (own and own.filled()):
        return table
    if given["judge"].duplicated().any():
        raise InputError(f"--by {quote(column)} is a question that people answered more than once.")
    said, judges = dict(zip(given["judge"], given["value"], strict=True)), table["judge"]
    cells = Column(column, [said.get(judge, "") for judge in judges.values], judges.codes)
    return replace(table, named=table.named | {column: cells})


def _part(answers: Answers, rows: Bools) -> Answers:
    frame = answers.frame[rows[answers.frame["row"].to_numpy(int)]]
    trials = frame[TRIAL][frame["trial"] != ""].drop_duplicates()
    return replace(answers, frame=frame, trials=trials)


def _scores(answers: Answers) -> Iterator[tuple[Literal["scale", "item"], str, Item, pd.Series]]:
    items = answers.catalogue.items
    for label, scale in answers.catalogue.scales.items():
        yield (
            "scale",
            label,
            items[scale.items[0]],
            scale_scores(item_scores(answers, {each: items[each] for each in scale.items})),
        )
    for label, item in items.items():
        if item.kind in ("likert", NUMBER, "order"):
            yield (
                "item",
                label,
                item,
                answers.frame[answers.frame["item"] == label].set_index(TRIAL)["number"],
            )


def _differences(
    answers: Answers, parts: list[Answers], grouping: Grouping, opponents: list[str]
) -> Iterator[MeanGap]:
    for same in zip(*map(_scores, parts), strict=True):
        of, label, item, _ = same[0]
        if not (scores := {n: each for n, (*_, each) in enumerate(same) if len(each)}):
            continue
        names = [
            f"{n} {name}" for n, each in scores.items() for name in each.index.get_level_values("opponent")
        ]
        means = ClusteredMeans(answers, pd.concat(scores.values()), item.bounds, pd.Index(names))
        for opponent in [*opponents, ""]:
            for a, b, pair in grouping.pairs():
                first, second = f"{a} {opponent}", f"{b} {opponent}"
                if first in means.names and second in means.names:
                    yield {
                        **pair,
                        "of": of,
                        "label": label,
                        "opponent": opponent,
                        **means.less(first, second),
                    }
