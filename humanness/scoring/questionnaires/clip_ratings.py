"""What an analysis adds for ratings of clips, in place of the tests that take the clips as fixed."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import cast

import pandas as pd

from humanness.scoring.arrays import figure, holm
from humanness.scoring.questionnaires.answers import Answers
from humanness.scoring.questionnaires.clustered import ClusteredMeans
from humanness.scoring.questionnaires.document import ClipMean, ClipRatings, Contrast, Means, Question
from humanness.scoring.questionnaires.instruments import Item
from humanness.scoring.questionnaires.mixed import MOST_OPPONENTS
from humanness.scoring.questionnaires.notes import Notes
from humanness.scoring.questionnaires.scales import scale_scores


def clip_ratings(
    answers: Answers, compared: Mapping[str, pd.DataFrame], players: Sequence[str], means: Means, notes: Notes
) -> ClipRatings:
    """`compared` holds the item scores of whatever the players are compared on."""
    rated, catalogue = answers.frame[answers.frame["clip"] != ""], answers.catalogue
    notes.add(
        "The ANOVA, the mixed model, correlations and regressions are left out, because they take the clips as "
        "fixed, and would hold for these clips only."
    )
    own = [
        (name, cast(ClipMean, mean))
        for each in means.values()
        for name, mean in each.items()
        if "clips" in mean
    ]
    for name in dict.fromkeys(name for name, mean in own if mean["matches"] == 1):
        notes.add(
            "The ratings of {} come from one clip or match, so their intervals allow for judges alone, and say "
            "nothing of other clips.",
            name or "all players",
        )
    if len(players) > MOST_OPPONENTS:
        notes.add(f"Differences are left out, because they compare at most {MOST_OPPONENTS} players.")
        compared = {}
    scales: dict[str, Question] = {
        label: {**_question(catalogue.items[scale.items[0]]), "text": scale.title, "items": [*scale.items]}
        for label, scale in catalogue.scales.items()
        if label in means
    }
    for label, question in scales.items():
        members = [catalogue.items[each] for each in catalogue.scales[label].items]
        if any(item.reversed or _question(item)["ends"] != question["ends"] for item in members):
            question["ends"] = []
    asked = set(answers.frame["item"])
    return {
        "clips": rated["clip"].nunique(),
        "matches": rated["match"].nunique(),
        "kinds": {name: answers.kinds[name] for name in players if name in answers.kinds},
        "items": {label: _question(item) for label, item in catalogue.items.items() if label in asked},
        "scales": scales,
        "differences": {
            label: gaps
            for label, table in compared.items()
            if (gaps := _differences(answers, table, players))
        },
    }


def _question(item: Item) -> Question:
    if item.kind != "likert":
        return {"text": item.text, "low": None, "high": None, "ends": []}
    ends = [item.labels[0], item.labels[-1]] if item.labels else []
    return {"text": item.text, "low": item.low, "high": item.high, "ends": ends}


def _differences(answers: Answers, table: pd.DataFrame, players: Sequence[str]) -> list[Contrast]:
    """Every later player less every earlier one, as in the mixed model."""
    if not len(scores := scale_scores(table)):
        return []
    means = ClusteredMeans(answers, scores, answers.catalogue.items[table.columns[0]].bounds)
    rated = [name for name in players if name in means.names]
    gaps: list[Contrast] = [
        {"first": first, "second": second, **means.less(first, second), "p_holm": None}
        for second, first in combinations(rated, 2)
    ]
    tested = [gap for gap in gaps if gap["p"] is not None]
    for gap, p in zip(tested, holm([gap["p"] or 0 for gap in tested]), strict=True):
        gap["p_holm"] = figure(p)
    return gaps
